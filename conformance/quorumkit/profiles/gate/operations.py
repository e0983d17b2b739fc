"""The operations, and what the reference and an implementation owe for them."""

from quorumkit.plugin import Choices, Operation, Result, Results, Step, Steps, fields
from quorumkit.profiles.gate.vocabulary import APPROVE, GROUPS, REFUSALS, REQUIREMENT_OF

_VERDICT = fields(
    "verdict",
    "rule_trace",
    "excluded_votes",
    denominators=fields(*GROUPS),
    gates=fields(*REQUIREMENT_OF),
)

OPERATIONS = {
    "verdict": Operation(
        required=("votes", "roster"), optional=("gate",), result=_VERDICT, refusals=tuple(REFUSALS)
    ),
    "command": Operation(
        required=("votes", "roster"),
        optional=("gate", "seed", "folder", "omit", "delete", "garble", "role_file_lacks", "runs"),
        result=fields("status", "silent", "keys", "stderr_lines", "identical", output=_VERDICT),
    ),
}


def reference(steps: Steps, choices: Choices) -> Results:
    from quorumkit_reference.protocol.gate import run

    if all(step["op"] == "verdict" for step in steps):
        return run(steps, choices)

    from quorumkit.profiles.gate.command._reference import answer

    return [
        answer(step, choices) if step["op"] == "command" else run([step], choices)[0]
        for step in steps
    ]


def expectation(steps: Steps, results: Results, features: frozenset[str]) -> Results:
    if "explain" in features:
        return results
    return [{key: part for key, part in result.items() if key != "gates"} for result in results]


def approves(step: Step, result: Result) -> bool:
    return result.get("verdict") == APPROVE
