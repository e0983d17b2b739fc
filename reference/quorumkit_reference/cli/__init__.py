"""The command `quorumkit-reference`."""

from quorumkit_reference.cli._commands import main

__all__ = ["main"]
