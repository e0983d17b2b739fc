"""The reference engine. Each profile is a module of its own, imported on demand."""

from quorumkit_reference._version import __version__

__all__ = ["__version__"]
