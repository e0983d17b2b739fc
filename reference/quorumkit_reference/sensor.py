"""The profile `sensor`: a latched trigger from the readings of several sources."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum, StrEnum
from typing import Self

import msgspec
from msgspec.structs import replace

from quorumkit_reference._documents import DocumentFormat, damaged
from quorumkit_reference.clock import Clock
from quorumkit_reference.errors import Refusal, UnreadableData
from quorumkit_reference.storage import Store

__all__ = [
    "Aggregation",
    "Config",
    "Direction",
    "Event",
    "EventKind",
    "InvalidConfig",
    "Mode",
    "Node",
    "OnQuorumLoss",
    "Output",
    "ReleaseReason",
    "Rule",
    "RuleName",
    "Source",
    "State",
    "Status",
]

# --- Operations ---

_Message = Mapping[str, object]
"""A Node-RED message: `payload`, `topic` and any other keys, all holding JSON values."""


class InvalidConfig(Refusal):
    """A setting is outside its range."""

    code = "invalid-config"


class Mode(StrEnum):
    NUMERIC = "numeric"
    BOOLEAN = "boolean"


class Aggregation(StrEnum):
    MEAN = "mean"
    MEDIAN = "median"
    MIN = "min"
    MAX = "max"
    TRIMMED_MEAN = "trimmedmean"


class Direction(StrEnum):
    ABOVE = "above"
    BELOW = "below"


class OnQuorumLoss(StrEnum):
    HOLD = "hold"
    RELEASE = "release"


class RuleName(StrEnum):
    ANY = "any"
    MAJORITY = "majority"
    ALL = "all"
    AT_LEAST_N = "atleastn"
    SAME_AS_TRIGGER = "sameastrigger"


# Python 3.11 is slow to look up a member of an enum, and every reading needs these.
_BOOLEAN = Mode.BOOLEAN
_MIN, _MAX = Aggregation.MIN, Aggregation.MAX
_MEDIAN, _TRIMMED_MEAN = Aggregation.MEDIAN, Aggregation.TRIMMED_MEAN


class Rule(msgspec.Struct, frozen=True):
    """How many fresh sources must be true (SEN-21). Only `AT_LEAST_N` uses `n`."""

    name: RuleName
    n: int = 1

    def __post_init__(self) -> None:
        _require_whole("a rule's count", self.n)


class Config(msgspec.Struct, frozen=True, kw_only=True):
    """The settings of the specification. Values outside their range raise `InvalidConfig`."""

    mode: Mode = Mode.NUMERIC
    aggregation: Aggregation = Aggregation.MEAN
    direction: Direction = Direction.ABOVE
    trigger: float | None = None
    release: float | None = None
    expected: tuple[str, ...] = ()
    quorum: int = 0
    on_quorum_loss: OnQuorumLoss = OnQuorumLoss.HOLD
    emit_on_change: bool = True
    rule: Rule = msgspec.field(default_factory=lambda: Rule(RuleName.MAJORITY))
    release_rule: Rule = msgspec.field(default_factory=lambda: Rule(RuleName.SAME_AS_TRIGGER))
    true_values: tuple[str, ...] = ("true", "on", "yes", "1")
    false_values: tuple[str, ...] = ("false", "off", "no", "0")
    stale_ms: int = 0
    heartbeat_ms: int = 0

    def __post_init__(self) -> None:
        _require_finite("trigger", self.trigger)
        _require_finite("release", self.release)
        _require_whole("quorum", self.quorum)
        _require_whole("stale_ms", self.stale_ms)
        _require_whole("heartbeat_ms", self.heartbeat_ms)
        if self.rule.name == RuleName.SAME_AS_TRIGGER:
            raise InvalidConfig("only release_rule can be sameastrigger")


def _require_finite(setting: str, value: float | None) -> None:
    if value is not None and not math.isfinite(value):
        raise InvalidConfig(f"{setting} must be a finite number or None, not {value!r}")


def _require_whole(setting: str, value: int) -> None:
    if type(value) is not int or value < 0:
        raise InvalidConfig(f"{setting} must be a whole number from 0, not {value!r}")


class Node:
    """Fuses the latest reading of each source, and latches a trigger on the aggregate.

    It starts no thread and no timer: call `poll` when the clock reaches `next_due_ms`.
    """

    def __init__(self, config: Config, clock: Clock) -> None:
        self._clock = clock
        self._latch = _Latch(config)
        self._heartbeat_ms = config.heartbeat_ms
        self._next_beat_ms = clock.now_ms() + config.heartbeat_ms if config.heartbeat_ms else None

    @classmethod
    def load(cls, store: Store, name: str, config: Config, clock: Clock) -> Self:
        """Restart from what `save` wrote, or start afresh if nothing is saved (SEN-34).

        The next `poll` or `receive` returns the events of the restart first (SEN-35).
        """
        node = cls(config, clock)
        _resume(node._latch, store, name, clock.now_ms())
        return node

    def save(self, store: Store, name: str) -> None:
        _save(self._latch, store, name)

    def receive(self, message: _Message) -> "list[Event]":
        """Take a reading or a command. The events of anything overdue come before its own."""
        now_ms = self._clock.now_ms()
        self._catch_up(now_ms)
        _handle(self._latch, dict(message), now_ms)
        return self._latch.take_events()

    def poll(self) -> "list[Event]":
        """The events of all that has fallen due, each as it was at its own instant."""
        self._catch_up(self._clock.now_ms())
        return self._latch.take_events()

    def next_due_ms(self) -> int | None:
        """The time of the next heartbeat or of the next source to turn stale, if any."""
        stale_ms, beat_ms = _next_stale_ms(self._latch), self._next_beat_ms
        if stale_ms is None:
            return beat_ms
        return stale_ms if beat_ms is None else min(stale_ms, beat_ms)

    def status(self) -> "Status":
        """The node as the last call left it."""
        return self._latch.status()

    def _catch_up(self, now_ms: int) -> None:
        while (due_ms := self.next_due_ms()) is not None and due_ms <= now_ms:
            if _mark_sources(self._latch, due_ms):  # SEN-30
                _evaluate(self._latch)
            if due_ms == self._next_beat_ms:  # SEN-32
                self._next_beat_ms = due_ms + self._heartbeat_ms
                self._latch.send(EventKind.QUERY)


# --- Routing ---


class EventKind(StrEnum):
    TRIGGERED = "triggered"
    RELEASED = "released"
    QUERY = "query"
    READING = "reading"
    SOURCE_ADDED = "sourceadded"
    SOURCE_RECOVERED = "sourcerecovered"
    SOURCE_STALE = "sourcestale"
    SOURCE_REMOVED = "sourceremoved"
    QUORUM_LOST = "quorumlost"
    QUORUM_REGAINED = "quorumregained"
    MINORITY_REPORT = "minorityreport"
    DISABLED = "disabled"
    ENABLED = "enabled"
    RESET = "reset"
    TRIGGER_SET = "triggerset"
    RELEASE_SET = "releaseset"
    STALE_SET = "staleset"


class ReleaseReason(StrEnum):
    THRESHOLD = "threshold"
    QUORUM_LOST = "quorumlost"


class Output(IntEnum):
    TRIGGER = 1
    RELEASE = 2
    QUERY = 3
    EVENTS = 4


_EVENTS_ONLY = (Output.EVENTS,)
_OUTPUTS = {
    EventKind.TRIGGERED: (Output.TRIGGER, Output.EVENTS),
    EventKind.RELEASED: (Output.RELEASE, Output.EVENTS),
    EventKind.QUERY: (Output.QUERY,),
}


class Event(msgspec.Struct, frozen=True, kw_only=True):
    """One thing that happened or, if `ignored`, was attempted and refused (SEN-2)."""

    kind: EventKind
    status: "Status"
    message: _Message
    """The input that caused it if `external`, else the last accepted reading (SEN-4, SEN-5)."""
    external: bool
    ignored: bool = False
    detail: str | tuple[str, ...] | ReleaseReason | float | Rule | None = None
    """The source's topic, the minority's topics, why it released, or what a command set."""
    rejected: object = None
    """The payload, or the command's value, that was refused."""

    def outputs(self) -> tuple[Output, ...]:
        """Where the event goes (SEN-1, SEN-2)."""
        return _EVENTS_ONLY if self.ignored else _OUTPUTS.get(self.kind, _EVENTS_ONLY)


