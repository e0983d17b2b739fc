"""Faults in the message that an event copies, and in the breakdown by source."""

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import Message
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue

FAULTS = FaultCatalogue()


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
class TimeWraps(Node):
    """The clock wraps after 2^32 milliseconds."""

    def timestamp(self, at: int) -> str:
        return super().timestamp(at % 2**32)


@FAULTS.breaking("SEN-6")
class FlagsSwapped(Node):
    """`stale` and `seen` have changed places."""

    def entry(self, source: Source) -> Message:
        entry = super().entry(source)
        return entry | {"stale": entry["seen"], "seen": entry["stale"]}


@FAULTS.breaking("SEN-6")
class SilentShownStale(Node):
    """An expected source that has not reported is shown as stale."""

    def entry(self, source: Source) -> Message:
        return super().entry(source) | {"stale": source.stale or source.at is None}
