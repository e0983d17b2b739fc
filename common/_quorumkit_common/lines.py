"""Reads requests from standard input, a line each, and writes the replies to standard output.

The kit also runs this in a project's Python, so it needs only the standard library of Python 3.8.
"""

from __future__ import annotations

import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import BinaryIO

MAX_MESSAGE = 32 * 2**20

_STDIN, _STDOUT, _STDERR = range(3)
_CHUNK = 2**16
_LONGEST_HOLD = 0.1
"""Seconds. Replies held back behind slow scenarios would look like a hang."""


def answer_lines(reply: Callable[[bytes, int], bytes]) -> None:
    """Writes `reply(line, number)` for each line, until input ends."""
    try:
        with suppress(BrokenPipeError), diverted_stdout() as wire:
            _converse(reply, wire)
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def fault(text: str, *, id: object = None) -> bytes:
    return json.dumps({"id": id, "fault": text}).encode() + b"\n"


def describe(error: Exception) -> str:
    """Describes an exception and its place. An import error also names the Python that ran."""
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    python = f", with the Python {sys.executable}" if isinstance(error, ImportError) else ""
    return f"{type(error).__name__}: {error} ({frame.f_code.co_filename}:{line}{python})"


def _converse(reply: Callable[[bytes, int], bytes], wire: BinaryIO) -> None:
    number = 0
    for lines in _arrivals():
        flushed = time.monotonic()
        for line in lines:
            number += 1
            wire.write(reply(line, number))
            if (now := time.monotonic()) - flushed > _LONGEST_HOLD:
                wire.flush()
                flushed = now
        wire.flush()


def _arrivals() -> Iterator[list[bytes]]:
    """Yields the lines that each read completes. A line over the size limit is cut short."""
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
