"""A second implementation of the profile, and the same with one mistake at a time."""

from quorumkit.profiles.assent.faults import (
    amendment,
    answers,
    authorization,
    binding,
    delegation,
    handover,
)
from quorumkit.profiles.assent.faults.specimen import Assent

__all__ = ["FAULTS", "SPECIMEN"]

SPECIMEN = Assent.start
FAULTS = tuple(
    fault
    for topic in (binding, answers, delegation, authorization, amendment, handover)
    for fault in topic.FAULTS
)
