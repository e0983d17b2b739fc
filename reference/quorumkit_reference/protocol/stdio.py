"""Serves an implementation on standard input and output."""

import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, BinaryIO

from quorumkit_reference.protocol._responder import (
    MAX_MESSAGE,
    TOO_LARGE,
    BadMessage,
    Responder,
    Run,
    fault,
)

__all__ = ["diverted_stdout", "serve"]

_STDIN, _STDOUT, _STDERR = range(3)
_CHUNK = 2**16
_LONGEST_HOLD = 0.1
"""Seconds. Replies held back behind slow scenarios would look like a hang."""


def serve(hello: Mapping[str, Any], run: Run) -> None:
    """Answers `hello` as given, and each scenario with `run(profile, steps)`, until input ends.

    An exception in `run`, or a line that is no request, gets a `fault` reply.
    Whatever `run` prints goes to standard error.
    """
    responder = Responder(hello, run)
    try:
        with suppress(BrokenPipeError), diverted_stdout() as wire:
            _converse(responder, wire)
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def _converse(responder: Responder, wire: BinaryIO) -> None:
    number = 0
    for lines in _arrivals():
        flushed = time.monotonic()
        for line in lines:
            number += 1
            wire.write(_reply(responder, line, number))
            if (now := time.monotonic()) - flushed > _LONGEST_HOLD:
                wire.flush()
                flushed = now
        wire.flush()


def _reply(responder: Responder, line: bytes, number: int) -> bytes:
    if len(line) > MAX_MESSAGE:
        return fault(f"line {number}: {TOO_LARGE}")
    try:
        return responder.reply(line) if line.strip() else b""
    except BadMessage as error:
        return fault(f"line {number}: {error}")


def _arrivals() -> Iterator[list[bytes]]:
    """The lines that each read completes. One that is over the limit is not kept whole."""
    unfinished = bytearray()
    while chunk := os.read(_STDIN, _CHUNK):
        *lines, rest = chunk.split(b"\n")
        if lines:
            lines[0] = bytes(unfinished) + lines[0]
            unfinished.clear()
            yield lines
        if len(unfinished) <= MAX_MESSAGE:
            unfinished += rest
    yield [bytes(unfinished)]


@contextmanager
def diverted_stdout() -> Iterator[BinaryIO]:
    """Takes standard output for the replies, and points all other writers at standard error."""
    original = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    try:
        sys.stdout.flush()
        with open(original, "wb", _CHUNK, closefd=False) as wire, redirect_stdout(sys.stderr):
            yield wire
    finally:
        sys.stdout.flush()
        os.dup2(original, _STDOUT)
        os.close(original)
