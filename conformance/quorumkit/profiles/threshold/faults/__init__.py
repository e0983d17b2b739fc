"""Evaluators with one known mistake each, and the correct one that they are made from."""

from collections.abc import Callable, Sequence

from quorumkit.plugin import Engine, Fault
from quorumkit.profiles.threshold.faults import counting, refusals, rules, waiting
from quorumkit.profiles.threshold.faults.specimen import Evaluator

__all__ = ["FAULTS", "SPECIMEN"]

SPECIMEN: Callable[[], Engine] = Evaluator.start
FAULTS: Sequence[Fault] = (*counting.FAULTS, *waiting.FAULTS, *rules.FAULTS, *refusals.FAULTS)
