"""How a node is set up."""

import math
from enum import StrEnum

import msgspec

from quorumkit_reference.errors import Refusal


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
