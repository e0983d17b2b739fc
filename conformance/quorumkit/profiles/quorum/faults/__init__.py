"""A second implementation of the profile, and the mistakes that the suite must catch in it."""

from collections.abc import Callable, Sequence

from quorumkit.plugin import Engine, Fault
from quorumkit.profiles.quorum.faults import (
    _audit,
    _deciding,
    _double_votes,
    _electorate,
    _input,
    _reports,
    _required,
)
from quorumkit.profiles.quorum.faults._specimen import Manager

__all__ = ["FAULTS", "SPECIMEN"]

SPECIMEN: Callable[[], Engine] = Manager.start
FAULTS: Sequence[Fault] = (
    *_required.FAULTS,
    *_electorate.FAULTS,
    *_deciding.FAULTS,
    *_double_votes.FAULTS,
    *_reports.FAULTS,
    *_audit.FAULTS,
    *_input.FAULTS,
)
