"""The profile `assent`: which items of a proposal are authorized, answer by answer."""

from collections.abc import Sequence

from quorumkit._paths import FIXTURES
from quorumkit.plugin import Choices, Fault, Profile, Results, Steps
from quorumkit.profiles.assent.blame import approves, blame
from quorumkit.profiles.assent.figure import figures
from quorumkit.profiles.assent.invariants import INVARIANTS
from quorumkit.profiles.assent.operations import OPERATIONS
from quorumkit.profiles.assent.scope import classify
from quorumkit.profiles.assent.simplify import simplify
from quorumkit.profiles.assent.sweeps import SWEEPS
from quorumkit.profiles.assent.terms import names

__all__ = ["PROFILE"]


def _reference(steps: Steps, choices: Choices) -> Results:
    from quorumkit_reference.protocol import assent

    return assent.run(steps, choices)


def _faults() -> Sequence[Fault]:
    from quorumkit.profiles.assent.faults import FAULTS

    return FAULTS


PROFILE = Profile(
    name="assent",
    folder=FIXTURES / "assent",
    operations=OPERATIONS,
    reference=_reference,
    classify=classify,
    features={"silence-consent": (), "amend": (), "revoke": ()},
    sweeps=SWEEPS,
    invariants=INVARIANTS,
    blame=blame,
    approves=approves,
    repeatability=("ASN-5",),
    names=names,
    simplify=simplify,
    figures=figures,
    faults=_faults,
)
