"""The operations and words of `gate`, and shorthands with which generators write its steps."""

import functools
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeAlias, get_args

import msgspec
from msgspec import UNSET, Meta, UnsetType

from quorumkit.plugin import Identifier, Object, Step, StepType, StepTypes, Text, fields, valid

Stance = Literal["should-implement", "should-not-implement", "no-opinion", "abstain"]
Confidence = Literal["low", "medium", "high"]
Colour = Literal["🟢", "🟡", "🔴"]
Group = Literal["builders", "customers", "adversaries"]

STANCES: tuple[str, ...] = get_args(Stance)
APPROVE, REJECT, NO_OPINION, ABSTAIN = STANCES
REVIEW = "needs-human-review"
LEVELS, COLOURS, GROUPS = map(get_args, (Confidence, Colour, Group))
VOTE_VALUES = {"verdict": STANCES, "confidence": LEVELS, "cost": COLOURS, "complexity": COLOURS}
BEST_FIRST = {"confidence": LEVELS[::-1], "cost": COLOURS, "complexity": COLOURS}
"""The scales that a median is taken of."""
ABSTAIN_VETO = ["low-abstain-veto"]
ADVERSARY_VETO = ["adversary-veto"]
LONGEST_ARGUMENT = 280
LARGEST_ROSTER = 12
DEFAULT_ROLES = {
    **dict.fromkeys(("engineer", "architect", "qa"), "builders"),
    **dict.fromkeys(("pm", "ux", "marketing"), "customers"),
    **dict.fromkeys(("yagni-cop", "skeptic", "security-ops"), "adversaries"),
}


class RosterEntry(Object, frozen=True):
    name: Identifier
    group: Annotated[str, Meta(min_length=1, description="non-empty text"), valid(Group)]


class VoteFields(Object, frozen=True):
    verdict: Stance
    confidence: Confidence
    cost: Colour
    complexity: Colour
    argument: Annotated[Text, Meta(min_length=1, max_length=LONGEST_ARGUMENT)]
    role: Identifier | UnsetType = UNSET


class Knobs(Object, frozen=True):
    adversary_veto_confidence: Confidence = "high"
    min_median_confidence: Confidence = "medium"
    cost_ceiling: Literal["low", "medium"] = "medium"
    complexity_ceiling: Literal["low", "medium"] = "medium"
    require_all_builders: bool = True
    require_all_customers: bool = True


DEFAULT_KNOBS = msgspec.structs.asdict(Knobs())
KNOBS: Mapping[str, tuple[str | bool, ...]] = {
    "adversary_veto_confidence": LEVELS,
    "min_median_confidence": LEVELS[::-1],
    "cost_ceiling": LEVELS[:2],
    "complexity_ceiling": LEVELS[:2],
    "require_all_builders": (True, False),
    "require_all_customers": (True, False),
}
"""Each knob's values, from the strictest to the loosest."""
KNOB_OF = {
    "builders": "require_all_builders",
    "customers": "require_all_customers",
    "confidence": "min_median_confidence",
    "cost": "cost_ceiling",
    "complexity": "complexity_ceiling",
}
"""The knob of each of the five gates, by the gate's key in a result."""


class Verdict(StepType, frozen=True):
    """Turns a panel's votes into a verdict. With the feature `explain`, it also gives `gates`."""

    votes: list[Annotated[Any, valid(VoteFields)]]
    roster: list[RosterEntry]
    gate: Annotated[dict[str, Any], valid(Knobs)] = msgspec.field(default_factory=dict)

    RESULT = fields(
        "verdict",
        "rule_trace",
        "excluded_votes",
        denominators=fields(*GROUPS),
        gates=fields(*KNOB_OF),
    )
    REFUSALS = (
        *("invalid-roster", "invalid-gate", "malformed-vote"),
        *("unknown-role", "duplicate-vote", "missing-vote"),
    )


_Folder = Annotated[
    str, Meta(pattern=r"^[A-Za-z]{1,40}$(?!\n)", description="1 to 40 ASCII letters")
]


class Command(StepType, frozen=True):
    """The kit performs this itself, by running the arbiter's command. No adapter is sent it."""

    votes: list[Annotated[Any, valid(VoteFields)]]
    roster: list[RosterEntry]
    gate: Annotated[dict[str, Any], valid(Knobs)] = msgspec.field(default_factory=dict)
    seed: Text | UnsetType = UNSET
    folder: _Folder | UnsetType = UNSET
    omit: Literal["votes", "roster", "seed"] | UnsetType = UNSET
    delete: Literal["votes", "roster", "gate", "seed", "role"] | UnsetType = UNSET
    garble: Literal["votes", "roster", "gate"] | UnsetType = UNSET
    role_file_lacks: Literal["name", "group", "version", "prompt", "example"] | UnsetType = UNSET
    runs: Annotated[int, Meta(ge=1, le=10)] = 1

    RESULT = fields("status", "silent", "keys", "stderr_lines", "identical", output=Verdict.RESULT)
    FEATURES = ("cli",)


OPERATIONS = StepTypes(Verdict, Command)

Vote: TypeAlias = dict[str, Any]
Roster: TypeAlias = list[dict[str, str]]
DEFAULT_ROSTER = [{"name": name, "group": group} for name, group in DEFAULT_ROLES.items()]


@functools.lru_cache(maxsize=4096)
def vote(
    role: str,
    verdict: str = APPROVE,
    confidence: str = "high",
    cost: str = "🟢",
    complexity: str = "🟢",
) -> Vote:
    """By default, a vote that no gate could object to."""
    return {
        "role": role,
        "verdict": verdict,
        "confidence": confidence,
        "cost": cost,
        "complexity": complexity,
        "argument": "x",
    }


@functools.cache
def roles(group: str, count: int) -> tuple[str, ...]:
    """The group's default roles, and then numbered ones."""
    defaults = [name for name, its_group in DEFAULT_ROLES.items() if its_group == group]
    return (*defaults, *(f"{group[0]}{number}" for number in range(4, count + 1)))[:count]


@functools.lru_cache(maxsize=256)
def roster_of(builders: int, customers: int, adversaries: int) -> Roster:
    sizes = zip(GROUPS, (builders, customers, adversaries), strict=True)
    return [{"name": name, "group": group} for group, size in sizes for name in roles(group, size)]


def names_on(roster: Roster) -> list[str]:
    return [entry["name"] for entry in roster]


def approvals(roster: Roster) -> list[Vote]:
    return [vote(entry["name"]) for entry in roster]


def panel(roster: Roster, votes: Iterable[Any], gate: Mapping[str, Any] | None = None) -> Step:
    step = {"op": "verdict", "votes": list(votes), "roster": roster}
    return {**step, "gate": gate} if gate else step


def mixed(values: list[Any], turn: int = 0) -> list[Any]:
    """The same values, out of order. Each turn gives another order."""
    dealt = values[1::2] + values[::2][::-1]
    cut = turn % len(dealt) if dealt else 0
    return dealt[cut:] + dealt[:cut]
