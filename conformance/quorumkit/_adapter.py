"""The interface of an adapter that is a Python object."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class Adapter(Protocol):
    """The protocol's two exchanges as methods. An adapter need not inherit from this."""

    def hello(self) -> Mapping[str, Any]:
        """Who is under test and what it claims: `implementation` and `profiles`."""

    def run(self, profile: str, steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """One result for each step, starting from fresh state. An exception counts as a crash."""


def serve(adapter: Adapter) -> None:
    """Speaks the protocol on standard input and output until the input ends.

    Whatever the adapter prints goes to standard error.
    """
    import contextlib
    import sys

    from quorumkit_reference.protocol import stdio

    with contextlib.redirect_stdout(sys.stderr):
        hello = adapter.hello()
    stdio.serve(hello, adapter.run)