# --- The envelope ---


class State(StrEnum):
    WAITING = "waiting"
    UNTRIGGERED = "untriggered"
    TRIGGERED = "triggered"


# Every evaluation needs these, and a plain name is quicker to look up.
_UNTRIGGERED, _TRIGGERED = State.UNTRIGGERED, State.TRIGGERED


class Source(msgspec.Struct, frozen=True):
    """A source's latest reading. An expected source that has not reported has none (SEN-6)."""

    topic: str
    value: bool | float | None = None
    last_seen_ms: int | None = None
    stale: bool = False


class Status(msgspec.Struct, frozen=True):
    """A node at one moment (SEN-3)."""

    state: State
    aggregate: float | None
    aggregation: str | None
    """The function that gave the aggregate: also `fraction` or `mean(fallback)`."""
    quorum: bool
    fresh_count: int
    sources: tuple[Source, ...]
    disabled: bool


class _Latch:
    """A node's state, which readings, commands and timers act on. It gathers their events."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.limits = _Limits(config)
        self.disabled = False
        self.last_reading: _Message = {}
        self.cause: _Message | None = None
        """The input being handled, if any."""
        self._events: list[Event] = []
        self.reset()

    def reset(self) -> None:
        """Forgets the readings and the state, but not what commands have set (SEN-26)."""
        self.sources = {topic: Source(topic) for topic in self.config.expected}
        self.state = State.WAITING
        self.quorum_found: bool | None = None
        self.minority: set[str] = set()
        self.fuse()

    def fuse(self) -> None:
        """Compute the aggregate again, after any change to the sources."""
        self.fusion = _Fusion(self.sources.values(), self.config)

    def status(self) -> Status:
        """What every event says about the node (SEN-3)."""
        fusion = self.fusion
        return Status(
            state=self.state,
            aggregate=fusion.aggregate,
            aggregation=fusion.aggregation,
            quorum=self.config.quorum == 0 if self.quorum_found is None else self.quorum_found,
            fresh_count=len(fusion.fresh),
            sources=fusion.sources,
            disabled=self.disabled,
        )

    def send(
        self,
        kind: EventKind,
        detail: str | tuple[str, ...] | float | Rule | None = None,
        *,
        ignored: bool = False,
        rejected: object = None,
    ) -> None:
        """Adds an event that copies its cause, or else the last reading (SEN-2, SEN-4, SEN-5)."""
        event = Event(
            kind=kind,
            status=self.status(),
            message=self.last_reading if self.cause is None else self.cause,
            external=self.cause is not None,
            ignored=ignored,
            detail=detail,
            rejected=rejected,
        )
        self._events.append(event)

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events


# --- Readings ---
# Each function that reads a value gives None for one that cannot be read.

# White space as Node-RED's JavaScript trims it. `str.strip` has a different set.
_WHITE_SPACE = (
    " \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
# The pattern of SEN-9, arranged so that a long run of digits cannot make it backtrack.
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


def _handle(latch: _Latch, message: _Message, now_ms: int) -> None:
    """Takes a message as a command if its payload names one, and else as a reading (SEN-7)."""
    payload = message.get("payload")
    handler = _COMMANDS.get(payload.lower(), _reading) if isinstance(payload, str) else _reading
    latch.cause = message
    handler(latch, message, now_ms)
    latch.cause = None


def _reading(latch: _Latch, message: _Message, now_ms: int) -> None:
    """Accepts a reading, or reports that its topic or payload cannot be read (SEN-8)."""
    payload = message.get("payload")
    topic = _read_topic(message.get("topic"))
    value = _read_payload(payload, latch.config)
    if topic is None or value is None:
        latch.send(EventKind.READING, ignored=True, rejected=payload)
    else:
        latch.last_reading = message
        _accept(latch, Source(topic, value, now_ms))


def _read_topic(topic: object) -> str | None:
    """A topic is text that is not blank (SEN-7, SEN-8)."""
    return topic if isinstance(topic, str) and _trim(topic) else None


def _read_payload(payload: object, config: Config) -> bool | float | None:
    return _read_boolean(payload, config) if config.mode == _BOOLEAN else _read_number(payload)


def _read_number(value: object) -> float | None:
    """A finite number, given as one or as decimal text, and nothing else (SEN-9, SEN-10)."""
    if isinstance(value, str):
        value = _trim(value)
        if not _NUMBER.fullmatch(value):
            return None
    elif isinstance(value, bool) or not isinstance(value, (int, float)):
        return None
    try:
        return _finite(float(value))
    except OverflowError:
        return None


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


def _trim(text: str) -> str:
    return text.strip(_WHITE_SPACE)


def _word(text: str) -> str:
    return _trim(text).lower()


def _accept(latch: _Latch, source: Source) -> None:
    """Stores a reading, sends the event for it, and evaluates (SEN-11)."""
    earlier = latch.sources.get(source.topic)
    aggregate = latch.fusion.aggregate
    latch.sources[source.topic] = source
    latch.fuse()
    if earlier is None or earlier.value is None:
        latch.send(EventKind.SOURCE_ADDED, source.topic)
    elif earlier.stale:
        latch.send(EventKind.SOURCE_RECOVERED, source.topic)
    elif not latch.config.emit_on_change or latch.fusion.aggregate != aggregate:
        latch.send(EventKind.READING)
    _evaluate(latch)


# --- The aggregate ---


class _Fusion:
    """The sources at one moment, and what follows from them alone."""

    def __init__(self, sources: Iterable[Source], config: Config) -> None:
        self.sources = tuple(sources)
        self.fresh = {
            source.topic: source.value
            for source in self.sources
            if source.value is not None and not source.stale
        }
        self.aggregate, self.aggregation = _aggregate(sorted(self.fresh.values()), config)

    def true_count(self) -> float:
        return sum(self.fresh.values())

    def minority(self) -> tuple[str, ...]:
        """The fresh sources that differ from more than half of them (SEN-23)."""
        lead = 2 * self.true_count() - len(self.fresh)
        return tuple(
            topic for topic, value in self.fresh.items() if (lead < 0 if value else lead > 0)
        )


def _aggregate(ordered: Sequence[float], config: Config) -> tuple[float | None, str | None]:
    """The value, and the name of the function that gave it (SEN-12, SEN-13, SEN-20)."""
    if not ordered:
        return None, None
    if config.mode == _BOOLEAN:
        return _mean(ordered), "fraction"
    if config.aggregation == _TRIMMED_MEAN and len(ordered) < 3:
        return _mean(ordered), "mean(fallback)"
    return _mean(_counted(ordered, config.aggregation)), str(config.aggregation)


def _counted(ordered: Sequence[float], aggregation: Aggregation) -> Sequence[float]:
    """Each function is the mean of some stretch of the ordered values."""
    if aggregation == _MIN:
        return ordered[:1]
    if aggregation == _MAX:
        return ordered[-1:]
    if aggregation == _MEDIAN:
        return ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1]
    return ordered[1:-1] if aggregation == _TRIMMED_MEAN else ordered


def _mean(values: Sequence[float]) -> float:
    try:
        return math.fsum(values) / len(values)
    except OverflowError:
        # The sum is too large for a float, though the mean never is. Rare, so imported late.
        from statistics import mean

        return mean(values)


# --- An evaluation ---


def _evaluate(latch: _Latch) -> None:
    """Checks the quorum, and then the thresholds or the policy for a lost quorum."""
    _check_quorum(latch)
    if latch.quorum_found and latch.fusion.fresh:
        _check_limits(latch)
        if latch.config.mode == _BOOLEAN:
            _report_minority(latch)
    elif latch.state is _TRIGGERED and latch.config.on_quorum_loss == OnQuorumLoss.RELEASE:
        _move(latch, _UNTRIGGERED, EventKind.RELEASED, ReleaseReason.QUORUM_LOST)  # SEN-15


def _check_quorum(latch: _Latch) -> None:
    """Notes whether enough sources are fresh, and sends an event if that changed (SEN-14)."""
    before = latch.quorum_found
    latch.quorum_found = len(latch.fusion.fresh) >= latch.config.quorum
    if before not in (None, latch.quorum_found):
        latch.send(EventKind.QUORUM_REGAINED if latch.quorum_found else EventKind.QUORUM_LOST)


def _check_limits(latch: _Latch) -> None:
    """Triggers or releases, if the aggregate calls for it (SEN-16, SEN-17)."""
    if latch.state is not _TRIGGERED:
        latch.state = _UNTRIGGERED
        if latch.limits.triggers(latch.fusion):
            _move(latch, _TRIGGERED, EventKind.TRIGGERED)
    elif latch.limits.releases(latch.fusion):
        _move(latch, _UNTRIGGERED, EventKind.RELEASED, ReleaseReason.THRESHOLD)


def _move(
    latch: _Latch, state: State, kind: EventKind, reason: ReleaseReason | None = None
) -> None:
    """Changes the state. A disabled node only reports that it would have (SEN-25)."""
    if not latch.disabled:
        latch.state = state
    latch.send(kind, reason, ignored=latch.disabled)


_Condition = float | Rule
"""A rule, or a level that the aggregate must reach. In boolean mode a level is a fraction."""


class _Overrides(msgspec.Struct):
    """The values set by commands. They stay apart from the configuration, to be saved alone."""

    trigger: _Condition | None = None
    release: _Condition | None = None
    stale_ms: int | None = None


class _Limits:
    """When a node triggers, releases and finds a source stale: as configured, or as commanded."""

    def __init__(self, config: Config) -> None:
        self.overrides = _Overrides()
        self._config = config
        self._numeric = config.mode == Mode.NUMERIC
        self._below = self._numeric and config.direction == Direction.BELOW
        self._trigger = config.trigger if self._numeric else config.rule
        self._release = self._configured_release() if self._numeric else config.release_rule

    def trigger(self) -> _Condition | None:
        return self._trigger if self.overrides.trigger is None else self.overrides.trigger

    def own_release(self) -> _Condition | None:
        return self._release if self.overrides.release is None else self.overrides.release

    def stale_ms(self) -> int:
        commanded = self.overrides.stale_ms
        return self._config.stale_ms if commanded is None else commanded

    def triggers(self, fusion: _Fusion) -> bool:
        """Whether the trigger's level or rule holds (SEN-16, SEN-21)."""
        return self._holds(self.trigger(), fusion)

    def releases(self, fusion: _Fusion) -> bool:
        """Whether the release's level or rule no longer holds (SEN-17, SEN-18, SEN-22)."""
        release = self.own_release()
        if release is None or _is_same_as_trigger(release):
            release = self.trigger()
        return not self._holds(release, fusion)

    def allows(self, trigger: _Condition | None, release: _Condition | None) -> bool:
        """Whether the two can stand together (SEN-28, SEN-29)."""
        if self._numeric and isinstance(trigger, int | float) and isinstance(release, int | float):
            return self._reaches(trigger, release)
        return not _is_same_as_trigger(trigger)

    def _configured_release(self) -> float | None:
        """The configured release value, unless it is not beyond the trigger (SEN-18)."""
        trigger, release = self._config.trigger, self._config.release
        return release if release != trigger and self.allows(trigger, release) else None

    def _holds(self, condition: _Condition | None, fusion: _Fusion) -> bool:
        if isinstance(condition, Rule):
            return fusion.true_count() >= _needed(condition, len(fusion.fresh))
        assert fusion.aggregate is not None, "SEN-15 ends an evaluation with no fresh source"
        return condition is not None and self._reaches(fusion.aggregate, condition)

    def _reaches(self, value: float, level: float) -> bool:
        return value <= level if self._below else value >= level


