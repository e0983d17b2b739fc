"""Arbiters with one known mistake each, and the correct one that they are made from."""

from collections.abc import Callable, Sequence

from quorumkit.plugin import Engine, Fault
from quorumkit.profiles.gate.faults import gates, settings, verdicts, vetoes, votes
from quorumkit.profiles.gate.faults.specimen import Arbiter

__all__ = ["FAULTS", "SPECIMEN"]

SPECIMEN: Callable[[], Engine] = Arbiter.start
FAULTS: Sequence[Fault] = (
    *settings.FAULTS,
    *votes.FAULTS,
    *vetoes.FAULTS,
    *gates.FAULTS,
    *verdicts.FAULTS,
)
