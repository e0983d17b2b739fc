"""Renames all the identifiers of a scenario into one family, so that any two could be confused."""

import textwrap
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from random import Random
from typing import NamedTuple

from quorumkit._kit.disguises import spellings
from quorumkit._kit.disguises.leaves import Leaf
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.disguises.spellings import Family
from quorumkit._kit.disguises.variety import Variety
from quorumkit._kit.steps import EACH
from quorumkit._kit.values import Steps, replaced

_ROOM = 16_000
"""For a family whose names must stand in just the right two places."""
_ROOM_FOR_ONE_NAME = 3000
_WORDS_IN_ONE_NAME = 120
"""In characters."""
_COMMON_SEPARATORS = 8
_STEPS_THAT_MEET = 5
"""How far apart two steps may be, for their joined keys to be made equal."""


class _Staging(NamedTuple):
    """A scenario with its identifiers in the order in which they take a family's names."""

    steps: Steps
    casts: Sequence[Sequence[str]]
    kinds: Sequence[Hashable] = ()
    traits: Sequence[Hashable] = ()
    cost: int = 0

    def renamed(self, family: Family, *, backwards: bool = False) -> Steps:
        """Each cast starts the family afresh, so that a voter also has the name of a motion."""
        new: dict[str, str] = {}
        for cast in self.casts:
            names = family(len(cast))
            new.update(zip(cast, names[::-1] if backwards else names, strict=False))
        steps: Steps = replaced(self.steps, new)
        return steps


def disguises(material: Material, random: Random) -> Iterator[Steps]:
    pairs = Variety(_contrasted(material, random, in_pairs=True), material.admits)
    singles = Variety(_contrasted(material, random, in_pairs=False), material.admits)
    crossings = Variety(_crossed(material, random), material.admits)
    for family in spellings.NESTED:
        yield from pairs.disguised(random, _ROOM, partial(_both_ways, family), is_thorough=True)
    for family in spellings.OFTEN_CONFUSED:
        yield from pairs.disguised(random, _ROOM, partial(_one_way, family), is_thorough=True)
    for family in (*spellings.SOMETIMES_CONFUSED, *spellings.JOINED):
        yield from pairs.disguised(random, _ROOM, partial(_one_way, family))
    for family in spellings.JOINED:
        is_common = family in spellings.JOINED[:_COMMON_SEPARATORS]
        yield from crossings.disguised(
            random, _ROOM, partial(_one_way, family), is_thorough=is_common
        )
    for line in textwrap.wrap(" ".join(material.words), _WORDS_IN_ONE_NAME, break_on_hyphens=False):
        named = partial(_one_way, spellings.around(line.replace(" ", "-") + "-{}"))
        yield from singles.disguised(random, _ROOM / 2, named, is_thorough=True)
    for family in _meaningful(material.words):
        yield from singles.disguised(random, _ROOM_FOR_ONE_NAME, partial(_one_way, family))
    for words in (spellings.LIKE_VALUES, spellings.LIKE_SYNTAX, material.words):
        yield from material.all.disguised(random, 3 * _ROOM, partial(_called, words, random))
    for variant in spellings.VARIANTS:
        yield from singles.disguised(random, _ROOM / 2, partial(_varied, variant))


def _meaningful(words: Sequence[str]) -> Iterator[Family]:
    yield from map(spellings.around, spellings.LIKE_SYNTAX)
    yield from (spellings.just(word) for word in (*spellings.LIKE_VALUES, *words))
    yield from (spellings.around(form % word) for word in words for form in ("{}/%s", "%s-{}"))


def _one_way(family: Family, staging: _Staging) -> Iterator[Steps]:
    yield staging.renamed(family)


def _both_ways(family: Family, staging: _Staging) -> Iterator[Steps]:
    yield from (staging.renamed(family, backwards=way) for way in (False, True))


