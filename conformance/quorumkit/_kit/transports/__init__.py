"""The ways to reach an implementation. This module is all that the runner knows about them."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, Protocol, TypeAlias

from msgspec import Struct

from _quorumkit_common.errors import KitError
from quorumkit._kit.values import Choices, Results, Steps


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

    @property
    def omitted(self) -> frozenset[str]:
        """The fields that are not compared. A result's `error` always is."""
        return frozenset(self.omits or ()) - {"error"}


class Hello(Struct, frozen=True):
    protocol: int | float
    implementation: Identity
    profiles: dict[str, Declared]


class Claim(Struct, frozen=True):
    """What an implementation claims in one profile: its `hello`, with the user's overrides."""

    profile: str
    features: frozenset[str]
    choices: Choices
    """A value for every choice."""
    omits: frozenset[str] = frozenset()


class Crash(Struct, frozen=True):
    """Why a scenario has no results. The kind `fault` is a crash that the adapter itself caught."""

    kind: Literal["fault", "crash", "hang", "protocol"]
    message: str
    hint: str = ""
    stderr: str = ""
    waited: float = math.inf
    """For a hang in which replies may have been held back: the time-out, in seconds."""

    def __str__(self) -> str:
        stderr = self.stderr and f"Its standard error ends:\n{self.stderr}"
        return "\n".join(filter(None, (self.message, self.hint, stderr)))


Reply: TypeAlias = Results | Crash
Forecast: TypeAlias = Callable[[], Sequence[Results]]
"""Gives the results that each scenario of a batch is likely to get. A reply that has just their
bytes need not be parsed: the connection may give that very list instead."""

STEPS_IN_A_TIME_OUT = 500
"""A longer scenario gets more time in proportion, so that a slow adapter does not seem to hang."""


def time_for_a_reply(timeout: float, scenarios: Sequence[Steps]) -> float:
    return timeout * max(1, max(map(len, scenarios), default=0) / STEPS_IN_A_TIME_OUT)


class ConnectionLost(KitError):
    """The connection is of no more use. Any of the unanswered scenarios may be the cause."""

    def __init__(self, crash: Crash) -> None:
        super().__init__(crash)
        self.crash = crash


class Connection(Protocol):
    @property
    def hello(self) -> Hello: ...

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        """One reply for each scenario, in order, each within the time-out. Raises `ConnectionLost`.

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
    """Where scenarios are costly: how many of each generated check to run at standard depth."""
    parallel: bool = True
    """False where a second connection would not be a second process with a core of its own."""
    runs_command: bool = False
    """It tests a profile's `command_features`, and any refusal matches any code."""
    secrets: tuple[str, ...] = ()
    """What a report must hide in results and in `hello`. No `Crash` holds any of them."""


class Transport(Protocol):
    @property
    def traits(self) -> Traits: ...

    @property
    def notes(self) -> Sequence[str]:
        """Sentences on irregularities that it has tolerated so far, each kind once."""

    def connect(self) -> Connection:
        """Starts or reaches the implementation, as fresh as can be. Raises `AdapterDidNotStart`."""
