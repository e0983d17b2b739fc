"""The profile `threshold`: a proposal's outcome from approve, reject and abstain votes."""

from quorumkit_reference.threshold._errors import (
    DuplicateVote,
    InvalidParticipants,
    InvalidQuorum,
    InvalidThreshold,
    InvalidVote,
    NotParticipant,
    UnsupportedType,
)
from quorumkit_reference.threshold._rules import evaluate, tally
from quorumkit_reference.threshold._values import Ballot, Outcome, Proposal, Rule, Tally, Vote

__all__ = [
    "Ballot",
    "DuplicateVote",
    "InvalidParticipants",
    "InvalidQuorum",
    "InvalidThreshold",
    "InvalidVote",
    "NotParticipant",
    "Outcome",
    "Proposal",
    "Rule",
    "Tally",
    "UnsupportedType",
    "Vote",
    "evaluate",
    "tally",
]
