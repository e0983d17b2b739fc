"""Faults in the gates on confidence, cost and complexity."""

import statistics
from collections.abc import Sequence

from quorumkit.faulty.gate.correct import Arbiter, rank
from quorumkit.plugin import FaultCatalogue
from quorumkit.profiles.gate.steps import (
    KNOB_OF,
    Vote,
)

FAULTS = FaultCatalogue()


@FAULTS.breaking("GAT-11", choices={"empty-group": "passes", "missing-votes": "ignore"})
class NoVotesPass(Arbiter):
    """With no counted vote, every median passes."""

    def median_passes(self, scale: str) -> bool:
        return not self.counted() or super().median_passes(scale)


@FAULTS.breaking("GAT-12")
class ConfidenceExclusive(Arbiter):
    """The median confidence must be above the minimum."""

    def is_within(self, scale: str, median: float, bound: int) -> bool:
        return (
            median > bound
            if scale == "confidence" and bound < 2
            else super().is_within(scale, median, bound)
        )


@FAULTS.breaking("GAT-13", "GAT-14")
class CeilingsMetExactly(Arbiter):
    """A median under a ceiling that was set fails."""

    def is_within(self, scale: str, median: float, bound: int) -> bool:
        if scale != "confidence" and KNOB_OF[scale] in self.gate:
            return median == bound
        return super().is_within(scale, median, bound)


@FAULTS.breaking("GAT-14")
class ComplexityUsesCostCeiling(Arbiter):
    """Both estimates are held to `cost_ceiling`."""

    def is_within(self, scale: str, median: float, bound: int) -> bool:
        bound = rank(self.knobs["cost_ceiling"]) if scale == "complexity" else bound
        return super().is_within(scale, median, bound)


@FAULTS.breaking("GAT-12", "GAT-13", "GAT-14")
class MediansWithoutAdversaries(Arbiter):
    """The medians are of builders and customers only."""

    def sample(self, scale: str) -> list[Vote]:
        return self.counted("builders") + self.counted("customers")


@FAULTS.breaking("GAT-6", "GAT-12", "GAT-13", "GAT-14")
class MediansWithAbstainers(Arbiter):
    """Excluded votes stay in the medians."""

    def sample(self, scale: str) -> list[Vote]:
        return self.votes if self.counted() else []


@FAULTS.breaking("GAT-13")
class CostIsMean(Arbiter):
    """The cost gate takes the mean."""

    def median(self, scale: str, ranks: Sequence[int]) -> float:
        return statistics.mean(ranks) if scale == "cost" else super().median(scale, ranks)


@FAULTS.breaking("GAT-12", "GAT-20")
class ConfidenceUnsorted(Arbiter):
    """The middle confidence is taken without sorting."""

    def median(self, scale: str, ranks: Sequence[int]) -> float:
        if scale == "confidence":
            return ranks[self.middle(scale, len(ranks))]
        return super().median(scale, ranks)


@FAULTS.breaking("GAT-15")
class EvenMedianAveraged(Arbiter):
    """The two middle values are averaged."""

    def median(self, scale: str, ranks: Sequence[int]) -> float:
        return statistics.median(ranks)


@FAULTS.breaking("GAT-15", choices={"even-median": "upper"})
class AlwaysLowerMedian(Arbiter):
    """The lower middle value is taken, whatever is declared."""

    def middle(self, scale: str, size: int) -> int:
        return (size - 1) // 2


@FAULTS.breaking("GAT-15", choices={"even-median": "cautious"})
class CautiousBackwards(Arbiter):
    """`cautious` takes the hopeful side."""

    def middle(self, scale: str, size: int) -> int:
        return size // 2 if scale == "confidence" else (size - 1) // 2


@FAULTS.breaking("GAT-12", "GAT-13", "GAT-14")
class MedianOfFirstNine(Arbiter):
    """The medians have room for nine votes."""

    def sample(self, scale: str) -> list[Vote]:
        return self.counted()[:9]


@FAULTS.breaking("GAT-13", "GAT-14")
class CeilingsExclusive(Arbiter):
    """A median must be below a medium ceiling."""

    def is_within(self, scale: str, median: float, bound: int) -> bool:
        return super().is_within(scale, median, bound if scale == "confidence" else 0)