# --- Boolean mode ---


def _read_boolean(payload: object, config: Config) -> bool | None:
    """A boolean, 0 or 1, or one of the configured words (SEN-20)."""
    if not isinstance(payload, str):
        return bool(payload) if payload in (0, 1) else None
    word = _word(payload)
    if word in config.true_values:
        return True
    return False if word in config.false_values else None


def _needed(rule: Rule, fresh_count: int) -> float:
    """How many fresh sources must be true for a rule to hold (SEN-21)."""
    match rule.name:
        case RuleName.ANY:
            return 1
        case RuleName.MAJORITY:
            return fresh_count / 2
        case RuleName.ALL:
            return fresh_count
    return rule.n


def _is_same_as_trigger(condition: _Condition | None) -> bool:
    return isinstance(condition, Rule) and condition.name == RuleName.SAME_AS_TRIGGER


def _report_minority(latch: _Latch) -> None:
    """Sends an event when the set of sources that dissent has changed (SEN-23)."""
    topics = latch.fusion.minority()
    if set(topics) != latch.minority:
        latch.minority = set(topics)
        latch.send(EventKind.MINORITY_REPORT, topics)


# --- Commands ---

_RULE_NAMES = {name.value: name for name in RuleName}
_UNIT_MS = {"second": 1000, "minute": 60_000, "hour": 3_600_000}


