"""Mistakes of production code about names, text, sizes and time, in `sensor`."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, ClassVar

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import Message
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue, Step, Steps

FAULTS = FaultCatalogue()


def _topics(count: int) -> list[str]:
    return [f"s{index:03}" for index in range(count)]


def _configure(**config: Any) -> Step:
    return {"op": "configure", "config": config}


def _reading(topic: str, payload: Any, **more: Any) -> Step:
    return {"op": "input", "msg": {"topic": topic, "payload": payload, **more}}


def _command(name: str, **more: Any) -> Step:
    return {"op": "input", "msg": {"payload": name, **more}}


@FAULTS.breaking("SEN-27")
class RemoveTakesWholeSubtree(Node):
    """`remove` also deletes every source whose topic lies below the named one, after a slash."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _configure(),
        _reading("hall", 1),
        _reading("hall/door", 2),
        _command("remove", removetopic="hall"),
    ]

    def delete(self, topic: str) -> None:
        for child in [each for each in self.sources if each.startswith(f"{topic}/")]:
            del self.sources[child]
        super().delete(topic)


@FAULTS.breaking("SEN-34")
class SavedTopicsLoseTheirDots(Node):
    """Sources are saved under keys in which a dot becomes an underscore, and come back so."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _configure(persist=True),
        _reading("sensor.hall", 1),
        {"op": "restart", "downtime_ms": 0},
        _command("query"),
    ]

    def restore(self) -> None:
        self.sources = {topic.replace(".", "_"): each for topic, each in self.sources.items()}
        super().restore()


@FAULTS.breaking("SEN-23")
class MinoritiesComparedAsJoinedText(Node):
    """Two minorities are compared as topics joined by commas, which a topic can hold too."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean", quorum=5),
        *(_reading(topic, topic != "a,b") for topic in ("a,b", "a", "b", "x", "y")),
        # Without the quorum, the minority changes with no report in between.
        _command("remove", removetopic="y"),
        *(_reading(topic, topic not in ("a", "b")) for topic in ("a,b", "a", "b", "y")),
    ]

    def is_news(self, minority: list[str]) -> bool:
        return ",".join(sorted(minority)) != ",".join(sorted(self.reported))


@FAULTS.breaking("SEN-7", "SEN-11", "SEN-6")
class ReadingMatchedToEquivalentTopic(Node):
    """A reading goes to any known source whose topic has the same Unicode normal form."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_configure(expected=["caf\u00e9"]), _reading("cafe\u0301", 1)]

    def accept(self, topic: str, value: float, msg: Message) -> None:
        known = {unicodedata.normalize("NFC", each): each for each in self.sources}
        super().accept(known.get(unicodedata.normalize("NFC", topic), topic), value, msg)


@FAULTS.breaking("SEN-7", "SEN-11")
class CommandTakenFromEndOfTopic(Node):
    """A topic whose last level is a command's name, as in `pump/reset`, is routed as a command."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_configure(), _reading("pump/reset", 1)]

    def command(self, msg: Message) -> str:
        own = super().command(msg)
        routed = re.search(r"/(query|disable|enable|reset)\Z", self.topic(msg) or "")
        return routed[1] if routed and not hasattr(self, f"on_{own}") else own


@FAULTS.breaking("SEN-20")
class TruthWordsUsedAsPatterns(Node):
    """The true and false words go into a pattern unescaped, so a dot matches any character."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean", true_values=["1.0"], false_values=["0.0"]),
        _reading("a", "100"),
    ]

    def word(self, text: str) -> str:
        given = super().word(text)
        words: list[str] = [*self.config["true_values"], *self.config["false_values"]]
        patterns = ((".".join(map(re.escape, word.split("."))), word) for word in words)
        return next((word for pattern, word in patterns if re.fullmatch(pattern, given)), given)


@FAULTS.breaking("SEN-8")
class RejectedTextShortenedAsForLog(Node):
    """`rejectedValue` is shortened as for a log, to 1,000 characters and an ellipsis."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_configure(), _reading("a", "<p>Bad gateway</p>" * 60)]

    def reject(self, msg: Message) -> None:
        payload = msg.get("payload")
        is_long = isinstance(payload, str) and len(payload) > 1000
        super().reject({"payload": f"{payload!s:.1000}..."} if is_long else msg)


@FAULTS.breaking("SEN-23")
class MinorityChangeSeenInThirtyTwoBits(Node):
    """Minorities are compared as 32-bit masks of the sources, which lose the later sources."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean"),
        *(_reading(topic, topic != "s032") for topic in _topics(33)),
    ]

    def is_news(self, minority: list[str]) -> bool:
        return bool((set(minority) ^ set(self.reported)) - set(list(self.sources)[32:]))


@FAULTS.breaking("SEN-32")
class SendsPastQueueCapacityDropHeartbeats(Node):
    """A heartbeat is dropped when 1,000 sends are already queued in one step."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [_configure(heartbeat_ms=1000), {"op": "advance", "ms": 1_001_000}]

    def beat(self) -> None:
        if len(self.sends) < 1000:
            self.emit("query")
        self.schedule_beat()


@FAULTS.breaking("SEN-12", "SEN-13")
class AggregateOverFixedBuffer(Node):
    """The values are copied into a buffer of 128 before they are fused, and the rest are lost."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _configure(aggregation="max"),
        *(_reading(topic, value) for value, topic in enumerate(_topics(129))),
    ]

    def fuse(self, values: Sequence[float]) -> tuple[float | None, str | None]:
        return super().fuse(values if self.boolean else values[:128])


@FAULTS.breaking("SEN-30", "SEN-31")
class LongWindowOverflowsTimer(Node):
    """A window past 2^31 - 1 ms overflows the timer, which then fires after 1 ms."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _configure(stale_ms=30 * 86_400_000),
        _reading("a", 1),
        {"op": "advance", "ms": 1000},
    ]

    def due(self, source: Source) -> int | None:
        if self.window >= 2**31 and source.at is not None:
            return source.at + 1
        return super().due(source)


@FAULTS.breaking("SEN-35")
class AgeAtRestartWrapsInThirtyTwoBits(Node):
    """A reading's age at a restart is an unsigned 32-bit count, which wraps after 49.7 days."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _configure(persist=True, stale_ms=86_400_000),
        _reading("a", 1),
        {"op": "restart", "downtime_ms": 50 * 86_400_000},
    ]

    def resume(self) -> None:
        self.quorum = self.quorum_met()
        ages = {topic: self.now - s.at for topic, s in self.sources.items() if s.at is not None}
        self.mark([topic for topic in self.changing() if ages[topic] % 2**32 >= self.window])
        self.note_quorum()


@FAULTS.breaking("SEN-20")
class TruthOfWordsCachedAcrossNodes(Node):
    """The process caches what a word meant, and reuses it for a node with other words."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [
        _configure(mode="boolean", true_values=["open"], false_values=["closed"]),
        _reading("a", "open"),
    ]
    WITNESS: ClassVar[Steps] = [
        _configure(mode="boolean", true_values=["closed"], false_values=["open"]),
        _reading("a", "open"),
    ]

    def truth(self, given: Any) -> bool | None:
        truth = super().truth(given)
        if isinstance(given, str) and truth is not None:
            return bool(self.process.setdefault(self.word(given), truth))
        return truth
