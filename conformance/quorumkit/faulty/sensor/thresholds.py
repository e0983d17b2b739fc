"""Faults in triggering and releasing."""

from typing import Any

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue

FAULTS = FaultCatalogue()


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


@FAULTS.breaking("SEN-16")
class TriggersOnlyOnce(Node):
    """A node that has released never triggers again."""

    def move(self, state: str, event: str, **details: Any) -> None:
        super().move(state, event, **details)
        self.trigger = None if event == "released" else self.trigger


@FAULTS.breaking("SEN-16")
class LeavingWaitingReleases(Node):
    """A node that leaves `waiting` on the quiet side sends `released`."""

    def decide(self, aggregate: float) -> None:
        if self.state == "waiting" and not self.triggers(aggregate):
            self.move("untriggered", "released", releaseReason="threshold")
        else:
            super().decide(aggregate)


@FAULTS.breaking("SEN-16")
class TriggersInTheGap(Node):
    """An untriggered node triggers at the release value."""

    def triggers(self, aggregate: float) -> bool:
        in_gap = self.release is not None and not self.releases(aggregate)
        return super().triggers(aggregate) or (in_gap and self.trigger is not None)


@FAULTS.breaking("SEN-16", "SEN-17")
class DecidesOnReading(Node):
    """The thresholds are compared with the latest reading."""

    def decide(self, aggregate: float) -> None:
        latest = self.sources.get(self.last_reading.get("topic", ""), Source()).value
        super().decide(aggregate if latest is None else latest)


@FAULTS.breaking("SEN-17")
class ReasonLeftOut(Node):
    """A release by a threshold has no reason."""

    def move(self, state: str, event: str, **details: Any) -> None:
        super().move(state, event, **{k: v for k, v in details.items() if v != "threshold"})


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