def _query(latch: _Latch, _message: _Message, _now_ms: int) -> None:
    """Reports the node's status, and changes nothing (SEN-7)."""
    latch.send(EventKind.QUERY)


def _disable(latch: _Latch, _message: _Message, _now_ms: int) -> None:
    """Stops the node from triggering and releasing (SEN-24)."""
    already, latch.disabled = latch.disabled, True
    latch.send(EventKind.DISABLED, ignored=already)


def _enable(latch: _Latch, _message: _Message, _now_ms: int) -> None:
    """Lets the node trigger and release again, starting at once (SEN-24)."""
    already, latch.disabled = not latch.disabled, False
    latch.send(EventKind.ENABLED, ignored=already)
    if not already:
        _evaluate(latch)


def _reset(latch: _Latch, _message: _Message, _now_ms: int) -> None:
    """Returns the node to waiting, with no readings (SEN-26)."""
    latch.reset()
    latch.send(EventKind.RESET)


def _remove(latch: _Latch, message: _Message, _now_ms: int) -> None:
    """Forgets one source (SEN-27)."""
    topic = message.get("removetopic")
    if not isinstance(topic, str) or topic not in latch.sources:
        latch.send(EventKind.SOURCE_REMOVED, ignored=True, rejected=topic)
        return
    del latch.sources[topic]
    latch.fuse()
    latch.send(EventKind.SOURCE_REMOVED, topic)
    _evaluate(latch)


