"""The scales, the choices and the result. Each scale is listed from its low end."""

from enum import StrEnum

from msgspec import Struct


class Stance(StrEnum):
    """What one vote says."""

    APPROVE = "should-implement"
    REJECT = "should-not-implement"
    NO_OPINION = "no-opinion"
    ABSTAIN = "abstain"


class Confidence(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Rating(StrEnum):
    """A cost or a complexity."""

    GREEN = "🟢"
    YELLOW = "🟡"
    RED = "🔴"


class Ceiling(StrEnum):
    """The highest median rating that passes: green, or yellow."""

    LOW = "low"
    MEDIUM = "medium"


class EvenMedian(StrEnum):
    """Which of two middle values is the median (GAT-15)."""

    LOWER = "lower"
    UPPER = "upper"
    CAUTIOUS = "cautious"


class EmptyGroup(StrEnum):
    """What a group with no counted vote does at its gate (GAT-11)."""

    FAILS = "fails"
    PASSES = "passes"


class MissingVotes(StrEnum):
    """What to do about a role with no vote (GAT-4)."""

    REFUSE = "refuse"
    IGNORE = "ignore"


class Verdict(StrEnum):
    SHOULD_IMPLEMENT = "should-implement"
    SHOULD_NOT_IMPLEMENT = "should-not-implement"
    NEEDS_HUMAN_REVIEW = "needs-human-review"


class Denominators(Struct, frozen=True):
    """Each group's size on the roster, less its excluded roles."""

    builders: int
    customers: int
    adversaries: int


class Gates(Struct, frozen=True):
    """Whether each gate passed."""

    builders: bool
    customers: bool
    confidence: bool
    cost: bool
    complexity: bool


class Decision(Struct, frozen=True):
    verdict: Verdict
    rule_trace: tuple[str, ...]
    excluded_votes: tuple[str, ...]
    denominators: Denominators
    gates: Gates | None
    """`None` after a veto (GAT-26)."""
