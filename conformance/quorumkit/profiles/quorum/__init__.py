"""The profile `quorum`: yes-or-no proposals over a changing roster, with an audit log."""

from collections.abc import Sequence

from quorumkit._paths import FIXTURES
from quorumkit.plugin import Fault, Profile
from quorumkit.profiles.quorum.blame import approves, blame, simplify
from quorumkit.profiles.quorum.invariants import INVARIANTS
from quorumkit.profiles.quorum.operations import CHOICES, FEATURES, OPERATIONS
from quorumkit.profiles.quorum.scope import classify
from quorumkit.profiles.quorum.sweeps import SWEEPS
from quorumkit_reference.protocol.quorum import run

__all__ = ["PROFILE"]


def _faults() -> Sequence[Fault]:
    from quorumkit.profiles.quorum.faults import FAULTS

    return FAULTS


PROFILE = Profile(
    name="quorum",
    folder=FIXTURES / "quorum",
    operations=OPERATIONS,
    features=FEATURES,
    choices=CHOICES,
    reference=run,
    classify=classify,
    sweeps=SWEEPS,
    invariants=INVARIANTS,
    blame=blame,
    approves=approves,
    simplify=simplify,
    faults=_faults,
)
