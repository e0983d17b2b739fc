"""A correct second implementation of `assent`, and the same with one mistake at a time."""

from quorumkit.faulty.assent import (
    adoption,
    amendment,
    answers,
    authorization,
    binding,
    delegation,
    expiry,
    record,
    revocation,
    terms,
)
from quorumkit.faulty.assent.correct import Assent

_TOPICS = (
    binding,
    terms,
    answers,
    expiry,
    delegation,
    revocation,
    authorization,
    amendment,
    record,
    adoption,
)

CORRECT = Assent.start
FAULTS = tuple(fault for topic in _TOPICS for fault in topic.FAULTS)
