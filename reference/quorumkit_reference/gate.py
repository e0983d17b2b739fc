"""The profile `gate`: a verdict from the typed votes of a panel of roles."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from types import MappingProxyType

from msgspec import Struct

from quorumkit_reference.errors import Refusal

__all__ = [
    "DEFAULT_ROLES",
    "Arbiter",
    "Ceiling",
    "Confidence",
    "Decision",
    "Denominators",
    "DuplicateVote",
    "EmptyGroup",
    "EvenMedian",
    "Gates",
    "Group",
    "InvalidGate",
    "InvalidPanel",
    "InvalidRoster",
    "Knobs",
    "MalformedVote",
    "MissingVote",
    "MissingVotes",
    "Rating",
    "Role",
    "Roster",
    "Stance",
    "UnknownRole",
    "Verdict",
    "Vote",
]

# --- Operation ---
# Each scale is listed from its low end.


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


class Group(StrEnum):
    BUILDERS = "builders"
    CUSTOMERS = "customers"
    ADVERSARIES = "adversaries"


class Role(Struct, frozen=True):
    name: str
    group: Group


DEFAULT_ROLES = (
    *(Role(name, Group.BUILDERS) for name in ("engineer", "architect", "qa")),
    *(Role(name, Group.CUSTOMERS) for name in ("pm", "ux", "marketing")),
    *(Role(name, Group.ADVERSARIES) for name in ("yagni-cop", "skeptic", "security-ops")),
)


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


class Vote(Struct, frozen=True):
    """One role's vote. Raises `MalformedVote` (GAT-3)."""

    role: str
    verdict: Stance
    confidence: Confidence
    cost: Rating
    complexity: Rating
    argument: str

    def __post_init__(self) -> None:
        _check_vote(self)


class Knobs(Struct, frozen=True, kw_only=True):
    """How strict the arbiter is. Raises `InvalidGate` (GAT-2)."""

    adversary_veto_confidence: Confidence = Confidence.HIGH
    min_median_confidence: Confidence = Confidence.MEDIUM
    cost_ceiling: Ceiling = Ceiling.MEDIUM
    complexity_ceiling: Ceiling = Ceiling.MEDIUM
    require_all_builders: bool = True
    require_all_customers: bool = True

    def __post_init__(self) -> None:
        _check_knobs(self)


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


# --- Step 1: validate ---


class InvalidPanel(Refusal):
    """Input that the arbiter refuses. Where known, `index` and `field` point at the cause."""

    def __init__(self, cause: str, *, index: int | None = None, field: str | None = None) -> None:
        super().__init__(cause)
        self.index = index
        self.field = field


class InvalidRoster(InvalidPanel):
    """The roster's size, groups or names are not allowed (GAT-1, GAT-5)."""

    code = "invalid-roster"


class InvalidGate(InvalidPanel):
    """A knob is unknown, or has a value that it does not take."""

    code = "invalid-gate"


class MalformedVote(InvalidPanel):
    """A vote lacks a field, or has a value that the field does not take."""

    code = "malformed-vote"


class UnknownRole(InvalidPanel):
    """A vote names no role on the roster."""

    code = "unknown-role"


class DuplicateVote(InvalidPanel):
    """A role has two votes."""

    code = "duplicate-vote"


class MissingVote(InvalidPanel):
    """A role has no vote."""

    code = "missing-vote"


_MAX_ROLES = 12
_DEFAULT_NAMES = frozenset(role.name for role in DEFAULT_ROLES)
_MAX_ARGUMENT = 280

# Python 3.11 is slow to look up a member of an enum, and plain text is quicker to compare.
_GROUPS = tuple(group.value for group in Group)
_STANCES = tuple(stance.value for stance in Stance)
_CONFIDENCES = tuple(confidence.value for confidence in Confidence)
_RATINGS = tuple(rating.value for rating in Rating)
_CEILINGS = tuple(ceiling.value for ceiling in Ceiling)
_BUILDERS, _CUSTOMERS, _ADVERSARIES = _GROUPS
_APPROVE, _REJECT, _, _ABSTAIN = _STANCES
_HIGH = Confidence.HIGH.value


class Roster:
    """A valid panel; by default, that of nine roles. Raises `InvalidRoster`."""

    groups: Mapping[str, Group]
    """The group of each role, by name."""

    def __init__(self, roles: Iterable[Role] = DEFAULT_ROLES) -> None:
        roles = tuple(roles)
        if len(roles) > _MAX_ROLES:
            cause = f"the roster has {len(roles)} roles; the limit is {_MAX_ROLES}"
            raise InvalidRoster(cause, index=_MAX_ROLES)
        _check_names(roles)
        _check_groups([role.group for role in roles])
        self.groups = MappingProxyType({role.name: role.group for role in roles})


def _check_names(roles: Iterable[Role]) -> None:
    taken: set[str] = set()
    for index, role in enumerate(roles):
        name = role.name
        if not isinstance(name, str) or not name:
            raise _bad_name(index, f"name is {_shown(name)}; use text")
        lowered = name.lower()
        if name != lowered and lowered in _DEFAULT_NAMES:
            raise _bad_name(
                index, f"{name!r} differs from the default role {lowered!r} in letter case alone"
            )
        if lowered in taken:
            raise _bad_name(
                index, f"the name {_shown(name)} is already on the roster, in some letter case"
            )
        taken.add(lowered)


