"""Arbiters with one known mistake each, and the correct one that they are made from."""

from collections.abc import Callable, Sequence

from quorumkit.plugin import Engine, Fault
from quorumkit.profiles.gate.faults import groups, medians, settings, verdicts, vetoes, votes
from quorumkit.profiles.gate.faults.specimen import Arbiter

__all__ = ["FAULTS", "SPECIMEN"]

SPECIMEN: Callable[[], Engine] = Arbiter.start
FAULTS: Sequence[Fault] = (
    *settings.FAULTS,
    *votes.FAULTS,
    *vetoes.FAULTS,
    *groups.FAULTS,
    *medians.FAULTS,
    *verdicts.FAULTS,
)
