"""Adds bystanders or a history to a scenario, which push what matters past a limit in the code."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from random import Random

from msgspec import Struct

from quorumkit._kit.disguises.chances import Aim, chances_in
from quorumkit._kit.disguises.growing import Growth
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original, cost_of
from quorumkit._kit.disguises.variety import numbering
from quorumkit._kit.values import Steps

_ROOM: Mapping[Aim, Mapping[int, int]] = {
    "position": {1024: 400_000, 64: 900_000},
    "standing": {64: 500_000},
    "history": {1024: 1_300_000, 256: 600_000, 64: 300_000},
    "loop": {1024: 600_000, 256: 400_000, 128: 400_000, 64: 150_000},
    "rare act": {1024: 800_000, 256: 700_000, 64: 200_000},
    "bar": {256: 200_000},
    "repetition": {1024: 500_000, 256: 150_000},
}
"""For each size. A narrower mask wraps at each of them too, and each is past some round numbers."""
_CANDIDATES_FOR_A_TRAIT = 3
_TRIAL_SIZE = 4
_MOST_UNSPECIFIED = 2
"""After so many of one subject and size, the specification is taken to forbid that size."""
_ALWAYS_SAFE = 64
_MOST_COST = 1_000_000
"""It keeps a request under 1 MB and a reply under 4 MB, within the protocol's limits."""
_START = 320
"""How many steps of a long scenario are measured first."""


class _Estimate:
    """What one growth costs. Several chances may have the same growth."""

    def __init__(self, material: Material, growth: Growth) -> None:
        self.growth = growth
        self._material = material
        self._trial = growth.grown_by(_TRIAL_SIZE)
        self.rough_cost = max(cost_of(self._trial, []) - cost_of(growth.original.steps, []), 1)

    def cost_at(self, size: int) -> float:
        """An estimate. Results that list every name at every step make it quadratic."""
        if self._costs is None:
            return math.inf
        once, twice, thrice = self._costs
        n = size / _TRIAL_SIZE
        return once + n * max(twice - once, 1) + n * n / 2 * max(thrice - 2 * twice + once - 4, 0)

    @cached_property
    def _costs(self) -> Sequence[int] | None:
        """Of three small growths, if they are specified and add more than refusals."""
        material, growth = self._material, self.growth
        trials = [self._trial, *(growth.grown_by(n * _TRIAL_SIZE) for n in (2, 3))]
        if trials[0] == trials[1] or not all(map(material.admits, trials)):
            return None
        results = list(map(material.results, trials))
        fewer, more, _ = (sum("error" in result for result in each) for each in results)
        if 2 * (more - fewer) >= max(len(trials[1]) - len(trials[0]), 1):
            return None
        # A list that may not be long is worth a try, but not one that bystanders spoil.
        is_spoilt = "error" in results[0][0] and 0 in growth.original.acts
        if is_spoilt and "error" in material.results(growth.grown_by(2)[:1])[0]:
            return None
        return list(map(cost_of, trials, results))


class _Candidate(Struct, frozen=True, eq=False):
    aim: Aim
    subject: Hashable
    traits: frozenset[int]
    estimate: _Estimate


def disguises(material: Material, random: Random) -> Iterator[Steps]:
    candidates = _candidates(material, random)
    for aim, rooms in _ROOM.items():
        covered: set[int] = set()
        own = [each for each in candidates if each.aim == aim]
        for size, room in rooms.items():
            yield from _each_subject_in_turn(material, own, covered, size, room)


def _candidates(material: Material, random: Random) -> list[_Candidate]:
    """The chances, in rich originals first, that could show what few others could."""

    def poverty(original: Original) -> float:
        kinds = {each.kind for each in material.contrasts[original]}
        return math.sqrt(original.cost) / len(kinds) * random.uniform(1, 1.5)

    candidates = []
    seen: Counter[int] = Counter()
    number_of = numbering()
    for original in sorted(material.contrasts, key=poverty):
        estimates: dict[Growth, _Estimate] = {}
        for aim, subject, growth, own in chances_in(material, original):
            traits = frozenset(number_of((aim, subject, trait)) for trait in own)
            if any(seen[trait] < _CANDIDATES_FOR_A_TRAIT for trait in traits):
                seen.update(traits)
                if growth not in estimates:
                    estimates[growth] = _Estimate(material, growth)
                candidates.append(_Candidate(aim, subject, traits, estimates[growth]))
    return candidates


def _each_subject_in_turn(
    material: Material,
    candidates: Sequence[_Candidate],
    covered: set[int],
    size: int,
    room: float,
) -> Iterator[Steps]:
    """The subject that has cost least so far goes next, with what shows most for its cost."""
    left: dict[Hashable, list[_Candidate]] = {}
    for each in candidates:
        left.setdefault(each.subject, []).append(each)
    spent = dict.fromkeys(left, 0.0)
    unspecified: Counter[Hashable] = Counter()
    while left:
        subject = min(left, key=spent.__getitem__)
        left[subject] = [
            each
            for each in left[subject]
            if each.estimate.rough_cost * size / _TRIAL_SIZE <= room and not each.traits <= covered
        ]
        if not left[subject] or unspecified[subject] == _MOST_UNSPECIFIED:
            del left[subject]
            continue
        best = max(
            left[subject], key=lambda c: len(c.traits - covered) ** 2 / c.estimate.rough_cost
        )
        left[subject].remove(best)
        if (cost := best.estimate.cost_at(size)) > room:
            continue
        steps = best.estimate.growth.grown_by(size)
        if material.admits(steps) and (size <= _ALWAYS_SAFE or _is_affordable(material, steps)):
            covered |= best.traits
            room -= cost
            spent[subject] += cost
            yield steps
        else:
            unspecified[subject] += 1


def _is_affordable(material: Material, steps: Steps) -> bool:
    """The estimate can be far too low, so a large scenario is measured."""
    # The results of a long one can take 100 MB, when those of its start already cost too much.
    is_long = len(steps) > 3 * _START
    if is_long and cost_of(steps, material.results(steps[:_START])) > _MOST_COST:
        return False
    return cost_of(steps, material.results(steps)) <= _MOST_COST
