"""THR-17 and THR-18. The order of the tests is the order of the refusals."""

from collections import Counter
from collections.abc import Sequence

from quorumkit_reference.threshold._errors import (
    DuplicateVote,
    InvalidParticipants,
    InvalidQuorum,
    InvalidThreshold,
    InvalidVote,
    NotParticipant,
    UnsupportedType,
)
from quorumkit_reference.threshold._values import Ballot, Proposal, Rule, Vote

_RULES = tuple(Rule)
_VOTES = tuple(Vote)


def check_proposal(proposal: Proposal) -> None:
    if proposal.rule not in _RULES:
        raise UnsupportedType(f"the type {proposal.rule!r} is not one of {', '.join(Rule)}")
    size = len(proposal.participants)
    if not size:
        raise InvalidParticipants("a proposal needs at least one participant")
    if len(set(proposal.participants)) < size:
        raise InvalidParticipants(f"{_repeated(proposal.participants)!r} is listed twice")
    if proposal.threshold is not None and not _is_within(proposal.threshold, 1, size):
        raise InvalidThreshold(f"threshold {proposal.threshold!r} is not an integer in 1..{size}")
    if not _is_within(proposal.quorum, 0, size):
        raise InvalidQuorum(f"quorum {proposal.quorum!r} is not an integer in 0..{size}")


def check_votes(votes: Sequence[Vote]) -> None:
    for vote in votes:
        if vote not in _VOTES:
            raise InvalidVote(f"the vote {vote!r} is not one of {', '.join(Vote)}")


def check_voters(ballots: Sequence[Ballot], participants: Sequence[str]) -> None:
    voters = [ballot.voter for ballot in ballots]
    known = set(participants)
    for voter in voters:
        if voter not in known:
            raise NotParticipant(f"{voter!r} is not a participant")
    if len(set(voters)) < len(voters):
        raise DuplicateVote(f"{_repeated(voters)!r} has voted more than once")


def _is_within(value: object, low: int, high: int) -> bool:
    # Not `isinstance`, for which a boolean is an integer.
    return type(value) is int and low <= value <= high


def _repeated(names: Sequence[str]) -> str:
    return Counter(names).most_common()[0][0]
