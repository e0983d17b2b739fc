"""Faults in boolean mode."""

from collections.abc import Sequence
from typing import Any

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import DEFAULTS, Message, Rule
from quorumkit.plugin import FaultCatalogue, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("SEN-20")
class TextIsTruthy(Node):
    """Any text but the empty one is true."""

    def truth(self, given: Any) -> bool | None:
        return bool(given) if type(given) is str else super().truth(given)


@FAULTS.breaking("SEN-20")
class NumbersAreTruthy(Node):
    """Any number but 0 is true."""

    def truth(self, given: Any) -> bool | None:
        return bool(given) if type(given) in (int, float) else super().truth(given)


@FAULTS.breaking("SEN-20")
class AsciiLowerCase(Node):
    """Only ASCII letters are put in lower case."""

    def word(self, text: str) -> str:
        return text.strip().encode().lower().decode()


@FAULTS.breaking("SEN-20")
class WordsAddedToDefaults(Node):
    """Configured words are added to the default ones."""

    def op_configure(self, step: Step) -> None:
        super().op_configure(step)
        for name in ("true_values", "false_values"):
            self.config[name] = (*self.config[name], *DEFAULTS[name])


@FAULTS.breaking("SEN-20")
class ZeroFractionIsNull(Node):
    """A fraction of 0 is taken for no aggregate."""

    def envelope(self, event: str, ignored: bool) -> Message:
        unset = self.boolean and not self.aggregate
        return super().envelope(event, ignored) | ({"aggregate": None} if unset else {})


@FAULTS.breaking("SEN-20")
class FractionOfAll(Node):
    """The fraction is of all sources, fresh or not."""

    def fuse(self, values: Sequence[float]) -> tuple[float | None, str | None]:
        if self.boolean and values:
            return sum(values) / len(self.sources), "fraction"
        return super().fuse(values)


@FAULTS.breaking("SEN-21")
class StrictMajority(Node):
    """Half is not a majority."""

    def holds(self, rule: Rule, true: int, fresh: int) -> bool:
        return (
            2 * true > fresh if rule.get("rule") == "majority" else super().holds(rule, true, fresh)
        )


@FAULTS.breaking("SEN-21")
class HalfRoundedDown(Node):
    """Half of an odd number is rounded down."""

    def holds(self, rule: Rule, true: int, fresh: int) -> bool:
        rounded = rule.get("rule") == "majority" and true >= max(1, fresh // 2)
        return rounded or super().holds(rule, true, fresh)


@FAULTS.breaking("SEN-21")
class AllByPercentage(Node):
    """`all` holds at 99 per cent, once rounded."""

    def holds(self, rule: Rule, true: int, fresh: int) -> bool:
        nearly = rule.get("rule") == "all" and round(100 * true / fresh) >= 99
        return nearly or super().holds(rule, true, fresh)


@FAULTS.breaking("SEN-21")
class FalseSourcesCount(Node):
    """Every fresh source counts towards a rule, true or not."""

    def satisfied(self, rule: Rule) -> bool:
        return self.holds(rule, len(self.fresh()), len(self.fresh()))


@FAULTS.breaking("SEN-21")
class CountCutToGroup(Node):
    """The count of `atleastn` is cut to the number of fresh sources."""

    def holds(self, rule: Rule, true: int, fresh: int) -> bool:
        return super().holds(rule | {"n": min(rule.get("n", 1), fresh)}, true, fresh)


@FAULTS.breaking("SEN-21")
class RulesOverAllSources(Node):
    """Silent and stale sources count as false."""

    def satisfied(self, rule: Rule) -> bool:
        return self.holds(rule, sum(map(bool, self.fresh().values())), len(self.sources))


@FAULTS.breaking("SEN-21")
class CountMustBeExceeded(Node):
    """`atleastn` needs one more than its count."""

    def holds(self, rule: Rule, true: int, fresh: int) -> bool:
        return super().holds(rule | {"n": rule.get("n", 1) + 1}, true, fresh)


@FAULTS.breaking("SEN-22")
class ReleaseRuleIgnored(Node):
    """The configured release rule is ignored."""

    def begin(self) -> None:
        super().begin()
        self.release_rule = {"rule": "sameastrigger"}


@FAULTS.breaking("SEN-22")
class ReleaseByTriggerCount(Node):
    """The release rule uses `rule_n`."""

    def begin(self) -> None:
        super().begin()
        self.release_rule["n"] = self.config["rule_n"]


@FAULTS.breaking("SEN-22")
class SameAsConfiguredTrigger(Node):
    """`sameastrigger` is resolved once, at the start."""

    def begin(self) -> None:
        super().begin()
        if self.release_rule["rule"] == "sameastrigger":
            self.release_rule = self.rule


@FAULTS.breaking("SEN-23")
class MinorityIsTheFalse(Node):
    """The false sources are the minority, in a tie as well."""

    def minority(self) -> list[str]:
        return [topic for topic, value in self.fresh().items() if not value]


@FAULTS.breaking("SEN-23")
class SilentDissents(Node):
    """A source that is not fresh is listed in any minority."""

    def minority(self) -> list[str]:
        minority, fresh = super().minority(), self.fresh()
        return [topic for topic in self.sources if topic in minority or topic not in fresh]


@FAULTS.breaking("SEN-23")
class MinoritySorted(Node):
    """The minority is sorted by name."""

    def minority(self) -> list[str]:
        return sorted(super().minority())


@FAULTS.breaking("SEN-23")
class EmptyMinorityUnsent(Node):
    """A minority that has become empty is not reported."""

    def is_news(self, minority: list[str]) -> bool:
        return bool(minority) and super().is_news(minority)


@FAULTS.breaking("SEN-23")
class MinorityBySize(Node):
    """Minorities are compared by their size."""

    def is_news(self, minority: list[str]) -> bool:
        return len(minority) != len(self.reported)


@FAULTS.breaking("SEN-23")
class MinorityAsList(Node):
    """The same minority in another order is reported again."""

    def is_news(self, minority: list[str]) -> bool:
        return minority != self.reported


@FAULTS.breaking("SEN-23")
class MinorityRepeated(Node):
    """The minority is reported at each evaluation."""

    def is_news(self, minority: list[str]) -> bool:
        return True
