"""The values that the vote manager takes and gives."""

from enum import StrEnum

from msgspec import Struct


class Strategy(StrEnum):
    MAJORITY = "majority"
    SUPERMAJORITY = "supermajority"
    UNANIMOUS = "unanimous"
    THRESHOLD = "threshold"


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"


class Electorate(StrEnum):
    """Who votes: the roster at `propose` (QRM-8), or the current one (QRM-9)."""

    SNAPSHOT = "snapshot"
    LIVE = "live"


class Rejection(StrEnum):
    """When a proposal is rejected (QRM-12)."""

    UNREACHABLE = "unreachable"
    SYMMETRIC = "symmetric"


class Revote(StrEnum):
    """What a voter's opposite vote on the same proposal does (QRM-16)."""

    REFUSE = "refuse"
    VOID = "void"


class View(Struct, frozen=True):
    """A proposal at one moment."""

    status: Status
    strategy: Strategy
    voters: int
    """The size of the electorate."""
    required: int
    in_favour: int
    against: int
    flagged: tuple[str, ...]
    """The voters caught voting both ways, in the order caught."""


class Receipt(Struct, frozen=True):
    """What became of a vote."""

    counted: bool
    view: View


class Report(Struct, frozen=True):
    """A proposal as told to a person (QRM-19, QRM-20)."""

    decision: str
    """`approved`, `rejected` or `blocked`."""
    reason: str | None
    threshold: str
    in_favour: int
    against: int
    tallied: int
    missing: tuple[str, ...]


class Ballot(Struct, frozen=True):
    voter: str
    vote: bool


class Record(Struct, frozen=True):
    """A decision and the votes that were counted for it."""

    id: str
    type: str
    strategy: Strategy
    decision: Status
    voters: int
    required: int
    votes: tuple[Ballot, ...]
