"""Sorts sightings into groups, one for each bug."""

from collections.abc import Callable, Hashable, Sequence
from itertools import combinations, zip_longest
from statistics import fmean
from typing import TypeAlias

from quorumkit._kit.causes.sightings import Sighting

_Likeness: TypeAlias = Callable[[Sighting, Sighting], float]

_ALIKE_ENOUGH = 0.25
"""The mean likeness at which two groups are one. It is low, since a bug has unlike symptoms."""
_MOST_COMPARED = 60
"""So many sightings are compared with each other. Each further one joins the nearest group."""
_SAMPLE_OF_A_GROUP = 8


def varied_first(sightings: Sequence[Sighting]) -> list[Sighting]:
    """Orders sightings so that a bug with few of them is not crowded out by one with hundreds."""
    kinds: dict[Hashable, list[Sighting]] = {}
    for each in sorted(sightings, key=lambda each: len(each.case.steps)):
        kinds.setdefault((each.cited, frozenset(each.errors)), []).append(each)
    return [each for one_of_each in zip_longest(*kinds.values()) for each in one_of_each if each]


def grouped(sightings: Sequence[Sighting], likeness: _Likeness) -> list[list[Sighting]]:
    groups = _agglomerated(sightings[:_MOST_COMPARED], likeness)
    for sighting in sightings[_MOST_COMPARED:]:
        near = [nearness(sighting, group, likeness) for group in groups]
        if max(near) >= _ALIKE_ENOUGH:
            groups[near.index(max(near))].append(sighting)
        else:
            groups.append([sighting])
    return groups


def nearness(sighting: Sighting, group: Sequence[Sighting], likeness: _Likeness) -> float:
    """The mean likeness to a few sightings from all over the group."""
    sample = group[:: (len(group) - 1) // _SAMPLE_OF_A_GROUP + 1]
    return fmean(likeness(sighting, each) for each in sample)


def _agglomerated(sightings: Sequence[Sighting], likeness: _Likeness) -> list[list[Sighting]]:
    """Joins the two groups with the highest mean likeness, again and again."""
    groups = {index: [each] for index, each in enumerate(sightings)}
    means = {(a, b): likeness(sightings[a], sightings[b]) for a, b in combinations(groups, 2)}
    while means and means[nearest := max(means, key=means.__getitem__)] >= _ALIKE_ENOUGH:
        kept, joined = nearest
        del means[nearest]
        sizes = len(groups[kept]), len(groups[joined])
        groups[kept] += groups.pop(joined)
        for other in groups.keys() - {kept}:
            own, lost = ((min(each, other), max(each, other)) for each in nearest)
            means[own] = fmean((means[own], means.pop(lost)), sizes)
    return list(groups.values())
