"""Faults in the commands that set a threshold, a rule or a window."""

from typing import Any

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import Message, Rule
from quorumkit.faulty.sensor.correct_inputs import UNITS
from quorumkit.plugin import FaultCatalogue

FAULTS = FaultCatalogue()


@FAULTS.breaking("SEN-28", "SEN-29")
class ThresholdsWait(Node):
    """A new threshold or rule is not evaluated at once."""

    def answer(self, side: str, taken: Any, given: Any) -> None:
        self.emit(
            f"{side}set", ignored=taken is None, **{f"{side}Set": given if taken is None else taken}
        )


@FAULTS.breaking("SEN-28", "SEN-29")
class ThresholdsEchoed(Node):
    """The event shows the value as given, and not what was read."""

    def answer(self, side: str, taken: Any, given: Any) -> None:
        super().answer(side, None if taken is None else given, given)


@FAULTS.breaking("SEN-28")
class ThresholdsMayCross(Node):
    """A command may put the release value on the wrong side."""

    def crossed(self, trigger: float | None, release: float | None) -> bool:
        return self.cause is None and super().crossed(trigger, release)


@FAULTS.breaking("SEN-28")
class ThresholdsMayNotMeet(Node):
    """A command may not make the two thresholds equal."""

    def crossed(self, trigger: float | None, release: float | None) -> bool:
        return super().crossed(trigger, release) or trigger == release


@FAULTS.breaking("SEN-28")
class RefusedThresholdStored(Node):
    """A refused trigger is stored all the same."""

    def take_trigger(self, msg: Message) -> Rule | float | None:
        taken = super().take_trigger(msg)
        self.trigger = None if self.boolean else self.number(msg["settrigger"])
        return taken


@FAULTS.breaking("SEN-28")
class CheckedAgainstSettings(Node):
    """A new release value is checked against the configured trigger."""

    def take_release(self, msg: Message) -> Rule | float | None:
        value = self.number(msg["setrelease"])
        return None if self.crossed(self.config["trigger"], value) else super().take_release(msg)


@FAULTS.breaking("SEN-28")
class EqualReleaseDropped(Node):
    """A release value set equal to the trigger is dropped."""

    def take_release(self, msg: Message) -> Rule | float | None:
        taken = super().take_release(msg)
        self.release = None if self.release == self.trigger else self.release
        return taken


@FAULTS.breaking("SEN-29")
class StrictFraction(Node):
    """A fraction holds only above it."""

    def holds(self, rule: Rule, true: int, fresh: int) -> bool:
        return super().holds(rule, true, fresh) and true / fresh != rule.get("fraction")


@FAULTS.breaking("SEN-29")
class CountMadeOne(Node):
    """A count that will not do becomes 1."""

    def parse_rule(self, msg: Message, key: str) -> Rule | None:
        count = max(1, self.number(msg.get(f"{key}n")) or 1)
        return super().parse_rule(msg | {f"{key}n": count}, key)


@FAULTS.breaking("SEN-29")
class FractionClamped(Node):
    """A fraction outside 0 to 1 is clamped."""

    def parse_rule(self, msg: Message, key: str) -> Rule | None:
        number = self.number(msg[key])
        return (
            super().parse_rule(msg, key) if number is None else {"fraction": max(0, min(1, number))}
        )


@FAULTS.breaking("SEN-29")
class TriggerSameAsItself(Node):
    """`settrigger` takes `sameastrigger`, as the rule it already has."""

    def parse_rule(self, msg: Message, key: str) -> Rule | None:
        is_same = str(msg[key]).lower() == "sameastrigger" and key == "settrigger"
        return self.rule if is_same else super().parse_rule(msg, key)


@FAULTS.breaking("SEN-29")
class RefusedFractionStored(Node):
    """A fraction outside 0 to 1 is refused but stored."""

    def take_trigger(self, msg: Message) -> Rule | float | None:
        if self.boolean and (fraction := self.number(msg["settrigger"])) is not None:
            self.rule = {"fraction": fraction}
        return super().take_trigger(msg)


@FAULTS.breaking("SEN-29")
class FractionLingers(Node):
    """A fraction stays in force after a rule's name is set."""

    def take_trigger(self, msg: Message) -> Rule | float | None:
        before, taken = self.rule, super().take_trigger(msg)
        self.rule = before | self.rule
        return taken


@FAULTS.breaking("SEN-29")
class OneKeyForBothCounts(Node):
    """`setrelease` reads its count from `settriggern`."""

    def parse_rule(self, msg: Message, key: str) -> Rule | None:
        return super().parse_rule(msg | {"setreleasen": msg.get("settriggern")}, key)


@FAULTS.breaking("SEN-31")
class SingularUnitsOnly(Node):
    """A unit with an `s` is taken for milliseconds."""

    def unit(self, name: str) -> int:
        return UNITS.get(name.lower(), 1)


@FAULTS.breaking("SEN-31")
class NegativeWindowTaken(Node):
    """A negative window loses its sign."""

    def on_setstale(self, msg: Message) -> None:
        amount = self.number(msg["setstale"])
        super().on_setstale(msg | {"setstale": -amount} if amount and amount < 0 else msg)


@FAULTS.breaking("SEN-31")
class WindowNeverRevives(Node):
    """A longer window leaves stale sources stale."""

    def changing(self) -> list[str]:
        return [topic for topic in super().changing() if not self.sources[topic].stale]


@FAULTS.breaking("SEN-31")
class WindowMarksLater(Node):
    """A new window marks no source until the next timer."""

    def set_window(self, window: int) -> None:
        self.window = window


@FAULTS.breaking("SEN-31")
class WindowMarksFirst(Node):
    """The sources are marked before `staleset` is sent."""

    def on_setstale(self, msg: Message) -> None:
        if (amount := self.number(msg["setstale"])) and "setstaleunits" not in msg:
            self.set_window(max(int(amount), 0) or self.window)
        super().on_setstale(msg)


@FAULTS.breaking("SEN-31")
class WindowRenewsSources(Node):
    """A new window counts from the command, and not from each reading."""

    def set_window(self, window: int) -> None:
        for topic, value in self.fresh().items():
            self.store(topic, value)
        super().set_window(window)


@FAULTS.breaking("SEN-31")
class WindowAlwaysEvaluates(Node):
    """`setstale` evaluates even when no source changed."""

    def set_window(self, window: int) -> None:
        self.window = window
        self.mark(self.changing())
        self.evaluate()
