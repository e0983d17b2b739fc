"""Faults of the kinds that production code has, written from the specifications alone.

Their authors never saw the suite, and the kit's catalogue does not have them. Each class has a
`KIND`, and a `WITNESS`: a specified scenario on which it goes wrong, after `EARLIER` if it has one.
"""

from importlib import import_module
from typing import Any

from quorumkit.plugin import Fault

BATCHES = ("first", "second", "third")


def fresh_faults(profile: str) -> list[tuple[str, Fault]]:
    """Each with its batch."""
    return [
        (batch, fault)
        for batch in BATCHES
        for fault in import_module(f"{__name__}.{batch}.{profile}").FAULTS
    ]


def class_of(fault: Fault) -> Any:
    """A written fault is a class, and `start` is one of its class methods."""
    return fault.start.__self__  # type: ignore[attr-defined]
