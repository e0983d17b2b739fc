"""The profile `threshold`: a proposal's outcome from approve, reject and abstain votes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct

from quorumkit_reference.errors import Refusal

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

# --- Operations ---


class Rule(StrEnum):
    """What the specification calls a proposal's type."""

    CONSENSUS = "consensus"
    MAJORITY = "majority"
    THRESHOLD = "threshold"


class Vote(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    ABSTAIN = "abstain"


class Outcome(StrEnum):
    APPROVED = "approved"
    REJECTED = "rejected"
    INCONCLUSIVE = "inconclusive"
    PENDING = "pending"


class Ballot(Struct, frozen=True):
    voter: str
    vote: Vote


class Tally(Struct, frozen=True):
    approve: int
    reject: int
    abstain: int


class Proposal(Struct, frozen=True, kw_only=True):
    rule: Rule
    participants: tuple[str, ...]
    expires: int
    """The last Unix second in which it is open."""
    threshold: int | None = None
    """The approvals that `Rule.THRESHOLD` needs; by default, a majority."""
    quorum: int = 0
    """The votes that must be cast before any rule decides."""


# Python 3.11 is slow to look up a member of an enum, and plain text is quicker to compare.
_RULES = tuple(rule.value for rule in Rule)
_CONSENSUS, _MAJORITY, _ = _RULES
_VOTES = tuple(vote.value for vote in Vote)
_APPROVE, _REJECT, _ABSTAIN = _VOTES
_APPROVED, _REJECTED, _INCONCLUSIVE, _PENDING = Outcome

# --- Counting and time ---


def tally(ballots: Iterable[Ballot]) -> Tally:
    """Counts each kind of vote (THR-1)."""
    return _count([ballot.vote for ballot in ballots])


def _count(votes: list[str]) -> Tally:
    approve, reject, abstain = votes.count(_APPROVE), votes.count(_REJECT), votes.count(_ABSTAIN)
    if approve + reject + abstain < len(votes):  # THR-18, THR-20
        raise InvalidVote(
            f"the vote {next(vote for vote in votes if vote not in _VOTES)!r} "
            f"is not one of {', '.join(Vote)}"
        )
    return Tally(approve, reject, abstain)


def evaluate(proposal: Proposal, ballots: Sequence[Ballot], *, now: int) -> Outcome:
    """The outcome at the Unix second `now`. It depends on the arguments alone (THR-4)."""
    voters = [ballot.voter for ballot in ballots]
    return outcome_of(proposal, voters, [ballot.vote for ballot in ballots], now)


def outcome_of(proposal: Proposal, voters: list[str], votes: list[str], now: int) -> Outcome:
    """As `evaluate`, with each ballot's voter and vote at the same place in two lists."""
    participants = _checked_participants(proposal)
    counts = _count(votes)
    _check_voters(voters, participants)
    outcome = _before_expiry(proposal, counts, len(votes))
    if now > proposal.expires and outcome is _PENDING:  # THR-2, THR-3
        return _INCONCLUSIVE
    return outcome


# --- Quorum ---


def _before_expiry(proposal: Proposal, counts: Tally, cast: int) -> Outcome:
    """Waits for the quorum, and then applies the rule of the type (THR-5 to THR-7)."""
    if cast < proposal.quorum:
        return _PENDING
    size = len(proposal.participants)
    if proposal.rule == _CONSENSUS:
        return _by_consensus(counts, size, size - cast)
    if proposal.rule == _MAJORITY:
        return _by_majority(counts, size // 2 + 1, size - cast)
    return _by_threshold(counts, proposal.threshold or size // 2 + 1, size - cast)  # THR-15


# --- Type `consensus` ---


def _by_consensus(counts: Tally, size: int, left: int) -> Outcome:
    if counts.approve == size:  # THR-8
        return _APPROVED
    if counts.reject:  # THR-9
        return _REJECTED
    return _PENDING if left else _INCONCLUSIVE  # THR-10


# --- Type `majority` ---


def _by_majority(counts: Tally, majority: int, left: int) -> Outcome:
    if counts.approve >= majority:  # THR-11
        return _APPROVED
    if counts.reject >= majority:  # THR-12
        return _REJECTED
    return _PENDING if left else _INCONCLUSIVE  # THR-13


# --- Type `threshold` ---


def _by_threshold(counts: Tally, threshold: int, left: int) -> Outcome:
    if counts.approve >= threshold:  # THR-14
        return _APPROVED
    return _REJECTED if counts.approve + left < threshold else _PENDING  # THR-16


# --- Refusals ---
# The checks run in the order in which THR-17 and THR-18 list the refusals.


class UnsupportedType(Refusal):
    """The proposal's rule is none of the three."""

    code = "unsupported-type"


class InvalidParticipants(Refusal):
    """There is no participant, or one is listed twice."""

    code = "invalid-participants"


class InvalidThreshold(Refusal):
    """The threshold is not an integer from 1 to the number of participants."""

    code = "invalid-threshold"


class InvalidQuorum(Refusal):
    """The quorum is not an integer from 0 to the number of participants."""

    code = "invalid-quorum"


class InvalidVote(Refusal):
    """A vote is none of the three kinds."""

    code = "invalid-vote"


class NotParticipant(Refusal):
    """A voter is not a participant."""

    code = "not-participant"


class DuplicateVote(Refusal):
    """A voter has two ballots."""

    code = "duplicate-vote"


def _checked_participants(proposal: Proposal) -> set[str]:
    """Checks the whole proposal, and returns its participants."""
    if proposal.rule not in _RULES:
        raise UnsupportedType(f"the type {proposal.rule!r} is not one of {', '.join(Rule)}")
    size = len(proposal.participants)
    if not size:
        raise InvalidParticipants("a proposal needs at least one participant")
    participants = set(proposal.participants)
    if len(participants) < size:
        raise InvalidParticipants(f"{_repeated(proposal.participants)!r} is listed twice")
    if proposal.threshold is not None and not _is_within(proposal.threshold, 1, size):
        raise InvalidThreshold(f"threshold {proposal.threshold!r} is not an integer in 1..{size}")
    if not _is_within(proposal.quorum, 0, size):
        raise InvalidQuorum(f"quorum {proposal.quorum!r} is not an integer in 0..{size}")
    return participants


def _check_voters(voters: list[str], participants: set[str]) -> None:
    distinct = set(voters)
    if not distinct <= participants:
        raise NotParticipant(
            f"{next(voter for voter in voters if voter not in participants)!r} is not a participant"
        )
    if len(distinct) < len(voters):
        raise DuplicateVote(f"{_repeated(voters)!r} has voted more than once")


def _is_within(value: object, low: int, high: int) -> bool:
    # Not `isinstance`, for which a boolean is an integer.
    return type(value) is int and low <= value <= high


def _repeated(names: Sequence[str]) -> str:
    return Counter(names).most_common()[0][0]
