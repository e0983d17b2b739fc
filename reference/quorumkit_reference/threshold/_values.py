"""The values that the evaluator takes and gives."""

from enum import StrEnum

from msgspec import Struct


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
