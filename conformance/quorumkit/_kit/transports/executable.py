"""`--exec`: an adapter process that speaks the protocol on standard input and output."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from quorumkit._kit.errors import AdapterDidNotStart
from quorumkit._kit.transports import (
    Claim,
    ConnectionLost,
    Crash,
    Forecast,
    Reply,
    Traits,
    time_for_a_reply,
    wire,
)
from quorumkit._kit.transports.process import Pipes
from quorumkit._kit.transports.transcripts import Streams
from quorumkit._kit.values import Steps

_LEAST_START_UP = 5.0
"""Seconds allowed for `hello`, however short the time-out of a scenario."""


class Executable:
    notes = ()

    def __init__(self, command: Sequence[str], traits: Traits, timeout: float) -> None:
        self.traits = traits
        self._command = command
        self._timeout = timeout
        self._spare: Pipes | None = None
        self._transcripts: list[Streams] | None = None

    def connect(self) -> "_ProcessConnection":
        spare, self._spare = self._spare, None
        return _ProcessConnection(spare or self._start(), self._timeout)

    def transcribe(self) -> Sequence[Streams]:
        self._transcripts = []
        return self._transcripts

    @contextmanager
    def starting_early(self) -> Iterator[None]:
        """Lets the process for the next `connect` start up while the caller does other work."""
        with suppress(AdapterDidNotStart):  # `connect` will say so.
            self._spare = self._start()
        try:
            yield
        finally:
            if self._spare:
                self._spare.close()

    def _start(self) -> Pipes:
        if self._transcripts is None:
            return Pipes(self._command)
        pipes = Pipes(self._command, transcript=(transcript := Streams()))
        self._transcripts.append(transcript)
        return pipes


class _ProcessConnection:
    def __init__(self, pipes: Pipes, timeout: float) -> None:
        self._timeout = timeout
        self._next_id = 1
        self._pipes = pipes
        try:
            self._pipes.send(wire.HELLO)
            self.hello = wire.decode_hello(self._pipes.receive(max(timeout, _LEAST_START_UP)))
        except ConnectionLost as lost:
            raise AdapterDidNotStart(f"no valid `hello`: {self._with_stderr(lost)}") from None
        except BaseException:
            self.close()
            raise

    def exchange(
        self, claim: Claim, scenarios: Sequence[Steps], forecast: Forecast | None = None
    ) -> Iterator[Reply]:
        first_id = self._next_id
        self._next_id += len(scenarios)
        self._pipes.send(wire.encode_runs(claim.profile, scenarios, first_id))
        timeout = time_for_a_reply(self._timeout, scenarios)
        receive = self._pipes.receive
        try:
            for id, steps in enumerate(scenarios, first_id):
                likely = forecast(steps) if forecast else None  # While the adapter is at work.
                yield wire.decode_reply(receive(timeout), id, steps, likely=likely)
        except ConnectionLost as lost:
            raise ConnectionLost(self._with_stderr(lost)) from None

    def close(self) -> None:
        self._pipes.close()

    def _with_stderr(self, lost: ConnectionLost) -> Crash:
        self.close()
        return replace(lost.crash, stderr=self._pipes.stderr)
