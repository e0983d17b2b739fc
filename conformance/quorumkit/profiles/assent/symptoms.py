"""Which requirement a wrong decision or a wrong record points to. `actual` is not trusted."""

from typing import Any

from quorumkit._json import JsonPath
from quorumkit.plugin import Result, Step, Steps
from quorumkit.profiles.assent.operations import ACCEPTED, SILENT
from quorumkit.profiles.assent.terms import elements, member, silence_is_consent, timeline


def with_op(steps: Steps, op: str) -> Steps:
    return [step for step in steps if step["op"] == op]


def owner(answer: Step) -> Any:
    return answer["on_behalf_of"]["delegator"] if "on_behalf_of" in answer else answer["by"]


def decision_fault(steps: Steps, expected: Result, actual: Result) -> tuple[str, ...]:
    """Looks at the fields in the order in which one follows from another."""
    if actual.get("expired", expected["expired"]) is not expected["expired"]:
        return ("ASN-8",)
    pairs = list(zip(expected["items"], elements(actual.get("items")), strict=False))

    def differing(key: str) -> list[tuple[Any, Any]]:
        return [(owed, given) for owed, given in pairs if owed[key] != member(given, key)]

    if differing("id") or differing("required"):
        return ("ASN-14",)
    for owed, given in differing("accepts"):
        return _counting_fault(steps, owed, member(given, "accepts"))
    if differing("authorized") or actual.get("authorized") != expected["authorized"]:
        objected = any(step["state"] != ACCEPTED for step in with_op(steps, "respond"))
        return ("ASN-14", "ASN-15") if objected else ("ASN-14",)
    if differing("follow_up"):
        return ("ASN-10",) if any("on_behalf_of" in step for step in steps) else ("ASN-18",)
    return ("ASN-14",)


def _counting_fault(steps: Steps, item: Result, accepts: Any) -> tuple[str]:
    *_, (terms, clock) = timeline(steps)
    answers = with_op(steps, "respond")
    if type(accepts) not in (int, float):
        return ("ASN-15",)
    if silence_is_consent(terms):
        return ("ASN-17",)
    if with_op(steps, "delegate"):
        return ("ASN-10",) if any("on_behalf_of" in step for step in answers) else ("ASN-9",)
    if clock > terms["expires"]:
        return ("ASN-16",) if accepts > item["accepts"] else ("ASN-8",)
    if not answers:
        return ("ASN-16",)
    return ("ASN-15",) if all(step["item"] == item["id"] for step in answers) else ("ASN-5",)


def record_fault(steps: Steps, expected: Result, actual: Result, path: JsonPath) -> tuple[str, ...]:
    match path:
        case ("record", "answers", int(index), str(key), *_):
            owed = expected["record"]["answers"][index]
            given = elements(member(actual.get("record"), "answers"))[index : index + 1]
            return _entry_fault(steps, owed, key, member(given[0], key) if given else None)
        case ("record", "delegations", *rest) if len(with_op(steps, "delegate")) > 1:
            given = elements(member(actual.get("record"), "delegations"))
            if "scope" in rest or len(given) != len(expected["record"]["delegations"]):
                return ("ASN-9",)
    return ("ASN-20",)


def _entry_fault(steps: Steps, owed: Result, key: str, given: Any) -> tuple[str, ...]:
    *_, (terms, clock) = timeline(steps)
    claims = [step["on_behalf_of"]["scope"] for step in steps if "on_behalf_of" in step]
    if key == "scope" and len(with_op(steps, "delegate")) == 1 and given in claims:
        return ("ASN-12",)
    if key == "by" and claims:
        return ("ASN-10", "ASN-20")
    if key != "state":
        return ("ASN-20",)
    if owed["state"] == SILENT and silence_is_consent(terms):
        return ("ASN-17",)
    if clock > terms["expires"] and owed["state"] != SILENT:
        return ("ASN-8",)
    if with_op(steps, "delegate"):
        return ("ASN-10",) if claims else ("ASN-9",)
    cell = (owed["recipient"], owed["item"])
    answers = [step for step in with_op(steps, "respond") if (owner(step), step["item"]) == cell]
    return ("ASN-6",) if len(answers) > 1 else ("ASN-5",)
