"""A correct second implementation of `gate`, and the same with one mistake at a time."""

from collections.abc import Callable, Sequence

from quorumkit.faulty.gate import groups, medians, settings, verdicts, vetoes, votes
from quorumkit.faulty.gate.correct import Arbiter
from quorumkit.plugin import Engine, Fault

CORRECT: Callable[[], Engine] = Arbiter.start
FAULTS: Sequence[Fault] = (
    *settings.FAULTS,
    *votes.FAULTS,
    *vetoes.FAULTS,
    *groups.FAULTS,
    *medians.FAULTS,
    *verdicts.FAULTS,
)
