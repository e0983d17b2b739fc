"""The settings of a node: the values that are specified, the defaults and the features."""

from collections.abc import Callable
from typing import Any, NamedTuple

from quorumkit.profiles._common import is_identifier, is_integer
from quorumkit.profiles.sensor.text import Open, trimmed

AGGREGATIONS = ("mean", "median", "min", "max", "trimmedmean")
RULES = ("any", "majority", "all", "atleastn")
RELEASE_RULES = (*RULES, "sameastrigger")
POLICIES = ("hold", "release")
DIRECTIONS = ("above", "below")


class _Setting(NamedTuple):
    default: Any
    allows: Callable[[Any], bool]
    feature: str | None = None


def _one_of(*names: str) -> Callable[[Any], bool]:
    return lambda value: value in names


def _count_from(least: int) -> Callable[[Any], bool]:
    return lambda value: is_integer(value) and value >= least


def _is_flag(value: Any) -> bool:
    return type(value) is bool


def _is_threshold(value: Any) -> bool:
    return value is None or type(value) in (int, float)


def _are_topics(value: Any) -> bool:
    return (
        type(value) is list
        and all(is_identifier(item) and "," not in item and item == trimmed(item) for item in value)
        and 0 < len(set(value)) == len(value)
    )


def _are_words(value: Any) -> bool:
    return _are_topics(value) and all(word == word.lower() for word in value)


_SETTINGS = {
    "mode": _Setting("numeric", _one_of("numeric", "boolean")),
    "aggregation": _Setting("mean", _one_of(*AGGREGATIONS)),
    "direction": _Setting("above", _one_of(*DIRECTIONS)),
    "trigger": _Setting(None, _is_threshold),
    "release": _Setting(None, _is_threshold),
    "expected": _Setting((), _are_topics),
    "quorum": _Setting(0, _count_from(0)),
    "on_quorum_loss": _Setting("hold", _one_of(*POLICIES)),
    "emit_on_change": _Setting(True, _is_flag),
    "rule": _Setting("majority", _one_of(*RULES), "boolean"),
    "rule_n": _Setting(1, _count_from(1), "boolean"),
    "release_rule": _Setting("sameastrigger", _one_of(*RELEASE_RULES), "boolean"),
    "release_n": _Setting(1, _count_from(1), "boolean"),
    "true_values": _Setting(("true", "on", "yes", "1"), _are_words, "boolean"),
    "false_values": _Setting(("false", "off", "no", "0"), _are_words, "boolean"),
    "stale_ms": _Setting(0, _count_from(0), "staleness"),
    "heartbeat_ms": _Setting(0, _count_from(0), "heartbeat"),
    "persist": _Setting(False, _is_flag, "persistence"),
}
DEFAULTS = {name: setting.default for name, setting in _SETTINGS.items()}


def checked(config: Any) -> dict[str, Any]:
    """Every setting's value. Raises `Open`."""
    if not isinstance(config, dict):
        raise Open("`config` is not an object")
    for name, value in config.items():
        if name not in _SETTINGS:
            raise Open(f"there is no setting {name!r:.40}")
        if not _SETTINGS[name].allows(value):
            raise Open(f"{value!r:.40} is not a specified value of `{name}`")
    settings = {**DEFAULTS, **config}
    if set(settings["true_values"]) & set(settings["false_values"]):
        raise Open("a word is in both `true_values` and `false_values`")
    return settings


def features_of(config: dict[str, Any]) -> set[str]:
    features = {feature for name in config if (feature := _SETTINGS[name].feature)}
    return features | {"boolean"} if config.get("mode") == "boolean" else features