def _set_trigger(latch: _Latch, message: _Message, _now_ms: int) -> None:
    """Sets the trigger, unless it would cross the release (SEN-28, SEN-29)."""
    given = message.get("settrigger")
    trigger = _condition(latch, given, message.get("settriggern"))
    if trigger is None or not latch.limits.allows(trigger, latch.limits.own_release()):
        latch.send(EventKind.TRIGGER_SET, ignored=True, rejected=given)
        return
    latch.limits.overrides.trigger = trigger
    latch.send(EventKind.TRIGGER_SET, trigger)
    _evaluate(latch)


def _set_release(latch: _Latch, message: _Message, _now_ms: int) -> None:
    """Sets the release, unless it would cross the trigger (SEN-28, SEN-29)."""
    given = message.get("setrelease")
    release = _condition(latch, given, message.get("setreleasen"))
    if release is None or not latch.limits.allows(latch.limits.trigger(), release):
        latch.send(EventKind.RELEASE_SET, ignored=True, rejected=given)
        return
    latch.limits.overrides.release = release
    latch.send(EventKind.RELEASE_SET, release)
    _evaluate(latch)


def _condition(latch: _Latch, value: object, count: object) -> _Condition | None:
    return _read_rule(value, count) if latch.config.mode == _BOOLEAN else _read_number(value)


