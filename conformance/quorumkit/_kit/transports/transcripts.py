"""The bytes that passed between the kit and an adapter, which a transport keeps on request."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, runtime_checkable

from quorumkit._kit.transports.wire import MAX_MESSAGE

_MOST_KEPT = 4 * MAX_MESSAGE
"""Bytes of one stream. An adapter may print without end."""


class Exchange(NamedTuple):
    sent: bytes
    received: bytes
    """All that the kit took for the reply, well-formed or not."""
    remark: str = ""
    """What the bytes do not show, such as an HTTP status."""


class Transcript(Protocol):
    """Of one connection."""

    @property
    def stderr(self) -> str: ...

    def exchanges(self) -> Sequence[Exchange]: ...


@runtime_checkable
class Transcribing(Protocol):
    def transcribe(self) -> Sequence[Transcript]:
        """Starts to keep a transcript of each later connection, in the list that it returns."""


@dataclass(slots=True)
class Posts:
    """The transcript of requests over HTTP."""

    posts: list[Exchange] = field(default_factory=list)
    stderr: str = ""

    def exchanges(self) -> Sequence[Exchange]:
        return self.posts


@dataclass(slots=True)
class Streams:
    """The transcript of a process."""

    written: bytearray = field(default_factory=bytearray)
    read: bytearray = field(default_factory=bytearray)
    stderr: str = ""

    def add_output(self, data: bytes) -> None:
        self.read += data[: _MOST_KEPT - len(self.read)]

    def exchanges(self) -> Sequence[Exchange]:
        """Pairs the lines in order, as the kit does. The last request gets any that are left."""
        requests, replies = list(_messages(self.written)), list(_messages(self.read))
        requests = requests or [b""]
        last = len(requests) - 1
        replies = [*replies[:last], b"".join(replies[last:])] + [b""] * last
        return [
            Exchange(sent, received, _on_the_ending(received))
            for sent, received in zip(requests, replies, strict=False)
        ]


def _messages(stream: bytearray) -> Iterator[bytes]:
    """Yields each line that is not blank, together with the blank ones before it."""
    return (found[0] for found in re.finditer(rb"\s*\S[^\n]*\n?|\s+", bytes(stream)))


def _on_the_ending(received: bytes) -> str:
    if not received:
        return "no reply"
    return "" if received.endswith(b"\n") else "no newline at the end"
