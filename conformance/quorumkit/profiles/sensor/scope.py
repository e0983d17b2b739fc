"""Which scenarios of `sensor` are specified: those that no rounding or language can change."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct

from quorumkit.plugin import (
    Step,
    TypedScenario,
    classifier,
    is_built_in_name,
    is_integer,
    parts_of,
    unspecified,
)
from quorumkit.profiles.sensor.steps import (
    OPERATIONS,
    RELEASE_RULES,
    RULES,
    Advance,
    Config,
    Configure,
    Input,
    Message,
    Restart,
)

_COMMANDS = frozenset(
    ("query", "disable", "enable", "reset", "remove", "settrigger", "setrelease", "setstale")
)
_UNITS = {"second": 1000, "minute": 60_000, "hour": 3_600_000}
_UNIT_NAMES = (*_UNITS, *(f"{unit}s" for unit in _UNITS))
_LAST_INSTANT = 7000 * 365 * 86_400_000
_MOST_TIMER_EVENTS = 5000


@classifier(OPERATIONS)
def classify(scenario: TypedScenario) -> None:
    for step in scenario:
        # Comparing types is several times as quick as `match`.
        if type(step) is Configure:
            _check_config(step.config, scenario)
            node = _Timeline(step.config)
            messages = _Messages(node, scenario)
        elif type(step) is Input:
            messages.take(step.msg)
        elif type(step) is Advance:
            node.advance(step.ms)
        elif type(step) is Restart:
            node.restart(step.downtime_ms)


def kind_of(step: Step) -> str:
    """The name of a specified step's command, or `reading`, or else its `op`."""
    if step["op"] != "input":
        return str(step["op"])
    return _command_in(step["msg"]["payload"]) or "reading"


def _check_config(config: Config, scenario: TypedScenario) -> None:
    if config.mode == "boolean":
        scenario.features.add("boolean")
    if (
        not scenario.steps[0]["config"]
        .keys()
        .isdisjoint(("expected", "true_values", "false_values"))
    ):
        _check_names(config)


def _check_names(config: Config) -> None:
    words = config.true_values + config.false_values
    for names in (config.expected, words):
        if any("," in name or name != _trimmed(name) for name in names):
            unspecified("a topic or a word in `config` has a comma, or white space around it")
        if len(set(names)) < len(names):
            unspecified("`expected` repeats a topic, or a word is repeated or both true and false")
    if any(word != word.lower() for word in words):
        unspecified("a word of `true_values` or `false_values` is not in lower case")


