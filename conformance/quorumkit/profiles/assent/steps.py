"""Builds steps for the generators. They name the digest, so they stay right while they shrink."""

from collections.abc import Iterable, Sequence
from typing import Any

from quorumkit.plugin import Step
from quorumkit.profiles.assent.operations import ACCEPTED, SILENT
from quorumkit.profiles.assent.terms import DIGEST, item_ids

Json = dict[str, Any]

DEADLINE = 100
DECIDE: Step = {"op": "decide"}
RECORD: Step = {"op": "record"}
EXPIRE: Step = {"op": "advance", "seconds": DEADLINE + 1}


def items_of(ids: Iterable[str], text: str = "Do it") -> list[Json]:
    return [{"id": item, "text": text} for item in ids]


def terms_of(recipients: Iterable[str], items: Iterable[str], /, **changes: Any) -> Json:
    """The keys are sorted, so that a digest which fails to sort them breaks only ASN-1."""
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
