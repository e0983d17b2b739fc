"""The ways to reach an implementation, behind one small interface. Each is a module here."""

from quorumkit.adapters._interface import (
    Breakdown,
    Broken,
    Claim,
    Connection,
    Declared,
    Hello,
    Identity,
    Reply,
    Traits,
    Transport,
)

__all__ = [
    "Breakdown",
    "Broken",
    "Claim",
    "Connection",
    "Declared",
    "Hello",
    "Identity",
    "Reply",
    "Traits",
    "Transport",
]
