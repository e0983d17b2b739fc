"""The part of the second implementation that holds sources, evaluates them and sends events."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from quorumkit.faulty.sensor.correct_fusion import Fusion, Message, Rule

_EPOCH = datetime(2026, 1, 1)
_OUTPUTS = {"triggered": (1, 4), "released": (2, 4), "query": (3,)}


@lru_cache
def _in_iso_8601(at: int) -> str:
    return (_EPOCH + timedelta(milliseconds=at)).isoformat(timespec="milliseconds") + "Z"


@dataclass
class Source:
    value: float | None = None
    at: int | None = None
    stale: bool = False


class Latch(Fusion):
    """Sends events and moves the latch (SEN-1 to SEN-6, SEN-14 to SEN-18, SEN-22 to SEN-25)."""

    sends: list[list[Message | None]]
    cause: Message | None
    """The input that is being handled, if any."""

    def begin(self) -> None:
        self.trigger: float | None = self.config["trigger"]
        self.release = self.configured_release()
        self.rule: Rule = {"rule": self.config["rule"], "n": self.config["rule_n"]}
        self.release_rule = {"rule": self.config["release_rule"], "n": self.config["release_n"]}
        self.window: int = self.config["stale_ms"]
        self.disabled = False
        self.last_reading: Message = {}
        self.clear()

    def clear(self) -> None:
        self.sources = {topic: Source() for topic in self.config["expected"]}
        self.state = "waiting"
        self.quorum: bool | None = None
        self.reported: list[str] = []
        self.compute()

    def configured_release(self) -> float | None:
        release: float | None = self.config["release"]
        return None if release == self.trigger or self.crossed(self.trigger, release) else release

    def crossed(self, trigger: float | None, release: float | None) -> bool:
        return trigger is not None and release is not None and self.beyond(release, trigger)

    def beyond(self, value: float, limit: float) -> bool:
        return value > limit if self.config["direction"] == "above" else value < limit

    def fresh(self) -> dict[str, float]:
        sources = self.sources.items()
        return {topic: s.value for topic, s in sources if s.value is not None and not s.stale}

    def compute(self) -> None:
        self.aggregate, self.aggregation = self.fuse(list(self.fresh().values()))

    def emit(self, event: str, *, ignored: bool = False, **details: Any) -> None:
        message = self.compose({**self.envelope(event, ignored), **details})
        outputs = self.outputs(event, ignored)
        self.sends.append([message if output in outputs else None for output in (1, 2, 3, 4)])

    def outputs(self, event: str, ignored: bool) -> tuple[int, ...]:
        return (4,) if ignored else _OUTPUTS.get(event, (4,))

    def compose(self, envelope: Message) -> Message:
        return {**(self.last_reading if self.cause is None else self.cause), **envelope}

    def envelope(self, event: str, ignored: bool) -> Message:
        return {
            "consensusEvent": event,
            "consensusState": self.state,
            "aggregate": self.aggregate,
            "aggregation": self.aggregation,
            "quorum": self.config["quorum"] == 0 if self.quorum is None else self.quorum,
            "freshCount": len(self.fresh()),
            "sourceCount": len(self.sources),
            "sources": {topic: self.entry(source) for topic, source in self.sources.items()},
            "disabled": self.disabled,
            "ignored": ignored,
            "source": "internal" if self.cause is None else "external",
        }

    def entry(self, source: Source) -> Message:
        last_seen = None if source.at is None else self.timestamp(source.at)
        seen = source.at is not None
        return {"value": source.value, "lastSeen": last_seen, "stale": source.stale, "seen": seen}

    def timestamp(self, at: int) -> str:
        return _in_iso_8601(at)

    def evaluate(self) -> None:
        self.note_quorum()
        if self.quorum and self.aggregate is not None:
            self.decide(self.aggregate)
            self.report_minority()
        elif self.releases_on_loss() and self.state == "triggered":
            self.move("untriggered", "released", releaseReason="quorumlost")

    def releases_on_loss(self) -> bool:
        return bool(self.config["on_quorum_loss"] == "release")

    def quorum_met(self) -> bool:
        return bool(len(self.fresh()) >= self.config["quorum"])

    def note_quorum(self) -> None:
        before, self.quorum = self.quorum, self.quorum_met()
        if before not in (None, self.quorum):
            self.emit("quorumregained" if self.quorum else "quorumlost")

    def decide(self, aggregate: float) -> None:
        if self.state != "triggered":
            self.state = "untriggered"
            if self.triggers(aggregate):
                self.move("triggered", "triggered")
        elif self.releases(aggregate):
            self.move("untriggered", "released", releaseReason="threshold")

    def triggers(self, aggregate: float) -> bool:
        if self.boolean:
            return self.satisfied(self.rule)
        return self.trigger is not None and not self.beyond(self.trigger, aggregate)

    def releases(self, aggregate: float) -> bool:
        if self.boolean:
            same = self.release_rule.get("rule") == "sameastrigger"
            return not self.satisfied(self.rule if same else self.release_rule)
        limit = self.trigger if self.release is None else self.release
        return limit is not None and self.beyond(limit, aggregate)

    def satisfied(self, rule: Rule) -> bool:
        values = self.fresh().values()
        return self.holds(rule, sum(map(bool, values)), len(values))

    def move(self, state: str, event: str, **details: Any) -> None:
        if not self.disabled:
            self.state = state
        self.emit(event, ignored=self.disabled, **details)

    def minority(self) -> list[str]:
        fresh = self.fresh()
        lead = 2 * sum(fresh.values()) - len(fresh)
        return [topic for topic, value in fresh.items() if lead and value != (lead > 0)]

    def is_news(self, minority: list[str]) -> bool:
        return set(minority) != set(self.reported)

    def report_minority(self) -> None:
        if self.boolean and self.is_news(minority := self.minority()):
            self.reported = minority
            self.emit("minorityreport", minorityTopics=minority)
