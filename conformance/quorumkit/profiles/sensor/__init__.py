"""The profile `sensor`: a latched trigger from the readings of several sources."""

from collections.abc import Sequence

from quorumkit._paths import FIXTURES
from quorumkit.plugin import Fault, Profile
from quorumkit.profiles.sensor.blame import blame
from quorumkit.profiles.sensor.events import approves, expectation
from quorumkit.profiles.sensor.figure import figures
from quorumkit.profiles.sensor.invariants import INVARIANTS
from quorumkit.profiles.sensor.operations import OPERATIONS
from quorumkit.profiles.sensor.scope import classify
from quorumkit.profiles.sensor.simplify import simplify
from quorumkit.profiles.sensor.sweeps import SWEEPS
from quorumkit_reference.protocol.sensor import run

__all__ = ["PROFILE"]


def _faults() -> Sequence[Fault]:
    from quorumkit.profiles.sensor.faults import FAULTS

    return FAULTS


PROFILE = Profile(
    name="sensor",
    folder=FIXTURES / "sensor",
    operations=OPERATIONS,
    reference=run,
    classify=classify,
    features=dict.fromkeys(("boolean", "commands", "staleness", "heartbeat", "persistence"), ()),
    sweeps=SWEEPS,
    invariants=INVARIANTS,
    blame=blame,
    approves=approves,
    repeatability=("SEN-3",),
    expectation=expectation,
    simplify=simplify,
    figures=figures,
    faults=_faults,
)
