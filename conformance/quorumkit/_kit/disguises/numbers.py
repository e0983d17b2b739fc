"""Moves the times, durations, counts and values of a scenario past the ends of machine words."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import TypeAlias

from quorumkit._kit.disguises.contrasts import Contrast
from quorumkit._kit.disguises.leaves import Leaf, with_values
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.steps import waits_among
from quorumkit._kit.values import Steps

_Disguise: TypeAlias = Callable[[Random, Original], Iterator[Steps]]

_ROOM = 24_000
_ENDS = (2**16, 2**24, 2**31 // 1000, 2**32 // 1000, 2**31, 2**32, 10**10, 2**42)
"""Where numbers wrap or lose digits, also as seconds that are counted in milliseconds."""
_FACTORS = (2**8, 2**16, 2**22, 2**31, 2**32)
_OUTLIERS = (2**32 - 1, -(2**40), 2**53 - 1)


def disguises(material: Material, random: Random) -> Iterator[Steps]:
    ways: list[_Disguise] = [
        *(partial(_scaled, _times, factor) for factor in _FACTORS),
        *(partial(_scaled, _values, factor) for factor in (2**-30, 2**31, 2**40)),
        *(partial(_later, material, end) for end in _ENDS),
        *(partial(_shifted, end) for end in (2**24, 2**31, 2**32, -(2**32))),
        *(partial(_after_an_outlier, outlier) for outlier in _OUTLIERS),
    ]
    for way in ways:
        yield from material.all.disguised(random, _ROOM, partial(way, random))
    integers = material.contrasts_that(lambda each: each.leaf and type(each.leaf.value) is int)
    for end in (2**8, 2**16, 2**31, 2**32, 2**48):
        yield from integers.disguised(random, 2 * _ROOM, partial(_one_raised, end))


def _times(original: Original) -> list[Leaf]:
    return [leaf for leaf in original.leaves if leaf.is_number and _is_time(leaf)]


def _values(original: Original) -> list[Leaf]:
    """The numbers that measure something, and so need not be whole."""
    return [
        leaf
        for leaf in original.leaves
        if leaf.is_number and leaf.field and leaf.field.is_measure and not _is_time(leaf)
    ]


def _is_time(leaf: Leaf) -> bool:
    return leaf.role in ("time", "duration")


def _within_bounds(leaf: Leaf, number: float) -> float:
    # A whole number is written as one, so that `classify` sees when it is too large to be exact.
    number = int(number) if number % 1 == 0 else number
    most = leaf.field and getattr(leaf.field.type, "le", None)
    return min(number, most) if most and _is_time(leaf) else number


def _changed(original: Original, leaves: Sequence[Leaf], change: Callable[[float], float]) -> Steps:
    changes = {leaf.path: _within_bounds(leaf, change(leaf.value)) for leaf in leaves}
    return with_values(original.steps, changes)


def _scaled(
    which: Callable[[Original], list[Leaf]], factor: float, random: Random, original: Original
) -> Iterator[Steps]:
    if leaves := which(original):
        yield _changed(original, leaves, lambda number: number * factor)


def _shifted(end: int, random: Random, original: Original) -> Iterator[Steps]:
    """The values keep their differences, and lie on both sides of `end`."""
    if leaves := _values(original):
        offset = end - int(random.choice(leaves).value)
        yield _changed(original, leaves, lambda number: number + offset)


def _later(material: Material, end: int, random: Random, original: Original) -> Iterator[Steps]:
    """All happens so much later that the clock passes `end` in the middle of the scenario."""
    times = _times(original)
    if not times:
        return
    offset = end - int(random.choice(times).value * random.choice((0.5, 1))) - random.randint(0, 1)
    instants = [leaf for leaf in times if leaf.role == "time"]
    steps = _changed(original, instants, lambda number: number + offset)
    waits = [{"op": op, key: offset} for op, key in waits_among(material.operations).items()]
    yield [steps[0], *waits[:1], *steps[1:]]


def _one_raised(end: int, contrast: Contrast) -> Iterator[Steps]:
    """Cut to a machine word, the number would be negative, or as it is in one of the two twins."""
    leaf = contrast.leaf
    assert leaf
    for number in (leaf.value, contrast.other):
        yield with_values(contrast.original.steps, {leaf.path: _within_bounds(leaf, number + end)})


def _after_an_outlier(outlier: float, random: Random, original: Original) -> Iterator[Steps]:
    """A step comes first with a huge value, and then with one that a running sum would lose."""
    if leaves := [leaf for leaf in _values(original) if leaf.step]:
        leaf = random.choice(leaves)
        index = leaf.step
        huge = with_values(original.steps, {leaf.path: outlier})
        small = _changed(original, [leaf], lambda number: number + 0.1)
        yield huge[: index + 1] + small[index:]
        yield huge