def _bad_name(index: int, cause: str) -> InvalidRoster:
    return InvalidRoster(cause, index=index, field="name")


def _check_groups(groups: list[str]) -> None:
    for index, group in enumerate(groups):
        if group not in _GROUPS:
            cause = f"group is {_shown(group)}; use one of {', '.join(Group)}"
            raise InvalidRoster(cause, index=index, field="group")
    for group in _GROUPS:
        if group not in groups:
            raise InvalidRoster(f"the group {group} is empty; give it at least one role")


def _check_knobs(knobs: Knobs) -> None:
    for knob in ("adversary_veto_confidence", "min_median_confidence"):
        if (value := getattr(knobs, knob)) not in _CONFIDENCES:
            raise InvalidGate(_not_among(knob, value, _CONFIDENCES), field=knob)
    for knob in ("cost_ceiling", "complexity_ceiling"):
        if (value := getattr(knobs, knob)) not in _CEILINGS:
            raise InvalidGate(_not_among(knob, value, _CEILINGS), field=knob)
    for knob in ("require_all_builders", "require_all_customers"):
        if not isinstance(value := getattr(knobs, knob), bool):
            raise InvalidGate(f"{knob} is {_shown(value)}; use true or false", field=knob)


def _check_vote(vote: Vote) -> None:
    if vote.verdict not in _STANCES:
        raise _bad_field(vote, "verdict", _STANCES)
    if vote.confidence not in _CONFIDENCES:
        raise _bad_field(vote, "confidence", _CONFIDENCES)
    if vote.cost not in _RATINGS:
        raise _bad_field(vote, "cost", _RATINGS)
    if vote.complexity not in _RATINGS:
        raise _bad_field(vote, "complexity", _RATINGS)
    if not isinstance(vote.argument, str):
        raise MalformedVote(f"argument is {_shown(vote.argument)}; use text", field="argument")
    if not 1 <= len(vote.argument) <= _MAX_ARGUMENT:
        cause = f"argument has {len(vote.argument)} characters; use 1 to {_MAX_ARGUMENT}"
        raise MalformedVote(cause, field="argument")


def _bad_field(vote: Vote, field: str, allowed: Iterable[str]) -> MalformedVote:
    return MalformedVote(_not_among(field, getattr(vote, field), allowed), field=field)


def _check_roles_are_known(votes: Sequence[Vote], roster: Roster) -> None:
    """Refuses a vote from a role that is not on the roster (GAT-5)."""
    for index, vote in enumerate(votes):
        if not isinstance(vote.role, str) or vote.role not in roster.groups:
            cause = (
                f"role is {_shown(vote.role)}; use one of {', '.join(map(_shown, roster.groups))}"
            )
            raise UnknownRole(cause, index=index, field="role")


def _distinct_roles(votes: Sequence[Vote]) -> set[str]:
    """Refuses a second vote from one role (GAT-5)."""
    voted = set()
    for index, vote in enumerate(votes):
        if vote.role in voted:
            raise DuplicateVote(f"{_shown(vote.role)} has already voted", index=index, field="role")
        voted.add(vote.role)
    return voted


def _check_everybody_votes(voted: set[str], roster: Roster) -> None:
    """Refuses a panel in which a role has no vote (GAT-4)."""
    if missing := roster.groups.keys() - voted:
        raise MissingVote(f"there is no vote from {', '.join(map(_shown, sorted(missing)))}")


def _not_among(field: str, value: object, allowed: Iterable[str]) -> str:
    return f"{field} is {_shown(value)}; use one of {', '.join(allowed)}"


def _shown(value: object, most: int = 60) -> str:
    """A value for a message of one line."""
    if value is None:
        return "missing or null"
    text = repr(value)
    return text if len(text) <= most else f"{text[:most]}..."


_GATES_TRACE = ("builder-gate", "customer-gate", "confidence-gate", "cost-gate", "complexity-gate")
_RANK: dict[str, int] = {
    level: rank for scale in (Confidence, Rating) for rank, level in enumerate(scale)
}
_HIGHEST_RATING = {Ceiling.LOW: Rating.GREEN, Ceiling.MEDIUM: Rating.YELLOW}
_DEFAULT_KNOBS = Knobs()


