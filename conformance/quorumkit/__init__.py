"""A conformance kit for software that makes group decisions.

This is all that an adapter in Python needs. A new profile uses `quorumkit.plugin`.
"""

from quorumkit._adapter import Adapter, serve
from quorumkit_reference import __version__

__all__ = ["Adapter", "__version__", "serve"]
