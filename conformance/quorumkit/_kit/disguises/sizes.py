"""Adds bystanders or a history to a scenario, which push what matters past a limit in the code."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from quorumkit._kit.disguises.contrasts import Contrast
from quorumkit._kit.disguises.growing import Crowd, Growth, Onlookers, Repetition
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original, cost_of
from quorumkit._kit.disguises.variety import Variety
from quorumkit._kit.values import Steps

_ROOM_FOR_SIZE = {1024: 2_500_000, 256: 1_000_000, 128: 1_000_000, 64: 1_000_000}
"""A narrower mask wraps at each of these too, and each is past the round numbers below it."""
_LARGEST_SHARE = 0.3
"""Of the room, for one scenario."""
_ROOM_FOR_ORIGINALS = 120_000
_TRIAL_SIZE = 4
_MOST_UNSPECIFIED = 2
"""After so many scenarios of one kind and size, the specification is taken to forbid the size."""


class _Candidate(NamedTuple):
    growth: Growth
    traits: frozenset[Hashable]
    """What it could show."""
    costs: Sequence[int]
    """Grown by `_TRIAL_SIZE`, by twice that and by three times."""

    def cost_at(self, size: int) -> float:
        """Results that list every name at every step make it quadratic."""
        once, twice, thrice = self.costs
        n = size / _TRIAL_SIZE
        return once + n * max(twice - once, 1) + n * n / 2 * max(thrice - 2 * twice + once - 4, 0)


def disguises(material: Material, random: Random) -> Iterator[Steps]:
    by_kind: dict[Hashable, list[_Candidate]] = {}
    for original, contrasts in _richest(material, random).items():
        for kind, growths, traits in _growths(original, contrasts):
            for growth in growths:
                if costs := _costs(material, growth):
                    is_whole = growth is growths[0]
                    own = traits if is_whole else [(each, growth[-1]) for each in traits]
                    by_kind.setdefault(kind, []).append(_Candidate(growth, frozenset(own), costs))
                    if is_whole:
                        break
    covered: dict[Hashable, set[Hashable]] = {kind: set() for kind in by_kind}
    for size, room in _ROOM_FOR_SIZE.items():
        yield from _each_kind_in_turn(material, by_kind, covered, size, room)


def _richest(material: Material, random: Random) -> dict[Original, list[Contrast]]:
    """Some originals that have every kind of contrast between them, each with its contrasts."""
    chosen: dict[Original, list[Contrast]] = {}
    covered: set[Hashable] = set()
    room = _ROOM_FOR_ORIGINALS
    for contrast in Variety(material.contrasts, material.admits).in_turn(random, covered):
        original = contrast.original
        chosen[original] = [each for each in material.contrasts if each.original is original]
        covered.update(trait for each in chosen[original] for trait in each.traits)
        if (room := room - original.cost) < 0:
            break
    return chosen


def _growths(
    original: Original, contrasts: Sequence[Contrast]
) -> Iterator[tuple[Hashable, Sequence[Growth], Sequence[Hashable]]]:
    """Each kind of growth, with lesser ones in case it is not specified, and what it could show."""
    steps, end = original.steps, len(original.steps)
    names = [leaf for leaf in original.leaves if leaf.is_name]
    first = {leaf.value: leaf for leaf in reversed(names)}
    about: dict[str, list[Hashable]] = {}
    between: dict[str, list[Hashable]] = {}
    for contrast in contrasts:
        meeting = [leaf for leaf in names if leaf.step in (contrast.changed, contrast.differs_at)]
        for name in {leaf.place: leaf.value for leaf in meeting}.values():
            about.setdefault(name, []).extend(contrast.traits)
        if (leaf := contrast.leaf) and leaf.is_name:
            earlier = next(
                name.value for name in names if name.value in (leaf.value, contrast.other)
            )
            between.setdefault(earlier, []).append(contrast.kind)
    for name, traits in between.items():
        yield ("onlookers", first[name].place), [Onlookers(original, first[name])], traits
    for name, traits in about.items():
        acts = [leaf.step for leaf in names if leaf.value == name and leaf.step in original.acts]
        crowds = [Crowd(original, name, end, True)]
        crowds += [Crowd(original, name, last, way) for last in acts[-1:] for way in (False, True)]
        yield ("crowd", steps[first[name].step]["op"], first[name].place), crowds, traits
    for contrast in contrasts:
        if contrast.leaf is None:
            start = contrast.changed - (contrast.changed - 1 in original.acts[1:])
            growth = Repetition(original, start, contrast.changed + 1)
            yield "repetition", [growth], [(steps[start]["op"], steps[contrast.changed]["op"])]


def _costs(material: Material, growth: Growth) -> list[int] | None:
    """Grows the scenario a little, to see whether that is specified and adds more than refusals."""
    trials = [growth.grown_by(n * _TRIAL_SIZE) for n in (1, 2)]
    if trials[0] == trials[1] or not material.admits(trials[1]):
        return None
    results = list(map(material.results, trials))
    fewer, more = (sum("error" in result for result in each) for each in results)
    if 2 * (more - fewer) >= max(len(trials[1]) - len(trials[0]), 1):
        return None
    trials.append(growth.grown_by(3 * _TRIAL_SIZE))
    if not material.admits(trials[2]):
        return None
    return list(map(cost_of, trials, [*results, material.results(trials[2])]))


def _each_kind_in_turn(
    material: Material,
    by_kind: dict[Hashable, list[_Candidate]],
    covered: dict[Hashable, set[Hashable]],
    size: int,
    room: float,
) -> Iterator[Steps]:
    """The kind that has cost least so far goes next, with what shows most for its cost."""
    most = room * _LARGEST_SHARE
    left = {kind: list(candidates) for kind, candidates in by_kind.items()}
    spent = dict.fromkeys(by_kind, 0.0)
    unspecified: Counter[Hashable] = Counter()
    while left:
        kind = min(left, key=spent.__getitem__)
        worth = {
            index: len(each.traits - covered[kind]) / each.cost_at(size)
            for index, each in enumerate(left[kind])
            if each.cost_at(size) <= min(most, room) and each.traits - covered[kind]
        }
        if not worth or unspecified[kind] == _MOST_UNSPECIFIED:
            del left[kind]
            continue
        best = left[kind].pop(max(worth, key=worth.__getitem__))
        if material.admits(steps := best.growth.grown_by(size)):
            covered[kind] |= best.traits
            room -= best.cost_at(size)
            spent[kind] += best.cost_at(size)
            yield steps
        else:
            unspecified[kind] += 1
