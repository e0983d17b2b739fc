"""The profile `gate`: a verdict from the typed votes of a panel of roles."""

from collections.abc import Sequence

from quorumkit._paths import FIXTURES
from quorumkit.plugin import Fault, Profile
from quorumkit.profiles.gate.blame import blame, simplify
from quorumkit.profiles.gate.invariants import INVARIANTS
from quorumkit.profiles.gate.operations import OPERATIONS, approves, expectation, reference
from quorumkit.profiles.gate.scope import classify
from quorumkit.profiles.gate.sweeps import SWEEPS

__all__ = ["PROFILE"]


def _faults() -> Sequence[Fault]:
    from quorumkit.profiles.gate.faults import FAULTS

    return FAULTS


PROFILE = Profile(
    name="gate",
    folder=FIXTURES / "gate",
    operations=OPERATIONS,
    reference=reference,
    classify=classify,
    features={"explain": (), "cli": ()},
    command_features=("cli",),
    choices={
        "even-median": ("lower", "upper", "cautious"),
        "empty-group": ("fails", "passes"),
        "missing-votes": ("refuse", "ignore"),
    },
    sweeps=SWEEPS,
    invariants=INVARIANTS,
    blame=blame,
    approves=approves,
    repeatability=("GAT-20",),
    expectation=expectation,
    simplify=simplify,
    faults=_faults,
)