class _Messages:
    """Reads each message as a node would, and passes what it changes on to the timeline."""

    def __init__(self, node: "_Timeline", scenario: TypedScenario) -> None:
        self._node = node
        self._scenario = scenario

    def take(self, msg: Message) -> None:
        # A message is copied whole, and some languages cannot copy a key with a built-in name.
        for path, part in parts_of(msg) if self._scenario.may_have_built_in_name else ():
            if is_built_in_name(path[-1]):
                unspecified(f"the key {path[-1]!r:.40} is a built-in name")
            if len(path) == 1 and is_built_in_name(part):
                self._scenario.level = "SHOULD"
        name = _command_in(_given(msg, "payload"))
        if name is None:
            self._reading(msg.get("topic"), msg["payload"])
        elif name != "query":
            self._scenario.features.add("commands")
            self._command(name, msg)

    def _reading(self, topic: Any, payload: Any) -> None:
        value = self._truth(payload) if self._node.boolean else self._number(payload)
        if type(topic) is str and not _is_blank(topic) and value is not None:
            self._node.read(topic, value)

    def _truth(self, payload: Any) -> bool | None:
        if type(payload) is str:
            true, false = self._node.config.true_values, self._node.config.false_values
            word = _word_among(_trimmed(payload), (*true, *false))
            return None if word is None else word in true
        if type(payload) is float and payload in (0, 1):
            unspecified(f"the integer {payload} is written as a fraction")
        return bool(payload) if payload in (0, 1) else None

    def _number(self, given: Any) -> float | None:
        number = number_in(given)
        if number is None and only_looks_numeric(given):
            self._scenario.level = "SHOULD"
        return number

    def _whole_number(self, msg: dict[str, Any], key: str) -> int | None:
        number = self._number(_given(msg, key))
        if number is not None and not _is_whole_as_given(msg[key]):
            unspecified(f"`{key}` is not a whole number as given")
        if number is not None and not is_integer(int(number)):
            unspecified(f"`{key}` is above 2^53")
        return None if number is None else int(number)

    def _command(self, command: str, msg: dict[str, Any]) -> None:
        if command == "reset":
            self._node.reset()
        elif command == "enable":
            self._node.evaluate()
        elif command == "remove":
            self._remove(_given(msg, "removetopic"))
        elif command == "setstale":
            self._set_window(msg)
        elif command == "disable":
            return
        elif self._node.boolean:
            self._set_rule(command, msg)
        elif (number := self._number(_given(msg, command))) is not None:
            self._node.set_threshold(command, number)

    def _remove(self, topic: Any) -> None:
        if type(topic) is not str or _is_blank(topic):
            unspecified("`removetopic` is blank or not text")
        self._node.remove(topic)

    def _set_rule(self, command: str, msg: dict[str, Any]) -> None:
        given = _given(msg, command)
        names = RULES if command == "settrigger" else RELEASE_RULES
        name = _word_among(_trimmed(given), names) if type(given) is str else None
        if name is None:
            if (fraction := self._number(given)) is not None and 0 <= fraction <= 1:
                self._node.set_threshold(command, fraction)
        elif name != "atleastn" or (self._whole_number(msg, f"{command}n") or 0) >= 1:
            self._node.set_threshold(command, None)

    def _set_window(self, msg: dict[str, Any]) -> None:
        self._scenario.features.add("staleness")
        units = msg.get("setstaleunits", "")
        if type(units) is not str or units != _trimmed(units):
            unspecified("`setstaleunits` is not text, or has white space around it")
        unit = (_word_among(units, _UNIT_NAMES) or "").removesuffix("s")
        window = (amount := self._whole_number(msg, "setstale")) and amount * _UNITS.get(unit, 1)
        if window and not is_integer(window):
            unspecified("the window is above 2^53 milliseconds")
        if window is not None and window >= 0:
            self._node.set_window(window)


def _given(msg: dict[str, Any], key: str) -> Any:
    if key not in msg:
        unspecified(f"`{key}` is absent, so what the event echoes is unspecified")
    return msg[key]


