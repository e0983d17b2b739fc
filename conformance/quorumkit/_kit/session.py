"""Keeps an adapter running. After a crash it restarts it, and finds the scenario that caused it."""

import time
import traceback
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from _quorumkit_common.errors import KitError
from quorumkit._kit.errors import AdapterDidNotStart, BadUsage, mistake_in_spec_code
from quorumkit._kit.suites import is_shipped
from quorumkit._kit.transports import (
    STEPS_IN_A_TIME_OUT,
    Claim,
    Connection,
    ConnectionLost,
    Crash,
    Forecast,
    Reply,
    Transport,
)
from quorumkit._kit.transports.executable import ProcessConnection
from quorumkit._kit.values import Results, Steps


@dataclass(slots=True)
class Record:
    scenarios: int = 0
    steps: int = 0
    abandoned: dict[str, str] = field(default_factory=dict)
    """Why each profile was given up."""
    notes: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)
    """What could not be run through no fault of the implementation, and why."""

    def add(self, other: "Record") -> None:
        self.scenarios += other.scenarios
        self.steps += other.steps
        self.abandoned.update(other.abandoned)
        self.notes += other.notes
        self.not_run += other.not_run


# A hang costs a whole time-out, and a crash only a restart.
_COST = {"crash": 1, "protocol": 1, "hang": 10}
_MOST_COST_IN_A_ROW = 30
_MOST_COST_IN_ALL = 200
_HOLDS_REPLIES = (
    "The adapter kept its replies back past the time-out when requests came together, so they were "
    "sent one at a time. Flush after each reply."
)


class GaveUp(KitError):
    """The adapter has crashed so often that the rest of a profile is not worth running."""


def _mishap(profile: str, error: Exception) -> str:
    if isinstance(error, BadUsage):
        return str(error)
    if mistake := mistake_in_spec_code(error):
        return f"the profile {profile} has a mistake at {mistake}"
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(place.filename).name}:{place.lineno}"
    return f"the profile {profile} raised {error!r:.300} at {where}"


def _part_of(forecast: Forecast, part: slice) -> Sequence[Results]:
    return forecast()[part]


