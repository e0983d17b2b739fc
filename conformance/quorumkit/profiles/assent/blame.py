"""Proposes the requirement that a shrunk failure breaks.

Every step of a shrunk scenario is needed. So a receipt, a refusal, a revocation, an amendment or a
hand-over that is still there is the cause.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from quorumkit.plugin import Mismatch, Result, Step, Steps, without
from quorumkit.profiles.assent import steps as build
from quorumkit.profiles.assent.scope import are_valid, silence_is_consent, timeline

_LONGEST_SHRUNK = 8
_REQUIREMENT_OF_REFUSAL = {
    "stale-digest": "ASN-2",
    "not-recipient": "ASN-3",
    "unknown-item": "ASN-3",
    "invalid-terms": "ASN-4",
    "invalid-answer": "ASN-5",
    "already-answered": "ASN-6",
    "expired": "ASN-8",
    "invalid-delegation": "ASN-9",
    "no-delegation": "ASN-11",
    "out-of-scope": "ASN-12",
    "invalid-record": "ASN-22",
}
_REQUIREMENT_OF_OPERATION = {
    "open": "ASN-4",
    "adopt": "ASN-21",
    "respond": "ASN-5",
    "delegate": "ASN-9",
    "revoke": "ASN-13",
    "receipt": "ASN-7",
    "amend": "ASN-19",
    "advance": "ASN-8",
    "record": "ASN-20",
    "decide": "ASN-14",
}


def blame(mismatch: Mismatch) -> list[str]:
    steps, expected, actual = mismatch.steps, mismatch.expected[-1], mismatch.actual[-1]
    if len(steps) > _LONGEST_SHRUNK and steps[-2]["op"] == "amend":
        return ["ASN-19"]  # It is long because the amendment overlooks one of many things.
    history = list(zip(steps[:-1], mismatch.expected, strict=False))
    for step, result in reversed(history) if len(steps) <= _LONGEST_SHRUNK else ():
        if step["op"] == "amend" and expected.get("error") == "stale-digest":
            return ["ASN-2", requirement_of(step, result.get("error"))]
        if "error" in result or step["op"] in ("receipt", "revoke", "amend", "adopt"):
            return [requirement_of(step, result.get("error"))]
    op = steps[-1]["op"]
    if "error" in expected or "error" in actual:
        return _refusal(steps, expected.get("error"), actual.get("error"))
    if op == "record" and "state" not in mismatch.path:
        return _record(steps, mismatch.path, expected, actual)
    if op == "decide" and _accepts(expected) == _accepts(actual):
        if "follow_up" in mismatch.path and _delegation(steps) == ["ASN-10"]:
            return ["ASN-10"]
        return ["ASN-14"] if "authorized" in mismatch.path else []
    if op in ("record", "decide"):
        return _states(steps, actual)
    return ["ASN-1" if op == "open" else requirement_of(steps[-1], None)]


def _refusal(steps: Steps, expected: object, actual: object) -> list[str]:
    if (expected, actual) == (None, "already-answered") and steps[-1]["op"] == "respond":
        cells = [(_recipient(step), step["item"]) for step in steps if step["op"] == "respond"]
        return ["ASN-6"] if cells[-1] in cells[:-1] else _delegation(steps) or ["ASN-5"]
    if _grants(steps) > 1 and expected != "no-delegation":
        return ["ASN-9"]
    return list(
        dict.fromkeys(requirement_of(steps[-1], code) for code in (expected, actual) if code)
    )


def _record(steps: Steps, path: Sequence[object], expected: Result, actual: Result) -> list[str]:
    """For a record that is wrong in anything but a state."""
    if "delegations" in path and _grants(steps) > 1:
        listed = build.elements(build.member(actual.get("record"), "delegations"))
        if "scope" in path or len(listed) != len(expected["record"]["delegations"]):
            return ["ASN-9"]
    if "answers" in path and "scope" in path and _grants(steps) == 1:
        return ["ASN-12", "ASN-20"]
    return ["ASN-10", "ASN-20"] if "by" in path and _grants(steps) else ["ASN-20"]


def _states(steps: Steps, actual: Result) -> list[str]:
    """For a wrong state in a record, or a wrong count in a decision."""
    *_, (terms, clock) = timeline(steps)
    if silence_is_consent(terms):
        return ["ASN-17"]
    has_answer = any(step["op"] == "respond" for step in steps)
    if _grants(steps) or steps[-1]["op"] == "record" or not has_answer:
        return _delegation(steps)
    if clock > terms["expires"]:
        return ["ASN-8" if 0 in _accepts(actual) else "ASN-16"]
    return ["ASN-15" if len(terms["items"]) == 1 else "ASN-5"]


def _delegation(steps: Steps) -> list[str]:
    """The requirement on delegated answers if there is one, or on grants if there is only that."""
    if any("on_behalf_of" in step for step in steps):
        return ["ASN-10"]
    return ["ASN-9"] if _grants(steps) else []


def _grants(steps: Steps) -> int:
    return sum(step["op"] == "delegate" for step in steps)


def _recipient(answer: Step) -> Any:
    return answer["on_behalf_of"]["delegator"] if "on_behalf_of" in answer else answer["by"]


def _accepts(decision: Result) -> list[Any]:
    return [build.member(item, "accepts") for item in build.elements(decision.get("items"))]


def requirement_of(step: Step, code: Any) -> str:
    """The requirement that says when this step is refused with this code."""
    op = step["op"]
    is_general = code == "expired" or op not in ("amend", "revoke")
    if code in build.OPERATIONS[op].refusals and is_general:
        return _REQUIREMENT_OF_REFUSAL[code]
    return _REQUIREMENT_OF_OPERATION[op]


def simplify(steps: Steps) -> Iterator[Steps]:
    """Tries to reach the same state without a hand-over, an amendment or a delegate."""
    history = list(timeline(steps))
    if len(steps) == 1 or not are_valid(history[0][0]):
        return
    if steps[0]["op"] == "adopt":
        yield [*_replay(steps[0]["record"]), *steps[1:]]
    for index, (step, (terms, clock)) in enumerate(zip(steps, history, strict=True)):
        before, after = steps[:index], steps[index + 1 :]
        if step["op"] == "amend":
            yield [build.opening(terms), build.advance(clock), *after]
        if "on_behalf_of" in step:
            yield [*before, {**without(step, "on_behalf_of"), "by": _recipient(step)}, *after]
        if "digest" in step:
            yield [*before, {**step, "digest": build.DIGEST}, *after]


def _replay(record: build.Json) -> Iterator[Step]:
    """Steps that lead to the record, except that a grant which has ended stays in force."""
    yield build.opening(record["terms"])
    for entry in record["answers"]:
        if entry["state"] != build.SILENT:
            answer = build.respond(entry["recipient"], entry["item"], entry["state"])
            if entry["scope"]:
                yield build.delegate(entry["recipient"], entry["by"], entry["scope"])
                answer = build.on_behalf(answer, entry["by"], entry["scope"])
            yield answer if entry["note"] is None else {**answer, "note": entry["note"]}
    for grant in record["delegations"]:
        yield build.delegate(grant["delegator"], grant["delegate"], grant["scope"])
    yield build.advance(record["as_of"])
