"""A correct second implementation of `quorum`, and the same with one mistake at a time."""

from collections.abc import Callable, Sequence

from quorumkit.faulty.quorum import (
    audit,
    deciding,
    double_votes,
    electorate,
    input,
    reports,
    required,
)
from quorumkit.faulty.quorum.correct import Manager
from quorumkit.plugin import Engine, Fault

CORRECT: Callable[[], Engine] = Manager.start
FAULTS: Sequence[Fault] = (
    *required.FAULTS,
    *electorate.FAULTS,
    *deciding.FAULTS,
    *double_votes.FAULTS,
    *reports.FAULTS,
    *audit.FAULTS,
    *input.FAULTS,
)
