"""The profile `gate`: a verdict from the typed votes of a panel of roles."""

from quorumkit.plugin import (
    Choices,
    Invariant,
    Profile,
    Results,
    Steps,
    Sweep,
    disguised,
    faults_in,
)
from quorumkit.profiles import FIXTURES
from quorumkit.profiles.gate import invariants, sweeps
from quorumkit.profiles.gate.blame import blame, simplify
from quorumkit.profiles.gate.scope import classify
from quorumkit.profiles.gate.steps import APPROVE, OPERATIONS


def _reference(steps: Steps, choices: Choices) -> Results:
    from quorumkit_reference.protocol.gate import run

    if all(step["op"] == "verdict" for step in steps):
        return run(steps, choices)

    from quorumkit.profiles.gate.command import reference_result

    return [
        reference_result(step, choices) if step["op"] == "command" else run([step], choices)[0]
        for step in steps
    ]


def _expectation(steps: Steps, results: Results, features: frozenset[str]) -> Results:
    if "explain" in features:
        return results
    return [{key: part for key, part in result.items() if key != "gates"} for result in results]


_PLAIN = Profile(
    name="gate",
    folder=FIXTURES / "gate",
    operations=OPERATIONS,
    features={"explain": (), "cli": ()},
    command_features=("cli",),
    choices={
        "even-median": ("lower", "upper", "cautious"),
        "empty-group": ("fails", "passes"),
        "missing-votes": ("refuse", "ignore"),
    },
    reference=_reference,
    classify=classify,
    sweeps=Sweep.all_in(sweeps),
    invariants=Invariant.all_in(invariants),
    blame=blame,
    simplify=simplify,
    approves=lambda step, result: result.get("verdict") == APPROVE,
    repeatability=("GAT-20",),
    expectation=_expectation,
    indifference={"order": ("GAT-20",)},
    faults=faults_in("quorumkit.faulty.gate"),
)

PROFILE = disguised(
    _PLAIN,
    names="GAT-1, GAT-4, GAT-6",
    text="GAT-3, GAT-7, GAT-8, GAT-16",
    sizes="GAT-1",
    repeats="GAT-20",
    words="GAT-1 to GAT-3",
)
