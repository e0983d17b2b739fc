"""Shows the messages that pass between the kit and an adapter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec

from quorumkit._kit.report.display import printable, shortened
from quorumkit._kit.report.terminal import step_lines
from quorumkit._kit.transports import (
    Claim,
    Connection,
    Crash,
    Hello,
    Reply,
    Traits,
    Transport,
    wire,
)
from quorumkit._kit.transports.secrets import hidden_in
from quorumkit._kit.values import Steps

_MOST_EXCHANGES = 3
_WIDEST_MESSAGE = 4000


@dataclass(frozen=True, slots=True)
class Wiretap:
    """A transport that notes `hello` and the first few exchanges of another, as lines."""

    transport: Transport
    lines: list[str] = field(default_factory=list)
    exchanges: list[Steps] = field(default_factory=list)

    @property
    def traits(self) -> Traits:
        return self.transport.traits

    @property
    def notes(self) -> Sequence[str]:
        return self.transport.notes

    def connect(self) -> Connection:
        connection = self.transport.connect()
        if self.lines:
            return connection  # Later ones confirm a failure, or look for better choices.
        shown = hidden_in(msgspec.to_builtins(connection.hello), self.traits.secrets)
        hello = msgspec.json.encode(shown)
        self.lines.extend(["On the wire:", _line(">", wire.HELLO), _line("<", hello)])
        return _Tapped(connection.hello, connection, self)

    def note(self, claim: Claim, steps: Steps, reply: Reply) -> None:
        if len(self.exchanges) < _MOST_EXCHANGES:
            self.exchanges.append(steps)
            id = len(self.exchanges)
            reply = hidden_in(reply, self.traits.secrets)
            is_fault = isinstance(reply, Crash)
            answer = {
                "id": id,
                "fault" if is_fault else "results": str(reply) if is_fault else reply,
            }
            self.lines.append(_line(">", wire.encode_runs(claim.profile, [steps], id)))
            self.lines.append(_line("<", msgspec.json.encode(answer)))
            self.lines.extend(step_lines(steps, [] if isinstance(reply, Crash) else reply))


@dataclass(frozen=True, slots=True)
class _Tapped:
    hello: Hello
    connection: Connection
    tap: Wiretap

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        for steps, reply in zip(
            scenarios, self.connection.exchange(claim, scenarios), strict=False
        ):
            self.tap.note(claim, steps, reply)
            yield reply

    def close(self) -> None:
        self.connection.close()


def _line(direction: str, message: bytes) -> str:
    return f"  {direction} {printable(shortened(message.decode().strip(), _WIDEST_MESSAGE))}"
