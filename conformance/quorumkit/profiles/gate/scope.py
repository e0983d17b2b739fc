"""Which scenarios of `gate` are specified, at which level, and which panels are valid."""

import functools
import unicodedata
from typing import Any

from msgspec import UNSET

from quorumkit.plugin import Choices, Step, TypedScenario, classifier, is_of_type, unspecified
from quorumkit.profiles.gate.steps import (
    COLOURS,
    DEFAULT_ROLES,
    GROUPS,
    KNOBS,
    LARGEST_ROSTER,
    OPERATIONS,
    Command,
    Knobs,
    RosterEntry,
    Verdict,
    Vote,
    VoteFields,
)

_VOTE_KEYS = frozenset(VoteFields.__struct_fields__)
_YAML_BOOLEANS = frozenset({"y", "yes", "n", "no", "true", "false", "on", "off"})
_WITH_SELECTOR = tuple(colour + selector for colour in COLOURS for selector in "\ufe0e\ufe0f")


@classifier(OPERATIONS)
def classify(scenario: TypedScenario) -> None:
    for step in scenario:
        assert isinstance(step, Verdict | Command)
        _check_roster(step.roster)
        _check_knobs(step.gate)
        for each in step.votes:
            if isinstance(each, dict):
                _check_vote(each)
        if isinstance(step, Command):
            _check_damage(step)
        if _confuses_roles(scenario.steps[scenario.index]):
            scenario.level = "SHOULD"


def _check_roster(roster: list[RosterEntry]) -> None:
    for entry in roster:
        if DEFAULT_ROLES.get(entry.name, entry.group) != entry.group:
            unspecified(f"the default role {entry.name!r} is in another group than its own")
    names = [entry.name for entry in roster]
    if not all(map(str.isascii, names)):
        distinct = {*map(ascii_lower, names), *DEFAULT_ROLES}
        if len(set(map(_caseless, distinct))) < len(distinct):
            unspecified("two names differ in letter case outside ASCII")


@functools.lru_cache(maxsize=1024)
def _caseless(name: str) -> str:
    """The same for names that some language takes for one in two cases, as with the Turkish i."""
    return name.upper().casefold().replace("i\u0307", "i")


def _check_knobs(gate: dict[str, Any]) -> None:
    for knob, value in gate.items():
        if knob in KNOBS and type(value) is str:
            if knob.startswith("require_") and value.lower() in _YAML_BOOLEANS:
                unspecified(f"YAML 1.1 reads {value!r} as a boolean")
            if knob.endswith("_ceiling") and value in COLOURS[:2]:
                unspecified(f"`{knob}` is given as a colour")


def _check_vote(vote: Vote) -> None:
    if not vote.keys() <= _VOTE_KEYS:
        unspecified("a vote has a field other than the six")
    if "role" in vote and (type(vote["role"]) is not str or not vote["role"]):
        unspecified("a vote's `role` must be text that is not empty")
    if vote.get("cost") in _WITH_SELECTOR or vote.get("complexity") in _WITH_SELECTOR:
        unspecified("a colour has a variation selector")
    argument = vote.get("argument")
    if isinstance(argument, int | float):
        unspecified("an `argument` is a number or a boolean")
    if type(argument) is str and argument and all(map(_is_blank, argument)):
        unspecified("an `argument` is white space alone")


def _is_blank(character: str) -> bool:
    """Whether some language trims it. Java trims control characters, and JavaScript the BOM."""
    return character.isspace() or unicodedata.category(character) in ("Cc", "Cf")


def _check_damage(step: Command) -> None:
    if "gate" in (step.delete, step.garble) and not step.gate:
        unspecified("there is no gate file to break unless `gate` has a knob")
    breaks_role = step.delete == "role" or step.role_file_lacks is not UNSET
    if breaks_role and all(entry.name in DEFAULT_ROLES for entry in step.roster):
        unspecified("there is no role file to break unless the roster has a role of its own")


def is_valid(step: Step, choices: Choices) -> bool:
    """Whether step 1 of the arbiter accepts this specified panel."""
    roster, votes = step["roster"], step["votes"]
    return (
        len(roster) <= LARGEST_ROSTER
        and {entry["group"] for entry in roster} == set(GROUPS)
        and not any(_is_look_alike(entry["name"]) for entry in roster)
        and is_of_type(step.get("gate", {}), Knobs)
        and all(is_of_type(each, VoteFields) for each in votes)
        and not _confuses_roles(step)
        and (choices["missing-votes"] == "ignore" or len(votes) >= len(roster))
    )


def _confuses_roles(step: Step) -> bool:
    """Whether the panel has any of the flaws of GAT-5."""
    names = {entry["name"] for entry in step["roster"]}
    # A look-alike of a default role is a MUST, whether or not that role is there too.
    seats = [entry["name"] for entry in step["roster"] if not _is_look_alike(entry["name"])]
    voters = [each.get("role") for each in step["votes"] if isinstance(each, dict)]
    return (
        len(set(map(ascii_lower, seats))) < len(seats)
        or len(set(voters)) < len(voters)
        or not names.issuperset(voters)
    )


def _is_look_alike(name: str) -> bool:
    return name not in DEFAULT_ROLES and ascii_lower(name) in DEFAULT_ROLES


def ascii_lower(name: str) -> str:
    return name.encode().lower().decode()
