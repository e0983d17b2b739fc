"""Proposes the requirement that a shrunk failure breaks, by finding the gate that it turns on."""

from collections.abc import Iterator

from quorumkit.plugin import Choices, Mismatch, Step, Steps
from quorumkit.profiles.gate.steps import (
    ABSTAIN,
    ABSTAIN_VETO,
    ADVERSARY_VETO,
    APPROVE,
    GROUPS,
    VOTE_VALUES,
    vote,
)

REQUIREMENT_OF_GATE = {
    "builders": "GAT-9",
    "customers": "GAT-10",
    "confidence": "GAT-12",
    "cost": "GAT-13",
    "complexity": "GAT-14",
}
_REQUIREMENT_OF_REFUSAL = {
    "invalid-roster": "GAT-1",
    "invalid-gate": "GAT-2",
    "malformed-vote": "GAT-3",
    "missing-vote": "GAT-4",
}


def blame(mismatch: Mismatch) -> list[str]:
    step, expected, actual = mismatch.steps[-1], mismatch.expected[-1], mismatch.actual[-1]
    if step["op"] == "command":
        return []
    if "error" in expected or "error" in actual:
        code = str(expected.get("error") or actual["error"])
        return [_REQUIREMENT_OF_REFUSAL[code]] if code in _REQUIREMENT_OF_REFUSAL else []
    if mismatch.path[:1] in (("denominators",), ("excluded_votes",)):
        return ["GAT-4" if len(step["votes"]) < len(step["roster"]) else "GAT-6"]
    for veto, requirement in ((ABSTAIN_VETO, "GAT-7"), (ADVERSARY_VETO, "GAT-8")):
        if veto in (expected["rule_trace"], actual.get("rule_trace")):
            return [requirement]
    verdicts = (expected["verdict"], actual.get("verdict"))
    if APPROVE not in verdicts or verdicts[0] == verdicts[1]:
        return []
    gates, shown = _gates(step, mismatch.choices), actual.get("gates")
    if "gates" in expected and isinstance(shown, dict):
        suspects = [gate for gate in gates if shown.get(gate) != gates[gate]]
    else:
        failed = [gate for gate in gates if not gates[gate]]
        suspects = failed or [gate for gate in gates if _has_dissent(step, gate)]
    found = [_requirement(step, gate, mismatch.choices) for gate in suspects]
    return list(dict.fromkeys(found))[:2] or ["GAT-16"]


def _requirement(step: Step, gate: str, choices: Choices) -> str:
    """The gate's own requirement, unless a choice decides the gate on this panel."""
    if not _counted(step, gate):
        return "GAT-11"
    lower, upper = (_gates(step, {**choices, "even-median": side}) for side in ("lower", "upper"))
    return "GAT-15" if lower[gate] != upper[gate] else REQUIREMENT_OF_GATE[gate]


def _gates(step: Step, choices: Choices) -> dict[str, bool]:
    from quorumkit_reference.protocol.gate import run

    return run([step], choices)[0]["gates"] or {}


def _has_dissent(step: Step, gate: str) -> bool:
    """Whether any vote counts against the gate, so that it could have been failed by mistake."""
    field = "verdict" if gate in GROUPS else gate
    return {each[field] for each in _counted(step, gate)} != {vote("")[field]}


def _counted(step: Step, gate: str) -> list[Step]:
    """The votes that this gate counts."""
    roles = {
        entry["name"] for entry in step["roster"] if gate not in GROUPS or entry["group"] == gate
    }
    return [each for each in step["votes"] if each["role"] in roles and each["verdict"] != ABSTAIN]


def simplify(steps: Steps) -> Iterator[Steps]:
    """Makes each gate pass in turn, to find the one that the failure depends on."""
    *earlier, step = steps
    if all(isinstance(each, dict) for each in step["votes"]):
        for field in VOTE_VALUES:
            yield [
                *earlier,
                {**step, "votes": [{**each, field: vote("")[field]} for each in step["votes"]]},
            ]
