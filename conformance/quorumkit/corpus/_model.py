"""What a check is, whichever its kind."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from quorumkit._json import JsonPath
from quorumkit.plugin import Choices, Invariant, Level, Steps, Sweep


class Scenario(Struct, frozen=True, eq=False):
    """One run of a fixture's steps, ready to send. A scenario with rows gives one for each."""

    title: str
    steps: Steps
    features: frozenset[str]
    choices: Choices
    path: Path
    step_lines: list[int]
    illustrate: bool


class Probe(Struct, frozen=True):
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
    """With `features`: what must be claimed for the check to run."""
    built_in: bool
    source: str
    """Where it is defined: `file:line` for a fixture, else a module."""
    probes: tuple[Probe, ...] = ()
    generator: Sweep | Invariant | None = None

    @property
    def kind(self) -> Literal["fixture", "sweep", "property"]:
        if self.generator is None:
            return "fixture"
        return "sweep" if isinstance(self.generator, Sweep) else "property"
