"""Names the requirement behind a mismatch, and strips a panel down to what shows it."""

from collections.abc import Iterator, Sequence

from quorumkit.plugin import Choices, Mismatch, Result, Step, Steps
from quorumkit.profiles.gate.flaws import is_invalid_roster
from quorumkit.profiles.gate.operations import reference
from quorumkit.profiles.gate.panels import vote as plain_vote
from quorumkit.profiles.gate.vocabulary import (
    ABSTAIN,
    ABSTAIN_VETO,
    ADVERSARY_VETO,
    APPROVE,
    BEST_FIRST,
    GROUPS,
    REFUSALS,
    REJECT,
    REQUIREMENT_OF,
)

_PLAIN = {"verdict": APPROVE, "confidence": "high", "cost": "🟢", "complexity": "🟢"}


def blame(mismatch: Mismatch) -> Sequence[str]:
    step, expected, actual = mismatch.steps[-1], mismatch.expected[-1], mismatch.actual[-1]
    if "error" in expected or "error" in actual:
        return [_refusal(step, expected, actual)]
    if veto := _veto(expected, actual):
        return [veto]
    if not actual or actual.get("verdict", expected["verdict"]) != expected["verdict"]:
        return _verdict(step, expected, actual, mismatch.choices)
    field = mismatch.path[0] if mismatch.path else "verdict"
    if field in ("denominators", "excluded_votes"):
        return ["GAT-4" if _is_partial(step) else "GAT-6"]
    return [{"rule_trace": "GAT-19", "gates": "GAT-26"}.get(str(field), "GAT-16")]


def _refusal(step: Step, expected: Result, actual: Result) -> str:
    if "error" in expected:
        if expected["error"] == "invalid-roster" and not is_invalid_roster(step["roster"]):
            return "GAT-5"
        return REFUSALS[expected["error"]]
    # Refusing a valid panel breaks a MUST, even with a code of GAT-5: the roster was misread.
    requirement = REFUSALS.get(str(actual["error"]))
    if requirement is None:
        return "GAT-4" if _is_partial(step) else "GAT-3"
    return "GAT-1" if requirement == "GAT-5" else requirement


def _veto(expected: Result, actual: Result) -> str | None:
    """The veto that was missed, made up or badly reported."""
    traces = (expected["rule_trace"], actual.get("rule_trace", expected["rule_trace"]))
    same_verdict = actual.get("verdict", expected["verdict"]) == expected["verdict"]
    if actual and same_verdict and traces[0] == traces[1]:
        return None
    for (veto,), requirement in ((ABSTAIN_VETO, "GAT-7"), (ADVERSARY_VETO, "GAT-8")):
        if any(type(trace) is list and veto in trace for trace in traces):
            return requirement
    return None


def _verdict(step: Step, expected: Result, actual: Result, choices: Choices) -> Sequence[str]:
    verdicts = (expected["verdict"], actual.get("verdict"))
    if actual and APPROVE not in verdicts:
        rejects = any(REJECT in _stances(step, group) for group in GROUPS[:2])
        return ["GAT-17" if rejects and REJECT in verdicts else "GAT-18"]
    gates = _gates(step, choices)
    shown = actual.get("gates")
    if "gates" in expected and isinstance(shown, dict) and shown.keys() >= gates.keys():
        suspects = [gate for gate in gates if shown[gate] != gates[gate]]
    else:
        failed = [gate for gate in gates if not gates[gate]]
        suspects = failed or [gate for gate in gates if _is_strained(step, gate)]
    if not suspects:
        return [_without_suspect(step, expected, actual)]
    return list(dict.fromkeys(_rule_of(step, gate, choices) for gate in suspects))[:2]


def _without_suspect(step: Step, expected: Result, actual: Result) -> str:
    """No gate is near its bound, or each is explained rightly."""
    if actual.get("gates") and "gates" in expected:
        return "GAT-16"
    if _is_partial(step):
        return "GAT-4"
    return "GAT-6" if expected["excluded_votes"] else "GAT-16"


def _rule_of(step: Step, gate: str, choices: Choices) -> str:
    """The gate's own requirement, unless a choice decides it on this panel."""
    if not any(_stances(step, group) for group in ([gate] if gate in GROUPS else GROUPS)):
        return "GAT-11"
    lower, upper = (_gates(step, {**choices, "even-median": side}) for side in ("lower", "upper"))
    return "GAT-15" if lower[gate] != upper[gate] else REQUIREMENT_OF[gate]


def _gates(step: Step, choices: Choices) -> dict[str, bool]:
    return reference([step], choices)[0]["gates"] or {}


def _is_strained(step: Step, gate: str) -> bool:
    """Whether the gate has anything to weigh, and so could have been failed by mistake."""
    if gate in GROUPS:
        return _stances(step, gate) != {APPROVE}
    return any(vote[gate] != _PLAIN[gate] for vote in step["votes"] if vote["verdict"] != ABSTAIN)


def _stances(step: Step, group: str) -> set[str]:
    """Of the group's counted votes."""
    members = _members(step, group)
    return {vote["verdict"] for vote in step["votes"] if vote["role"] in members} - {ABSTAIN}


def _members(step: Step, group: str) -> set[str]:
    return {entry["name"] for entry in step["roster"] if entry["group"] == group}


def _is_partial(step: Step) -> bool:
    return len(step["votes"]) < len(step["roster"])


def simplify(steps: Steps) -> Iterator[Steps]:
    """Puts one gate after another at ease, so that only the one at fault stays strained."""
    for index, step in enumerate(steps):
        for votes in _plainer_votes(step):
            if votes != step["votes"]:
                yield [*steps[:index], {**step, "votes": votes}, *steps[index + 1 :]]


def _plainer_votes(step: Step) -> Iterator[list[object]]:
    votes = step["votes"]
    if not all(isinstance(vote, dict) and "role" in vote for vote in votes):
        return
    voters = [vote["role"] for vote in votes]
    silent = [entry["name"] for entry in step["roster"] if entry["name"] not in voters]
    yield [*votes, *map(plain_vote, silent)]
    for field in BEST_FIRST:
        yield [{**vote, field: _PLAIN[field]} for vote in votes]
    for members in (_members(step, group) for group in GROUPS):
        yield [{**vote, "verdict": APPROVE} if vote["role"] in members else vote for vote in votes]
    for at, vote in enumerate(votes):
        for field, value in {**_PLAIN, "argument": "x"}.items():
            yield [*votes[:at], {**vote, field: value}, *votes[at + 1 :]]
