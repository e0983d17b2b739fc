"""A conformance kit for software that makes group decisions.

This is all that an adapter in Python needs. A new profile uses `quorumkit.plugin`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

from _quorumkit_common import __version__

__all__ = ["Adapter", "__version__", "serve"]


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

    from _quorumkit_common import serving

    with contextlib.redirect_stdout(sys.stderr):
        hello = adapter.hello()
    serving.serve(hello, adapter.run)
