"""Faults in fusing the values."""

from collections.abc import Sequence

from quorumkit.faulty.sensor.correct import Node
from quorumkit.plugin import FaultCatalogue

FAULTS = FaultCatalogue()


@FAULTS.breaking("SEN-12")
class SortedAsText(Node):
    """Values are sorted as text."""

    def ordered(self, values: Sequence[float]) -> list[float]:
        return sorted(values, key=str)


@FAULTS.breaking("SEN-12")
class Unsorted(Node):
    """Values are taken in the order of their sources."""

    def ordered(self, values: Sequence[float]) -> list[float]:
        return list(values)


@FAULTS.breaking("SEN-12")
class UpperMedian(Node):
    """The median of an even number is the upper middle value."""

    def median(self, values: Sequence[float]) -> float:
        return values[len(values) // 2]


@FAULTS.breaking("SEN-12")
class RoundedMean(Node):
    """The mean is rounded to six places."""

    def mean(self, values: Sequence[float]) -> float:
        return round(super().mean(values), 6)


@FAULTS.breaking("SEN-12")
class MaximumFromZero(Node):
    """The search for the maximum starts at 0."""

    def max(self, values: Sequence[float]) -> float:
        return max(0, values[-1])


@FAULTS.breaking("SEN-12")
class SilentInDivisor(Node):
    """The mean is divided by the number of all sources."""

    def mean(self, values: Sequence[float]) -> float:
        is_plain = self.config["aggregation"] == "mean"
        return sum(values) / (len(self.sources) if is_plain else len(values))


@FAULTS.breaking("SEN-12")
class EqualValuesMerged(Node):
    """The values of a median are kept in a set."""

    def median(self, values: Sequence[float]) -> float:
        return super().median(sorted(set(values)))


@FAULTS.breaking("SEN-12")
class ValuesCapped(Node):
    """Only the first 64 sources are fused."""

    def ordered(self, values: Sequence[float]) -> list[float]:
        return sorted(values[:64])


@FAULTS.breaking("SEN-13")
class TrimsAllExtremes(Node):
    """Every value that equals an extreme is dropped."""

    def trimmedmean(self, values: Sequence[float]) -> float:
        return self.mean([value for value in values if values[0] < value < values[-1]] or values)


@FAULTS.breaking("SEN-13")
class TrimsFromFour(Node):
    """Three values are too few to trim."""

    def too_few_to_trim(self, values: Sequence[float]) -> bool:
        return len(values) < 4


@FAULTS.breaking("SEN-13")
class TrimsATenth(Node):
    """A tenth of a large group is dropped at each end."""

    def trimmedmean(self, values: Sequence[float]) -> float:
        cut = max(1, len(values) // 10)
        return self.mean(values[cut:-cut])


@FAULTS.breaking("SEN-13")
class FallbackIsLowest(Node):
    """With too few to trim, the lowest value is taken."""

    def fuse(self, values: Sequence[float]) -> tuple[float | None, str | None]:
        value, name = super().fuse(values)
        return min(values) if name == "mean(fallback)" else value, name


@FAULTS.breaking("SEN-13")
class FallbackUnnamed(Node):
    """The fallback to the mean is still called `trimmedmean`."""

    def fuse(self, values: Sequence[float]) -> tuple[float | None, str | None]:
        value, name = super().fuse(values)
        return value, "trimmedmean" if name == "mean(fallback)" else name


@FAULTS.breaking("SEN-12")
class RunningSum(Node):
    """The mean comes from a running sum, which keeps the rounding of readings that are gone."""

    total = 0.0
    exact_total = 0.0

    def mean(self, values: Sequence[float]) -> float:
        self.total += sum(values) - self.exact_total
        self.exact_total = sum(values)
        return self.total / len(values)
