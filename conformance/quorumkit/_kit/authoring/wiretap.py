"""Shows the bytes that passed between the kit and an adapter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from quorumkit._kit.report.display import printable
from quorumkit._kit.report.model import Failure
from quorumkit._kit.report.terminal import step_lines
from quorumkit._kit.report.wording import counted
from quorumkit._kit.transports import Claim, Connection, Crash, Hello, Reply, Transport
from quorumkit._kit.transports.secrets import hidden_in, hider
from quorumkit._kit.transports.transcripts import Exchange, Transcribing
from quorumkit._kit.values import Steps

_FIRST_SCENARIOS = 3
_LONGEST_MESSAGE = 50_000
_MOST_LINES = 200


class Wiretap:
    """A transport that listens in on another."""

    def __init__(self, transport: Transport) -> None:
        self.traits = transport.traits
        self.first_replies: list[tuple[Steps, Reply]] = []
        self._transport = transport
        self._transcripts = transport.transcribe() if isinstance(transport, Transcribing) else []
        self._hide = hider(self.traits.secrets)
        self._has_connected = False

    @property
    def notes(self) -> Sequence[str]:
        return self._transport.notes

    def connect(self) -> Connection:
        connection = self._transport.connect()
        if self._has_connected:
            return connection  # Later ones confirm a failure, or look for better choices.
        self._has_connected = True
        return _Tapped(connection.hello, connection, self)

    def lines(self, failures: Sequence[Failure] = ()) -> Iterator[str]:
        """Yields `hello`, the first scenarios and those of the failures, after the run."""
        if self._transcripts:
            yield "On the wire:"
            yield from self._wire_lines(failures)
            if stderr := self._transcripts[0].stderr:
                yield "Its standard error ends:"
                yield from (f"  | {printable(line)}" for line in self._hide(stderr).split("\n"))
        if self.first_replies:
            yield "Step by step:"
        for steps, reply in self.first_replies:
            results = [] if isinstance(reply, Crash) else hidden_in(reply, self.traits.secrets)
            yield from step_lines(steps, results)

    def _wire_lines(self, failures: Sequence[Failure]) -> Iterator[str]:
        first, *later = (transcript.exchanges() for transcript in self._transcripts)
        every = [*first, *(exchange for each in later for exchange in each)]
        places = set(range(min(len(first), 1 + _FIRST_SCENARIOS)))
        for failure in failures:
            places.update(_places_of(failure, every))
        for place in sorted(places):
            if place >= len(first):
                yield "  (after a fresh start)"
            exchange = every[place]
            yield from self._message(">", exchange.sent)
            yield from self._message("<", exchange.received)
            if exchange.remark:
                yield f"  ({printable(exchange.remark)})"
        if hidden := len(set(range(len(first))) - places):
            yield f"  ({counted(hidden, 'more request')} not shown)"

    def _message(self, direction: str, message: bytes) -> Iterator[str]:
        text = self._hide(message.decode(errors="surrogateescape"))
        shown = "\n".join(text[:_LONGEST_MESSAGE].split("\n")[:_MOST_LINES])
        lines = shown.removesuffix("\n").split("\n") if text else []
        yield from (f"  {direction} {''.join(map(_spelt, line))}" for line in lines)
        if rest := len(text.removesuffix("\n")[len(shown) :]):
            yield f"  ({counted(rest, 'more character')} not shown)"


def _places_of(failure: Failure, exchanges: Sequence[Exchange]) -> list[int]:
    """The place of the first request that began with the failure's steps, if there is one."""
    steps = b'"steps":' + msgspec.json.encode(failure.steps).removesuffix(b"]")
    return [place for place, exchange in enumerate(exchanges) if steps in exchange.sent][:1]


def _spelt(character: str) -> str:
    """What cannot be seen is written as its bytes. JSON has no `\\x`, so the two stay apart."""
    if character.isprintable():
        return character
    return "".join(f"\\x{byte:02x}" for byte in character.encode(errors="surrogateescape"))


@dataclass(frozen=True, slots=True)
class _Tapped:
    hello: Hello
    connection: Connection
    tap: Wiretap

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        replies = self.connection.exchange(claim, scenarios)
        for steps, reply in zip(scenarios, replies, strict=False):
            if len(self.tap.first_replies) < _FIRST_SCENARIOS:
                self.tap.first_replies.append((steps, reply))
            yield reply

    def close(self) -> None:
        self.connection.close()
