"""Adds bystanders or a history to a scenario, which push what matters past a limit in the code."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from quorumkit._kit.disguises.growing import Crowd, Growth, growths_of
from quorumkit._kit.disguises.originals import Original, Originals, cost_of
from quorumkit._kit.values import Steps

_ROOM_FOR_SIZE = {32: 250_000, 64: 400_000, 256: 600_000, 1030: 2_400_000}
"""A mask of 8 or 16 bits wraps at 32 too. A cap at a round number is passed by the next size."""
_LARGEST_SHARE = 0.4
"""Of the room, for one scenario."""
_ROOM_FOR_ORIGINALS = 50_000
_TRIAL_SIZE = 4
_MOST_UNSPECIFIED = 2
"""After so many scenarios of one kind and size, the specification is taken to forbid the size."""


class _Tried(NamedTuple):
    growth: Growth
    traits: frozenset[Hashable]
    """What it could show."""
    costs: Sequence[int]
    """As it is, grown by `_TRIAL_SIZE`, and by twice that."""

    def cost_at(self, size: int) -> float:
        """Results that list every name at every step make it quadratic."""
        none, some, more = self.costs
        n = size / _TRIAL_SIZE
        return none + n * max(more - some, 1) + n * n / 2 * max(more - 2 * some + none, 0)


def disguises(originals: Originals, random: Random) -> Iterator[Steps]:
    by_kind: dict[Hashable, list[_Tried]] = {}

    def collect(original: Original) -> Iterator[Steps]:
        for growths in growths_of(original, random):
            if tried := next(filter(None, (_tried(originals, each) for each in growths)), None):
                by_kind.setdefault(tried.growth.kind, []).append(tried)
        yield original.steps

    for _ in range(2):
        yield from originals.varied(random, _ROOM_FOR_ORIGINALS // 2, collect)
    kinds = sorted(by_kind.values(), key=lambda each: not isinstance(each[0].growth, Crowd))
    for size, room in _ROOM_FOR_SIZE.items():
        yield from _each_kind_in_turn(originals, kinds, size, room)


def _tried(originals: Originals, growth: Growth) -> _Tried | None:
    """Grows the scenario a little, to see whether that is specified and what it costs."""
    original = growth.original
    trials = [growth.grown_by(n * _TRIAL_SIZE) for n in range(3)]
    if trials[0] == trials[1] or not originals.admits(trials[2]):
        return None
    results = list(map(originals.results, trials))
    refused = [sum("error" in result for result in each) for each in results]
    if refused[2] - refused[1] > (len(trials[2]) - len(trials[1])) / 2:
        return None
    traits = original.traits
    if not (isinstance(growth, Crowd) and growth.is_idle):
        copied = frozenset().union(*(original.traits_by_step[index] for index in growth.copied))
        traits = frozenset(product(copied, {step["op"] for step in original.steps})) | traits
    return _Tried(growth, traits, list(map(cost_of, trials, results)))


def _each_kind_in_turn(
    originals: Originals, kinds: Sequence[Sequence[_Tried]], size: int, room: float
) -> Iterator[Steps]:
    most = room * _LARGEST_SHARE
    covered: list[set[Hashable]] = [set() for _ in kinds]
    unspecified: Counter[int] = Counter()
    left = {place: list(each) for place, each in enumerate(kinds)}
    while left:
        for place, candidates in list(left.items()):
            worth = {
                index: len(each.traits - covered[place]) / each.cost_at(size)
                for index, each in enumerate(candidates)
                if each.cost_at(size) <= min(most, room) and each.traits - covered[place]
            }
            if not worth or unspecified[place] == _MOST_UNSPECIFIED:
                del left[place]
                continue
            best = candidates.pop(max(worth, key=worth.__getitem__))
            if originals.admits(steps := best.growth.grown_by(size)):
                covered[place] |= best.traits
                room -= best.cost_at(size)
                yield steps
            else:
                unspecified[place] += 1
