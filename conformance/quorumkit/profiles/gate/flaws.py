"""What is wrong with a panel whose shape `scope` has accepted."""

from collections.abc import Iterator
from typing import Any

from quorumkit.plugin import Choices, Step
from quorumkit.profiles.gate.vocabulary import (
    DEFAULT_ROLES,
    GROUPS,
    KNOBS,
    LARGEST_ROSTER,
    LONGEST_ARGUMENT,
    VOTE_VALUES,
)


def ascii_lower(name: str) -> str:
    return name.encode().lower().decode()


def is_valid(step: Step, choices: Choices) -> bool:
    return not (
        is_invalid_roster(step["roster"])
        or any(_is_invalid_knob(*setting) for setting in step.get("gate", {}).items())
        or any(map(_is_malformed, step["votes"]))
        or confuses_roles(step)
        or (choices["missing-votes"] == "refuse" and len(step["votes"]) < len(step["roster"]))
    )


def confuses_roles(step: Step) -> bool:
    """Whether the panel has any of the flaws of GAT-5."""
    names = {entry["name"] for entry in step["roster"]}
    # A look-alike of a default role is a MUST, whether or not that role is there too.
    seats = [entry["name"] for entry in step["roster"] if not _is_look_alike(entry["name"])]
    voters = list(_voters(step["votes"]))
    return (
        len(set(map(ascii_lower, seats))) < len(seats)
        or len(set(voters)) < len(voters)
        or not names.issuperset(voters)
    )


def _voters(votes: list[Any]) -> Iterator[str | None]:
    return (vote.get("role") for vote in votes if isinstance(vote, dict))


def is_invalid_roster(roster: list[dict[str, str]]) -> bool:
    """By GAT-1."""
    return (
        len(roster) > LARGEST_ROSTER
        or {entry["group"] for entry in roster} != set(GROUPS)
        or any(_is_look_alike(entry["name"]) for entry in roster)
    )


def _is_look_alike(name: str) -> bool:
    return name not in DEFAULT_ROLES and ascii_lower(name) in DEFAULT_ROLES


def _is_invalid_knob(knob: str, value: object) -> bool:
    return type(value) not in (str, bool) or value not in KNOBS.get(knob, ())


def _is_malformed(vote: object) -> bool:
    return not (
        isinstance(vote, dict)
        and all(vote.get(field) in values for field, values in VOTE_VALUES.items())
        and type(vote.get("argument")) is str
        and 1 <= len(vote["argument"]) <= LONGEST_ARGUMENT
    )
