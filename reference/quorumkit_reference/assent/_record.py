"""The whole state of a proposal, and what makes such a record fit to adopt."""

from collections.abc import Collection
from enum import StrEnum

import msgspec

from quorumkit_reference.assent._errors import InvalidDelegation, InvalidRecord
from quorumkit_reference.assent._names import Names
from quorumkit_reference.assent._terms import Terms
from quorumkit_reference.errors import Refusal


class State(StrEnum):
    NO_RESPONSE = "NO_RESPONSE"
    ACCEPTED = "ACCEPTED"
    DECLINED = "DECLINED"
    NEEDS_CLARIFICATION = "NEEDS_CLARIFICATION"


class Answer(msgspec.Struct, frozen=True):
    """Where one recipient stands on one item."""

    recipient: str
    item: str
    state: State
    by: str | None = None
    scope: tuple[str, ...] | None = None
    """What the delegate held when answering; None unless a delegate answered."""
    note: str | None = None


class Grant(msgspec.Struct, frozen=True):
    delegator: str
    delegate: str
    scope: tuple[str, ...]


class Record(msgspec.Struct, frozen=True):
    """All that a successor needs (ASN-20)."""

    terms: Terms
    digest: str
    as_of: int
    answers: tuple[Answer, ...]
    delegations: tuple[Grant, ...]


Answers = dict[tuple[str, str], Answer]
"""By recipient and item, in the order of a record."""

Grants = dict[tuple[str, str], Grant]
"""By delegator and delegate."""


def unanswered(terms: Terms) -> Answers:
    """ASN-5."""
    return {
        (recipient, item.id): Answer(recipient, item.id, State.NO_RESPONSE)
        for recipient in terms.recipients
        for item in terms.items
    }


def make_grant(names: Names, by: str, to: str, scope: Collection[str]) -> Grant:
    """ASN-3, ASN-9."""
    items = names.scope_of(scope)
    names.require_recipient(by)
    if not items:
        raise InvalidDelegation("a grant needs at least one item in its scope")
    if to == by:
        raise InvalidDelegation(f"{by!r} must delegate to someone else")
    return Grant(by, to, items)


def adopted_answers(record: Record, slots: Answers) -> Answers:
    """The record's answer for each of the slots (ASN-22)."""
    given = {(answer.recipient, answer.item): answer for answer in record.answers}
    if len(given) != len(record.answers) or given.keys() != slots.keys():
        raise InvalidRecord("answers must have exactly one entry for each recipient and item")
    for answer in record.answers:
        _require_author(answer)
    return slots | given


def adopted_grants(record: Record, names: Names) -> Grants:
    """ASN-22."""
    try:
        grants = {
            (grant.delegator, grant.delegate): make_grant(
                names, grant.delegator, grant.delegate, grant.scope
            )
            for grant in record.delegations
        }
    except Refusal as refusal:
        raise InvalidRecord(f"a grant is invalid: {refusal}") from refusal
    if len(grants) != len(record.delegations):
        raise InvalidRecord("delegations must not repeat a grant")
    return grants


def _require_author(answer: Answer) -> None:
    if (answer.by is None) != (answer.state is State.NO_RESPONSE):
        raise InvalidRecord(f"{_entry(answer)} must have `by` exactly when it is answered")
    if answer.by not in (None, answer.recipient) and answer.item not in (answer.scope or ()):
        raise InvalidRecord(f"{_entry(answer)} is by a delegate whose scope lacks that item")


def _entry(answer: Answer) -> str:
    return f"the entry of {answer.recipient!r} for {answer.item!r}"
