"""The stateless part of the second implementation: reading values and fusing them."""

import math
import re
from collections.abc import Sequence
from typing import Any

from quorumkit.plugin import SecondImplementation

Message = dict[str, Any]
Rule = dict[str, Any]

NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
DEFAULTS: dict[str, Any] = {
    "mode": "numeric",
    "aggregation": "mean",
    "direction": "above",
    "trigger": None,
    "release": None,
    "expected": (),
    "quorum": 0,
    "on_quorum_loss": "hold",
    "emit_on_change": True,
    "rule": "majority",
    "rule_n": 1,
    "release_rule": "sameastrigger",
    "release_n": 1,
    "true_values": ("true", "on", "yes", "1"),
    "false_values": ("false", "off", "no", "0"),
    "stale_ms": 0,
    "heartbeat_ms": 0,
    "persist": False,
}


class Fusion(SecondImplementation):
    """Reads values, and fuses them into the aggregate (SEN-9 to SEN-13, SEN-20, SEN-21)."""

    config: dict[str, Any]

    @property
    def boolean(self) -> bool:
        return bool(self.config["mode"] == "boolean")

    def number(self, given: Any) -> float | None:
        if type(given) is str and NUMBER.fullmatch(given.strip()):
            given = float(given)
        return given if type(given) in (int, float) and math.isfinite(given) else None

    def truth(self, given: Any) -> bool | None:
        if type(given) is not str:
            return bool(given) if given in (0, 1) else None
        if self.word(given) in self.config["true_values"]:
            return True
        return False if self.word(given) in self.config["false_values"] else None

    def word(self, text: str) -> str:
        return text.strip().lower()

    def value(self, payload: Any) -> float | None:
        return self.truth(payload) if self.boolean else self.number(payload)

    def fuse(self, values: Sequence[float]) -> tuple[float | None, str | None]:
        if not values:
            return None, None
        if self.boolean:
            return sum(values) / len(values), "fraction"
        name = self.config["aggregation"]
        if name == "trimmedmean" and self.too_few_to_trim(values):
            return self.mean(values), "mean(fallback)"
        return getattr(self, name)(self.ordered(values)), name

    def ordered(self, values: Sequence[float]) -> list[float]:
        return sorted(values)

    def too_few_to_trim(self, values: Sequence[float]) -> bool:
        return len(values) < 3

    def mean(self, values: Sequence[float]) -> float:
        return sum(values) / len(values)

    def median(self, values: Sequence[float]) -> float:
        return (values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2

    def min(self, values: Sequence[float]) -> float:
        return values[0]

    def max(self, values: Sequence[float]) -> float:
        return values[-1]

    def trimmedmean(self, values: Sequence[float]) -> float:
        return self.mean(values[1:-1])

    def holds(self, rule: Rule, true: int, fresh: int) -> bool:
        if "fraction" in rule:
            return bool(true / fresh >= rule["fraction"])
        needed = {"any": 1, "majority": fresh / 2, "all": fresh, "atleastn": rule.get("n", 1)}
        return bool(true >= needed[rule["rule"]])
