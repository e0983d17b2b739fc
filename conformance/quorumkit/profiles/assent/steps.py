"""The operations of `assent`, and shorthands with which generators write them."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import UNSET, UnsetType

from quorumkit.plugin import (
    Duration,
    Identifier,
    Object,
    Positive,
    Shape,
    Step,
    StepType,
    StepTypes,
    Text,
    Time,
    fields,
    valid,
)

Json: TypeAlias = dict[str, Any]
Answer = Literal["ACCEPTED", "DECLINED", "NEEDS_CLARIFICATION"]

ANSWERS: tuple[str, ...] = get_args(Answer)
ACCEPTED, DECLINED, QUESTION = ANSWERS
SILENT = "NO_RESPONSE"
STATES = (SILENT, *ANSWERS)

# A step names a digest in place of its value, so that it stays right while the terms shrink.
DIGEST = "$digest"
PREVIOUS_DIGEST = "$previous-digest"


class Item(Object, frozen=True):
    id: Identifier
    text: Text


class AtLeast(Object, frozen=True):
    at_least: Positive


class Terms(Object, frozen=True):
    id: Identifier
    version: Positive
    recipients: list[Identifier]
    items: list[Item]
    rule: Literal["all", "majority"] | AtLeast
    expires: Time
    silence_agreed_by: list[Identifier]


class Entry(Object, frozen=True):
    """One recipient's state for one item, in a record."""

    recipient: Identifier
    item: Identifier
    state: Annotated[Any, valid(Literal[Answer, "NO_RESPONSE"])]
    by: Identifier | None
    scope: list[Identifier] | None
    note: Text | None


class Grant(Object, frozen=True):
    delegator: Identifier
    delegate: Identifier
    scope: list[Identifier]


class Record(Object, frozen=True):
    terms: Annotated[Any, valid(Terms)]
    digest: str
    as_of: Annotated[Any, valid(Time)]
    answers: list[Entry]
    delegations: list[Grant]


class OnBehalfOf(Object, frozen=True):
    delegator: Identifier
    scope: list[Identifier]


class Open(StepType, frozen=True):
    """Opens a proposal, and gives the digest of its terms."""

    terms: Annotated[Any, valid(Terms)]

    RESULT = fields("digest")
    REFUSALS = ("invalid-terms",)
    OPENS = True


class Adopt(StepType, frozen=True):
    """Takes a proposal over from its record, and gives the digest of its terms."""

    record: Record

    RESULT = fields("digest")
    REFUSALS = ("invalid-record",)
    OPENS = True


class Respond(StepType, frozen=True):
    """Records a recipient's answer to one item, which a delegate may give."""

    by: Identifier
    digest: str
    item: Identifier
    state: Annotated[Any, valid(Answer)]
    note: Text | UnsetType = UNSET
    on_behalf_of: OnBehalfOf | UnsetType = UNSET

    REFUSALS = (
        *("invalid-answer", "stale-digest", "expired", "unknown-item", "not-recipient"),
        *("no-delegation", "out-of-scope", "already-answered"),
    )


class Delegate(StepType, frozen=True):
    """Lets someone answer these items for a recipient."""

    by: Identifier
    to: Identifier
    digest: str
    scope: list[Identifier]

    REFUSALS = ("stale-digest", "expired", "unknown-item", "not-recipient", "invalid-delegation")


class Revoke(StepType, frozen=True):
    """Ends a delegation."""

    by: Identifier
    to: Identifier

    REFUSALS = ("no-delegation",)
    FEATURES = ("revoke",)


class Receipt(StepType, frozen=True):
    """Notes that the proposal was delivered or read, which is no answer."""

    by: Identifier
    kind: Literal["delivered", "read"]

    REFUSALS = ("not-recipient",)


class Amend(StepType, frozen=True):
    """Replaces the items and the expiry, and gives the digest of the new terms."""

    items: Annotated[Any, valid(list[Item])]
    expires: Annotated[Any, valid(Time)]

    RESULT = fields("digest")
    REFUSALS = ("expired", "invalid-terms")
    FEATURES = ("amend",)


class Advance(StepType, frozen=True):
    """Moves the clock on, and gives the new time."""

    seconds: Duration

    RESULT = fields("now")