def _read_rule(value: object, count: object) -> Rule | float | None:
    """A rule, or a fraction of the fresh sources (SEN-29)."""
    name = _RULE_NAMES.get(_word(value)) if isinstance(value, str) else None
    if name is RuleName.AT_LEAST_N:
        n = _read_number(count)
        return Rule(name, math.ceil(n)) if n is not None and n >= 1 else None
    if name is not None:
        return Rule(name)
    fraction = _read_number(value)
    return fraction if fraction is not None and 0 <= fraction <= 1 else None


# --- Time ---


def _next_stale_ms(latch: _Latch) -> int | None:
    """When the next fresh source turns stale, if one ever will (SEN-30)."""
    window = latch.limits.stale_ms()
    if not window:
        return None
    times = [
        source.last_seen_ms
        for source in latch.sources.values()
        if source.last_seen_ms is not None and not source.stale
    ]
    return min(times) + window if times else None


def _mark_sources(latch: _Latch, now_ms: int) -> bool:
    """Mark every source against the window, and say whether any changed (SEN-30, SEN-31)."""
    window = latch.limits.stale_ms()
    changed = {
        topic: replace(source, stale=not source.stale)
        for topic, source in latch.sources.items()
        if source.stale != _is_too_old(source, window, now_ms)
    }
    if changed:
        latch.sources.update(changed)
        latch.fuse()
    for topic, source in changed.items():
        latch.send(EventKind.SOURCE_STALE if source.stale else EventKind.SOURCE_RECOVERED, topic)
    return bool(changed)


