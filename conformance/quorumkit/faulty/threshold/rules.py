"""Faults in the rules of the three types."""

import math

from quorumkit.faulty.threshold.correct import Evaluator
from quorumkit.plugin import FaultCatalogue

FAULTS = FaultCatalogue()


@FAULTS.breaking("THR-8")
class ConsensusOfThoseWhoVoted(Evaluator):
    """A consensus is approved when every vote so far approves, even if there is none."""

    def consensus_approves(self) -> bool:
        return self.count("approve") == len(self.votes())


@FAULTS.breaking("THR-8")
class ConsensusWithoutObjection(Evaluator):
    """Abstentions count as consent, so that all abstaining is a pass."""

    def consensus_approves(self) -> bool:
        return self.count("approve") + self.count("abstain") == self.size()


@FAULTS.breaking("THR-8")
class ConsensusRounded(Evaluator):
    """A share of approvals that rounds to 100% is a consensus."""

    def consensus_approves(self) -> bool:
        return round(100 * self.count("approve") / self.size()) == 100


@FAULTS.breaking("THR-8")
class ConsensusNeedsCompany(Evaluator):
    """A group of one cannot reach a consensus."""

    def consensus_approves(self) -> bool:
        return self.size() > 1 and super().consensus_approves()


@FAULTS.breaking("THR-9")
class ConsensusRejectsLate(Evaluator):
    """A rejection waits until all have voted."""

    def consensus_rejects(self) -> bool:
        return not self.outstanding() and super().consensus_rejects()


@FAULTS.breaking("THR-9", "THR-10")
class AbstentionVetoes(Evaluator):
    """An abstention rejects a consensus."""

    def consensus_rejects(self) -> bool:
        return self.count("reject") + self.count("abstain") > 0


@FAULTS.breaking("THR-10")
class ConsensusGivesUpEarly(Evaluator):
    """A consensus is inconclusive from the first abstention."""

    def undecided(self) -> str:
        is_hopeless = self.step["type"] == "consensus" and self.count("abstain")
        return "inconclusive" if is_hopeless else super().undecided()


@FAULTS.breaking("THR-10", "THR-13")
class AbstainersAwaited(Evaluator):
    """One who abstains is taken not to have voted."""

    def undecided(self) -> str:
        return "pending" if self.count("abstain") else super().undecided()


@FAULTS.breaking("THR-11")
class HalfIsAMajority(Evaluator):
    """Half of the group approves."""

    def majority_approves(self) -> bool:
        return 2 * self.count("approve") >= self.size()


@FAULTS.breaking("THR-11", "THR-12")
class MajorityOfVotesCast(Evaluator):
    """The denominator is the approvals and rejections so far."""

    def majority(self) -> int:
        return (self.count("approve") + self.count("reject")) // 2 + 1


@FAULTS.breaking("THR-11", "THR-12")
class MajorityRoundedUp(Evaluator):
    """Half of the group is rounded up before 1 is added."""

    def majority(self) -> int:
        return math.ceil(self.size() / 2) + 1


@FAULTS.breaking("THR-11", "THR-12")
class MajorityAsADecimal(Evaluator):
    """More than half is written as 0.51."""

    def majority(self) -> int:
        return math.ceil(self.size() * 0.51)


@FAULTS.breaking("THR-11")
class MajorityMustBeExact(Evaluator):
    """Approvals beyond a majority no longer approve."""

    def majority_approves(self) -> bool:
        return self.count("approve") == self.majority()


@FAULTS.breaking("THR-12")
class MajorityRejectsOutOfReach(Evaluator):
    """A majority vote is rejected as soon as approval is out of reach."""

    def majority_rejects(self) -> bool:
        return self.count("approve") + self.outstanding() < self.majority()


@FAULTS.breaking("THR-12")
class MajorityRejectsLate(Evaluator):
    """A majority of rejections waits until all have voted."""

    def majority_rejects(self) -> bool:
        return not self.outstanding() and super().majority_rejects()


@FAULTS.breaking("THR-13")
class MajorityGivesUpEarly(Evaluator):
    """A majority vote is inconclusive as soon as neither side can win."""

    def undecided(self) -> str:
        best = max(self.count("approve"), self.count("reject")) + self.outstanding()
        is_hopeless = self.step["type"] == "majority" and best < self.majority()
        return "inconclusive" if is_hopeless else super().undecided()


@FAULTS.breaking("THR-14")
class ThresholdMustBeExceeded(Evaluator):
    """Exactly the threshold of approvals is not enough."""

    def threshold_approves(self) -> bool:
        return self.count("approve") > self.threshold()


@FAULTS.breaking("THR-14")
class AbstentionsMeetThreshold(Evaluator):
    """Abstentions count toward the threshold."""

    def threshold_approves(self) -> bool:
        return self.count("approve") + self.count("abstain") >= self.threshold()


@FAULTS.breaking("THR-14", "THR-16")
class ThresholdAsAFraction(Evaluator):
    """The threshold is stored as a share of the group, which rounds wrongly at a few sizes."""

    def threshold(self) -> int:
        return math.ceil(super().threshold() / self.size() * self.size())


@FAULTS.breaking("THR-15")
class DefaultIsHalf(Evaluator):
    """The default threshold is half of the group, rounded up."""

    def default_threshold(self) -> int:
        return math.ceil(self.size() / 2)


@FAULTS.breaking("THR-15")
class DefaultIsTwoThirds(Evaluator):
    """The default threshold is 0.67 of the group."""

    def default_threshold(self) -> int:
        return math.ceil(self.size() * 0.67)


@FAULTS.breaking("THR-15")
class MajorityTakesThreshold(Evaluator):
    """A threshold replaces the bar of a majority vote."""

    def majority(self) -> int:
        return self.threshold()


@FAULTS.breaking("THR-16")
class RejectionsAgainstThreshold(Evaluator):
    """Early rejection compares the rejections with the threshold."""

    def threshold_rejects(self) -> bool:
        return not self.outstanding() or self.count("reject") >= self.threshold()


@FAULTS.breaking("THR-16")
class ThresholdRejectsEarly(Evaluator):
    """A threshold that needs every remaining vote is rejected."""

    def threshold_rejects(self) -> bool:
        return self.count("approve") + self.outstanding() <= self.threshold()


@FAULTS.breaking("THR-16")
class AbstainersMightApprove(Evaluator):
    """Those who abstain are counted among those who could still approve."""

    def threshold_rejects(self) -> bool:
        return self.size() - self.count("reject") < self.threshold()
