"""The operation of the profile `gate`. The arbiter command shares its translations."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict

from quorumkit_reference.gate import (
    Arbiter,
    Decision,
    EmptyGroup,
    EvenMedian,
    InvalidGate,
    InvalidRoster,
    Knobs,
    MalformedVote,
    MissingVotes,
    Role,
    Roster,
    Vote,
)
from quorumkit_reference.protocol._steps import Result, Step, perform

__all__ = ["CHOICES", "FEATURES", "run"]

FEATURES: tuple[str, ...] = ("explain",)
CHOICES: Mapping[str, tuple[str, ...]] = {
    "even-median": tuple(map(str, EvenMedian)),
    "empty-group": tuple(map(str, EmptyGroup)),
    "missing-votes": tuple(map(str, MissingVotes)),
}


def run(steps: list[Step], choices: Mapping[str, str]) -> list[Result]:
    """The results of one scenario."""
    return perform({"verdict": lambda step: _verdict(step, choices)}, steps)


def _verdict(step: Step, choices: Mapping[str, str]) -> Result:
    arbiter = arbiter_for(roster_from(step["roster"]), knobs_from(step.get("gate", {})), choices)
    return result_of(arbiter.decide(map(vote_from, step["votes"])))


def arbiter_for(roster: Roster, knobs: Knobs, choices: Mapping[str, Any]) -> Arbiter:
    return Arbiter(
        roster,
        knobs=knobs,
        even_median=choices["even-median"],
        empty_group=choices["empty-group"],
        missing_votes=choices["missing-votes"],
    )


def roster_from(entries: list[Any]) -> Roster:
    return Roster([_role_from(entry, index) for index, entry in enumerate(entries)])


def _role_from(entry: Any, index: int) -> Role:
    if not isinstance(entry, dict):
        raise InvalidRoster("a role is a mapping with a name and a group", index=index)
    fields: Any = entry
    return Role(fields.get("name"), fields.get("group"))


def knobs_from(settings: Any) -> Knobs:
    if not isinstance(settings, dict):
        raise InvalidGate("the gate is a mapping from knobs to values")
    for knob in settings:
        if knob not in Knobs.__struct_fields__:
            known = ", ".join(Knobs.__struct_fields__)
            raise InvalidGate(f"there is no knob {knob!r}; use {known}", field=knob)
    return Knobs(**settings)


def vote_from(entry: Any) -> Vote:
    if not isinstance(entry, dict):
        raise MalformedVote(f"a vote is a mapping with {', '.join(Vote.__struct_fields__)}")
    fields: Any = entry
    return Vote(
        fields.get("role"),
        fields.get("verdict"),
        fields.get("confidence"),
        fields.get("cost"),
        fields.get("complexity"),
        fields.get("argument"),
    )


def result_of(decision: Decision) -> Result:
    return {
        "verdict": str(decision.verdict),
        "rule_trace": list(decision.rule_trace),
        "excluded_votes": list(decision.excluded_votes),
        "denominators": asdict(decision.denominators),
        "gates": None if decision.gates is None else asdict(decision.gates),
    }
