"""Mistakes of production code about names, text, sizes and time, in `sensor`."""

import math
import re
from datetime import UTC, datetime
from typing import Any, ClassVar
from urllib.parse import unquote

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import Message
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue, Step, Steps

FAULTS = FaultCatalogue()


def _configure(**config: Any) -> Step:
    return {"op": "configure", "config": config}


def _reading(topic: str, payload: Any, **keys: Any) -> Step:
    return {"op": "input", "msg": {"topic": topic, "payload": payload, **keys}}


def _command(payload: str, **keys: Any) -> Step:
    return {"op": "input", "msg": {"payload": payload, **keys}}


def _advance(ms: int) -> Step:
    return {"op": "advance", "ms": ms}


def _restart(downtime_ms: int = 0) -> Step:
    return {"op": "restart", "downtime_ms": downtime_ms}


@FAULTS.breaking("SEN-27")
class RemoveDeletesTheSubtopicsToo(Node):
    """Sources are held in a tree by topic level, so removing one drops all those below it."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _configure(),
        _reading("home/attic", 20),
        _reading("home/attic/north", 30),
        _command("remove", removetopic="home/attic"),
    ]

    def delete(self, topic: str) -> None:
        self.sources = {t: s for t, s in self.sources.items() if not t.startswith(f"{topic}/")}
        super().delete(topic)


@FAULTS.breaking("SEN-34")
class SavedTopicsDoNotSurviveEscaping(Node):
    """Dots in topics are saved as `%2E` but `%` is not escaped, so loading decodes too much."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _configure(persist=True),
        _reading("site/living%20room", 20),
        _restart(),
        _command("query"),
    ]

    def restore(self) -> None:
        self.sources = {unquote(t.replace(".", "%2E")): s for t, s in self.sources.items()}
        super().restore()


@FAULTS.breaking("SEN-7", "SEN-11")
class ExpectedTopicMatchesTheLastLevel(Node):
    """A reading is credited to an expected source whose name is the last level of its topic."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _configure(expected=["temp"]),
        _reading("temp", 20),
        _reading("garage/temp", 4),
    ]

    def topic(self, msg: Message) -> str | None:
        topic, expected = super().topic(msg), self.config["expected"]
        if topic is None or topic in expected:
            return topic
        last = topic.rpartition("/")[2]
        return last if last in expected else topic


@FAULTS.breaking("SEN-5", "SEN-34")
class SavedTextIsRevivedAsADate(Node):
    """Loading the last reading turns text that looks like a time into a date, rewritten in UTC."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _configure(persist=True, heartbeat_ms=1000),
        _reading("s1", 20, measured="2026-01-01T01:00:00+01:00"),
        _restart(),
        _advance(1000),
    ]

    def restore(self) -> None:
        super().restore()
        self.last_reading = {key: self.revive(value) for key, value in self.last_reading.items()}

    def revive(self, value: Any) -> Any:
        if type(value) is not str or not re.fullmatch(r"[-\d]{10}T[:.\d]+(Z|[+-][:\d]+)", value):
            return value
        try:
            at = datetime.fromisoformat(value).astimezone(UTC)
        except (ValueError, OverflowError):
            return value
        return at.isoformat(timespec="milliseconds").replace("+00:00", "Z")


@FAULTS.breaking("SEN-8")
class RejectedTextIsCutForTheLog(Node):
    """`rejectedValue` holds the preview made for the log, which is cut after 200 characters."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _configure(),
        _reading("s1", "Error: the device did not answer" + "\n    at poll (modbus.js:41:9)" * 8),
    ]

    def reject(self, msg: Message) -> None:
        shown = msg.get("payload")
        if type(shown) is str and len(shown) > 200:
            shown = f"{shown[:200]}..."
        self.emit("reading", ignored=True, rejectedValue=shown)


@FAULTS.breaking("SEN-20")
class WordListsAreSplitAtSpacesToo(Node):
    """The word lists are split at white space as well as commas, so a phrase is never matched."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean", true_values=["motion detected"], false_values=["clear"]),
        _reading("hall", "Motion detected"),
    ]

    def begin(self) -> None:
        for key in ("true_values", "false_values"):
            self.config[key] = " ".join(self.config[key]).split()
        super().begin()


@FAULTS.breaking("SEN-30")
class StaleSourcesAreSweptInBatches(Node):
    """The timer marks 100 stale sources at a time, and evaluates after each batch."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _configure(stale_ms=1000),
        *(_reading(f"s{n}", 20) for n in range(101)),
        _advance(1000),
    ]

    def age(self) -> None:
        if self.cause is not None:
            super().age()
        while batch := self.changing()[:100]:
            self.mark(batch)
            self.evaluate()


@FAULTS.breaking("SEN-23")
class ReportedMinorityIsKeptIn64Bits(Node):
    """Minorities are compared as masks of 64 bits, in which any later source has no bit."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean"),
        *(_reading(f"s{n}", "off") for n in range(64)),
        _reading("s64", "on"),
    ]

    def is_news(self, minority: list[str]) -> bool:
        without_a_bit = set(list(self.sources)[64:])
        return set(minority) - without_a_bit != set(self.reported) - without_a_bit


@FAULTS.breaking("SEN-34", "SEN-35")
class SavedWindowIsClampedTo32Bits(Node):
    """A window set by a command is saved in a 32-bit column, which clamps it to under 25 days."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _configure(persist=True),
        _reading("s1", 20),
        _command("setstale", setstale=720, setstaleunits="hours"),
        _restart(26 * 86_400_000),
    ]

    def restore(self) -> None:
        super().restore()
        if self.window != self.config["stale_ms"]:
            self.window = min(self.window, 2**31 - 1)


@FAULTS.breaking("SEN-11")
class ChangeIsJudgedWithARelativeTolerance(Node):
    """Aggregates are compared with `isclose`, so a small step of a large counter is no change."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _configure(aggregation="max"),
        _reading("meter", 5_000_000_000),
        _reading("meter", 5_000_000_002),
    ]

    def announce(self, topic: str, known: Source, before: float | None) -> None:
        after = self.aggregate
        is_same = before is not None and after is not None and math.isclose(before, after)
        super().announce(topic, known, after if is_same else before)


@FAULTS.breaking("SEN-20")
class ParsedWordsAreSharedBetweenNodes(Node):
    """A word's meaning is remembered for the whole process, though each node has its own lists."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [
        _configure(mode="boolean", true_values=["open"], false_values=["closed"]),
        _reading("door", "open"),
    ]
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean", true_values=["closed"], false_values=["open"]),
        _reading("relay", "open"),
    ]

    def truth(self, given: Any) -> bool | None:
        truth = super().truth(given)
        if truth is None or type(given) is not str:
            return truth
        return bool(self.process.setdefault(self.word(given), truth))


@FAULTS.breaking("SEN-6", "SEN-34", "SEN-35")
class RepeatedValueIsNotSaved(Node):
    """A reading that repeats a fresh source's value is not saved, so a restart loses its time."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _configure(persist=True, stale_ms=1000),
        _reading("s1", 20),
        _advance(600),
        _reading("s1", 20),
        _restart(600),
    ]

    def begin(self) -> None:
        self.saved_at: dict[str, int] = {}
        super().begin()

    def store(self, topic: str, value: float) -> None:
        if self.fresh().get(topic) != value:
            self.saved_at[topic] = self.now
        super().store(topic, value)

    def restore(self) -> None:
        super().restore()
        for topic, source in self.sources.items():
            if source.at is not None:
                source.at = self.saved_at[topic]
