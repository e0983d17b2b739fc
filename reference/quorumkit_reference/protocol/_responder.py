"""Answers one message of the adapter protocol, whatever carries it."""

import codecs
import json
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import msgspec

from quorumkit_reference.errors import EngineError
from quorumkit_reference.protocol._lines import MAX_MESSAGE, describe, fault
from quorumkit_reference.protocol._steps import Result, Step

__all__ = ["MAX_MESSAGE", "TOO_LARGE", "BadMessage", "Responder", "Run", "fault"]

TOO_LARGE = f"the message is larger than the limit of {MAX_MESSAGE // 2**20} MiB"

Run = Callable[[str, list[Step]], list[Result]]


class BadMessage(EngineError):
    """A request that is not a message of the protocol."""


class _Hello(msgspec.Struct, tag_field="cmd", tag="hello"):
    pass


class _Scenario(msgspec.Struct, tag_field="cmd", tag="run"):
    id: Any
    profile: str
    steps: list[Step]


_REQUEST = msgspec.json.Decoder(_Hello | _Scenario)


class Responder:
    def __init__(self, hello: Mapping[str, Any], run: Run) -> None:
        self._hello = _encode({"protocol": 1, **hello})
        self._run = run

    def reply(self, message: bytes) -> bytes:
        """One line of JSON. Raises `BadMessage`."""
        request = _decode(message)
        if isinstance(request, _Hello):
            return self._hello
        try:
            return _encode({"id": request.id, "results": self._run(request.profile, request.steps)})
        except Exception as error:
            return fault(describe(error), id=request.id)


def _decode(message: bytes) -> _Hello | _Scenario:
    request: _Hello | _Scenario
    try:
        try:
            request = _REQUEST.decode(message)
        except msgspec.DecodeError:
            # The slower reader also takes a lone surrogate, and says where the JSON breaks.
            text = message.removeprefix(codecs.BOM_UTF8).decode()
            request = msgspec.convert(json.loads(text, parse_constant=_refuse), _REQUEST.type)
    except msgspec.ValidationError as error:
        raise BadMessage(f"not a `hello` or `run` message: {error!s:.200}") from None
    except RecursionError:
        raise BadMessage("the message is nested too deeply") from None
    except ValueError as error:
        raise BadMessage(f"not JSON in UTF-8: {error}") from None
    return request


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"JSON has no {constant}")


def _encode(reply: Mapping[str, Any]) -> bytes:
    try:
        line = msgspec.json.encode(reply)
        # msgspec writes NaN as null, which could pass for a right answer.
        if b"null" not in line or msgspec.json.decode(line) == reply:
            return line + b"\n"
    except UnicodeEncodeError:
        pass
    return json.dumps(msgspec.to_builtins(reply), allow_nan=False).encode() + b"\n"
