"""Whether a scenario is specified, at which level, and which features it needs."""

import functools
import math
import unicodedata
from collections.abc import Iterator
from typing import Any

from quorumkit.plugin import Choices, Scope, Step, Steps, Unspecified
from quorumkit.profiles._common import is_built_in_name, is_identifier, is_integer, is_text
from quorumkit.profiles.gate.flaws import ascii_lower, confuses_roles
from quorumkit.profiles.gate.vocabulary import (
    COLOURS,
    DEFAULT_ROLES,
    KNOBS,
    ROLE_FILE_PARTS,
    VOTE_VALUES,
)

_VOTE_FIELDS = frozenset({"role", "argument", *VOTE_VALUES})
_YAML_BOOLEANS = frozenset({"y", "yes", "n", "no", "true", "false", "on", "off"})
_WITH_SELECTOR = tuple(colour + selector for colour in COLOURS for selector in "\ufe0e\ufe0f")
_COMMAND_FIELDS: dict[str, tuple[object, ...]] = {
    "omit": ("votes", "roster", "seed"),
    "delete": ("votes", "roster", "gate", "seed", "role"),
    "garble": ("votes", "roster", "gate"),
    "role_file_lacks": ROLE_FILE_PARTS,
}
_MOST_RUNS = 10


def classify(steps: Steps, choices: Choices) -> Scope:
    for index, step in enumerate(steps):
        if reason := next(_doubts(step), None):
            raise Unspecified(index, reason)
    is_should = any(confuses_roles(step) or _has_built_in_name(step) for step in steps)
    runs_command = any(step["op"] == "command" for step in steps)
    return Scope("SHOULD" if is_should else "MUST", frozenset(["cli"] if runs_command else []))


def _has_built_in_name(step: Step) -> bool:
    return any(is_built_in_name(entry["name"]) for entry in step["roster"])


def _doubts(step: Step) -> Iterator[str]:
    """Only the first is read, so each test may rely on those before it."""
    if type(step["votes"]) is not list or type(step["roster"]) is not list:
        yield "`votes` and `roster` must be lists"
    yield from _roster_doubts(step["roster"])
    if "gate" in step:
        yield from _gate_doubts(step["gate"])
    for vote in step["votes"]:
        yield from _vote_doubts(vote)
    if step["op"] == "command":
        yield from _command_doubts(step)


def _roster_doubts(roster: list[Any]) -> Iterator[str]:
    for entry in roster:
        if not isinstance(entry, dict) or entry.keys() != {"name", "group"}:
            yield "a roster entry must have just `name` and `group`"
        name, group = entry["name"], entry["group"]
        if not (is_identifier(name) and is_identifier(group)):
            yield "a role's name and group must be text that is not empty"
        if DEFAULT_ROLES.get(name, group) != group:
            yield f"the default role {name!r} is in another group than its own"
    names = [entry["name"] for entry in roster]
    if not all(map(str.isascii, names)):
        distinct = {*map(ascii_lower, names), *DEFAULT_ROLES}
        if len(set(map(_caseless, distinct))) < len(distinct):
            yield "two names differ in letter case outside ASCII"


@functools.lru_cache(maxsize=1024)
def _caseless(name: str) -> str:
    """Joins all that some language's change of case would: the Turkish i and the long s too."""
    return name.upper().casefold().replace("i\u0307", "i")


def _gate_doubts(gate: object) -> Iterator[str]:
    if not isinstance(gate, dict) or not _is_portable(gate):
        yield "`gate` must be an object of ordinary values"
        return
    for knob, value in gate.items():
        if knob in KNOBS and type(value) is str:
            if knob.startswith("require_") and value.lower() in _YAML_BOOLEANS:
                yield f"YAML 1.1 reads {value!r} as a boolean"
            if knob.endswith("_ceiling") and value in COLOURS[:2]:
                yield f"`{knob}` is given as a colour"


def _vote_doubts(vote: Any) -> Iterator[str]:
    if not _is_portable(vote):
        yield "a vote holds a lone surrogate, or a number that JSON readers take differently"
    if not isinstance(vote, dict):
        return
    if not vote.keys() <= _VOTE_FIELDS:
        yield "a vote has a field other than the six"
    if "role" in vote and not is_identifier(vote["role"]):
        yield "a vote's `role` must be text that is not empty"
    if vote.get("cost") in _WITH_SELECTOR or vote.get("complexity") in _WITH_SELECTOR:
        yield "a colour has a variation selector"
    argument = vote.get("argument")
    if isinstance(argument, int | float):
        yield "an `argument` is a number or a boolean"
    if type(argument) is str and argument and all(map(_is_blank, argument)):
        yield "an `argument` is white space alone"


def _is_blank(character: str) -> bool:
    """By any language's `trim`: Java's takes control characters, and JavaScript's the BOM."""
    return character.isspace() or unicodedata.category(character) in ("Cc", "Cf")


def _is_portable(value: object) -> bool:
    if type(value) is str:
        return is_text(value)
    if isinstance(value, dict):
        return all(map(is_text, value)) and all(map(_is_portable, value.values()))
    if type(value) is list:
        return all(map(_is_portable, value))
    if type(value) is float:
        return math.isfinite(value) and not value.is_integer()
    return value is None or type(value) is bool or is_integer(value)


def _command_doubts(step: Step) -> Iterator[str]:
    for field, values in _COMMAND_FIELDS.items():
        if field in step and step[field] not in values:
            yield f"`{field}` must be one of: {', '.join(map(str, values))}"
    if "gate" in (step.get("delete"), step.get("garble")) and not step.get("gate"):
        yield "there is no gate file to break unless `gate` has a knob"
    breaks_role = step.get("delete") == "role" or "role_file_lacks" in step
    if breaks_role and all(entry["name"] in DEFAULT_ROLES for entry in step["roster"]):
        yield "there is no role file to break unless the roster has a role of its own"
    if not is_text(step.get("seed", "")):
        yield "`seed` must be text"
    folder = step.get("folder", "a")
    if not (is_text(folder) and folder.isascii() and folder.isalpha() and len(folder) <= 40):
        yield "`folder` must be 1 to 40 ASCII letters"
    runs = step.get("runs", 1)
    if not (is_integer(runs) and 1 <= runs <= _MOST_RUNS):
        yield f"`runs` must be from 1 to {_MOST_RUNS}"