class _Timeline:
    """Follows a node's sources, clock and thresholds.

    It does not follow the latch, so it calls some scenarios unspecified that are not.
    """

    def __init__(self, config: Config) -> None:
        self.config = config
        self.boolean = config.mode == "boolean"
        self._now = 0
        self._timer_events = 0
        self._start()

    def _start(self) -> None:
        self._started = self._now
        self.reset()
        self._window: int = self.config.stale_ms
        self._trigger: float | None = None if self.boolean else self.config.trigger
        self._release: float | None = None if self.boolean else self.config.release
        if self._trigger == self._release or self._crossed(self._trigger, self._release):
            self._release = None

    def read(self, topic: str, value: float) -> None:
        may_be_quiet = self.config.emit_on_change and not self.boolean
        before = self._mean() if may_be_quiet and topic in self._fresh else None
        self._readings[topic] = value, self._now
        self._fresh[topic] = value
        if not _is_round(value):
            self._were_all_round = False
        if self.boolean and _is_whole_as_given(topic):
            self._has_whole_topic = True
        mean = self.evaluate()
        if mean and before:
            _check_change(mean, before)

    def remove(self, topic: str) -> None:
        self._readings.pop(topic, None)
        self._fresh.pop(topic, None)
        self.evaluate()

    def reset(self) -> None:
        self._readings: dict[str, tuple[float, int]] = {}
        """Each source's last value, and when it came."""
        self._fresh: dict[str, float] = {}
        """The values of those that are not stale."""
        self._were_all_round = True
        self._has_whole_topic = False
        """In boolean mode, whether one was read whose place in the minority could show."""

    def set_threshold(self, command: str, value: float | None) -> None:
        """In boolean mode the value is a fraction, or `None` for a rule with a name."""
        pair = (value, self._release) if command == "settrigger" else (self._trigger, value)
        if self.boolean or not self._crossed(*pair):
            self._trigger, self._release = pair
            self.evaluate()

    def set_window(self, window: int) -> None:
        before = self._fresh
        self._window = window
        self._refresh()
        if changed := before.keys() ^ self._fresh.keys():
            _check_order(list(changed))
            self.evaluate()

    def advance(self, ms: int) -> None:
        end = self._later(ms)
        period = self.config.heartbeat_ms
        due = self._due_by(end)
        beats = period and (end - self._started) // period - (self._now - self._started) // period
        self._timer_events += beats + sum(map(len, due.values()))
        if self._timer_events > _MOST_TIMER_EVENTS:
            unspecified(f"the scenario needs more than {_MOST_TIMER_EVENTS:,} timer events")
        for instant, topics in sorted(due.items()):
            if period and (instant - self._started) % period == 0:
                unspecified("a heartbeat falls at the instant that a source turns stale")
            _check_order(topics)
            for topic in topics:
                del self._fresh[topic]
            self.evaluate()
        self._now = end

    def restart(self, downtime_ms: int) -> None:
        self._started = self._now = self._later(downtime_ms)
        if not self.config.persist:
            self._start()
        elif not self._readings:
            unspecified("a restart with `persist` while no source is seen")
        else:
            self._refresh()
            _check_order([topic for topic in self._readings if topic not in self._fresh])
            self._mean()

    def evaluate(self) -> "_Mean | None":
        if self._has_whole_topic:
            _check_order(self._minority())
        if mean := self._mean():
            _check_thresholds(mean, (self._trigger, self._release))
        return mean

    def _crossed(self, trigger: float | None, release: float | None) -> bool:
        if trigger is None or release is None:
            return False
        return release > trigger if self.config.direction == "above" else release < trigger

    def _later(self, ms: int) -> int:
        if self._now + ms > _LAST_INSTANT:
            unspecified("the clock nears the end of four-digit years")
        return self._now + ms

    def _due_by(self, end: int) -> dict[int, list[str]]:
        due: dict[int, list[str]] = {}
        for topic, (_, at) in self._readings.items() if self._window else ():
            if self._now < at + self._window <= end:
                due.setdefault(at + self._window, []).append(topic)
        return due

    def _refresh(self) -> None:
        self._fresh = {
            topic: value
            for topic, (value, at) in self._readings.items()
            if not 0 < self._window <= self._now - at
        }

    def _mean(self) -> "_Mean | None":
        aggregation = "mean" if self.boolean else self.config.aggregation
        return _mean_in(aggregation, self._fresh.values(), known_round=self._were_all_round)

    def _minority(self) -> list[str]:
        fresh = self._fresh
        lead = 2 * sum(fresh.values()) - len(fresh)
        return [topic for topic, value in fresh.items() if lead and value != (lead > 0)]


def _check_order(topics: Sequence[str]) -> None:
    if len(topics) > 1 and any(map(_is_whole_as_given, topics)):
        unspecified("the source order of a topic that is a whole number would show")


# Where the order and the precision of an implementation's arithmetic could show.

_TOLERANCE = 1e-9
_EPSILON = 2.0**-52
_LARGEST_SUMMAND = 1e300


class _Mean(Struct, frozen=True):
    value: float
    exact: bool
    """Whether every implementation computes exactly this number."""


def _is_round(value: float) -> bool:
    """Whether it is a multiple of 1/1024 below 2^30. Sums of those are exact in any order."""
    return abs(value) < 2**30 and value * 1024 % 1 == 0


