"""The profile `threshold`: an outcome from approve, reject and abstain votes."""

from quorumkit.plugin import Invariant, Profile, Sweep, disguised, faults_in
from quorumkit.profiles import FIXTURES
from quorumkit.profiles.threshold import invariants, sweeps
from quorumkit.profiles.threshold.blame import blame, simplify
from quorumkit.profiles.threshold.scope import classify
from quorumkit.profiles.threshold.steps import OPERATIONS
from quorumkit_reference.protocol.threshold import run

_PLAIN = Profile(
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
    indifference={"names": ("THR-4",), "order": ("THR-4",)},
    faults=faults_in("quorumkit.faulty.threshold"),
)

PROFILE = disguised(
    _PLAIN,
    names="THR-4",
    sizes="THR-1, THR-4",
    numbers="THR-2, THR-3",
    repeats="THR-4",
    words="THR-18",
    words_need=("validation",),
)
