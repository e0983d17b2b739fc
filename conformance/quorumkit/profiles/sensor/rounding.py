"""Where the order and the precision of an implementation's arithmetic could show."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from quorumkit.profiles.sensor.text import Open

_TOLERANCE = 1e-9
_EPSILON = 2.0**-52
_LARGEST_SUMMAND = 1e300


class Aggregate(NamedTuple):
    value: float
    exact: bool
    """Every implementation computes this very number."""


def is_round(value: float) -> bool:
    """A multiple of 1/1024 below 2^30: sums of such numbers are exact in any order."""
    return abs(value) < 2**30 and value * 1024 % 1 == 0


def mean_in(aggregation: str, values: Sequence[float]) -> Aggregate | None:
    """The aggregate, if it is a mean. One that is picked from the values needs no arithmetic."""
    count = len(values)
    if not count or aggregation in ("min", "max") or (aggregation == "median" and count % 2):
        return None
    summed = values
    if aggregation == "median":
        summed = sorted(values)[count // 2 - 1 : count // 2 + 1]
    elif aggregation == "trimmedmean" and count >= 3:
        summed = sorted(values)[1:-1]
    if all(map(is_round, values)):
        return Aggregate(sum(summed) / len(summed), exact=True)
    largest = max(map(abs, values))
    if largest > _LARGEST_SUMMAND:
        raise Open("the sum of the values may overflow")
    mean = math.fsum(summed) / len(summed)
    if count * largest * _EPSILON > _margin(mean) / 4:
        raise Open("the mean depends on the order in which its values are added")
    return Aggregate(mean, exact=False)


def check_thresholds(mean: Aggregate, thresholds: Iterable[float | None]) -> None:
    for threshold in thresholds:
        if threshold is not None and _turns_on_rounding(mean, threshold, is_round(threshold)):
            raise Open(f"the aggregate is within rounding of the threshold {threshold}")


def check_change(mean: Aggregate, before: Aggregate) -> None:
    if _turns_on_rounding(mean, *before):
        raise Open("the aggregate is within rounding of the one before it")


def _turns_on_rounding(mean: Aggregate, other: float, other_is_exact: bool) -> bool:
    return not (mean.exact and other_is_exact) and abs(mean.value - other) <= 2 * _margin(other)


def _margin(value: float) -> float:
    return _TOLERANCE * max(1, abs(value))
