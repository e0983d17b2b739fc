"""Faults in the quorum and the latch."""

from typing import Any

from quorumkit.profiles._faulty import Catalogue
from quorumkit.profiles.sensor.faults._node import Node

FAULTS = Catalogue()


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


@FAULTS.breaking("SEN-16")
class StrictTrigger(Node):
    """An aggregate on the trigger does not trigger."""

    def triggers(self, aggregate: float) -> bool:
        return super().triggers(aggregate) and aggregate != self.trigger


@FAULTS.breaking("SEN-16")
class StrictTriggerBelow(Node):
    """An aggregate on the trigger does not trigger, for `below` only."""

    def triggers(self, aggregate: float) -> bool:
        strict = self.config["direction"] == "below" and aggregate == self.trigger
        return super().triggers(aggregate) and not strict


@FAULTS.breaking("SEN-16")
class ZeroTriggerUnset(Node):
    """A configured trigger of 0 is read as none."""

    def begin(self) -> None:
        super().begin()
        self.trigger = self.trigger or None


@FAULTS.breaking("SEN-16")
class NullTriggerIsZero(Node):
    """No trigger is compared as 0."""

    def triggers(self, aggregate: float) -> bool:
        unset = self.trigger is None and not self.boolean
        return not self.beyond(0, aggregate) if unset else super().triggers(aggregate)


@FAULTS.breaking("SEN-16")
class TriggersAgain(Node):
    """A triggered node sends `triggered` at each evaluation."""

    def decide(self, aggregate: float) -> None:
        if self.state == "triggered" and self.triggers(aggregate) and not self.releases(aggregate):
            self.move("triggered", "triggered")
        else:
            super().decide(aggregate)


@FAULTS.breaking("SEN-16")
class WaitsUntilTriggered(Node):
    """A node stays waiting until it first triggers."""

    def decide(self, aggregate: float) -> None:
        if self.state != "waiting" or self.triggers(aggregate):
            super().decide(aggregate)


@FAULTS.breaking("SEN-17")
class InclusiveRelease(Node):
    """An aggregate on the release value releases."""

    def releases(self, aggregate: float) -> bool:
        limit = self.trigger if self.release is None else self.release
        return super().releases(aggregate) or aggregate == limit


@FAULTS.breaking("SEN-17")
class NoHysteresis(Node):
    """The configured release value is ignored."""

    def configured_release(self) -> float | None:
        return None


@FAULTS.breaking("SEN-17")
class ZeroReleaseUnset(Node):
    """A configured release value of 0 is read as none."""

    def configured_release(self) -> float | None:
        return super().configured_release() or None


@FAULTS.breaking("SEN-17")
class ReleasesAgain(Node):
    """An untriggered node sends `released` at each low evaluation."""

    def decide(self, aggregate: float) -> None:
        if self.state == "untriggered" and self.releases(aggregate):
            self.move("untriggered", "released", releaseReason="threshold")
        super().decide(aggregate)


@FAULTS.breaking("SEN-17", "SEN-22")
class ReleasesAtOnce(Node):
    """The evaluation that triggers can release too."""

    def decide(self, aggregate: float) -> None:
        was = self.state
        super().decide(aggregate)
        if was != "triggered" and self.state == "triggered":
            super().decide(aggregate)


@FAULTS.breaking("SEN-18")
class WrongSideKept(Node):
    """A release value on the wrong side of the trigger is used."""

    def configured_release(self) -> float | None:
        return None if self.config["release"] == self.trigger else self.config["release"]


@FAULTS.breaking("SEN-18")
class ReleaseFrozenAtTrigger(Node):
    """A dropped release value becomes the configured trigger."""

    def configured_release(self) -> float | None:
        own = super().configured_release()
        return self.trigger if own is None else own


@FAULTS.breaking("SEN-18")
class LatchedForEver(Node):
    """With no release value the node never releases."""

    def releases(self, aggregate: float) -> bool:
        return (self.boolean or self.release is not None) and super().releases(aggregate)
