"""Adds bystanders or a history to a scenario, which push what matters past a limit in the code."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple, TypeAlias

from quorumkit._kit.disguises.contrasts import Contrast
from quorumkit._kit.disguises.growing import Crowd, Growth, Onlookers, Repetition
from quorumkit._kit.disguises.leaves import Leaf
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original, cost_of
from quorumkit._kit.values import Steps

_Option: TypeAlias = tuple[Hashable, Growth, frozenset[Hashable]]
"""A kind of growth, one of that kind, and what it could show."""

_ROOM_FOR_SIZE = {1024: 2_500_000, 256: 800_000, 128: 600_000, 64: 700_000}
"""A narrower mask wraps at each of these too, and each is past the round numbers below it."""
_LARGEST_SHARE = 0.45
"""Of the room, for one scenario."""
_CANDIDATES_FOR_A_TRAIT = 2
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
    for kind, growth, traits in _promising(material, random):
        if costs := _costs(material, growth):
            by_kind.setdefault(kind, []).append(_Candidate(growth, traits, costs))
    covered: dict[Hashable, set[Hashable]] = {kind: set() for kind in by_kind}
    for size, room in _ROOM_FOR_SIZE.items():
        yield from _each_kind_in_turn(material, by_kind, covered, size, room)


def _promising(material: Material, random: Random) -> Iterator[_Option]:
    """The growths of the originals, rich ones first, that could show what few others could."""
    seen: Counter[Hashable] = Counter()

    def poverty(original: Original) -> float:
        kinds = {each.kind for each in material.contrasts[original]}
        return math.sqrt(original.cost) / len(kinds) * random.uniform(1, 1.5)

    for original in sorted(material.contrasts, key=poverty):
        contrasts = material.contrasts[original]
        for kind, growth, traits in _options(material, original, contrasts):
            if any(seen[kind, trait] < _CANDIDATES_FOR_A_TRAIT for trait in traits):
                seen.update((kind, trait) for trait in traits)
                yield kind, growth, traits


def _options(
    material: Material, original: Original, contrasts: Sequence[Contrast]
) -> Iterator[_Option]:
    steps = original.steps
    names = [leaf for leaf in original.leaves if leaf.is_name]
    first = {leaf.value: leaf for leaf in reversed(names)}
    about: dict[str, set[Hashable]] = {}
    reached: dict[str, set[Hashable]] = {}
    between: dict[str, set[Hashable]] = {}
    counts: dict[Hashable, Leaf] = {}
    for contrast in contrasts:
        leaf, changed, at = contrast.leaf, contrast.changed, contrast.differs_at
        effect = steps[changed]["op"], steps[at]["op"], contrast.refusal
        meeting = [each for each in names if each.step in (changed, at)]
        for name in {each.place: each.value for each in meeting}.values():
            about.setdefault(name, set()).add(effect)
            if not any(each.value == name and each.step == changed for each in meeting):
                reached.setdefault(name, set()).add(effect)
        if leaf is None:
            start = changed - (changed - 1 in original.acts[1:])
            traits = frozenset([(steps[start]["op"], effect[0])])
            yield "repetition", Repetition(original, start, changed + 1), traits
        elif leaf.is_name:
            earlier = next(n.value for n in names if n.value in (leaf.value, contrast.other))
            between.setdefault(earlier, set()).add(contrast.kind)
        elif type(leaf.value) is int and leaf.role is None:
            counts[leaf.place] = leaf
    for name, kinds in between.items():
        yield ("onlookers", first[name].place), Onlookers(original, first[name]), frozenset(kinds)
    for leaf in (first[cast[0]] for cast in original.casts):
        yield ("ahead", leaf.place), Onlookers(original, leaf, True), frozenset(original.traits)
    for name, effects in about.items():
        kind = steps[first[name].step]["op"], first[name].place
        crowd = Crowd(original, name)
        acts = [leaf.step for leaf in names if leaf.value == name and leaf.step in original.acts]
        outcomes = original.traits_by_step[max(acts, default=0)]
        if material.admits(crowd.grown_by(1)):
            yield kind, crowd, frozenset(product(effects, outcomes))
            # A step that reaches a name without naming it may loop over them all.
            yield (*kind, "reached"), crowd, frozenset(reached.get(name, ()))
        elif acts:
            # The last act may be one that happens only once. Then it matters who comes first.
            for way in (False, True):
                traits = frozenset((each, way) for each in (*effects, *outcomes))
                yield (*kind, "once"), crowd._replace(skipped=acts[-1], goes_first=way), traits
        for place, count in counts.items():
            yield place, crowd._replace(bar=count), frozenset(outcomes)


def _costs(material: Material, growth: Growth) -> list[int] | None:
    """Grows the scenario a little, to see whether that is specified and adds more than refusals."""
    least = growth.grown_by(2)
    if not material.admits(least):
        return None
    if 0 in growth.original.acts and "error" in material.results(least[:1])[0]:
        return None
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
            index: len(each.traits - covered[kind]) / each.cost_at(size) ** 0.5
            for index, each in enumerate(left[kind])
            if each.cost_at(size) <= min(most, room) and each.traits - covered[kind]
        }
        if not worth or unspecified[kind] == _MOST_UNSPECIFIED:
            del left[kind]
            continue
        best = left[kind].pop(max(worth, key=worth.__getitem__))
        steps = best.growth.grown_by(size)
        # The estimate can be far too low, and a reply must stay well within the protocol's limit.
        if material.admits(steps) and (cost := cost_of(steps, material.results(steps))) <= 2 * most:
            covered[kind] |= best.traits
            room -= cost
            spent[kind] += cost
            yield steps
        else:
            unspecified[kind] += 1