TERMS_KEYS = frozenset(Terms.__struct_fields__)
_TERMS = Shape(
    keys={
        **dict.fromkeys(sorted(TERMS_KEYS), Shape()),
        "items": Shape(each=fields(*Item.__struct_fields__)),
        "rule": fields("at_least"),
    },
    exact=True,
)


class GetRecord(StepType, frozen=True, tag="record"):
    """Gives the whole record, from which a successor could go on."""

    RESULT = fields(
        record=fields(
            "digest",
            "as_of",
            terms=_TERMS,
            answers=Shape(each=fields(*Entry.__struct_fields__)),
            delegations=Shape(each=fields(*Grant.__struct_fields__)),
        )
    )
    READS_ONLY = True


_FOLLOW_UP = Shape(each=fields("recipient", "action"))
_ITEM = fields("id", "authorized", "accepts", "required", follow_up=_FOLLOW_UP)


class Decide(StepType, frozen=True):
    """Says which items are authorized, and what is still needed for the others."""

    RESULT = fields("expired", "authorized", items=Shape(each=_ITEM))
    READS_ONLY = True


OPERATIONS = StepTypes(
    Open, Adopt, Respond, Delegate, Revoke, Receipt, Amend, Advance, GetRecord, Decide
)

DEADLINE = 100
DECIDE: Step = {"op": "decide"}
RECORD: Step = {"op": "record"}
EXPIRE: Step = {"op": "advance", "seconds": DEADLINE + 1}


def items_of(ids: Iterable[str], text: str = "Do it") -> list[Json]:
    return [{"id": item, "text": text} for item in ids]


def terms_of(recipients: Iterable[str], items: Iterable[str], /, **changes: Any) -> Json:
    """Terms with sorted keys, so that an engine which does not sort them fails only ASN-1."""
    return {
        "expires": DEADLINE,
        "id": "p1",
        "items": items_of(items),
        "recipients": list(recipients),
        "rule": "majority",
        "silence_agreed_by": [],
        "version": 1,
        **changes,
    }


def opening(terms: Json) -> Step:
    return {"op": "open", "terms": terms}


def respond(by: str, item: str, state: Any = ACCEPTED) -> Step:
    return {"op": "respond", "by": by, "digest": DIGEST, "item": item, "state": state}


def on_behalf(step: Step, delegate: str, scope: Sequence[str] | None = None) -> Step:
    """The same answer, given by a delegate."""
    claim = {"delegator": step["by"], "scope": [step["item"]] if scope is None else list(scope)}
    return {**step, "by": delegate, "on_behalf_of": claim}


def delegate(by: str, to: str, scope: Iterable[str]) -> Step:
    return {"op": "delegate", "by": by, "to": to, "digest": DIGEST, "scope": list(scope)}


def revoke(by: str, to: str) -> Step:
    return {"op": "revoke", "by": by, "to": to}


def receipt(by: str, kind: str = "read") -> Step:
    return {"op": "receipt", "by": by, "kind": kind}


def amend(items: Any, expires: Any = DEADLINE) -> Step:
    return {"op": "amend", "items": items, "expires": expires}


def advance(seconds: int) -> Step:
    return {"op": "advance", "seconds": seconds}


def blank_entry(recipient: str, item: str) -> Json:
    unanswered = {"state": SILENT, "by": None, "scope": None, "note": None}
    return {"recipient": recipient, "item": item, **unanswered}


def blank_record(terms: Json) -> Json:
    answers = [blank_entry(who, item) for who in terms["recipients"] for item in item_ids(terms)]
    return {"terms": terms, "digest": DIGEST, "as_of": 0, "answers": answers, "delegations": []}


def grant(delegator: str, to: str, scope: Iterable[str]) -> Json:
    return {"delegator": delegator, "delegate": to, "scope": list(scope)}


def adopt(record: Json, **changes: Any) -> Step:
    return {"op": "adopt", "record": {**record, **changes}}


def member(value: Any, key: str) -> Any:
    """A key's value, or `None` if the value is no object."""
    return value.get(key) if isinstance(value, dict) else None


def elements(value: Any) -> list[Any]:
    """The value if it is a list, and otherwise an empty one."""
    return value if isinstance(value, list) else []


def item_ids(terms: Any) -> list[Any]:
    return [member(item, "id") for item in elements(member(terms, "items"))]
