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

    def connect(self) -> "ProcessConnection":
        spare, self._spare = self._spare, None
        return ProcessConnection(spare or self._start(), self._timeout)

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


class ProcessConnection:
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

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        ids = self._send(claim, scenarios)
        timeout = time_for_a_reply(self._timeout, scenarios)
        try:
            for id, steps in zip(ids, scenarios, strict=True):
                yield wire.decode_reply(self._pipes.receive(timeout), id, steps)
        except ConnectionLost as lost:
            raise ConnectionLost(self._with_stderr(lost)) from None

    def exchange_in_groups(
        self, claim: Claim, scenarios: Sequence[Steps], forecast: Forecast
    ) -> Iterator[Sequence[Reply]]:
        """As `exchange`, with the replies that arrive together in one group.

        Writing the forecast is several times as quick as reading and checking a reply.
        """
        ids = self._send(claim, scenarios)
        timeout = time_for_a_reply(self._timeout, scenarios)
        likely = forecast()  # While the adapter is at work.
        written = wire.encode_replies(likely, ids)
        answered = 0
        while answered < len(ids):
            group: list[Reply] = []
            try:
                lines = self._pipes.receive_some(timeout, most=len(ids) - answered)
                for n, line in enumerate(lines, answered):
                    if line == next(written):
                        group.append(likely[n])
                    else:
                        group.append(wire.decode_reply(line, ids[n], scenarios[n]))
            except ConnectionLost as lost:
                crash = self._with_stderr(lost)
                if group:
                    yield group
                raise ConnectionLost(crash) from None
            yield group
            answered += len(group)

    def close(self) -> None:
        self._pipes.close()

    def _send(self, claim: Claim, scenarios: Sequence[Steps]) -> range:
        ids = range(self._next_id, self._next_id + len(scenarios))
        self._next_id = ids.stop
        self._pipes.send(wire.encode_runs(claim.profile, scenarios, ids.start))
        return ids

    def _with_stderr(self, lost: ConnectionLost) -> Crash:
        self.close()
        return replace(lost.crash, stderr=self._pipes.stderr)
