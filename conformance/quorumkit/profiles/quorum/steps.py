"""The operations of `quorum`, and shorthands with which generators write them."""

from typing import Annotated, Any, Literal, get_args

from msgspec import UNSET, Meta, UnsetType

from quorumkit.plugin import (
    Identifier,
    Integer,
    Shape,
    Step,
    StepType,
    StepTypes,
    fields,
    needs,
    valid,
)

Name = Annotated[
    Identifier,
    Meta(
        pattern=r"^[A-Za-z0-9_-]{1,128}$(?!\n)",
        description="1 to 128 of the characters A-Z a-z 0-9 _ -",
    ),
]
Strategy = Literal["majority", "supermajority", "unanimous", "threshold"]
Edit = Literal["flip-vote", "drop-vote", "flip-decision", "drop-record"]

STRATEGIES = get_args(Strategy)
FIXED_STRATEGIES = STRATEGIES[:3]
VOTE_EDITS, RECORD_EDITS = get_args(Edit)[:2], get_args(Edit)[2:]
ROSTER_CHANGES = ("join", "leave")
LARGEST_ROSTER = 100
VIEW = ("status", "strategy", "voters", "required", "for", "against", "flagged")


class Init(StepType, frozen=True):
    """Sets the roster and the default strategy. The result has the roster's size."""

    members: list[Name]
    strategy: Strategy = "majority"

    RESULT = fields("members")
    OPENS = True


class Join(StepType, frozen=True):
    """Adds a member to the roster. The result has the roster's size."""

    member: Name

    RESULT = fields("members")


class Leave(StepType, frozen=True):
    """Removes a member from the roster. The result has the roster's size."""

    member: Name

    RESULT = fields("members")
    REFUSALS = ("not-member",)


class Propose(StepType, frozen=True):
    """Makes a proposal, and shows how it stands."""

    id: Name
    type: Name
    strategy: Annotated[
        str,
        Meta(min_length=1, description="a name", extra={"default": "that of `init`"}),
        valid(Strategy),
    ] = "majority"
    min_votes: Integer | UnsetType = UNSET
    wait_for_all: Annotated[bool, needs("wait-for-all")] = False

    RESULT = fields(*VIEW)
    REFUSALS = ("unknown-strategy", "duplicate-proposal", "empty-roster")


class Vote(StepType, frozen=True):
    """Casts a vote on a proposal, and shows whether it counted and how the proposal stands."""

    id: Name
    voter: Name
    vote: Annotated[Any, valid(bool)]

    RESULT = fields("counted", *VIEW)
    REFUSALS = (
        "unknown-proposal",
        "already-decided",
        "not-member",
        "invalid-vote",
        "already-voted",
    )


class Status(StepType, frozen=True):
    """Shows how a proposal stands."""

    id: Name

    RESULT = fields(*VIEW)
    REFUSALS = ("unknown-proposal",)
    READS_ONLY = True


class Report(StepType, frozen=True):
    """Gives a proposal's decision, with its threshold and those who have not voted."""

    id: Name

    RESULT = fields("decision", "reason", "threshold", "for", "against", "tallied", "missing")
    REFUSALS = ("unknown-proposal",)
    FEATURES = ("report",)
    READS_ONLY = True


class AuditList(StepType, frozen=True):
    """Lists the record of each decision, oldest first."""

    RESULT = fields(records=Shape(each=fields("id", "type", "strategy", "decision", "votes")))
    FEATURES = ("audit",)
    READS_ONLY = True


class AuditVerify(StepType, frozen=True):
    """Verifies the stored record of one proposal's decision."""

    id: Name

    RESULT = fields("valid", "invalid_votes")
    FEATURES = ("audit",)
    READS_ONLY = True


class AuditVerifyLog(StepType, frozen=True):
    """Verifies the whole audit log."""

    RESULT = fields("valid")
    FEATURES = ("audit", "audit-chain")
    READS_ONLY = True


class Tamper(StepType, frozen=True):
    """The adapter itself edits a stored record, as someone without the signing key could."""

    id: Name
    edit: Edit
    voter: Name | UnsetType = UNSET

    FEATURES = ("audit",)


class Restart(StepType, frozen=True):
    """Drops all that is held in memory, and keeps the stored records."""

    FEATURES = ("audit",)


OPERATIONS = StepTypes(
    *(Init, Join, Leave, Propose, Vote, Status, Report),
    *(AuditList, AuditVerify, AuditVerifyLog, Tamper, Restart),
)


def members(size: int) -> list[str]:
    return [f"m{number}" for number in range(1, size + 1)]


def init(roster: list[str]) -> Step:
    return {"op": "init", "members": roster}


def join(member: str) -> Step:
    return {"op": "join", "member": member}


def leave(member: str) -> Step:
    return {"op": "leave", "member": member}


def propose(proposal: str, kind: str = "deploy", **options: Any) -> Step:
    return {"op": "propose", "id": proposal, "type": kind, **options}


def vote(proposal: str, voter: str, value: object) -> Step:
    return {"op": "vote", "id": proposal, "voter": voter, "vote": value}


def status(proposal: str) -> Step:
    return {"op": "status", "id": proposal}


def verify(proposal: str) -> Step:
    return {"op": "audit_verify", "id": proposal}
