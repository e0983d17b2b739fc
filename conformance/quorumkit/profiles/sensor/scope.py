"""Whether a scenario is specified, at which level, and which features it needs."""

import math
from typing import Any

from quorumkit.plugin import Choices, Level, Scope, Step, Steps, Unspecified
from quorumkit.profiles._common import is_built_in_name, is_integer, is_text
from quorumkit.profiles.sensor import settings, text
from quorumkit.profiles.sensor.text import Open
from quorumkit.profiles.sensor.timeline import Timeline

_UNITS = {"second": 1000, "minute": 60_000, "hour": 3_600_000}
_UNIT_NAMES = (*_UNITS, *(f"{unit}s" for unit in _UNITS))


def classify(steps: Steps, choices: Choices) -> Scope:
    if not steps or steps[0]["op"] != "configure":
        raise Unspecified(0, "a scenario begins with `configure`")
    index = 0
    try:
        scenario = _Scenario(steps[0]["config"])
        for index in range(1, len(steps)):
            scenario.take(steps[index])
    except Open as reason:
        raise Unspecified(index, str(reason)) from None
    return Scope(scenario.level, frozenset(scenario.features))


class _Scenario:
    def __init__(self, config: Any) -> None:
        _check_portable(config)
        self.node = Timeline(settings.checked(config))
        self.features = settings.features_of(config)
        self.level: Level = "MUST"
        for name in ("expected", "true_values", "false_values"):
            self._note_names(*config.get(name, ()))

    def take(self, step: Step) -> None:
        if step["op"] == "input":
            self._input(step["msg"])
        elif step["op"] == "advance":
            self.node.advance(_duration(step, "ms"))
        elif step["op"] == "restart":
            self.features.add("persistence")
            self.node.restart(_duration(step, "downtime_ms"))
        else:
            raise Open("a scenario has only one `configure`")

    def _input(self, msg: Any) -> None:
        if not isinstance(msg, dict):
            raise Open("`msg` is not an object")
        _check_portable(msg)
        self._note_names(*msg.values())
        command = text.command_in(_given(msg, "payload"))
        if command is None:
            self._reading(msg.get("topic"), msg["payload"])
        elif command != "query":
            self.features.add("commands")
            self._command(command, msg)

    def _reading(self, topic: Any, payload: Any) -> None:
        value = self._truth(payload) if self.node.boolean else self._number(payload)
        if type(topic) is str and not text.is_blank(topic) and value is not None:
            self.node.read(topic, value)

    def _truth(self, payload: Any) -> bool | None:
        if type(payload) is str:
            true, false = self.node.settings["true_values"], self.node.settings["false_values"]
            word = text.word_among(text.trimmed(payload), (*true, *false))
            return None if word is None else word in true
        if type(payload) is float and payload in (0, 1):
            raise Open(f"the integer {payload} is written as a fraction")
        return bool(payload) if payload in (0, 1) else None

    def _number(self, given: Any) -> float | None:
        number = text.number_in(given)
        if number is None and text.only_looks_numeric(given):
            self.level = "SHOULD"
        return number

    def _whole_number(self, msg: dict[str, Any], key: str) -> int | None:
        number = self._number(_given(msg, key))
        if number is not None and not text.is_whole_as_given(msg[key]):
            raise Open(f"`{key}` is not a whole number as given")
        if number is not None and not is_integer(int(number)):
            raise Open(f"`{key}` is above 2^53")
        return None if number is None else int(number)

    def _command(self, command: str, msg: dict[str, Any]) -> None:
        if command == "reset":
            self.node.reset()
        elif command == "enable":
            self.node.evaluate()
        elif command == "remove":
            self._remove(_given(msg, "removetopic"))
        elif command == "setstale":
            self._set_window(msg)
        elif command == "disable":
            return
        elif self.node.boolean:
            self._set_rule(command, msg)
        elif (number := self._number(_given(msg, command))) is not None:
            self.node.set_threshold(command, number)

    def _remove(self, topic: Any) -> None:
        if type(topic) is not str or text.is_blank(topic):
            raise Open("`removetopic` is blank or not text")
        self.node.remove(topic)

    def _set_rule(self, command: str, msg: dict[str, Any]) -> None:
        given = _given(msg, command)
        names = settings.RULES if command == "settrigger" else settings.RELEASE_RULES
        name = text.word_among(text.trimmed(given), names) if type(given) is str else None
        if name is None:
            if (fraction := self._number(given)) is not None and 0 <= fraction <= 1:
                self.node.set_threshold(command, fraction)
        elif name != "atleastn" or (self._whole_number(msg, f"{command}n") or 0) >= 1:
            self.node.set_threshold(command, None)

    def _set_window(self, msg: dict[str, Any]) -> None:
        self.features.add("staleness")
        units = msg.get("setstaleunits", "")
        if type(units) is not str or units != text.trimmed(units):
            raise Open("`setstaleunits` is not text, or has white space around it")
        unit = (text.word_among(units, _UNIT_NAMES) or "").removesuffix("s")
        window = (amount := self._whole_number(msg, "setstale")) and amount * _UNITS.get(unit, 1)
        if window and not is_integer(window):
            raise Open("the window is above 2^53 milliseconds")
        if window is not None and window >= 0:
            self.node.set_window(window)

    def _note_names(self, *values: Any) -> None:
        if any(type(value) is str and is_built_in_name(value) for value in values):
            self.level = "SHOULD"


def _given(msg: dict[str, Any], key: str) -> Any:
    if key not in msg:
        raise Open(f"`{key}` is absent, so what the event echoes is open")
    return msg[key]


def _duration(step: Step, key: str) -> int:
    ms = step[key]
    if not is_integer(ms) or ms < 0:
        raise Open(f"`{key}` is not a whole number of 0 or more")
    return ms


def _check_portable(value: Any) -> None:
    """Messages are copied whole, so every part must come through any JSON reader unchanged."""
    if type(value) is str:
        if not is_text(value):
            raise Open("text has a lone surrogate")
    elif isinstance(value, dict):
        for key, part in value.items():
            if not is_text(key) or is_built_in_name(key):
                raise Open(f"the key {key!r:.40} is a built-in name, or is not valid text")
            _check_portable(part)
    elif type(value) is list:
        for part in value:
            _check_portable(part)
    elif type(value) is int and not is_integer(value):
        raise Open("an integer is above 2^53")
    elif type(value) is float and not math.isfinite(value):
        raise Open("JSON has no infinite number and no NaN")
