"""All that the runner knows about a transport."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Literal, Protocol, TypeAlias

from msgspec import Struct

from quorumkit._json import Choices, Results, Steps


class Identity(Struct, frozen=True):
    name: str
    version: str | int | float | None = None
    language: str | None = None
    url: str | None = None


class Declared(Struct, frozen=True):
    """One profile's entry in `hello`. Some languages write `null` for an empty list or map."""

    features: list[str] | None = None
    choices: dict[str, Any] | None = None
    omits: list[str] | None = None


class Hello(Struct, frozen=True):
    protocol: int | float
    implementation: Identity
    profiles: dict[str, Declared]


class Claim(Struct, frozen=True):
    """What an implementation is held to in one profile: its `hello`, with the user's overrides."""

    profile: str
    features: frozenset[str]
    choices: Choices
    """A value for every choice."""
    omits: frozenset[str] = frozenset()


class Breakdown(Struct, frozen=True):
    """Why a scenario has no results. A `fault` is a crash that the adapter caught and outlived."""

    kind: Literal["fault", "crash", "hang", "protocol"]
    message: str
    hint: str = ""
    stderr: str = ""
    waited: float = math.inf
    """For a hang in which replies may have been held back: the time-out, in seconds."""

    def __str__(self) -> str:
        stderr = self.stderr and f"Its standard error ends:\n{self.stderr}"
        return "\n".join(filter(None, (self.message, self.hint, stderr)))


Reply: TypeAlias = Results | Breakdown


class Broken(Exception):
    """The connection is of no more use. Any of the unanswered scenarios may be to blame."""

    def __init__(self, breakdown: Breakdown) -> None:
        super().__init__(breakdown)
        self.breakdown = breakdown


class Connection(Protocol):
    @property
    def hello(self) -> Hello: ...

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        """One reply for each scenario, in order, each within the time-out. Raises `Broken`.

        A caller that stops early closes the connection.
        """

    def close(self) -> None:
        """Leaves no process and no temporary file."""


class Traits(Struct, frozen=True, kw_only=True):
    name: str
    """What reports call the transport, such as `exec`."""
    arguments: tuple[str, ...] = ()
    """The options of `quorumkit run` that select it again, with no secret in them."""
    sample: int | None = None
    """Where a scenario is costly: how many of each generated check's to run at standard depth."""
    parallel: bool = True
    """False where a second connection would not be a second process with a core of its own."""
    runs_command: bool = False
    """It tests a profile's `command_features`, and any refusal matches any code."""
    secrets: tuple[str, ...] = ()
    """What a report must hide in results and in `hello`. No `Breakdown` holds any of them."""


class Transport(Protocol):
    @property
    def traits(self) -> Traits: ...

    @property
    def notes(self) -> Sequence[str]:
        """What it has put up with so far: whole sentences, each kind once, with no counts."""

    def connect(self) -> Connection:
        """The implementation in as fresh a state as can be had. Raises `AdapterDidNotStart`."""
