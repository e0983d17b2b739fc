"""Faults in the quorum and its policies."""

from typing import Any

from quorumkit.faulty.sensor.correct import Node
from quorumkit.plugin import FaultCatalogue

FAULTS = FaultCatalogue()


@FAULTS.breaking("SEN-14")
class QuorumMustBeExceeded(Node):
    """A quorum met exactly is not met."""

    def quorum_met(self) -> bool:
        return len(self.fresh()) > self.config["quorum"] or not self.config["quorum"]


@FAULTS.breaking("SEN-14")
class QuorumOfKnownSources(Node):
    """Silent and stale sources count towards the quorum."""

    def quorum_met(self) -> bool:
        return bool(len(self.sources) >= self.config["quorum"])


@FAULTS.breaking("SEN-14")
class FirstEvaluationSpeaks(Node):
    """The first evaluation reports the quorum as a change."""

    def note_quorum(self) -> None:
        self.quorum = self.config["quorum"] == 0 if self.quorum is None else self.quorum
        super().note_quorum()


@FAULTS.breaking("SEN-14")
class QuorumRepeated(Node):
    """Each evaluation without the quorum sends `quorumlost`."""

    def note_quorum(self) -> None:
        self.quorum = self.quorum if self.quorum_met() else True
        super().note_quorum()


@FAULTS.breaking("SEN-14")
class QuorumCutToSources(Node):
    """The quorum is cut to the number of sources known."""

    def quorum_met(self) -> bool:
        return bool(len(self.fresh()) >= min(self.config["quorum"], len(self.sources)))


@FAULTS.breaking("SEN-14")
class QuorumAtLeastOne(Node):
    """A quorum of 0 needs one fresh source."""

    def quorum_met(self) -> bool:
        return super().quorum_met() and bool(self.fresh())


@FAULTS.breaking("SEN-15")
class AlwaysHolds(Node):
    """The policy `release` is ignored."""

    def releases_on_loss(self) -> bool:
        return False


@FAULTS.breaking("SEN-15")
class AlwaysReleases(Node):
    """The policy `hold` is ignored."""

    def releases_on_loss(self) -> bool:
        return True


@FAULTS.breaking("SEN-15")
class ReleaseNeedsAQuorum(Node):
    """With a quorum of 0, losing every source does not release."""

    def releases_on_loss(self) -> bool:
        return super().releases_on_loss() and not self.quorum


@FAULTS.breaking("SEN-15")
class ReleasesFromAnyState(Node):
    """The policy `release` acts on a node that is not triggered."""

    def evaluate(self) -> None:
        super().evaluate()
        if self.releases_on_loss() and not self.quorum and self.state == "waiting":
            self.move("untriggered", "released", releaseReason="quorumlost")


@FAULTS.breaking("SEN-15")
class DecidesWithoutQuorum(Node):
    """The thresholds and the minority are looked at without the quorum."""

    def evaluate(self) -> None:
        super().evaluate()
        if not self.quorum and self.aggregate is not None:
            self.decide(self.aggregate)
            self.report_minority()


@FAULTS.breaking("SEN-15", "SEN-17")
class ReasonsSwapped(Node):
    """Under the policy `release` the two reasons are swapped."""

    def move(self, state: str, event: str, **details: Any) -> None:
        reason = "threshold" if self.aggregate is None or not self.quorum else "quorumlost"
        swapped = {"releaseReason": reason} if details and self.releases_on_loss() else details
        super().move(state, event, **swapped)
