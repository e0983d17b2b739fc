"""The record of a check: a fixture, a sweep or an invariant."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from quorumkit._kit.profile import Invariant, Level, Sweep
from quorumkit._kit.values import Choices, JsonPath, Steps


class Scenario(Struct, frozen=True, eq=False):
    """A fixture's steps, ready to send. A scenario with `rows` gives one of these for each row."""

    title: str
    steps: Steps
    features: frozenset[str]
    choices: Choices
    path: Path
    step_lines: list[int]
    illustrate: bool


class Assertion(Struct, frozen=True):
    """What a fixture expects of one step's result."""

    scenario: Scenario
    step: int
    at: JsonPath
    expect: Any
    line: int


class Check(Struct, frozen=True, eq=False, kw_only=True):
    name: str
    """The check string, which keys every report."""
    profile: str
    level: Level
    requirements: tuple[str, ...]
    protects: str
    features: frozenset[str]
    choices: Choices
    """The check runs only if these and its `features` are claimed."""
    built_in: bool
    source: str
    """Where it is defined: `file:line` for a fixture, else a module."""
    assertions: tuple[Assertion, ...] = ()
    generator: Sweep | Invariant | None = None
    house: bool = False
    """It cites a house rule. Its `requirements` are then only the house rules that it cites."""
    builds_on: tuple[str, ...] = ()
    """The built-in requirements that such a check also cites, and does not count for."""

    @property
    def kind(self) -> Literal["fixture", "sweep", "property"]:
        if self.generator is None:
            return "fixture"
        return "sweep" if isinstance(self.generator, Sweep) else "property"
