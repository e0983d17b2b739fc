"""The profile `threshold`: an outcome from approve, reject and abstain votes."""

from quorumkit.plugin import Invariant, Profile, Sweep, faults_in
from quorumkit.profiles import FIXTURES
from quorumkit.profiles.threshold import invariants, sweeps
from quorumkit.profiles.threshold.blame import blame, simplify
from quorumkit.profiles.threshold.scope import classify
from quorumkit.profiles.threshold.steps import OPERATIONS
from quorumkit_reference.protocol.threshold import run

PROFILE = Profile(
    name="threshold",
    folder=FIXTURES / "threshold",
    operations=OPERATIONS,
    features={"validation": ()},
    reference=run,
    classify=classify,
    sweeps=Sweep.all_in(sweeps),
    invariants=Invariant.all_in(invariants),
    blame=blame,
    simplify=simplify,
    approves=lambda step, result: result.get("outcome") == "approved",
    repeatability=("THR-4",),
    faults=faults_in("quorumkit.faulty.threshold"),
)
