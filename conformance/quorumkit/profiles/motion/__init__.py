"""The profile `motion`: weighted votes, decided by a quorum and a share of support."""

from quorumkit.plugin import Invariant, Profile, Sweep, disguised, faults_in
from quorumkit.profiles import FIXTURES
from quorumkit.profiles.motion import invariants, sweeps
from quorumkit.profiles.motion.blame import blame, simplify
from quorumkit.profiles.motion.figure import figures
from quorumkit.profiles.motion.scope import alternatives, classify
from quorumkit.profiles.motion.steps import OPERATIONS
from quorumkit_reference.protocol.motion import run

_PLAIN = Profile(
    name="motion",
    folder=FIXTURES / "motion",
    operations=OPERATIONS,
    features={
        "quorum-share": (),
        "quorum-weight": (),
        "support-share": (),
        "veto": (),
        "wide": (),
        "reweigh": (),
        "rule-change": ("quorum-share",),
    },
    choices={
        "revote": ("refuse", "replace"),
        "weightless": ("accept", "refuse"),
        "empty-body": ("accept", "refuse"),
        "last-second": ("open", "closed"),
        "quorum-counts": ("cast", "approve-abstain", "approve"),
        "quorum-rounding": ("exact", "down"),
        "support-of": ("decisive", "total", "total-less-abstain"),
        "support-bound": ("more-than", "at-least"),
        "early": ("never", "certain"),
        "snapshot": ("propose", "close"),
    },
    reference=run,
    classify=classify,
    alternatives=alternatives,
    sweeps=Sweep.all_in(sweeps),
    invariants=Invariant.all_in(invariants),
    blame=blame,
    simplify=simplify,
    figures_under=figures,
    approves=lambda step, result: result.get("outcome") == "approved",
    indifference={"names": ("MOT-2",), "order": ("MOT-2",)},
    faults=faults_in("quorumkit.faulty.motion"),
)

PROFILE = disguised(
    _PLAIN,
    names="MOT-2",
    sizes="MOT-1, MOT-2",
    numbers="MOT-7, MOT-8",
    repeats="MOT-1, MOT-2, MOT-17",
)
