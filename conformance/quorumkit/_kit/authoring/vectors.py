"""A vector, format 1: a `run` request that also says what is expected of it.

A test runner in another language has no profile to ask how a result is compared. So a vector says
it in place, with matchers in its expected results.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from quorumkit._kit.matching import part_of
from quorumkit._kit.profile import Level, Shape
from quorumkit._kit.report.display import printable
from quorumkit._kit.values import ABSENT, Result, Steps

_IS_ABSENT = {"$absent": True}
_OWN_MATCHERS = ("$exact", "$near")
"""Those that vectors add to the matchers of fixtures."""


class Origin(Struct, frozen=True, kw_only=True):
    """A check that sends the scenario. A fixture adds its own expectation of one step's result."""

    check: str
    requirements: list[str]
    level: Level
    step: Annotated[int, Meta(description="Counted from 0.")] | UnsetType = UNSET
    at: list[str | int] | UnsetType = UNSET
    expect: Any = UNSET


class Vector(Struct, frozen=True, kw_only=True, tag_field="cmd", tag="run"):
    """A `run` request of the adapter protocol, with what is expected of it under further keys."""

    id: int
    profile: str
    steps: Steps
    format: Literal[1]
    title: str
    level: Annotated[Level, Meta(description="How binding `expected` is.")]
    features: Annotated[list[str], Meta(description="Those that the vector assumes.")]
    choices: Annotated[dict[str, str], Meta(description="The assumed value of every choice.")]
    checks: list[Origin]
    expected: (
        Annotated[list[Result], Meta(description="One for each step. Absent if unspecified.")]
        | UnsetType
    ) = UNSET


def as_line(vector: Vector) -> str:
    """One line of JSON, without the characters at which some readers would end a line."""
    return printable(msgspec.json.encode(vector).decode())


def expected_result(result: Result, shape: Shape) -> Result:
    """A result of the reference, as a vector has it. Of a refusal, only the code is binding."""
    pattern: Result = {"error": result["error"]} if "error" in result else _pattern(result, shape)
    return pattern


def _pattern(value: Any, shape: Shape) -> Any:
    if value is ABSENT:
        return _IS_ABSENT
    if shape.tolerance and type(value) in (int, float):
        return {"$near": [value, shape.tolerance * max(1, abs(value))]}
    if type(value) is list:
        return [_pattern(part, shape.each or Shape()) for part in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"$one_of"}:
        return {"$one_of": [_pattern(option, shape) for option in value["$one_of"]]}
    parts = {key: _pattern(part, part_of(shape, key)) for key, part in value.items()}
    if shape.exact:
        return {"$exact": {key: part for key, part in parts.items() if part != _IS_ABSENT}}
    if len(parts) == 1 and next(iter(parts)) in _OWN_MATCHERS:
        # This is input that a result echoes. A second key keeps it from being read as a matcher.
        return {**parts, "$": _IS_ABSENT}
    return parts
