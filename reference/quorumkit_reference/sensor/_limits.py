"""When a node triggers, releases and finds a source stale: as configured, or as commanded."""

import msgspec

from quorumkit_reference.sensor._config import Config, Direction, Mode, Rule, RuleName
from quorumkit_reference.sensor._fusion import Fusion

Condition = float | Rule
"""A rule, or a level that the aggregate must reach. In boolean mode a level is a fraction."""


class Overrides(msgspec.Struct):
    """The values set by commands. They stay apart from the configuration, to be saved alone."""

    trigger: Condition | None = None
    release: Condition | None = None
    stale_ms: int | None = None


class Limits:
    def __init__(self, config: Config) -> None:
        self.overrides = Overrides()
        self._config = config
        self._numeric = config.mode == Mode.NUMERIC
        self._below = self._numeric and config.direction == Direction.BELOW
        self._trigger = config.trigger if self._numeric else config.rule
        self._release = self._configured_release() if self._numeric else config.release_rule

    def trigger(self) -> Condition | None:
        return self._trigger if self.overrides.trigger is None else self.overrides.trigger

    def own_release(self) -> Condition | None:
        return self._release if self.overrides.release is None else self.overrides.release

    def stale_ms(self) -> int:
        commanded = self.overrides.stale_ms
        return self._config.stale_ms if commanded is None else commanded

    def triggers(self, fusion: Fusion) -> bool:
        """SEN-16, SEN-21."""
        return self._holds(self.trigger(), fusion)

    def releases(self, fusion: Fusion) -> bool:
        """SEN-17, SEN-18, SEN-22."""
        release = self.own_release()
        if release is None or _is_same_as_trigger(release):
            release = self.trigger()
        return not self._holds(release, fusion)

    def allows(self, trigger: Condition | None, release: Condition | None) -> bool:
        """Whether the two can stand together (SEN-28, SEN-29)."""
        if self._numeric and isinstance(trigger, int | float) and isinstance(release, int | float):
            return self._reaches(trigger, release)
        return not _is_same_as_trigger(trigger)

    def _configured_release(self) -> float | None:
        """SEN-18."""
        trigger, release = self._config.trigger, self._config.release
        return release if release != trigger and self.allows(trigger, release) else None

    def _holds(self, condition: Condition | None, fusion: Fusion) -> bool:
        if isinstance(condition, Rule):
            return fusion.true_count() >= _needed(condition, len(fusion.fresh))
        assert fusion.aggregate is not None, "SEN-15 ends an evaluation with no fresh source"
        return condition is not None and self._reaches(fusion.aggregate, condition)

    def _reaches(self, value: float, level: float) -> bool:
        return value <= level if self._below else value >= level


def _is_same_as_trigger(condition: Condition | None) -> bool:
    return isinstance(condition, Rule) and condition.name == RuleName.SAME_AS_TRIGGER


def _needed(rule: Rule, fresh_count: int) -> float:
    """SEN-21."""
    match rule.name:
        case RuleName.ANY:
            return 1
        case RuleName.MAJORITY:
            return fresh_count / 2
        case RuleName.ALL:
            return fresh_count
    return rule.n
