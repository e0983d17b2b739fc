"""Follows as much of a node's state as decides whether a scenario is specified.

It knows the sources, the clock and the thresholds, but not the latch. So it errs towards `Open`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from quorumkit.profiles.sensor import rounding
from quorumkit.profiles.sensor.text import Open, is_whole_as_given

_LAST_INSTANT = 7000 * 365 * 86_400_000
_MOST_BEATS = 1000


class _Reading(NamedTuple):
    value: float
    at: int


class Timeline:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.boolean = settings["mode"] == "boolean"
        self._now = 0
        self._start()

    def _start(self) -> None:
        self._started = self._now
        self._readings: dict[str, _Reading] = {}
        self._window: int = self.settings["stale_ms"]
        self._trigger: float | None = None if self.boolean else self.settings["trigger"]
        self._release: float | None = None if self.boolean else self.settings["release"]
        if self._trigger == self._release or self._crossed(self._trigger, self._release):
            self._release = None

    def read(self, topic: str, value: float) -> None:
        may_be_quiet = self.settings["emit_on_change"] and not self.boolean
        known = self._readings.get(topic)
        before = self._mean() if may_be_quiet and known and not self._is_stale(known) else None
        self._readings[topic] = _Reading(value, self._now)
        mean = self.evaluate()
        if mean and before:
            rounding.check_change(mean, before)

    def remove(self, topic: str) -> None:
        self._readings.pop(topic, None)
        self.evaluate()

    def reset(self) -> None:
        self._readings = {}

    def set_threshold(self, command: str, value: float | None) -> None:
        """In boolean mode the value is a fraction, or `None` for a rule with a name."""
        pair = (value, self._release) if command == "settrigger" else (self._trigger, value)
        if self.boolean or not self._crossed(*pair):
            self._trigger, self._release = pair
            self.evaluate()

    def set_window(self, window: int) -> None:
        before = set(self._stale())
        self._window = window
        if changed := before.symmetric_difference(self._stale()):
            _check_order(list(changed))
            self.evaluate()

    def advance(self, ms: int) -> None:
        end = self._later(ms)
        period = self.settings["heartbeat_ms"]
        if period and ms > period * _MOST_BEATS:
            raise Open(f"one step holds more than {_MOST_BEATS} heartbeats")
        for instant, topics in sorted(self._due_by(end).items()):
            if period and (instant - self._started) % period == 0:
                raise Open("a heartbeat falls at the instant that a source turns stale")
            _check_order(topics)
            self._now = instant
            self.evaluate()
        self._now = end

    def restart(self, downtime_ms: int) -> None:
        self._started = self._now = self._later(downtime_ms)
        if not self.settings["persist"]:
            self._start()
        elif not self._readings:
            raise Open("a restart with `persist` while no source is seen")
        else:
            _check_order(self._stale())
            self._mean()

    def evaluate(self) -> rounding.Aggregate | None:
        if self.boolean:
            _check_order(self._minority())
        if mean := self._mean():
            rounding.check_thresholds(mean, (self._trigger, self._release))
        return mean

    def _crossed(self, trigger: float | None, release: float | None) -> bool:
        if trigger is None or release is None:
            return False
        return release > trigger if self.settings["direction"] == "above" else release < trigger

    def _later(self, ms: int) -> int:
        if self._now + ms > _LAST_INSTANT:
            raise Open("the clock nears the end of four-digit years")
        return self._now + ms

    def _due_by(self, end: int) -> dict[int, list[str]]:
        due: dict[int, list[str]] = {}
        for topic, reading in self._readings.items():
            if self._window and self._now < reading.at + self._window <= end:
                due.setdefault(reading.at + self._window, []).append(topic)
        return due

    def _is_stale(self, reading: _Reading) -> bool:
        return 0 < self._window <= self._now - reading.at

    def _stale(self) -> list[str]:
        return [topic for topic, reading in self._readings.items() if self._is_stale(reading)]

    def _fresh(self) -> dict[str, float]:
        readings = self._readings.items()
        return {topic: reading.value for topic, reading in readings if not self._is_stale(reading)}

    def _mean(self) -> rounding.Aggregate | None:
        aggregation = "mean" if self.boolean else self.settings["aggregation"]
        return rounding.mean_in(aggregation, list(self._fresh().values()))

    def _minority(self) -> list[str]:
        fresh = self._fresh()
        lead = 2 * sum(fresh.values()) - len(fresh)
        return [topic for topic, value in fresh.items() if lead and value != (lead > 0)]


def _check_order(topics: Sequence[str]) -> None:
    if len(topics) > 1 and any(map(is_whole_as_given, topics)):
        raise Open("the source order of a topic that is a whole number would show")
