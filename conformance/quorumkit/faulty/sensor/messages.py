"""Faults in routing and in the envelope."""

from collections.abc import Sequence
from typing import Any

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import Message
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("SEN-1")
class TriggerSkipsEvents(Node):
    """`triggered` goes to output 1 alone."""

    def outputs(self, event: str, ignored: bool) -> tuple[int, ...]:
        return (1,) if event == "triggered" and not ignored else super().outputs(event, ignored)


@FAULTS.breaking("SEN-1")
class ReleaseOnTriggerOutput(Node):
    """`released` goes to output 1 in place of 2."""

    def outputs(self, event: str, ignored: bool) -> tuple[int, ...]:
        return tuple(1 if output == 2 else output for output in super().outputs(event, ignored))


@FAULTS.breaking("SEN-1")
class EverythingOnEvents(Node):
    """`query` goes to output 4 as well."""

    def outputs(self, event: str, ignored: bool) -> tuple[int, ...]:
        return (*super().outputs(event, ignored), 4)


@FAULTS.breaking("SEN-1")
class EventsAlsoOnQuery(Node):
    """What goes to output 4 goes to output 3 as well."""

    def outputs(self, event: str, ignored: bool) -> tuple[int, ...]:
        return (*super().outputs(event, ignored), 3)


@FAULTS.breaking("SEN-1")
class CutDownCopy(Node):
    """The copy on output 4 lacks the breakdown."""

    def emit(self, event: str, *, ignored: bool = False, **details: Any) -> None:
        super().emit(event, ignored=ignored, **details)
        if event in ("triggered", "released") and not ignored:
            self.sends[-1][3] = {**(self.sends[-1][3] or {}), "sources": {}}


@FAULTS.breaking("SEN-2")
class RefusalsRoutedAsReal(Node):
    """An ignored trigger or release goes to its own output too."""

    def outputs(self, event: str, ignored: bool) -> tuple[int, ...]:
        return super().outputs(event, False)


@FAULTS.breaking("SEN-2", "SEN-8")
class RefusedReadingsDropped(Node):
    """A refused reading sends nothing."""

    def reject(self, msg: Message) -> None:
        return


@FAULTS.breaking("SEN-2")
class IgnoredLeftOut(Node):
    """`ignored` is there only when it is true."""

    def envelope(self, event: str, ignored: bool) -> Message:
        envelope = super().envelope(event, ignored)
        return {key: part for key, part in envelope.items() if ignored or key != "ignored"}


@FAULTS.breaking("SEN-3")
class EmptyAggregateIsZero(Node):
    """With no fresh source the aggregate is shown as 0."""

    def envelope(self, event: str, ignored: bool) -> Message:
        return super().envelope(event, ignored) | {"aggregate": self.aggregate or 0}


@FAULTS.breaking("SEN-3")
class AggregationAlwaysNamed(Node):
    """With no fresh source the function is still named."""

    def fuse(self, values: Sequence[float]) -> tuple[float | None, str | None]:
        return super().fuse(values) if values else (None, self.config["aggregation"])


@FAULTS.breaking("SEN-3")
class LiveQuorumField(Node):
    """The quorum field is worked out for each message."""

    def envelope(self, event: str, ignored: bool) -> Message:
        return super().envelope(event, ignored) | {"quorum": self.quorum_met()}


@FAULTS.breaking("SEN-3")
class SilentSourcesUncounted(Node):
    """`sourceCount` leaves out expected sources that have not reported."""

    def envelope(self, event: str, ignored: bool) -> Message:
        seen = sum(source.at is not None for source in self.sources.values())
        return super().envelope(event, ignored) | {"sourceCount": seen}


@FAULTS.breaking("SEN-3")
class AlwaysExternal(Node):
    """An event that a timer caused is marked external."""

    def envelope(self, event: str, ignored: bool) -> Message:
        return super().envelope(event, ignored) | {"source": "external"}


@FAULTS.breaking("SEN-3")
class StateChangesAfterEvent(Node):
    """`triggered` and `released` show the old state."""

    def move(self, state: str, event: str, **details: Any) -> None:
        self.emit(event, ignored=self.disabled, **details)
        self.state = self.state if self.disabled else state


@FAULTS.breaking("SEN-3")
class EnvelopeFilledInLate(Node):
    """Each message shows the state at the end of its step."""

    def receive(self, msg: Message) -> None:
        super().receive(msg)
        for send in self.sends:
            for message in filter(None, send):
                message["consensusState"] = self.state


@FAULTS.breaking("SEN-3")
class MarkingIsInternal(Node):
    """The events that `setstale` causes are marked internal."""

    def set_window(self, window: int) -> None:
        self.cause = None
        super().set_window(window)


@FAULTS.breaking("SEN-3")
class SourcesLeak(Node):
    """The sources live in a variable that outlives the node."""

    def op_configure(self, step: Step) -> None:
        super().op_configure(step)
        self.sources |= {topic: Source() for topic in list(self.process.get("sources", ()))[-1:]}
        self.process["sources"] = self.sources


@FAULTS.breaking("SEN-3", "SEN-1")
class BareTrigger(Node):
    """The message on output 1 has a payload and nothing else."""

    def emit(self, event: str, *, ignored: bool = False, **details: Any) -> None:
        super().emit(event, ignored=ignored, **details)
        if self.sends[-1][0]:
            self.sends[-1][0] = {"payload": True}


@FAULTS.breaking("SEN-3")
class StartsUntriggered(Node):
    """A new node is not waiting, and takes its quorum for met."""

    def op_configure(self, step: Step) -> None:
        super().op_configure(step)
        self.state, self.quorum = "untriggered", True


@FAULTS.breaking("SEN-3")
class AnnouncesItself(Node):
    """The node sends its state when it starts."""

    def begin(self) -> None:
        super().begin()
        self.emit("query")


@FAULTS.breaking("SEN-3")
class QueryIsAHeartbeat(Node):
    """The answer to a query is built as a heartbeat is."""

    def on_query(self, msg: Message) -> None:
        self.cause = None
        super().on_query(msg)


@FAULTS.breaking("SEN-3")
class SilentCountedFresh(Node):
    """`freshCount` takes in expected sources that have not reported."""

    def envelope(self, event: str, ignored: bool) -> Message:
        count = sum(not source.stale for source in self.sources.values())
        return super().envelope(event, ignored) | {"freshCount": count}


@FAULTS.breaking("SEN-3", "SEN-6")
class BreakdownOfFresh(Node):
    """`sources` lists only the fresh sources."""

    def envelope(self, event: str, ignored: bool) -> Message:
        entries = {topic: self.entry(self.sources[topic]) for topic in self.fresh()}
        return super().envelope(event, ignored) | {"sources": entries}


@FAULTS.breaking("SEN-3")
class DisabledNullAtFirst(Node):
    """`disabled` is null while the node is waiting."""

    def envelope(self, event: str, ignored: bool) -> Message:
        unset = self.state == "waiting" and not self.disabled
        return super().envelope(event, ignored) | ({"disabled": None} if unset else {})
