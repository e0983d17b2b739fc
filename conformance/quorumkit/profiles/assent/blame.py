"""Names the requirement that a mismatch breaks.

In a shrunk scenario every step is needed, so a receipt, a refusal, a revocation, an amendment or a
hand-over that is still there is the cause. Otherwise the result that differs tells.
"""

from typing import Any

from quorumkit.plugin import Mismatch, Result, Step, Steps, Unspecified
from quorumkit.profiles.assent.operations import ACCEPTED, OPERATIONS, REQUIREMENT_OF_REFUSAL
from quorumkit.profiles.assent.scope import classify
from quorumkit.profiles.assent.symptoms import decision_fault, owner, record_fault, with_op

_LONGEST_SHRUNK = 8
_SHRUNK_AWAY = ("stale-digest", "expired", "already-answered")
"""Shrinking removes these flaws where it can. It may add the others, as by emptying a scope."""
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


def blame(mismatch: Mismatch) -> tuple[str, ...]:
    if _uses_built_in_names(mismatch):
        return ("ASN-23",)
    cause = _cause(mismatch) if _is_shrunk(mismatch.steps) else ()
    if cause == ("ASN-19",) and mismatch.expected[-1].get("error") == "stale-digest":
        return ("ASN-2", "ASN-19")
    return cause or _symptom(mismatch)


def approves(step: Step, result: Result) -> bool:
    if step["op"] == "decide":
        return bool(result.get("authorized"))
    return step.get("state") == ACCEPTED and "error" not in result


def requirement_of(step: Step, code: Any) -> tuple[str]:
    """The requirement that says when this step is refused with this code."""
    op = step["op"]
    if code in OPERATIONS[op].refusals and (code == "expired" or op not in ("amend", "revoke")):
        return (REQUIREMENT_OF_REFUSAL[code],)
    return (_REQUIREMENT_OF_OPERATION[op],)


def _is_shrunk(steps: Steps) -> bool:
    return len(steps) <= _LONGEST_SHRUNK


def _uses_built_in_names(mismatch: Mismatch) -> bool:
    try:
        return classify(mismatch.steps, mismatch.choices).level == "SHOULD"
    except Unspecified:
        return False


def _cause(mismatch: Mismatch) -> tuple[str, ...]:
    history = list(zip(mismatch.steps[:-1], mismatch.expected, strict=False))
    for step, result in reversed(history):
        if "error" in result or step["op"] in ("receipt", "revoke", "amend", "adopt"):
            return requirement_of(step, result.get("error"))
    return ()


def _symptom(mismatch: Mismatch) -> tuple[str, ...]:
    steps, expected, actual = mismatch.steps, mismatch.expected[-1], mismatch.actual[-1]
    op = steps[-1]["op"]
    if "error" in expected:
        return _missed_refusal(steps, expected["error"], actual.get("error"))
    if "error" in actual:
        return _needless_refusal(steps, actual["error"])
    if mismatch.path and op == "decide":
        return decision_fault(steps, expected, actual)
    if mismatch.path and op == "record":
        return record_fault(steps, expected, actual, mismatch.path)
    return ("ASN-1",) if op == "open" and mismatch.path else requirement_of(steps[-1], None)


def _missed_refusal(steps: Steps, owed: str, given: Any) -> tuple[str, ...]:
    step = steps[-1]
    order = OPERATIONS[step["op"]].refusals
    if given in order[: order.index(owed)]:
        return _needless_refusal(steps, given)
    if given in order and given != owed and given in _SHRUNK_AWAY and _is_shrunk(steps):
        # Both refusals are needed, so their order is wrong, which breaks either.
        return requirement_of(step, owed) + requirement_of(step, given)
    pairs = [(grant["by"], grant["to"]) for grant in with_op(steps, "delegate")]
    if owed == "out-of-scope" and len(set(pairs)) < len(pairs):
        return ("ASN-9",)
    return requirement_of(step, owed)


def _needless_refusal(steps: Steps, code: Any) -> tuple[str, ...]:
    step, grants = steps[-1], with_op(steps, "delegate")
    if step["op"] == "receipt":
        return ("ASN-7",)
    if code == "already-answered" and step["op"] == "respond":
        return _needless_finality(steps)
    if code in ("no-delegation", "out-of-scope") and len(grants) > 1:
        return ("ASN-9",)
    if code == "not-recipient" and grants:
        return ("ASN-10",) if "on_behalf_of" in step else ("ASN-9",)
    return requirement_of(step, code)


def _needless_finality(steps: Steps) -> tuple[str]:
    *earlier, step = with_op(steps, "respond")
    if any((owner(other), other["item"]) == (owner(step), step["item"]) for other in earlier):
        return ("ASN-6",)
    if earlier and any("on_behalf_of" in other for other in (*earlier, step)):
        return ("ASN-10",)
    return ("ASN-9",) if with_op(steps, "delegate") else ("ASN-5",)
