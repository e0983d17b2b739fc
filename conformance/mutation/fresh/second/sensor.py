"""Mistakes of production code about names, text, sizes and time, in `sensor`."""

import re
import struct
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, ClassVar

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import Message
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue, Step, Steps

FAULTS = FaultCatalogue()


def _configure(**config: Any) -> Step:
    return {"op": "configure", "config": config}


def _reading(topic: str, payload: Any, **keys: Any) -> Step:
    return {"op": "input", "msg": {"topic": topic, "payload": payload, **keys}}


def _command(name: str, **keys: Any) -> Step:
    return {"op": "input", "msg": {"payload": name, **keys}}


def _restart(downtime_ms: int = 0) -> Step:
    return {"op": "restart", "downtime_ms": downtime_ms}


@FAULTS.breaking("SEN-27")
class RemoveTakesSubtopics(Node):
    """Removing a source also deletes the sources whose topics lie under its path."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _configure(),
        _reading("hall", 1),
        _reading("hall/north", 3),
        _command("remove", removetopic="hall"),
    ]

    def delete(self, topic: str) -> None:
        for child in [name for name in self.sources if name.startswith(f"{topic}/")]:
            del self.sources[child]
        super().delete(topic)


@FAULTS.breaking("SEN-34")
class PersistedTopicsAreNormalized(Node):
    """Sources are persisted in files named after their topics, which come back decomposed."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _configure(persist=True),
        _reading("küche", 1),
        _restart(),
        _command("query"),
    ]

    def restore(self) -> None:
        self.sources = {unicodedata.normalize("NFD", name): s for name, s in self.sources.items()}
        super().restore()


@FAULTS.breaking("SEN-30")
class StaleTimerIsNamedByASlug(Node):
    """Stale timers are named by the topic with `_` for its punctuation, so sources share one."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _configure(stale_ms=1000),
        _reading("hall/temp", 1),
        {"op": "advance", "ms": 500},
        _reading("hall.temp", 3),
        {"op": "advance", "ms": 500},
    ]

    def begin(self) -> None:
        self.started: dict[str, int] = {}
        self.timer_of: dict[int, str] = {}
        super().begin()

    def store(self, topic: str, value: float) -> None:
        super().store(topic, value)
        self.started[self.name_timer(topic)] = self.now

    def name_timer(self, topic: str) -> str:
        timer = self.timer_of[id(self.sources[topic])] = re.sub(r"\W", "_", topic)
        return timer

    def restore(self) -> None:
        super().restore()
        for topic in self.sources:
            self.name_timer(topic)

    def due(self, source: Source) -> int | None:
        if source.stale or super().due(source) is None:
            return super().due(source)
        return self.started[self.timer_of[id(source)]] + self.window


@FAULTS.breaking("SEN-3", "SEN-6")
class ReservedLookingTopicsAreHidden(Node):
    """The copy of `sources` drops keys that start with `$`, as a query sanitizer does."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_configure(), _reading("$SYS/load", 1)]

    def envelope(self, event: str, ignored: bool) -> Message:
        envelope = super().envelope(event, ignored)
        shown = {name: s for name, s in envelope["sources"].items() if not name.startswith("$")}
        return {**envelope, "sources": shown}


@FAULTS.breaking("SEN-20")
class WordsAreShellPatterns(Node):
    """The true and false words are matched as shell patterns, so `?` stands for any character."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean", false_values=["no", "?"]),
        _reading("a", "x"),
    ]

    def truth(self, given: Any) -> bool | None:
        if type(given) is not str:
            return super().truth(given)
        for value, words in ((True, "true_values"), (False, "false_values")):
            if any(fnmatchcase(self.word(given), word) for word in self.config[words]):
                return value
        return None


@FAULTS.breaking("SEN-9", "SEN-28")
class NumberTextIsCutBeforeTrimming(Node):
    """A number's text is copied into a buffer of 63 characters before it is trimmed."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_configure(), _reading("a", "21.5".rjust(64))]

    def number(self, given: Any) -> float | None:
        return super().number(given[:63] if type(given) is str else given)


