"""Serves an adapter: answers the protocol's messages, one at a time or on standard input."""

import codecs
import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import msgspec

from _quorumkit_common.errors import KitError
from _quorumkit_common.lines import MAX_MESSAGE, answer_lines, describe, fault

TOO_LARGE = f"the message is larger than the limit of {MAX_MESSAGE // 2**20} MiB"

Run = Callable[[str, list[dict[str, Any]]], list[dict[str, Any]]]
Encode = Callable[[Mapping[str, Any]], bytes]


class BadMessage(KitError):
    """A request that is not a message of the protocol."""


class _Hello(msgspec.Struct, tag_field="cmd", tag="hello"):
    pass


class _Scenario(msgspec.Struct, tag_field="cmd", tag="run"):
    id: Any
    profile: str
    steps: list[dict[str, Any]]


_REQUEST = msgspec.json.Decoder(_Hello | _Scenario)
_REPLY = json.JSONEncoder(
    allow_nan=False, check_circular=False, separators=(",", ":"), default=msgspec.to_builtins
)


def encode_strictly(reply: Mapping[str, Any]) -> bytes:
    """Refuses NaN. msgspec would write it as null, which could pass for a right answer."""
    return _REPLY.encode(reply).encode()


class Responder:
    def __init__(self, hello: Mapping[str, Any], run: Run, encode: Encode) -> None:
        self._encode = encode
        self._hello = encode({"protocol": 1, **hello}) + b"\n"
        self._run = run

    def reply(self, message: bytes) -> bytes:
        """One line of JSON. Raises `BadMessage`."""
        request = _decode(message)
        if isinstance(request, _Hello):
            return self._hello
        try:
            results = self._run(request.profile, request.steps)
            return self._encode({"id": request.id, "results": results}) + b"\n"
        except Exception as error:
            return fault(describe(error), id=request.id)


def _decode(message: bytes) -> _Hello | _Scenario:
    try:
        request: _Hello | _Scenario = _REQUEST.decode(message.removeprefix(codecs.BOM_UTF8))
    except msgspec.ValidationError as error:
        raise BadMessage(f"not a `hello` or `run` message: {error!s:.200}") from None
    except RecursionError:
        raise BadMessage("the message is nested too deeply") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadMessage(f"not JSON in UTF-8: {error}") from None
    return request


def serve(hello: Mapping[str, Any], run: Run, encode: Encode = encode_strictly) -> None:
    """Answers `hello` as given, and each scenario with `run(profile, steps)`, until input ends.

    An exception in `run`, or a line that is no request, gets a `fault` reply.
    Whatever `run` prints goes to standard error.
    """
    answer_lines(partial(_reply, Responder(hello, run, encode)))


def _reply(responder: Responder, line: bytes, number: int) -> bytes:
    if len(line) > MAX_MESSAGE:
        return fault(f"line {number}: {TOO_LARGE}")
    try:
        return responder.reply(line) if line.strip() else b""
    except BadMessage as error:
        return fault(f"line {number}: {error}")
