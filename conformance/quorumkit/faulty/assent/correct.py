"""A correct implementation of the profile, in methods small enough to break one at a time."""

import hashlib
import json
from collections.abc import Callable, Iterable
from typing import Any

from quorumkit.faulty.assent.validation import Validation
from quorumkit.plugin import Refused, Result, SecondImplementation, Step
from quorumkit.profiles.assent.steps import (
    ACCEPTED,
    ANSWERS,
    DECLINED,
    OPERATIONS,
    QUESTION,
    SILENT,
)

Json = dict[str, Any]
Pair = tuple[str, str]
UNANSWERED: Json = {"state": SILENT, "by": None, "scope": None, "note": None}


class Assent(Validation, SecondImplementation):
    terms: Json
    digest: str
    answers: dict[Pair, Json]
    """By recipient and item."""
    grants: dict[Pair, list[str]]
    """By delegator and delegate."""
    clock = 0

    # Binding

    def canonical(self, terms: Any) -> str:
        return json.dumps(terms, sort_keys=True, separators=(",", ":"), ensure_ascii=False)

    def digest_of(self, terms: Any) -> str:
        return "sha256:" + hashlib.sha256(self.canonical(terms).encode()).hexdigest()

    def bind(self, terms: Json) -> Result:
        self.terms, self.digest = terms, self.digest_of(terms)
        self.answers, self.grants = {}, {}
        return {"digest": self.digest}

    def op_open(self, step: Step) -> Result:
        if not self.valid_terms(step["terms"]):
            raise Refused("invalid-terms")
        return self.bind(step["terms"])

    def items(self) -> list[str]:
        return [item["id"] for item in self.terms["items"]]

    def is_recipient(self, name: str) -> bool:
        return name in self.terms["recipients"]

    def is_expired(self) -> bool:
        return bool(self.clock > self.terms["expires"])

    def op_advance(self, step: Step) -> Result:
        self.clock += step["seconds"]
        return {"now": self.clock}

    # Refusals: one method for each code, which says whether it applies.

    def refusals(self, step: Step) -> Iterable[str]:
        return OPERATIONS[step["op"]].refusals

    def screen(self, step: Step) -> None:
        for code in self.refusals(step):
            applies: Callable[[Step], bool] = getattr(self, code.replace("-", "_"))
            if applies(step):
                raise Refused(code)

    def invalid_answer(self, step: Step) -> bool:
        return step["state"] not in ANSWERS

    def stale_digest(self, step: Step) -> bool:
        return bool(step["digest"] != self.digest)

    def expired(self, step: Step) -> bool:
        return self.is_expired()

    def unknown_item(self, step: Step) -> bool:
        return not set(step["scope"] if "scope" in step else [step["item"]]) <= set(self.items())

    def not_recipient(self, step: Step) -> bool:
        return not self.is_recipient(self.owner(step))

    def no_delegation(self, step: Step) -> bool:
        if step["op"] == "revoke":
            return (step["by"], step["to"]) not in self.grants
        return "on_behalf_of" in step and self.granted(step) is None

    def out_of_scope(self, step: Step) -> bool:
        if "on_behalf_of" not in step:
            return False
        scopes = (self.granted(step) or [], step["on_behalf_of"]["scope"])
        return any(step["item"] not in scope for scope in scopes)

    def already_answered(self, step: Step) -> bool:
        earlier = self.answer(self.owner(step), step["item"])
        if earlier["state"] == QUESTION:
            return "on_behalf_of" in step and earlier["by"] == self.owner(step)
        return bool(earlier["state"] != SILENT)

    def invalid_delegation(self, step: Step) -> bool:
        return not step["scope"] or step["by"] == step["to"]

    def invalid_terms(self, step: Step) -> bool:
        return not self.valid_terms(self.amended(step)) or step["expires"] < self.terms["expires"]

    # Answers and grants

    def owner(self, step: Step) -> str:
        return str(step["on_behalf_of"]["delegator"] if "on_behalf_of" in step else step["by"])

    def answer(self, recipient: str, item: str) -> Json:
        return self.answers.get((recipient, item), UNANSWERED)

    def granted(self, step: Step) -> list[str] | None:
        return self.grants.get((self.owner(step), step["by"]))

    def entry(self, step: Step) -> Json:
        scope = self.granted(step) if "on_behalf_of" in step else None
        return {"state": step["state"], "by": step["by"], "scope": scope, "note": step.get("note")}

    def store(self, step: Step) -> None:
        self.answers[self.owner(step), step["item"]] = self.entry(step)

    def op_respond(self, step: Step) -> Result:
        self.screen(step)
        self.store(step)
        return {}

    def scope(self, step: Step) -> list[str]:
        return [item for item in self.items() if item in step["scope"]]

    def op_delegate(self, step: Step) -> Result:
        self.screen(step)
        self.grants[step["by"], step["to"]] = self.scope(step)
        return {}

    def op_revoke(self, step: Step) -> Result:
        self.screen(step)
        self.grants.pop((step["by"], step["to"]), None)
        return {}

    def op_receipt(self, step: Step) -> Result:
        self.screen(step)
        return {}

    # Authorization

    def required(self) -> int:
        rule, size = self.terms["rule"], len(self.terms["recipients"])
        return size if rule == "all" else size // 2 + 1 if rule == "majority" else rule["at_least"]

    def silence_agreed(self, recipient: str) -> bool:
        return set(self.terms["silence_agreed_by"]) == set(self.terms["recipients"])

    def counts(self, recipient: str, state: str) -> bool:
        if state == SILENT:
            return self.is_expired() and self.silence_agreed(recipient)
        return state == ACCEPTED

    def action(self, state: str) -> str:
        if state == SILENT:
            return "decide-expiry" if self.is_expired() else "remind"
        return "replan-or-drop" if state == DECLINED else "answer-question"

    def states(self, item: str) -> dict[str, str]:
        return {name: self.answer(name, item)["state"] for name in self.terms["recipients"]}

    def decision(self, item: str) -> Json:
        states = self.states(item)
        waiting = [name for name, state in states.items() if not self.counts(name, state)]
        accepts = len(states) - len(waiting)
        return {
            "id": item,
            "authorized": accepts >= self.required(),
            "accepts": accepts,
            "required": self.required(),
            "follow_up": [
                {"recipient": who, "action": self.action(states[who])} for who in waiting
            ],
        }

    def op_decide(self, step: Step) -> Result:
        items = [self.decision(item) for item in self.items()]
        authorized = [item["id"] for item in items if item["authorized"]]
        return {"expired": self.is_expired(), "authorized": authorized, "items": items}

    # Amendment and hand-over

    def amended(self, step: Step) -> Json:
        changes = {"items": step["items"], "expires": step["expires"], "silence_agreed_by": []}
        return {**self.terms, **changes, "version": self.terms["version"] + 1}

    def op_amend(self, step: Step) -> Result:
        self.screen(step)
        return self.bind(self.amended(step))

    def listed_grants(self) -> list[Pair]:
        return sorted(self.grants)

    def record(self) -> Json:
        return {
            "terms": self.terms,
            "digest": self.digest,
            "as_of": self.clock,
            "answers": [
                {"recipient": name, "item": item, **self.answer(name, item)}
                for name in self.terms["recipients"]
                for item in self.items()
            ],
            "delegations": [
                {"delegator": by, "delegate": to, "scope": self.grants[by, to]}
                for by, to in self.listed_grants()
            ],
        }

    def op_record(self, step: Step) -> Result:
        return {"record": self.record()}

    def restore(self, record: Json) -> None:
        self.clock = record["as_of"]
        for entry in record["answers"]:
            self.answers[entry["recipient"], entry["item"]] = {k: entry[k] for k in UNANSWERED}
        for grant in record["delegations"]:
            self.grants[grant["delegator"], grant["delegate"]] = grant["scope"]

    def valid_digest(self, record: Json) -> bool:
        return bool(record["digest"] == self.digest_of(record["terms"]))

    def op_adopt(self, step: Step) -> Result:
        record = step["record"]
        if not (self.valid_record(record) and self.valid_digest(record)):
            raise Refused("invalid-record")
        result = self.bind(record["terms"])
        self.restore(record)
        return result
