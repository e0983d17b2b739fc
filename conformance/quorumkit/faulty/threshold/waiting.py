"""Faults of the expiry and the quorum."""

from quorumkit.faulty.threshold.correct import Evaluator
from quorumkit.plugin import FaultCatalogue

FAULTS = FaultCatalogue()


@FAULTS.breaking("THR-2")
class ExpiresASecondEarly(Evaluator):
    """The second of expiry counts as expired."""

    def is_expired(self) -> bool:
        return bool(self.step["now"] >= self.step["expires"])


@FAULTS.breaking("THR-2")
class ExpiresASecondLate(Evaluator):
    """There is a second of grace."""

    def is_expired(self) -> bool:
        return bool(self.step["now"] > self.step["expires"] + 1)


@FAULTS.breaking("THR-2")
class ZeroNeverExpires(Evaluator):
    """An expiry of 0 is read as none."""

    def is_expired(self) -> bool:
        return bool(self.step["expires"]) and super().is_expired()


@FAULTS.breaking("THR-2")
class ZeroIsTheRealTime(Evaluator):
    """A time of 0 is read as unset, and the real clock is used."""

    def is_expired(self) -> bool:
        return bool((self.step["now"] or 1_767_225_600) > self.step["expires"])


@FAULTS.breaking("THR-2")
class TimeWraps(Evaluator):
    """Times are signed 32-bit integers."""

    def is_expired(self) -> bool:
        now, expires = ((self.step[key] + 2**31) % 2**32 for key in ("now", "expires"))
        return bool(now > expires)


@FAULTS.breaking("THR-2")
class TimesComparedAsText(Evaluator):
    """Times are compared digit by digit."""

    def is_expired(self) -> bool:
        return str(self.step["now"]) > str(self.step["expires"])


@FAULTS.breaking("THR-3")
class ThresholdPendingAfterExpiry(Evaluator):
    """The type `threshold` does not look at the expiry."""

    def at_expiry(self, outcome: str) -> str:
        return outcome if self.step["type"] == "threshold" else super().at_expiry(outcome)


@FAULTS.breaking("THR-3")
class QuorumPendingAfterExpiry(Evaluator):
    """The wait for a quorum returns before the expiry is looked at."""

    def at_expiry(self, outcome: str) -> str:
        return super().at_expiry(outcome) if self.has_quorum() else outcome


@FAULTS.breaking("THR-3")
class ExpiryUndoesDecisions(Evaluator):
    """Every expired proposal is inconclusive."""

    def at_expiry(self, outcome: str) -> str:
        return "inconclusive"


@FAULTS.breaking("THR-3")
class TimeoutRejects(Evaluator):
    """An expired proposal with no decision is rejected."""

    def at_expiry(self, outcome: str) -> str:
        return "approved" if outcome == "approved" else "rejected"


@FAULTS.breaking("THR-3")
class SilenceApproves(Evaluator):
    """An expired proposal that nobody has rejected is approved."""

    def at_expiry(self, outcome: str) -> str:
        is_unopposed = outcome == "pending" and not self.count("reject")
        return "approved" if is_unopposed else super().at_expiry(outcome)


@FAULTS.breaking("THR-5")
class QuorumIgnored(Evaluator):
    """The quorum is validated and then forgotten."""

    def has_quorum(self) -> bool:
        return True


@FAULTS.breaking("THR-5")
class RejectionSkipsQuorum(Evaluator):
    """Only approval waits for the quorum."""

    def short_of_quorum(self) -> str:
        return "rejected" if self.rule() == "rejected" else "pending"


@FAULTS.breaking("THR-5")
class MissedQuorumInconclusive(Evaluator):
    """A quorum that is not met yet ends the vote."""

    def short_of_quorum(self) -> str:
        return "inconclusive"


@FAULTS.breaking("THR-6")
class AbstentionsMissQuorum(Evaluator):
    """Abstentions do not count toward the quorum."""

    def has_quorum(self) -> bool:
        return len(self.votes()) - self.count("abstain") >= self.quorum()


@FAULTS.breaking("THR-5", "THR-6")
class AbstentionsCountTwice(Evaluator):
    """An abstention is a vote cast, and also lowers the quorum."""

    def quorum(self) -> int:
        return super().quorum() - self.count("abstain")


@FAULTS.breaking("THR-6")
class QuorumOfApprovals(Evaluator):
    """Only approvals count toward the quorum."""

    def has_quorum(self) -> bool:
        return self.count("approve") >= self.quorum()


@FAULTS.breaking("THR-5", "THR-7")
class QuorumMustBeExceeded(Evaluator):
    """A quorum that is met exactly is not met."""

    def has_quorum(self) -> bool:
        return not self.quorum() or len(self.votes()) > self.quorum()


@FAULTS.breaking("THR-7")
class QuorumMustBeExact(Evaluator):
    """A quorum that is passed is not met."""

    def has_quorum(self) -> bool:
        return self.quorum() in (0, len(self.votes()))


@FAULTS.breaking("THR-7")
class QuorumDefaultsToHalf(Evaluator):
    """A quorum of 0, or none, is read as half of the group."""

    def quorum(self) -> int:
        return super().quorum() or self.size() // 2


@FAULTS.breaking("THR-7")
class QuorumIsTheDenominator(Evaluator):
    """With a quorum, a majority of the quorum is enough."""

    def majority(self) -> int:
        return (self.quorum() or self.size()) // 2 + 1
