"""The profile `threshold`: an outcome from approve, reject and abstain votes."""

from collections.abc import Sequence

from quorumkit._paths import FIXTURES
from quorumkit.plugin import Fault, Operation, Profile, Result, Step, fields
from quorumkit.profiles.threshold.blame import blame, simplify
from quorumkit.profiles.threshold.invariants import INVARIANTS
from quorumkit.profiles.threshold.scope import classify
from quorumkit.profiles.threshold.sweeps import SWEEPS
from quorumkit.profiles.threshold.validation import VALIDATION_SWEEPS
from quorumkit.profiles.threshold.walks import WALKS
from quorumkit_reference.protocol.threshold import run

__all__ = ["PROFILE"]

_OPERATIONS = {
    "tally": Operation(required=("votes",), result=fields("approve", "reject", "abstain")),
    "evaluate": Operation(
        required=("type", "participants", "votes", "expires", "now"),
        optional=("threshold", "quorum"),
        result=fields("outcome"),
        refusals=(
            "unsupported-type",
            "invalid-participants",
            "invalid-threshold",
            "invalid-quorum",
            "invalid-vote",
            "not-participant",
            "duplicate-vote",
        ),
    ),
}


def _approves(step: Step, result: Result) -> bool:
    return result.get("outcome") == "approved"


def _faults() -> Sequence[Fault]:
    from quorumkit.profiles.threshold.faults import FAULTS

    return FAULTS


PROFILE = Profile(
    name="threshold",
    folder=FIXTURES / "threshold",
    operations=_OPERATIONS,
    reference=run,
    classify=classify,
    features={"validation": ()},
    sweeps=(*SWEEPS, *WALKS, *VALIDATION_SWEEPS),
    invariants=INVARIANTS,
    blame=blame,
    approves=_approves,
    repeatability=("THR-4",),
    simplify=simplify,
    faults=_faults,
)
