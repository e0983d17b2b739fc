"""Faults in the gates of the builders and the customers."""

import math

from quorumkit.faulty.gate.correct import Arbiter
from quorumkit.plugin import FaultCatalogue
from quorumkit.profiles.gate.steps import (
    APPROVE,
    NO_OPINION,
)

FAULTS = FaultCatalogue()


@FAULTS.breaking("GAT-9", "GAT-10")
class TwoThirdsRoundedDown(Arbiter):
    """The relaxed bar uses integer division."""

    def two_thirds(self, size: int) -> int:
        return 2 * size // 3


@FAULTS.breaking("GAT-9", "GAT-10")
class TwoThirdsAsDecimal(Arbiter):
    """Two thirds is written as 0.67."""

    def two_thirds(self, size: int) -> int:
        return math.ceil(0.67 * size)


@FAULTS.breaking("GAT-9", "GAT-10")
class RelaxedBarMetExactly(Arbiter):
    """A relaxed gate fails with more approvals than it needs."""

    def group_passes(self, group: str) -> bool:
        if self.is_strict(group) or not (stances := self.stances(group)):
            return super().group_passes(group)
        return stances.count(APPROVE) == self.two_thirds(len(stances))


@FAULTS.breaking("GAT-9", "GAT-10")
class NoOpinionUncounted(Arbiter):
    """A no-opinion leaves its group's gate."""

    def stances(self, group: str) -> list[str]:
        stances = super().stances(group)
        return [stance for stance in stances if stance != NO_OPINION] or stances


@FAULTS.breaking("GAT-10")
class CustomersUseBuildersKnob(Arbiter):
    """Both gates read `require_all_builders`."""

    def is_strict(self, group: str) -> bool:
        return super().is_strict("builders")


@FAULTS.breaking("GAT-9", "GAT-10")
class FalseKnobUnset(Arbiter):
    """A knob set to false falls back to its default."""

    def is_strict(self, group: str) -> bool:
        return True


@FAULTS.breaking("GAT-11")
class EmptyGroupPasses(Arbiter):
    """All of no votes approve, whatever is declared."""

    def group_passes(self, group: str) -> bool:
        return not self.stances(group) or super().group_passes(group)


@FAULTS.breaking("GAT-11", choices={"empty-group": "passes"})
class EmptyGroupFails(Arbiter):
    """A group with no counted vote fails, whatever is declared."""

    def group_passes(self, group: str) -> bool:
        return bool(self.stances(group)) and super().group_passes(group)


@FAULTS.breaking("GAT-9", "GAT-10")
class BarFromRoster(Arbiter):
    """Excluded roles stay in the number that the bar is taken of."""

    def stances(self, group: str) -> list[str]:
        counted = super().stances(group)
        return counted and [vote["verdict"] for vote in self.votes if self.group_of(vote) == group]


@FAULTS.breaking("GAT-9")
class BuildersNeverStrict(Arbiter):
    """Two thirds of the builders are always enough."""

    def is_strict(self, group: str) -> bool:
        return group != "builders" and super().is_strict(group)
