"""Serves the adapter in a project's Python, and turns to the kit's own when an import fails."""

from __future__ import annotations

import dataclasses
import json
import os
import subprocess
import sys
from enum import Enum
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NoReturn

from _quorumkit_common.errors import KitError
from _quorumkit_common.lines import answer_lines, describe, diverted_stdout, fault
from quorumkit import Adapter
from quorumkit._kit.host.loading import load, summary

_LONGEST_SUMMARY = 900
"""Two must fit in the end of standard error that the kit keeps."""


def serve(module: str, name: str, own_host: list[str]) -> None:
    """`own_host` is the command that serves the same adapter in the kit's Python."""
    fallback = _Fallback(own_host)
    try:
        with diverted_stdout():
            adapter = load(module, name)
            hello = _encode({"protocol": 1, **adapter.hello()})
    except (Exception, SystemExit) as error:
        fallback.take_over(summary(error))
    answer_lines(partial(_reply, adapter, hello, fallback))


def _reply(adapter: Adapter, hello: bytes, fallback: _Fallback, line: bytes, _: int) -> bytes:
    if not line:
        return b""
    request = json.loads(line.decode())
    if request["cmd"] == "hello":
        return hello
    id = request["id"]
    try:
        return _encode({"id": id, "results": adapter.run(request["profile"], request["steps"])})
    # A module that was written for a later Python fails to import with a SyntaxError.
    except (ImportError, SyntaxError, _NotJson) as error:
        return fallback.retry(line, id, describe(error))
    except Exception as error:
        return fault(describe(error), id=id)


class _Fallback:
    """Runs the adapter in the kit's Python, in the folder and environment of the start."""

    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._folder = Path.cwd()
        self._environ = dict(os.environ)

    def take_over(self, why: str) -> NoReturn:
        os.chdir(self._folder)
        # An argument can hold neither a NUL nor half a surrogate pair.
        why = why[:_LONGEST_SUMMARY].replace("\0", "").encode(errors="replace").decode()
        os.execve(self._command[0], [*self._command, why], self._environ)

    def retry(self, request: bytes, id: object, why: str) -> bytes:
        """The reply to one scenario, which failed here for the reason `why`."""
        if self._process is None:
            return fault(why, id=id)
        reply = _exchange(self._process, request)
        if not reply:
            sys.exit(f"{why}\nThe adapter then ended in the kit's Python, {self._command[0]}.")
        if second := json.loads(reply).get("fault"):
            return fault(f"{why}; then in the kit's Python: {second}", id=id)
        return reply

    @cached_property
    def _process(self) -> subprocess.Popen[bytes] | None:
        """The second host, or `None` if the adapter does not start there either."""
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            self._command, cwd=self._folder, env=self._environ, stdin=pipe, stdout=pipe
        )
        return process if _exchange(process, b'{"cmd": "hello"}') else None


def _exchange(process: subprocess.Popen[bytes], request: bytes) -> bytes:
    assert process.stdin and process.stdout
    process.stdin.write(request + b"\n")
    process.stdin.flush()
    return process.stdout.readline()


class _NotJson(KitError):
    """A result has a type, such as a Decimal, that only the kit's Python can write as JSON."""


def _plain(value: Any) -> object:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, (set, frozenset)):
        return list(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    raise TypeError(f"a {type(value).__name__} cannot be written as JSON")


_ENCODER = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=_plain)


def _encode(reply: dict[str, Any]) -> bytes:
    try:
        return _ENCODER.encode(reply).encode() + b"\n"
    except TypeError as error:
        raise _NotJson(error) from None
