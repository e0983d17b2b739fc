"""Faults in telling readings from commands, and in reading values."""

import re
import unicodedata
from typing import Any

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import NUMBER, Message
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue, is_built_in_name

FAULTS = FaultCatalogue()


@FAULTS.breaking("SEN-7")
class CommandsInLowerCaseOnly(Node):
    """A command in capitals is taken for a reading."""

    def command(self, msg: Message) -> str:
        return msg["payload"] if type(msg["payload"]) is str else ""


@FAULTS.breaking("SEN-7")
class CommandsTrimmed(Node):
    """A command is trimmed first."""

    def command(self, msg: Message) -> str:
        return super().command(msg).strip()


@FAULTS.breaking("SEN-7")
class TopicMakesAReading(Node):
    """A message with a topic is never a command."""

    def command(self, msg: Message) -> str:
        return "" if "topic" in msg else super().command(msg)


@FAULTS.breaking("SEN-7")
class TopicsTrimmed(Node):
    """A topic is trimmed."""

    def topic(self, msg: Message) -> str | None:
        return (super().topic(msg) or "").strip() or None


@FAULTS.breaking("SEN-7")
class TopicsNormalised(Node):
    """Topics that look alike are one source."""

    def topic(self, msg: Message) -> str | None:
        return unicodedata.normalize("NFC", super().topic(msg) or "") or None


@FAULTS.breaking("SEN-7")
class TopicsCutShort(Node):
    """A topic is cut to 255 characters."""

    def topic(self, msg: Message) -> str | None:
        return (super().topic(msg) or "")[:255] or None


@FAULTS.breaking("SEN-7")
class QueryMisnamed(Node):
    """The answer to a query is called `status`."""

    def envelope(self, event: str, ignored: bool) -> Message:
        return super().envelope("status" if event == "query" and self.cause else event, ignored)


@FAULTS.breaking("SEN-7")
class QueryEvaluates(Node):
    """A query is followed by an evaluation."""

    def on_query(self, msg: Message) -> None:
        super().on_query(msg)
        self.evaluate()


@FAULTS.breaking("SEN-8")
class AnyTopicWillDo(Node):
    """A topic that is blank or not text is made into text."""

    def topic(self, msg: Message) -> str | None:
        return str(msg.get("topic"))


@FAULTS.breaking("SEN-8")
class RefusalRegistersSource(Node):
    """The source is stored before its payload is read."""

    def reject(self, msg: Message) -> None:
        if topic := self.topic(msg):
            self.sources.setdefault(topic, Source())
        super().reject(msg)


@FAULTS.breaking("SEN-8")
class RefusalKeepsFresh(Node):
    """An unreadable payload counts as a sign of life."""

    def reject(self, msg: Message) -> None:
        source = self.sources.get(self.topic(msg) or "")
        if source and source.at is not None and not source.stale:
            source.at = self.now
        super().reject(msg)


@FAULTS.breaking("SEN-8")
class RefusalEvaluates(Node):
    """A refused reading is followed by an evaluation."""

    def reject(self, msg: Message) -> None:
        super().reject(msg)
        self.evaluate()


@FAULTS.breaking("SEN-8")
class RejectedValueAsText(Node):
    """`rejectedValue` is quoted as text."""

    def reject(self, msg: Message) -> None:
        self.emit("reading", ignored=True, rejectedValue=repr(msg["payload"]))


@FAULTS.breaking("SEN-9")
class NumberPrefixRead(Node):
    """Text that begins with a number is read, as by `parseFloat`."""

    def number(self, given: Any) -> float | None:
        found = NUMBER.match(given.strip()) if type(given) is str else None
        return super().number(found[0] if found else given)


@FAULTS.breaking("SEN-9")
class ZeroUnreadable(Node):
    """A reading of 0 is taken for no reading."""

    def value(self, payload: Any) -> float | None:
        return super().value(payload) if self.boolean else super().value(payload) or None


@FAULTS.breaking("SEN-9")
class JsonNumbersOnly(Node):
    """Text must be a number as JSON writes it."""

    def value(self, payload: Any) -> float | None:
        odd = type(payload) is str and re.search(r"^\s*(\+|-?\.|-?0\d)|\.(?!\d)", payload)
        return None if odd and not self.boolean else super().value(payload)


@FAULTS.breaking("SEN-9")
class UnknownIsZero(Node):
    """The text `unknown` is read as 0."""

    def value(self, payload: Any) -> float | None:
        return 0 if payload == "unknown" else super().value(payload)


@FAULTS.breaking("SEN-10")
class NothingIsZero(Node):
    """Blank text, null, booleans and empty lists are coerced, as by `Number`."""

    def number(self, given: Any) -> float | None:
        coerced = type(given) is bool or given in ("", None, [])
        return int(bool(given)) if coerced else super().number(given)


@FAULTS.breaking("SEN-10")
class HexadecimalRead(Node):
    """Hexadecimal text is read."""

    def number(self, given: Any) -> float | None:
        return int(given, 16) if str(given).startswith("0x") else super().number(given)


@FAULTS.breaking("SEN-19")
class InheritedNames(Node):
    """Sources are properties of a plain object, which already has some."""

    def store(self, topic: str, value: float) -> None:
        if not is_built_in_name(topic):
            super().store(topic, value)

    def announce(self, topic: str, known: Source, before: float | None) -> None:
        super().announce(topic, Source(at=0) if is_built_in_name(topic) else known, before)

    def on_remove(self, msg: Message) -> None:
        if is_built_in_name(msg["removetopic"]):
            self.sources[msg["removetopic"]] = Source()
        super().on_remove(msg)