class Arbiter:
    """Decides for one roster. It keeps nothing from one decision to the next (GAT-20)."""

    def __init__(
        self,
        roster: Roster,
        *,
        knobs: Knobs = _DEFAULT_KNOBS,
        even_median: EvenMedian = EvenMedian.LOWER,
        empty_group: EmptyGroup = EmptyGroup.FAILS,
        missing_votes: MissingVotes = MissingVotes.REFUSE,
    ) -> None:
        self._roster = roster
        self._knobs = knobs
        self._even_median = EvenMedian(even_median)
        self._empty_group = EmptyGroup(empty_group)
        self._missing_votes = MissingVotes(missing_votes)

    def decide(self, votes: Iterable[Vote]) -> Decision:
        """Runs the thirteen steps. Raises `UnknownRole`, `DuplicateVote` or `MissingVote`."""
        votes = tuple(votes)
        self._check(votes)
        abstentions = [vote for vote in votes if vote.verdict == _ABSTAIN]
        counted = [vote for vote in votes if vote.verdict != _ABSTAIN]
        excluded = tuple(vote.role for vote in abstentions if vote.confidence == _HIGH)
        denominators = self._denominators(excluded)
        if veto := self._veto(abstentions, counted):
            return Decision(Verdict.NEEDS_HUMAN_REVIEW, (veto,), excluded, denominators, None)
        builders = self._stances(counted, _BUILDERS)
        customers = self._stances(counted, _CUSTOMERS)
        gates = self._gates(builders, customers, counted)
        verdict = self._verdict(gates, builders, customers)
        return Decision(verdict, (*_GATES_TRACE, str(verdict)), excluded, denominators, gates)

    def _check(self, votes: Sequence[Vote]) -> None:
        _check_roles_are_known(votes, self._roster)
        voted = _distinct_roles(votes)
        if self._missing_votes is MissingVotes.REFUSE:
            _check_everybody_votes(voted, self._roster)

    # --- Steps 2 to 4: abstentions and vetoes ---

    def _denominators(self, excluded: Sequence[str]) -> Denominators:
        """Each group's size on the roster, less its excluded roles (GAT-6)."""
        seats: list[str] = [
            group for name, group in self._roster.groups.items() if name not in excluded
        ]
        return Denominators(
            seats.count(_BUILDERS), seats.count(_CUSTOMERS), seats.count(_ADVERSARIES)
        )

    def _veto(self, abstentions: Sequence[Vote], counted: Sequence[Vote]) -> str | None:
        if any(vote.confidence != _HIGH for vote in abstentions):  # GAT-7
            return "low-abstain-veto"
        if any(map(self._is_adversary_veto, counted)):
            return "adversary-veto"
        return None

    def _is_adversary_veto(self, vote: Vote) -> bool:
        """Whether an adversary rejects with enough confidence to end it (GAT-8)."""
        return (
            vote.verdict == _REJECT
            and self._roster.groups[vote.role] == _ADVERSARIES
            and _RANK[vote.confidence] >= _RANK[self._knobs.adversary_veto_confidence]
        )

    # --- Steps 5 to 10: the five gates ---

    def _stances(self, counted: Sequence[Vote], group: str) -> list[str]:
        return [vote.verdict for vote in counted if self._roster.groups[vote.role] == group]

    def _gates(self, builders: list[str], customers: list[str], counted: list[Vote]) -> Gates:
        knobs = self._knobs
        return Gates(
            self._group_passes(builders, knobs.require_all_builders),
            self._group_passes(customers, knobs.require_all_customers),
            self._is_confident([vote.confidence for vote in counted]),
            self._is_within([vote.cost for vote in counted], knobs.cost_ceiling),
            self._is_within([vote.complexity for vote in counted], knobs.complexity_ceiling),
        )

    def _group_passes(self, stances: list[str], require_all: bool) -> bool:
        """Whether enough of a group's counted votes approve (GAT-9 to GAT-11)."""
        if not stances:
            return self._empty_group is EmptyGroup.PASSES
        approvals = stances.count(_APPROVE)
        return approvals == len(stances) if require_all else 3 * approvals >= 2 * len(stances)

    def _is_confident(self, confidences: list[Confidence]) -> bool:
        """Whether the median confidence is high enough (GAT-11, GAT-12)."""
        if not confidences:
            return False
        median = self._median_rank(confidences, upper=self._even_median is EvenMedian.UPPER)
        return median >= _RANK[self._knobs.min_median_confidence]

    def _is_within(self, ratings: list[Rating], ceiling: Ceiling) -> bool:
        """Whether the median cost or complexity is low enough (GAT-11, GAT-13, GAT-14)."""
        if not ratings:
            return True
        median = self._median_rank(ratings, upper=self._even_median is not EvenMedian.LOWER)
        return median <= _RANK[_HIGHEST_RATING[ceiling]]

    @staticmethod
    def _median_rank(levels: Sequence[str], *, upper: bool) -> int:
        """The median's place on its scale. `upper` picks between two middle values (GAT-15)."""
        ranks = sorted(map(_RANK.__getitem__, levels))
        return ranks[len(ranks) // 2 if upper else (len(ranks) - 1) // 2]

    # --- Steps 11 to 13: the verdict ---

    @staticmethod
    def _verdict(gates: Gates, builders: list[str], customers: list[str]) -> Verdict:
        if all((gates.builders, gates.customers, gates.confidence, gates.cost, gates.complexity)):
            return Verdict.SHOULD_IMPLEMENT  # GAT-16
        if _most_reject(builders) and _most_reject(customers):
            return Verdict.SHOULD_NOT_IMPLEMENT  # GAT-17
        return Verdict.NEEDS_HUMAN_REVIEW  # GAT-18


def _most_reject(stances: list[str]) -> bool:
    return 2 * stances.count(_REJECT) > len(stances)
