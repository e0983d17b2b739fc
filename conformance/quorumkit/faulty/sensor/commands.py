"""Faults in disabling, resetting and removing."""

from typing import Any

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import Message
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("SEN-24")
class EnableWaits(Node):
    """`enable` does not evaluate."""

    def on_enable(self, msg: Message) -> None:
        already, self.disabled = not self.disabled, False
        self.emit("enabled", ignored=already)


@FAULTS.breaking("SEN-24")
class RefusedEnableEvaluates(Node):
    """`enable` evaluates even when it is refused."""

    def on_enable(self, msg: Message) -> None:
        already = not self.disabled
        super().on_enable(msg)
        if already:
            self.evaluate()


@FAULTS.breaking("SEN-24")
class DisableToggles(Node):
    """A second `disable` enables the node."""

    def on_disable(self, msg: Message) -> None:
        self.disabled = not self.disabled
        self.emit("disabled")


@FAULTS.breaking("SEN-24")
class RepeatsAccepted(Node):
    """`enable` and `disable` are never refused, and both evaluate."""

    def on_enable(self, msg: Message) -> None:
        self.disabled = self.command(msg) == "disable"
        self.emit("disabled" if self.disabled else "enabled")
        self.evaluate()

    def on_disable(self, msg: Message) -> None:
        self.on_enable(msg)


@FAULTS.breaking("SEN-25")
class DisabledIsAsleep(Node):
    """A disabled node takes no reading, and its sources do not age."""

    def accept(self, topic: str, value: float, msg: Message) -> None:
        if not self.disabled:
            super().accept(topic, value, msg)

    def changing(self) -> list[str]:
        return [] if self.disabled else super().changing()


@FAULTS.breaking("SEN-25")
class DisabledStateMoves(Node):
    """A disabled node changes its state, though it sends the event ignored."""

    def move(self, state: str, event: str, **details: Any) -> None:
        self.state = state
        super().move(state, event, **details)


@FAULTS.breaking("SEN-25")
class DisabledSkipsEvaluation(Node):
    """A disabled node does not evaluate."""

    def evaluate(self) -> None:
        if not self.disabled:
            super().evaluate()


@FAULTS.breaking("SEN-25")
class QuorumReleasesDisabled(Node):
    """A lost quorum releases a disabled node."""

    def move(self, state: str, event: str, **details: Any) -> None:
        if details.get("releaseReason") != "quorumlost":
            return super().move(state, event, **details)
        self.state = state
        return self.emit(event, **details)


@FAULTS.breaking("SEN-26")
class ResetIsARestart(Node):
    """`reset` forgets `disabled`, what commands set and the last reading."""

    def on_reset(self, msg: Message) -> None:
        self.begin()
        self.emit("reset")


@FAULTS.breaking("SEN-26")
class ResetKeepsQuorumAndMinority(Node):
    """`reset` keeps the quorum and the minority last reported."""

    def on_reset(self, msg: Message) -> None:
        kept = self.quorum, self.reported
        super().on_reset(msg)
        self.quorum, self.reported = kept


@FAULTS.breaking("SEN-26")
class ResetReleases(Node):
    """`reset` releases a triggered node first."""

    def on_reset(self, msg: Message) -> None:
        if self.state == "triggered":
            self.move("untriggered", "released", releaseReason="threshold")
        super().on_reset(msg)


@FAULTS.breaking("SEN-26")
class ResetDropsExpected(Node):
    """`reset` forgets the expected sources too."""

    def on_reset(self, msg: Message) -> None:
        self.clear()
        self.sources = {}
        self.emit("reset")


@FAULTS.breaking("SEN-27")
class ExpectedNotRemoved(Node):
    """An expected source is only marked as unseen."""

    def delete(self, topic: str) -> None:
        super().delete(topic)
        if topic in self.config["expected"]:
            self.sources[topic] = Source()


@FAULTS.breaking("SEN-27")
class RemoveKeepsAggregate(Node):
    """The aggregate is not computed again after a removal."""

    def delete(self, topic: str) -> None:
        del self.sources[topic]


@FAULTS.breaking("SEN-26", "SEN-27")
class TimersOutliveSources(Node):
    """A source that was removed or reset still sends `sourcestale`."""

    def store(self, topic: str, value: float) -> None:
        super().store(topic, value)
        self.timers = {**getattr(self, "timers", {}), topic: self.due(self.sources[topic])}

    def op_advance(self, step: Step) -> None:
        start = self.now
        super().op_advance(step)
        for topic, due in getattr(self, "timers", {}).items():
            if due and start < due <= self.now and topic not in self.sources:
                self.emit("sourcestale", staleTopic=topic)


@FAULTS.breaking("SEN-27")
class AnythingRemoved(Node):
    """Removing an unknown topic succeeds."""

    def on_remove(self, msg: Message) -> None:
        self.sources.setdefault(msg["removetopic"], Source())
        super().on_remove(msg)


@FAULTS.breaking("SEN-27", "SEN-30")
class ExpectedKeepsItsPlace(Node):
    """An expected source that was removed goes back to its old place."""

    def store(self, topic: str, value: float) -> None:
        super().store(topic, value)
        first = {
            name: self.sources[name] for name in self.config["expected"] if name in self.sources
        }
        self.sources = first | self.sources
