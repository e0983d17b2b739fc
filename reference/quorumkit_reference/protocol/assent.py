"""The `assent` profile over the adapter protocol."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from quorumkit_reference.assent import (
    Answer,
    InvalidRecord,
    InvalidTerms,
    Item,
    ItemDecision,
    OnBehalfOf,
    Proposal,
    Record,
    Terms,
)
from quorumkit_reference.clock import ManualClock
from quorumkit_reference.errors import Refusal
from quorumkit_reference.protocol._steps import Result, Step, perform

__all__ = ["CHOICES", "FEATURES", "run"]

FEATURES: tuple[str, ...] = ("silence-consent", "amend", "revoke")
CHOICES: Mapping[str, tuple[str, ...]] = {}

T = TypeVar("T")


def run(steps: list[Step], choices: Mapping[str, str]) -> list[Result]:
    scenario = _Scenario()
    operations = {
        "open": scenario.open,
        "adopt": scenario.adopt,
        "respond": scenario.respond,
        "delegate": scenario.delegate,
        "revoke": scenario.revoke,
        "receipt": scenario.receipt,
        "amend": scenario.amend,
        "advance": scenario.advance,
        "record": scenario.record,
        "decide": scenario.decide,
    }
    return perform(operations, steps)


class _Scenario:
    _clock: ManualClock
    _proposal: Proposal

    def open(self, step: Step) -> Result:
        self._clock = ManualClock()
        self._proposal = Proposal(_parse(step.get("terms"), Terms, InvalidTerms), self._clock)
        return {"digest": self._proposal.digest}

    def adopt(self, step: Step) -> Result:
        record = _parse(step.get("record"), Record, InvalidRecord)
        self._clock = ManualClock(start_ms=record.as_of * 1000)
        self._proposal = Proposal.adopt(record, self._clock)
        return {"digest": self._proposal.digest}

    def respond(self, step: Step) -> Result:
        claim = step.get("on_behalf_of")
        self._proposal.respond(
            step["by"],
            step["item"],
            step["state"],
            digest=step["digest"],
            note=step.get("note"),
            on_behalf_of=OnBehalfOf(claim["delegator"], tuple(claim["scope"])) if claim else None,
        )
        return {}

    def delegate(self, step: Step) -> Result:
        self._proposal.delegate(step["by"], step["to"], step["scope"], digest=step["digest"])
        return {}

    def revoke(self, step: Step) -> Result:
        self._proposal.revoke(step["by"], step["to"])
        return {}

    def receipt(self, step: Step) -> Result:
        self._proposal.receipt(step["by"])
        return {}

    def amend(self, step: Step) -> Result:
        self._proposal.require_open()  # `expired` goes before items that cannot be parsed.
        items = _parse(step.get("items"), tuple[Item, ...], InvalidTerms)
        self._proposal.amend(items, expires=_parse(step.get("expires"), int, InvalidTerms))
        return {"digest": self._proposal.digest}

    def advance(self, step: Step) -> Result:
        self._clock.advance(step["seconds"] * 1000)
        return {"now": self._proposal.now()}

    def record(self, _step: Step) -> Result:
        return {"record": _record(self._proposal.record())}

    def decide(self, _step: Step) -> Result:
        decision = self._proposal.decide()
        return {
            "expired": decision.expired,
            "authorized": list(decision.authorized),
            "items": [_item_decision(item) for item in decision.items],
        }


def _parse(value: object, shape: type[T], refusal: type[Refusal]) -> T:
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError, InvalidTerms) as error:
        raise refusal(str(error)) from error


def _record(record: Record) -> dict[str, Any]:
    return {
        # By way of JSON text, which leaves lists in place of tuples.
        "terms": msgspec.json.decode(msgspec.json.encode(record.terms)),
        "digest": record.digest,
        "as_of": record.as_of,
        "answers": [_answer(answer) for answer in record.answers],
        "delegations": [
            {"delegator": grant.delegator, "delegate": grant.delegate, "scope": list(grant.scope)}
            for grant in record.delegations
        ],
    }


def _answer(answer: Answer) -> dict[str, Any]:
    return {
        "recipient": answer.recipient,
        "item": answer.item,
        "state": str(answer.state),
        "by": answer.by,
        "scope": None if answer.scope is None else list(answer.scope),
        "note": answer.note,
    }


def _item_decision(item: ItemDecision) -> dict[str, Any]:
    return {
        "id": item.id,
        "authorized": item.authorized,
        "accepts": item.accepts,
        "required": item.required,
        "follow_up": [
            {"recipient": entry.recipient, "action": str(entry.action)} for entry in item.follow_up
        ],
    }