def _called(words: Sequence[str], random: Random, original: Original) -> Iterator[Steps]:
    if original.casts:
        staging = _Staging(original.steps, original.casts)
        yield staging.renamed(lambda size: random.sample(words, min(size, len(words))))


def _varied(variant: Callable[[str], str], staging: _Staging) -> Iterator[Steps]:
    """Each name becomes a near miss of itself, in case the profile gives some names a meaning."""
    new = {name: variant(name) for cast in staging.casts for name in cast}
    if any(old != name for old, name in new.items()):
        yield replaced(staging.steps, new)


def _contrasted(material: Material, random: Random, *, in_pairs: bool) -> Iterator[_Staging]:
    """The originals in which another name would give another result, those two names first."""
    for original, contrasts in material.contrasts.items():
        swaps = [
            (each.leaf.value, each.other, each.traits)
            for each in contrasts
            if each.leaf
            and each.leaf.is_name
            and (each.other in original.cast_of(each.leaf.value) or not in_pairs)
        ]
        if swaps:
            random.shuffle(swaps)
            first = [name for swap in swaps for name in swap[:2]]
            kinds = [traits[0] for *_, traits in swaps]
            traits = [*kinds, *(each for *_, traits in swaps for each in traits[1:])]
            casts = _in_order(material, original, first)
            yield _Staging(original.steps, casts, kinds, list(dict.fromkeys(traits)), original.cost)


def _crossed(material: Material, random: Random) -> Iterator[_Staging]:
    """Scenarios in which two steps have two names each, ordered so that joining each two is alike.

    The first and the fourth of `a`, `a:a` and so on join to the same as the second and the third.
    """
    found: set[Hashable] = set()
    for original in sorted(material.all.items, key=lambda each: each.cost):
        if sum(len(cast) // 2 for cast in original.casts) < 2:
            continue
        cast_of = {name: place for place, cast in enumerate(original.casts) for name in cast}
        for earlier, later in _meetings(original):
            (a, b), (c, d) = ([leaf.value for leaf in pair] for pair in (earlier, later))
            if len({a, b, c, d}) == 4 and (cast_of[a], cast_of[b]) == (cast_of[c], cast_of[d]):
                before, step = earlier[0].step, later[0].step
                ops = original.steps[before]["op"], original.steps[step]["op"]
                kind = *ops, *(leaf.place for leaf in (*earlier, *later)), step in original.acts
                traits = [kind, *((kind, each) for each in original.traits_by_step[step])]
                if not found.issuperset(traits):
                    found.update(traits)
                    others = random.sample(list(cast_of), len(cast_of))
                    casts = _in_order(material, original, [a, c, d, b, *others])
                    cut = original.steps[: step + 1]
                    steps = cut + material.queries_after(cut)
                    cost = original.cost * len(steps) // len(original.steps)
                    yield _Staging(steps, casts, [kind], traits, cost)


def _meetings(original: Original) -> Iterator[tuple[Sequence[Leaf], Sequence[Leaf]]]:
    """Two names of a step that took effect, with two names of a step soon after it."""
    names: dict[int, list[Leaf]] = {}
    for leaf in original.leaves:
        if leaf.is_name and EACH not in leaf.place and leaf.step < len(original.traits_by_step):
            names.setdefault(leaf.step, []).append(leaf)
    for (before, earlier), (step, later) in combinations(names.items(), 2):
        if step - before <= _STEPS_THAT_MEET and before in original.acts:
            for pair in combinations(earlier, 2):
                yield from ((pair, others) for others in permutations(later, 2))


def _in_order(material: Material, original: Original, first: Iterable[str]) -> list[list[str]]:
    """The casts with these names first. They are one, where two may not share a name."""
    everyone = [name for cast in original.casts for name in cast]
    order = [*first, *everyone].index
    casts = [sorted(cast, key=order) for cast in original.casts]
    if len(casts) > 1:
        shared = _Staging(original.steps, casts).renamed(spellings.around("{}"))
        if not material.admits(shared):
            return [sorted(everyone, key=order)]
    return casts
