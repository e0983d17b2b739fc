"""A second implementation of the profile, and the same with one mistake at a time."""

from quorumkit.profiles.assent.faults import (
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
from quorumkit.profiles.assent.faults.specimen import Assent

__all__ = ["FAULTS", "SPECIMEN"]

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

SPECIMEN = Assent.start
FAULTS = tuple(fault for topic in _TOPICS for fault in topic.FAULTS)
