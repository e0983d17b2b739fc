"""Reading the values in a message. Each function gives None for what cannot be read."""

import math
import re

from quorumkit_reference.sensor._config import Config, Mode, Rule, RuleName

# White space as Node-RED's JavaScript trims it. `str.strip` has a different set.
_WHITE_SPACE = (
    " \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
# The pattern of SEN-9, arranged so that a long run of digits cannot make it backtrack.
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_UNIT_MS = {"second": 1000, "minute": 60_000, "hour": 3_600_000}
_RULE_NAMES = {name.value: name for name in RuleName}


def read_topic(topic: object) -> str | None:
    """SEN-7, SEN-8."""
    return topic if isinstance(topic, str) and _trim(topic) else None


def read_payload(payload: object, config: Config) -> bool | float | None:
    return _read_boolean(payload, config) if config.mode == Mode.BOOLEAN else read_number(payload)


def read_number(value: object) -> float | None:
    """SEN-9, SEN-10."""
    if isinstance(value, str):
        value = _trim(value)
        if not _NUMBER.fullmatch(value):
            return None
    elif isinstance(value, bool) or not isinstance(value, int | float):
        return None
    try:
        return _finite(float(value))
    except OverflowError:
        return None


def read_rule(value: object, count: object) -> Rule | float | None:
    """A rule, or a fraction of the fresh sources (SEN-29)."""
    name = _RULE_NAMES.get(_word(value)) if isinstance(value, str) else None
    if name is RuleName.AT_LEAST_N:
        n = read_number(count)
        return Rule(name, math.ceil(n)) if n is not None and n >= 1 else None
    if name is not None:
        return Rule(name)
    fraction = read_number(value)
    return fraction if fraction is not None and 0 <= fraction <= 1 else None


def read_window_ms(value: object, units: object) -> float | None:
    """SEN-31."""
    number = read_number(value)
    if number is None or not isinstance(units, str):
        return number
    return _finite(number * _UNIT_MS.get(units.lower().removesuffix("s"), 1))


def _read_boolean(payload: object, config: Config) -> bool | None:
    """SEN-20."""
    if not isinstance(payload, str):
        return bool(payload) if payload in (0, 1) else None
    word = _word(payload)
    if word in config.true_values:
        return True
    return False if word in config.false_values else None


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


def _trim(text: str) -> str:
    return text.strip(_WHITE_SPACE)


def _word(text: str) -> str:
    return _trim(text).lower()