class Session:
    def __init__(self, transport: Transport, connection: Connection | None = None) -> None:
        self.transport = transport
        self.record = Record()
        self._connection = connection
        self._in_a_row = 0
        self._in_all: Counter[str] = Counter()
        self._has_answered = False
        self._is_slow = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    @contextmanager
    def lent(self) -> Iterator["Session"]:
        """A session with the same adapter, whose scenarios and crashes this one does not count."""
        other = Session(self.transport, self._connection)
        other._is_slow = self._is_slow
        try:
            yield other
        finally:
            self._connection = other._connection

    @contextmanager
    def containing(self, profile: str, what: str) -> Iterator[None]:
        """Keeps a bug in a third party's profile from ending the run. It notes `what` as unrun."""
        try:
            yield
        except Exception as error:
            if is_shipped(profile):
                raise
            self.close()
            self.record.not_run.append(f"{what}, since {_mishap(profile, error)}.")

    def run_one(self, claim: Claim, steps: Steps, forecast: Forecast | None = None) -> Reply:
        ((reply,),) = self.run_in_groups(claim, [steps], forecast)
        return reply

    def run(self, claim: Claim, scenarios: Sequence[Steps]) -> Generator[Reply]:
        """Replies in order, ending early after a crash that is not a `fault`.

        Read it to its end. Raises `GaveUp`.
        """
        for replies in self.run_in_groups(claim, scenarios):
            yield from replies

    def run_in_groups(
        self, claim: Claim, scenarios: Sequence[Steps], forecast: Forecast | None = None
    ) -> Generator[Sequence[Reply]]:
        """As `run`. With a forecast, the replies that arrive together may come in one group."""
        if claim.profile in self.record.abandoned:
            raise GaveUp
        answered = 0
        for replies in (groups := self._groups(claim, scenarios, forecast)):
            self.record.scenarios += len(replies)
            self.record.steps += sum(map(len, scenarios[answered : answered + len(replies)]))
            answered += len(replies)
            reply = replies[-1]  # A crash that ends the connection is in a group of its own.
            if type(reply) is Crash and reply.kind != "fault":
                groups.close()
                self.close()
                self._count_crash(claim.profile, reply)
                yield replies
                return
            self._in_a_row = 0
            self._has_answered = True
            yield replies

    def _groups(
        self, claim: Claim, scenarios: Sequence[Steps], forecast: Forecast | None
    ) -> Generator[Sequence[Reply]]:
        start = 0
        while start < len(scenarios):
            part = slice(start, self._end_of_sending(scenarios, start))
            yield from self._exchange(
                claim, scenarios[part], forecast and partial(_part_of, forecast, part)
            )
            start = part.stop

    def _end_of_sending(self, scenarios: Sequence[Steps], start: int) -> int:
        """A long scenario goes alone: it has a longer time-out, and may hold up its neighbours."""
        for index in range(start, len(scenarios)):
            if self._is_slow or len(scenarios[index]) > STEPS_IN_A_TIME_OUT:
                return max(index, start + 1)
        return len(scenarios)

    def _exchange(
        self, claim: Claim, scenarios: Sequence[Steps], forecast: Forecast | None = None
    ) -> Generator[Sequence[Reply]]:
        answered = 0
        try:
            connection = self._connected(claim)
            groups: Iterator[Sequence[Reply]]
            if forecast and isinstance(connection, ProcessConnection):
                groups = connection.exchange_in_groups(claim, scenarios, forecast)
            else:
                groups = zip(connection.exchange(claim, scenarios))
            for replies in groups:
                answered += len(replies)
                yield replies
        except ConnectionLost as lost:
            self.close()
            if len(scenarios) == 1:
                yield [lost.crash]
            else:
                yield from zip(self._replay(claim, scenarios[answered:], lost.crash))

    def _replay(self, claim: Claim, unanswered: Sequence[Steps], first: Crash) -> list[Reply]:
        """Sends the unanswered scenarios one at a time, to find the one that caused the crash."""
        replies: list[Reply] = []
        # Starting the adapter again is no part of the time that its answers take.
        with suppress(ConnectionLost):
            self._connected(claim)
        start = time.monotonic()
        for steps in unanswered:
            replies += chain.from_iterable(self._exchange(claim, [steps]))
            if self._connection is None:
                return replies
        is_slow = first.kind == "hang" and time.monotonic() - start > first.waited / 2
        if is_slow and self._holds_replies(claim, unanswered, first.waited / 2):
            self._is_slow = True
            self.record.notes.append(_HOLDS_REPLIES)
            return replies
        hint = (
            "It did not happen again when the scenarios were sent one at a time, so this one may "
            "be innocent. The adapter must take requests that arrive together, and keep no state."
        )
        return [replace(first, hint=f"{first.hint} {hint}".strip())]

    def _holds_replies(self, claim: Claim, scenarios: Sequence[Steps], seconds: float) -> bool:
        """Whether replies to requests that come together are again kept back for this long.

        Some adapters flush only when they have no more input. One that answers each request as it
        comes was not just busy: it did hang.
        """
        latest = time.monotonic()
        try:
            for _ in self._connected(claim).exchange(claim, scenarios):
                if time.monotonic() - latest > seconds:
                    self.close()
                    return True
                latest = time.monotonic()
        except ConnectionLost as lost:
            self.close()
            return lost.crash.kind == "hang"
        return False

    def _connected(self, claim: Claim) -> Connection:
        if self._connection is None:
            try:
                self._connection = self.transport.connect()
            except AdapterDidNotStart as error:
                self.record.abandoned[claim.profile] = "the adapter could not be started again"
                message, _, details = str(error).partition("\n")
                hint = "If only one copy of it can run at a time, use --jobs 1."
                cause = f"the adapter could not be started again: {message}"
                raise ConnectionLost(Crash("crash", cause, hint, details)) from None
        return self._connection

    def _count_crash(self, profile: str, crash: Crash) -> None:
        cost = _COST[crash.kind]
        self._in_a_row += cost
        self._in_all[profile] += cost
        is_hopeless = bool(self.record.abandoned) and not self._has_answered
        in_a_row = _COST["hang"] if is_hopeless else _MOST_COST_IN_A_ROW
        if self._in_a_row >= in_a_row or self._in_all[profile] >= _MOST_COST_IN_ALL:
            self.record.abandoned.setdefault(profile, "the adapter broke down again and again")
            self._in_a_row = 0
