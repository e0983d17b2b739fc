"""A profile for weighted voting, which lives outside the kit."""

from pathlib import Path

from quorumkit.plugin import Invariant, Profile, Sweep
from quorumkit_weighted import blame, invariants, reference, scope, steps, sweeps

PROFILE = Profile(
    name="weighted",
    folder=Path(__file__).parent / "fixtures",
    operations=steps.OPERATIONS,
    reference=reference.run,
    classify=scope.classify,
    sweeps=Sweep.all_in(sweeps),
    invariants=Invariant.all_in(invariants),
    blame=blame.blame,
    approves=lambda step, result: result.get("carried") is True,
)
