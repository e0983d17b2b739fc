"""What the disguises of one profile are made from. It is kept, since finding it takes a while."""

import gc
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import chain

from quorumkit._kit.disguises.contrasts import Contrast, contrasts_in
from quorumkit._kit.disguises.originals import Original, Originals
from quorumkit._kit.disguises.variety import Variety
from quorumkit._kit.profile import Context, Profile
from quorumkit._kit.transports import Claim


class Material(Originals):
    @cached_property
    def contrasts(self) -> Mapping[Original, list[Contrast]]:
        return contrasts_in(self)

    def contrasts_that(self, suit: Callable[[Contrast], object]) -> Variety[Contrast]:
        return Variety(filter(suit, chain.from_iterable(self.contrasts.values())), self.admits)


_KEPT = 2
"""A check's hash is taken under two claims."""
_latest: list[tuple[Profile, Claim, Material]] = []


def material_of(profile: Profile, context: Context) -> Material:
    features = context.features.difference(profile.command_features)
    claim = Claim(profile.name, features, context.choices)
    earlier = len(_latest)
    _latest[:] = [each for each in _latest if each[0] is profile]
    if kept := [material for _, its_claim, material in _latest if its_claim == claim]:
        return kept[0]
    del _latest[_KEPT - 1 :]
    if len(_latest) < earlier:
        gc.collect()  # The material that was just dropped has cycles, and is as large as this one.
    _latest.insert(0, (profile, claim, material := Material(profile, claim)))
    return material
