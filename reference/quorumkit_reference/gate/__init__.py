"""The profile `gate`: a verdict from the typed votes of a panel of roles."""

from quorumkit_reference.gate._arbiter import Arbiter
from quorumkit_reference.gate._errors import (
    DuplicateVote,
    InvalidGate,
    InvalidPanel,
    InvalidRoster,
    MalformedVote,
    MissingVote,
    UnknownRole,
)
from quorumkit_reference.gate._inputs import Knobs, Vote
from quorumkit_reference.gate._roster import DEFAULT_ROLES, Group, Role, Roster
from quorumkit_reference.gate._values import (
    Ceiling,
    Confidence,
    Decision,
    Denominators,
    EmptyGroup,
    EvenMedian,
    Gates,
    MissingVotes,
    Rating,
    Stance,
    Verdict,
)

__all__ = [
    "DEFAULT_ROLES",
    "Arbiter",
    "Ceiling",
    "Confidence",
    "Decision",
    "Denominators",
    "DuplicateVote",
    "EmptyGroup",
    "EvenMedian",
    "Gates",
    "Group",
    "InvalidGate",
    "InvalidPanel",
    "InvalidRoster",
    "Knobs",
    "MalformedVote",
    "MissingVote",
    "MissingVotes",
    "Rating",
    "Role",
    "Roster",
    "Stance",
    "UnknownRole",
    "Verdict",
    "Vote",
]