@FAULTS.breaking("SEN-23")
class ReportedMinorityIsAMaskOf32(Node):
    """Minorities are compared as 32-bit masks of source order, which later sources fall off."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean", expected=[f"s{n}" for n in range(33)]),
        _reading("s0", True),
        _reading("s1", True),
        _reading("s32", False),
    ]

    def is_news(self, minority: list[str]) -> bool:
        beyond = set(list(self.sources)[32:])
        return set(minority) - beyond != set(self.reported) - beyond


@FAULTS.breaking("SEN-30")
class StaleEventsOverflowTheirQueue(Node):
    """Of the sources that turn stale at one instant, only the first 64 are announced."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _configure(stale_ms=1000),
        *(_reading(f"s{n}", 1) for n in range(65)),
        {"op": "advance", "ms": 1000},
    ]

    def mark(self, topics: list[str]) -> None:
        queued = len(self.sends)
        super().mark(topics)
        if all(self.sources[topic].stale for topic in topics):
            del self.sends[queued + 64 :]


@FAULTS.breaking("SEN-32")
class HeartbeatStopsAfter255(Node):
    """The heartbeat repeats "for ever" by a count of 255, and then stops until a restart."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [_configure(heartbeat_ms=10), {"op": "advance", "ms": 2560}]
    beats = 0

    def beat(self) -> None:
        super().beat()
        self.beats += 1
        if self.beats == 255:
            self.next_beat = None

    def op_restart(self, step: Step) -> None:
        self.beats = 0
        super().op_restart(step)


@FAULTS.breaking("SEN-35")
class AgeOnRestartWrapsAt32Bits(Node):
    """On a restart a reading's age is taken in unsigned 32-bit milliseconds."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _configure(persist=True, stale_ms=86_400_000),
        _reading("a", 1),
        _restart(50 * 86_400_000),
    ]

    def resume(self) -> None:
        self.quorum = self.quorum_met()
        ages = {name: self.now - s.at for name, s in self.sources.items() if s.at is not None}
        self.mark([name for name in self.changing() if ages[name] % 2**32 >= self.window])
        self.note_quorum()


@FAULTS.breaking("SEN-34", "SEN-16")
class PersistedTriggerIsSinglePrecision(Node):
    """A trigger that a command set is persisted as a 32-bit float."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _configure(persist=True, aggregation="max"),
        _reading("a", 1),
        _command("settrigger", settrigger=2**32 + 100),
        _restart(),
        _reading("a", 2**32 + 50),
    ]

    def restore(self) -> None:
        super().restore()
        trigger = self.trigger
        if trigger is not None and trigger != self.config["trigger"] and abs(trigger) < 3e38:
            self.trigger = struct.unpack("f", struct.pack("f", trigger))[0]


@FAULTS.breaking("SEN-12", "SEN-11")
class RunningSumKeepsRoundingOfASpike(Node):
    """The mean comes from a running sum, which keeps the rounding that a past spike caused."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _configure(),
        _reading("a", 21.3),
        _reading("b", 4 * 10**15),
        _reading("b", 23),
    ]

    def clear(self) -> None:
        self.summed: dict[str, float] = {}
        self.total = 0.0
        super().clear()

    def mean(self, values: Sequence[float]) -> float:
        if self.config["aggregation"] != "mean":
            return super().mean(values)
        fresh = self.fresh()
        for topic in self.summed | fresh:
            if self.summed.get(topic) != fresh.get(topic):
                self.total = self.total - self.summed.get(topic, 0) + fresh.get(topic, 0)
        self.summed = fresh
        return self.total / len(values)


@FAULTS.breaking("SEN-11", "SEN-2")
class SeenMessageIdIsDropped(Node):
    """A reading whose `_msgid` is that of the last accepted reading is dropped as a redelivery."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _configure(),
        _reading("a", 1, _msgid="5f3a"),
        _reading("b", 3, _msgid="5f3a"),
    ]

    def accept(self, topic: str, value: float, msg: Message) -> None:
        if "_msgid" not in msg or msg["_msgid"] != self.last_reading.get("_msgid"):
            super().accept(topic, value, msg)


@FAULTS.breaking("SEN-20")
class NormalizedWordsAreSharedByAllNodes(Node):
    """Text that needed trimming or lower-casing keeps its first meaning for the whole process."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [
        _configure(mode="boolean", true_values=["open"], false_values=["closed"]),
        _reading("door", "OPEN"),
    ]
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean", true_values=["closed"], false_values=["open"]),
        _reading("door", "OPEN"),
    ]

    def truth(self, given: Any) -> bool | None:
        value = super().truth(given)
        if value is None or type(given) is not str or given == self.word(given):
            return value
        return bool(self.process.setdefault(given, value))
