"""`--exec`: an adapter process that speaks the protocol on standard input and output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from quorumkit._json import Steps
from quorumkit.adapters import wire
from quorumkit.adapters._interface import Breakdown, Broken, Claim, Reply, Traits
from quorumkit.adapters._pipes import Pipes
from quorumkit.errors import AdapterDidNotStart

_LEAST_START_UP = 5.0
"""Seconds allowed for `hello`, however short the time-out of a scenario."""


@dataclass(frozen=True, slots=True)
class Executable:
    command: Sequence[str]
    traits: Traits
    timeout: float

    def connect(self) -> "_ProcessConnection":
        return _ProcessConnection(self.command, self.timeout)


class _ProcessConnection:
    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._timeout = timeout
        self._next_id = 1
        self._pipes = Pipes(command)
        try:
            self._pipes.send(wire.HELLO)
            self.hello = wire.decode_hello(self._pipes.receive(max(timeout, _LEAST_START_UP)))
        except Broken as broken:
            raise AdapterDidNotStart(f"no valid `hello`: {self._last_words(broken)}") from None
        except BaseException:
            self.close()
            raise

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        first_id = self._next_id
        self._next_id += len(scenarios)
        self._pipes.send(wire.encode_runs(claim.profile, scenarios, first_id))
        try:
            for id, steps in enumerate(scenarios, first_id):
                yield wire.decode_reply(self._pipes.receive(self._timeout), id, steps)
        except Broken as broken:
            raise Broken(self._last_words(broken)) from None

    def close(self) -> None:
        self._pipes.close()

    def _last_words(self, broken: Broken) -> Breakdown:
        self.close()
        return replace(broken.breakdown, stderr=self._pipes.stderr)
