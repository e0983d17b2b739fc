"""The operations of `threshold`, and shorthands with which generators write them."""

from functools import lru_cache
from string import ascii_lowercase
from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import UNSET

from quorumkit.plugin import (
    Count,
    Identifier,
    Object,
    Positive,
    Step,
    StepType,
    StepTypes,
    Time,
    fields,
    valid,
)

ProposalType = Literal["consensus", "majority", "threshold"]
VoteKind = Literal["approve", "reject", "abstain"]
TYPES, KINDS = get_args(ProposalType), get_args(VoteKind)
UNSUPPORTED_TYPES = ("ranked", "allocation")


class Vote(Object, frozen=True):
    voter: Identifier
    vote: Annotated[Any, valid(VoteKind)]


class Tally(StepType, frozen=True):
    """Counts the votes of each kind."""

    votes: list[Vote]

    RESULT = fields(*KINDS)


class Evaluate(StepType, frozen=True):
    """Says whether a proposal is approved, rejected, inconclusive or still pending."""

    type: Annotated[str, valid(ProposalType)]
    participants: list[Identifier]
    votes: list[Vote]
    expires: Time
    now: Time
    threshold: Annotated[Any, valid(Positive)] = UNSET
    quorum: Annotated[Any, valid(Count)] = UNSET

    RESULT = fields("outcome")
    REFUSALS = (
        "unsupported-type",
        "invalid-participants",
        "invalid-threshold",
        "invalid-quorum",
        "invalid-vote",
        "not-participant",
        "duplicate-vote",
    )


OPERATIONS = StepTypes(Tally, Evaluate)

Votes: TypeAlias = list[dict[str, str]]

# These times are still open for an implementation that reads the real clock, compares text or
# counts milliseconds. So such a bug fails only the checks of time.
EXPIRES = 2_000_000_000
OPEN = 1000

LOOK_ALIKES = (
    ("a", "A", " a", "a ", "a\t", "а"),
    ("é", "e\u0301", "É", "e"),
    ("ss", "ß", "SS", "ı", "i", "İ"),
    ("1", "01", "1.0", "1e0", "+1", "１"),
    ("0", "-0", "00", "9", "10", "-1"),
    ("9007199254740992", "9007199254740993", "NaN"),
    ("名", "前", "😀", "😁", "\uff5e", "❤", "❤\ufe0f"),
    ("b", "c", "b,c", "b|c", "b:approve", "b c", "b\nc"),
    ("b.c", "b*", "b/c", "b\\c", 'b"c', "b\0c", "b\0d"),
    ("Aa", "BB", "null", "undefined", "true", "false", "no"),
    ("approve", "reject", "abstain", "voter", "pending"),
    ("x" * 64, "x" * 65, "x" * 300 + "a", "x" * 300 + "b"),
)
"""Families of different identifiers that careless handling would merge or mangle."""


def bare_majority(size: int) -> int:
    return size // 2 + 1


@lru_cache(maxsize=16)
def group(size: int) -> list[str]:
    if size <= len(ascii_lowercase):
        return list(ascii_lowercase[:size])
    return [f"p{number}" for number in range(1, size + 1)]


@lru_cache(maxsize=16)
def _unanimous(size: int, kind: str) -> Votes:
    return [{"voter": voter, "vote": kind} for voter in group(size)]


def cast(size: int, approve: int, reject: int = 0, abstain: int = 0) -> Votes:
    """Votes from the first members of `group(size)`."""
    sided = approve + reject
    return (
        _unanimous(size, "approve")[:approve]
        + _unanimous(size, "reject")[approve:sided]
        + _unanimous(size, "abstain")[sided : sided + abstain]
    )


def proposal(type_: str, participants: list[str], votes: Votes, **others: object) -> Step:
    """An `evaluate` step, open unless `others` gives the times."""
    return {
        "op": "evaluate",
        "type": type_,
        "participants": participants,
        "votes": votes,
        "expires": EXPIRES,
        "now": OPEN,
        **others,
    }


def tally(votes: Votes) -> Step:
    return {"op": "tally", "votes": votes}
