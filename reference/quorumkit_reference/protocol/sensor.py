"""The `sensor` profile over the adapter protocol."""

import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from quorumkit_reference.clock import ManualClock
from quorumkit_reference.protocol._steps import Result, Step, perform
from quorumkit_reference.sensor import Config, Event, EventKind, Mode, Node, Rule, RuleName, Source
from quorumkit_reference.storage import MemoryStore

__all__ = ["CHOICES", "FEATURES", "run"]

FEATURES: tuple[str, ...] = ("boolean", "commands", "staleness", "heartbeat", "persistence")
CHOICES: Mapping[str, tuple[str, ...]] = {}

_START_MS = 1_767_225_600_000  # 2026-01-01T00:00:00.000Z
_SAVED_AS = "sensor.json"

# The key that holds an event's detail or, when it is ignored, the value that was refused.
_DETAIL_KEYS = {
    EventKind.RELEASED: "releaseReason",
    EventKind.SOURCE_ADDED: "addedTopic",
    EventKind.SOURCE_RECOVERED: "recoveredTopic",
    EventKind.SOURCE_STALE: "staleTopic",
    EventKind.SOURCE_REMOVED: "removedTopic",
    EventKind.MINORITY_REPORT: "minorityTopics",
    EventKind.TRIGGER_SET: "triggerSet",
    EventKind.RELEASE_SET: "releaseSet",
    EventKind.STALE_SET: "staleSet",
}


def run(steps: list[Step], choices: Mapping[str, str]) -> list[Result]:
    scenario = _Scenario()
    operations = {
        "configure": scenario.configure,
        "input": scenario.input,
        "advance": scenario.advance,
        "restart": scenario.restart,
    }
    return perform(operations, steps)


class _Scenario:
    def configure(self, step: Step) -> Result:
        self._config = _config(step["config"])
        self._persist = step["config"].get("persist")
        self._store = MemoryStore()
        self._clock = ManualClock(start_ms=_START_MS)
        self._node = Node(self._config, self._clock)
        self._listing = _Listing()
        return {"sends": []}

    def input(self, step: Step) -> Result:
        return self._result(self._node.receive(step["msg"]))

    def advance(self, step: Step) -> Result:
        self._clock.advance(step["ms"])
        return self._result(self._node.poll())

    def restart(self, step: Step) -> Result:
        if self._persist:
            self._node.save(self._store, _SAVED_AS)
        self._clock.advance(step["downtime_ms"])
        self._node = Node.load(self._store, _SAVED_AS, self._config, self._clock)
        return self._result(self._node.poll())

    def _result(self, events: list[Event]) -> Result:
        sends = []
        for event in events:
            sources = self._listing.of(event.status.sources)
            sends.append(_send(event, _message(event, sources, self._config.mode)))
        return {"sends": sends}


def _config(settings: dict[str, Any]) -> Config:
    rules = {
        "rule": {"name": settings.get("rule", "majority"), "n": settings.get("rule_n", 1)},
        "release_rule": {
            "name": settings.get("release_rule", "sameastrigger"),
            "n": settings.get("release_n", 1),
        },
    }
    return msgspec.convert(settings | rules, Config)


def _send(event: Event, message: dict[str, Any]) -> list[dict[str, Any] | None]:
    """One send: the event's message on each output that carries it, and null elsewhere (SEN-1)."""
    send: list[dict[str, Any] | None] = [None, None, None, None]
    for output in event.outputs():
        send[output - 1] = message
    return send


def _message(event: Event, sources: dict[str, Any], mode: Mode) -> dict[str, Any]:
    """The copied message, with the envelope and the event's detail (SEN-3 to SEN-5)."""
    status = event.status
    message = {
        **event.message,
        "consensusEvent": str(event.kind),
        "consensusState": str(status.state),
        "aggregate": status.aggregate,
        "aggregation": status.aggregation,
        "quorum": status.quorum,
        "freshCount": status.fresh_count,
        "sourceCount": len(status.sources),
        "sources": sources,
        "disabled": status.disabled,
        "ignored": event.ignored,
        "source": "external" if event.external else "internal",
    }
    if event.kind in _DETAIL_KEYS:
        message[_DETAIL_KEYS[event.kind]] = _detail(event, mode)
    elif event.ignored and event.kind is EventKind.READING:
        message["rejectedValue"] = event.rejected
    return message


def _detail(event: Event, mode: Mode) -> object:
    if isinstance(event.detail, str):  # The usual case, for which a class pattern is slow.
        return str(event.detail)
    match event.detail:
        case None:
            return event.rejected
        case tuple(topics):
            return list(topics)
        case Rule(RuleName.AT_LEAST_N, n):
            return {"rule": "atleastn", "n": n}
        case Rule(name):
            return {"rule": str(name)}
    if mode is Mode.BOOLEAN and event.kind is not EventKind.STALE_SET:
        return {"fraction": event.detail}
    return event.detail


class _Listing:
    """Builds `sources`. Every message lists every source, so they share what has not changed."""

    def __init__(self) -> None:
        self._sources: tuple[Source, ...] = ()
        self._entries: dict[str, Any] = {}

    def of(self, sources: tuple[Source, ...]) -> dict[str, Any]:
        if sources is not self._sources:
            entries, earlier = self._entries, iter(self._sources)
            # An equal source will not do: 0.0 equals -0.0, but is written differently.
            self._entries = {
                each.topic: entries[each.topic] if each is next(earlier, None) else _source(each)
                for each in sources
            }
            self._sources = sources
        return self._entries


def _source(source: Source) -> dict[str, Any]:
    """One source's entry in `sources` (SEN-6)."""
    seen_ms = source.last_seen_ms
    return {
        "value": source.value,
        "lastSeen": None if seen_ms is None else _timestamp(seen_ms),
        "stale": source.stale,
        "seen": seen_ms is not None,
    }


@lru_cache  # Formatting is slow, and readings that arrive together share a time.
def _timestamp(unix_ms: int) -> str:
    seconds, ms = divmod(unix_ms, 1000)
    return time.strftime(f"%Y-%m-%dT%H:%M:%S.{ms:03}Z", time.gmtime(seconds))
