"""The profile `quorum`: yes-or-no proposals over a changing roster, with an audit log."""

from quorumkit_reference.quorum._audit import AuditLog, Verification
from quorumkit_reference.quorum._chain import LogState
from quorumkit_reference.quorum._errors import (
    AlreadyDecided,
    AlreadyVoted,
    DuplicateProposal,
    EmptyRoster,
    InvalidVote,
    NotMember,
    TamperedLog,
    UnknownProposal,
    UnknownStrategy,
)
from quorumkit_reference.quorum._manager import VoteManager
from quorumkit_reference.quorum._values import (
    Ballot,
    Electorate,
    Receipt,
    Record,
    Rejection,
    Report,
    Revote,
    Status,
    Strategy,
    View,
)

__all__ = [
    "AlreadyDecided",
    "AlreadyVoted",
    "AuditLog",
    "Ballot",
    "DuplicateProposal",
    "Electorate",
    "EmptyRoster",
    "InvalidVote",
    "LogState",
    "NotMember",
    "Receipt",
    "Record",
    "Rejection",
    "Report",
    "Revote",
    "Status",
    "Strategy",
    "TamperedLog",
    "UnknownProposal",
    "UnknownStrategy",
    "Verification",
    "View",
    "VoteManager",
]
