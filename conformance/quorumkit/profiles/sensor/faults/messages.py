"""Faults in routing, in the envelope and in the message that is copied."""

from collections.abc import Sequence
from typing import Any

from quorumkit.plugin import Step
from quorumkit.profiles._faulty import Catalogue
from quorumkit.profiles.sensor.faults._fusion import Message
from quorumkit.profiles.sensor.faults._latch import Source
from quorumkit.profiles.sensor.faults._node import Node

FAULTS = Catalogue()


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
class SourcesLeak(Node):
    """The sources live in a variable that outlives the node."""

    def op_configure(self, step: Step) -> None:
        super().op_configure(step)
        self.sources |= {topic: Source() for topic in list(self.process.get("sources", ()))[-1:]}
        self.process["sources"] = self.sources


@FAULTS.breaking("SEN-4")
class PayloadIsAggregate(Node):
    """The aggregate takes the place of the payload."""

    def compose(self, envelope: Message) -> Message:
        return super().compose(envelope) | ({"payload": self.aggregate} if self.cause else {})


@FAULTS.breaking("SEN-4")
class OtherKeysLost(Node):
    """Only the payload and the topic of an input are copied."""

    def compose(self, envelope: Message) -> Message:
        kept = {
            key: part for key, part in (self.cause or {}).items() if key in ("payload", "topic")
        }
        return kept | envelope if self.cause else super().compose(envelope)


@FAULTS.breaking("SEN-4")
class MessageOverEnvelope(Node):
    """The keys of the input win over the envelope."""

    def compose(self, envelope: Message) -> Message:
        return super().compose(envelope) | (self.cause or {})


@FAULTS.breaking("SEN-4")
class EventsCopyLastReading(Node):
    """The event of a command copies the last reading."""

    def compose(self, envelope: Message) -> Message:
        return self.last_reading | envelope


@FAULTS.breaking("SEN-5")
class InternalCopiesLastMessage(Node):
    """An internal event copies the last input of any kind."""

    def receive(self, msg: Message) -> None:
        super().receive(msg)
        self.last_reading = msg


@FAULTS.breaking("SEN-5")
class InternalCopiesNothing(Node):
    """An internal event is built from an empty message."""

    def compose(self, envelope: Message) -> Message:
        return super().compose(envelope) if self.cause else envelope


@FAULTS.breaking("SEN-5")
class NullPayloadAtFirst(Node):
    """Before any reading an internal event has a null payload and topic."""

    def begin(self) -> None:
        super().begin()
        self.last_reading = {"payload": None, "topic": None}


@FAULTS.breaking("SEN-6")
class TimeWithoutMilliseconds(Node):
    """Whole seconds are written with no fraction."""

    def timestamp(self, at: int) -> str:
        return super().timestamp(at).replace(".000Z", "Z")


@FAULTS.breaking("SEN-6")
class TimeIn32Bits(Node):
    """The clock wraps after 2^32 milliseconds."""

    def timestamp(self, at: int) -> str:
        return super().timestamp(at % 2**32)


@FAULTS.breaking("SEN-6")
class SilentShownStale(Node):
    """An expected source that has not reported is shown as stale."""

    def entry(self, source: Source) -> Message:
        return super().entry(source) | {"stale": source.stale or source.at is None}
