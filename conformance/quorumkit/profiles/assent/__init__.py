"""The profile `assent`: which items of a proposal are authorized, answer by answer."""

from quorumkit.plugin import (
    Choices,
    Invariant,
    Profile,
    Result,
    Results,
    Step,
    Steps,
    Sweep,
    disguised,
    faults_in,
)
from quorumkit.profiles import FIXTURES
from quorumkit.profiles.assent import invariants, sweeps
from quorumkit.profiles.assent.blame import blame, simplify
from quorumkit.profiles.assent.figure import figures
from quorumkit.profiles.assent.scope import classify, digests
from quorumkit.profiles.assent.steps import ACCEPTED, OPERATIONS


def _reference(steps: Steps, choices: Choices) -> Results:
    from quorumkit_reference.protocol import assent

    return assent.run(steps, choices)


def _approves(step: Step, result: Result) -> bool:
    if step["op"] == "decide":
        return bool(result.get("authorized"))
    return step.get("state") == ACCEPTED and "error" not in result


_PLAIN = Profile(
    name="assent",
    folder=FIXTURES / "assent",
    operations=OPERATIONS,
    features={"silence-consent": (), "amend": (), "revoke": ()},
    reference=_reference,
    classify=classify,
    sweeps=Sweep.all_in(sweeps),
    invariants=Invariant.all_in(invariants),
    blame=blame,
    simplify=simplify,
    approves=_approves,
    repeatability=("ASN-5",),
    names=digests,
    figures=figures,
    faults=faults_in("quorumkit.faulty.assent"),
)

PROFILE = disguised(
    _PLAIN,
    names="ASN-3, ASN-5, ASN-11, ASN-12",
    text="ASN-1, ASN-5, ASN-20",
    sizes="ASN-5, ASN-12, ASN-14, ASN-20",
    numbers="ASN-1, ASN-8",
    repeats="ASN-5, ASN-14, ASN-20",
    words="ASN-4, ASN-5, ASN-22",
)