def _mean_in(aggregation: str, values: Collection[float], *, known_round: bool) -> _Mean | None:
    """The aggregate, if it is a mean. One that is picked from the values needs no arithmetic."""
    count = len(values)
    if not count or aggregation in ("min", "max") or (aggregation == "median" and count % 2):
        return None
    summed = values
    if aggregation == "median":
        summed = sorted(values)[count // 2 - 1 : count // 2 + 1]
    elif aggregation == "trimmedmean" and count >= 3:
        summed = sorted(values)[1:-1]
    if known_round or all(map(_is_round, values)):
        return _Mean(sum(summed) / len(summed), exact=True)
    largest = max(map(abs, summed))
    if largest > _LARGEST_SUMMAND:
        unspecified("the sum of the values may overflow")
    mean = math.fsum(summed) / len(summed)
    if len(summed) * largest * _EPSILON > _margin(mean) / 4:
        unspecified("the mean depends on the order in which its values are added")
    return _Mean(mean, exact=False)


def _check_thresholds(mean: _Mean, thresholds: Iterable[float | None]) -> None:
    for threshold in thresholds:
        if threshold is not None and _turns_on_rounding(mean, threshold, _is_round(threshold)):
            unspecified(f"the aggregate is within rounding of the threshold {threshold}")


def _check_change(mean: _Mean, before: _Mean) -> None:
    if _turns_on_rounding(mean, before.value, before.exact):
        unspecified("the aggregate is within rounding of the one before it")


def _turns_on_rounding(mean: _Mean, other: float, other_is_exact: bool) -> bool:
    return not (mean.exact and other_is_exact) and abs(mean.value - other) <= 2 * _margin(other)


def _margin(value: float) -> float:
    return _TOLERANCE * max(1, abs(value))


# Where programming languages read text differently.

_SPACE = " \t\n\r"
# What one language's `trim` removes and another's keeps.
_DISPUTED_SPACE = re.compile(
    "[\x00-\x20\x85\xa0\u1680\u180e\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]"
)
_ONLY_SPACE = re.compile(f"{_DISPUTED_SPACE.pattern}*")
# Languages agree on the lower case of ASCII, Latin-1 and Russian letters.
_AGREED_LOWER = {code: chr(code).lower() for code in (*range(0x41, 0xDF), *range(0x400, 0x430))}
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_NUMBER_ELSEWHERE = re.compile(r"|[+-]?(inf(inity)?|s?nan|0[xob].*|[0-9.][0-9.e+-]*[dfl])", re.I)
_WHOLE = re.compile(r"[+-]?[0-9]+")
_LONGEST_NUMBER = 100


def _trimmed(text: str) -> str:
    text = text.strip(_SPACE)
    if text and (_DISPUTED_SPACE.match(text) or _DISPUTED_SPACE.match(text[-1])):
        unspecified(f"languages disagree on how to trim {text!r:.40}")
    return text


def _is_blank(text: str) -> bool:
    return bool(_ONLY_SPACE.fullmatch(text)) and not _trimmed(text)


def _word_among(text: str, words: Collection[str]) -> str | None:
    """The lower-case word that the text spells in any letter case."""
    word = text.lower() if text.isascii() else text.translate(_AGREED_LOWER)
    if word in words:
        return word
    if not (text.isascii() and "".join(words).isascii()) and _folded(text) in map(_folded, words):
        unspecified(f"languages disagree on the letter case of {text!r:.40}")
    return None


def _folded(text: str) -> str:
    """The same for any two texts that some language takes for one word in two letter cases."""
    return text.upper().casefold().replace("\u0307", "")


def _command_in(payload: Any) -> str | None:
    return _word_among(payload, _COMMANDS) if type(payload) is str else None


def number_in(given: Any) -> float | None:
    """The number that a value stands for, if it can be read as one (SEN-9)."""
    if type(given) is not str:
        return given if type(given) in (int, float) else None
    text = _trimmed(given)
    if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text)):
        return None
    if len(text) > _LONGEST_NUMBER or not _is_held_exactly(text, value):
        unspecified(f"{text!r:.40} has more digits than a double holds")
    return value


def _is_held_exactly(text: str, value: float) -> bool:
    try:
        return Decimal(text) == Decimal(repr(value))
    except ArithmeticError:
        return False


def only_looks_numeric(unreadable: Any) -> bool:
    """Whether it is SEN-10, and not SEN-9, that says the value cannot be read."""
    if type(unreadable) is not str:
        return True
    text = unreadable.strip(_SPACE)
    if not text.isascii():
        return any(map(str.isnumeric, text)) or "∞" in text
    return text != "NaN" and bool(_NUMBER.fullmatch(text) or _NUMBER_ELSEWHERE.fullmatch(text))


def _is_whole_as_given(number: Any) -> bool:
    return type(number) is int or (type(number) is str and bool(_WHOLE.fullmatch(number.strip())))
