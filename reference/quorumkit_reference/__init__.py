"""The reference engine. Each profile is a module of its own, imported on demand."""

from _quorumkit_common import __version__

__all__ = ["__version__"]
