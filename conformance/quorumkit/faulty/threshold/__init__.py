"""A correct second implementation of `threshold`, and the same with one mistake at a time."""

from collections.abc import Callable, Sequence

from quorumkit.faulty.threshold import counting, refusals, rules, waiting
from quorumkit.faulty.threshold.correct import Evaluator
from quorumkit.plugin import Engine, Fault

CORRECT: Callable[[], Engine] = Evaluator.start
FAULTS: Sequence[Fault] = (*counting.FAULTS, *waiting.FAULTS, *rules.FAULTS, *refusals.FAULTS)
