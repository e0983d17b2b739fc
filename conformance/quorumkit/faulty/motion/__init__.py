"""A correct second implementation of `motion`, and the same with one mistake at a time."""

from collections.abc import Callable, Sequence

from quorumkit.faulty.motion import (
    arithmetic,
    changes,
    counting,
    deadlines,
    early,
    outcome,
    quorums,
    refusals,
)
from quorumkit.faulty.motion.correct import Governor
from quorumkit.plugin import Engine, Fault

CORRECT: Callable[[], Engine] = Governor.start
FAULTS: Sequence[Fault] = (
    *counting.FAULTS,
    *refusals.FAULTS,
    *deadlines.FAULTS,
    *quorums.FAULTS,
    *outcome.FAULTS,
    *early.FAULTS,
    *changes.FAULTS,
    *arithmetic.FAULTS,
)
