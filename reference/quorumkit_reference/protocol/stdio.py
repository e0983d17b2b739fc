"""Serves an implementation on standard input and output."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from quorumkit_reference.protocol._lines import MAX_MESSAGE, answer_lines, diverted_stdout, fault
from quorumkit_reference.protocol._responder import TOO_LARGE, BadMessage, Responder, Run

__all__ = ["diverted_stdout", "serve"]


def serve(hello: Mapping[str, Any], run: Run) -> None:
    """Answers `hello` as given, and each scenario with `run(profile, steps)`, until input ends.

    An exception in `run`, or a line that is no request, gets a `fault` reply.
    Whatever `run` prints goes to standard error.
    """
    answer_lines(partial(_reply, Responder(hello, run)))


def _reply(responder: Responder, line: bytes, number: int) -> bytes:
    if len(line) > MAX_MESSAGE:
        return fault(f"line {number}: {TOO_LARGE}")
    try:
        return responder.reply(line) if line.strip() else b""
    except BadMessage as error:
        return fault(f"line {number}: {error}")
