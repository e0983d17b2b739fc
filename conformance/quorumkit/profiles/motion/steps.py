"""The operations of `motion`, and shorthands with which generators write them."""

from collections.abc import Mapping
from typing import Annotated, Literal, get_args

from msgspec import UNSET, Meta, UnsetType

from quorumkit.plugin import (
    Duration,
    Identifier,
    Object,
    Step,
    StepType,
    StepTypes,
    fields,
    needs,
    role,
)

Name = Annotated[Identifier, Meta(max_length=128, description="text of 1 to 128 characters")]
Weight = Annotated[
    str,
    Meta(
        pattern=r"^(0|[1-9][0-9]{0,28})$(?!\n)",
        description='a whole number below 2^96 as text, such as "5"',
    ),
]
Percent = Annotated[int, Meta(ge=0, le=100)]
Kind = Literal["approve", "reject", "abstain", "veto"]

KINDS = get_args(Kind)
SHORTEST_PERIOD, LONGEST_PERIOD = 3600, 2_592_000
NARROW, WIDE = 10**12, 2**96 - 1
"""The greatest weight of a body, without and with the feature `wide`."""
MOST_NAMES = 300
END_OF_TIME = 10**9
CHANGES = ("reweigh", "set_quorum")


class Member(Object, frozen=True):
    voter: Name
    weight: Weight


class Init(StepType, frozen=True):
    """Sets up the body and its rule. Then the clock moves on by one second."""

    members: list[Member]
    period: Annotated[int, role("duration"), Meta(ge=SHORTEST_PERIOD, le=LONGEST_PERIOD)]
    quorum: Annotated[Percent | UnsetType, needs("quorum-share")] = UNSET
    quorum_weight: Annotated[Weight | UnsetType, needs("quorum-weight")] = UNSET
    support: Annotated[int, Meta(ge=50, le=99), needs("support-share")] = 50
    veto: Annotated[Annotated[int, Meta(ge=1, le=99)] | UnsetType, needs("veto")] = UNSET

    OPENS = True


class Propose(StepType, frozen=True):
    """Opens a motion. Then the clock moves on by one second, even after a refusal."""

    id: Name

    REFUSALS = ("refused",)


class Vote(StepType, frozen=True):
    """Casts a vote on a motion."""

    id: Name
    voter: Name
    vote: Kind

    REFUSALS = ("refused",)


class Status(StepType, frozen=True):
    """Gives a motion's outcome and its sums, as text. `veto` is there only if `init` has one."""

    id: Name

    RESULT = fields("outcome", *KINDS)
    READS_ONLY = True


class Advance(StepType, frozen=True):
    """Moves the clock on."""

    seconds: Duration


class Reweigh(StepType, frozen=True):
    """Sets anyone's weight. Then the clock moves on by one second."""

    voter: Name
    weight: Weight

    FEATURES = ("reweigh",)


class SetQuorum(StepType, frozen=True):
    """Sets the quorum, in percent. Then the clock moves on by one second."""

    quorum: Percent

    FEATURES = ("quorum-share", "rule-change")


OPERATIONS = StepTypes(Init, Propose, Vote, Status, Advance, Reweigh, SetQuorum)


def init(weights: Mapping[str, int], period: int = SHORTEST_PERIOD, **terms: int) -> Step:
    members = [{"voter": voter, "weight": str(weight)} for voter, weight in weights.items()]
    written = {key: str(value) if key == "quorum_weight" else value for key, value in terms.items()}
    return {"op": "init", "members": members, "period": period, **written}


def propose(motion: str) -> Step:
    return {"op": "propose", "id": motion}


def vote(motion: str, voter: str, kind: str) -> Step:
    return {"op": "vote", "id": motion, "voter": voter, "vote": kind}


def status(motion: str) -> Step:
    return {"op": "status", "id": motion}


def advance(seconds: int) -> Step:
    return {"op": "advance", "seconds": seconds}


def reweigh(voter: str, weight: int) -> Step:
    return {"op": "reweigh", "voter": voter, "weight": str(weight)}


def set_quorum(quorum: int) -> Step:
    return {"op": "set_quorum", "quorum": quorum}