def _is_too_old(source: Source, window: int, now_ms: int) -> bool:
    return source.last_seen_ms is not None and 0 < window <= now_ms - source.last_seen_ms


def _set_stale(latch: _Latch, message: _Message, now_ms: int) -> None:
    """Sets the window after which a source is stale, and marks the sources anew (SEN-31)."""
    given = message.get("setstale")
    window = _read_window_ms(given, message.get("setstaleunits"))
    if window is None or window < 0:
        latch.send(EventKind.STALE_SET, ignored=True, rejected=given if window is None else window)
        return
    latch.limits.overrides.stale_ms = round(window)
    latch.send(EventKind.STALE_SET, latch.limits.stale_ms())
    if _mark_sources(latch, now_ms):
        _evaluate(latch)


def _read_window_ms(value: object, units: object) -> float | None:
    """A window in milliseconds, from an amount and its units (SEN-31)."""
    number = _read_number(value)
    if number is None or not isinstance(units, str):
        return number
    return _finite(number * _UNIT_MS.get(units.lower().removesuffix("s"), 1))


_COMMANDS: dict[str, Callable[[_Latch, _Message, int], None]] = {
    "query": _query,
    "disable": _disable,
    "enable": _enable,
    "reset": _reset,
    "remove": _remove,
    "settrigger": _set_trigger,
    "setrelease": _set_release,
    "setstale": _set_stale,
}


# --- Restart ---


class _Reading(msgspec.Struct, frozen=True):
    topic: str
    value: bool | float
    at_ms: int


class _Saved(msgspec.Struct, frozen=True):
    """What a restart keeps (SEN-34). Which sources are stale follows from its time."""

    mode: Mode
    state: State
    disabled: bool
    readings: tuple[_Reading, ...]
    overrides: _Overrides
    last_reading: dict[str, object]


_FORMAT = DocumentFormat("sensor-state", 1, _Saved)


def _save(latch: _Latch, store: Store, name: str) -> None:
    readings = tuple(
        _Reading(source.topic, source.value, source.last_seen_ms)
        for source in latch.sources.values()
        if source.value is not None and source.last_seen_ms is not None
    )
    saved = _Saved(
        mode=latch.config.mode,
        state=latch.state,
        disabled=latch.disabled,
        readings=readings,
        overrides=latch.limits.overrides,
        last_reading=dict(latch.last_reading),
    )
    _FORMAT.write(store, name, saved)


def _resume(latch: _Latch, store: Store, name: str, now_ms: int) -> None:
    """Bring a new latch to the saved state, if there is one."""
    saved = _FORMAT.read(store, name)
    if saved is None:
        return
    _require_usable(saved, latch.config.mode, name)
    _restore(latch, saved)
    # SEN-35: every source is restored as fresh, so the first check only notes the quorum.
    _check_quorum(latch)
    _mark_sources(latch, now_ms)
    _check_quorum(latch)


def _restore(latch: _Latch, saved: _Saved) -> None:
    """Puts the saved state into a new latch (SEN-34)."""
    latch.state = saved.state
    latch.disabled = saved.disabled
    latch.limits.overrides = saved.overrides
    latch.last_reading = saved.last_reading
    for reading in saved.readings:
        latch.sources[reading.topic] = Source(reading.topic, reading.value, reading.at_ms)
    latch.fuse()


def _require_usable(saved: _Saved, mode: Mode, name: str) -> None:
    if saved.mode != mode:
        raise UnreadableData(
            f"{name} was saved in {saved.mode} mode, not {mode}: use that mode, or a new name"
        )
    if not all(_is_reading(reading.value, mode) for reading in saved.readings):
        raise damaged(name, f"a reading is not {mode}")
    overrides = saved.overrides
    if not (_is_condition(overrides.trigger, mode) and _is_condition(overrides.release, mode)):
        raise damaged(name, f"the trigger or the release does not suit {mode} mode")
    if overrides.stale_ms is not None and overrides.stale_ms < 0:
        raise damaged(name, "stale_ms is negative")


def _is_reading(value: float, mode: Mode) -> bool:
    return isinstance(value, bool) == (mode == Mode.BOOLEAN) and math.isfinite(value)


def _is_condition(condition: _Condition | None, mode: Mode) -> bool:
    if isinstance(condition, Rule):
        return mode == Mode.BOOLEAN
    return condition is None or math.isfinite(condition)
