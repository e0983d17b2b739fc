"""The profile `quorum`: yes-or-no proposals over a changing roster, with an audit log."""

from quorumkit.plugin import Invariant, Profile, Sweep, disguised, faults_in
from quorumkit.profiles import FIXTURES
from quorumkit.profiles.quorum import invariants, sweeps
from quorumkit.profiles.quorum.blame import blame
from quorumkit.profiles.quorum.scope import classify
from quorumkit.profiles.quorum.steps import OPERATIONS
from quorumkit_reference.protocol.quorum import run

_PLAIN = Profile(
    name="quorum",
    folder=FIXTURES / "quorum",
    operations=OPERATIONS,
    features={
        "report": (),
        "wait-for-all": (),
        "audit": (),
        "audit-chain": ("audit",),
        "validation": (),
    },
    choices={
        "electorate": ("snapshot", "live"),
        "rejection": ("unreachable", "symmetric"),
        "revote": ("refuse", "void"),
    },
    reference=run,
    classify=classify,
    sweeps=Sweep.all_in(sweeps),
    invariants=Invariant.all_in(invariants),
    blame=blame,
    approves=lambda step, result: "approved" in (result.get("status"), result.get("decision")),
    faults=faults_in("quorumkit.faulty.quorum"),
)

PROFILE = disguised(
    _PLAIN,
    names="QRM-6, QRM-7, QRM-13, QRM-18",
    sizes="QRM-7, QRM-11, QRM-13",
    numbers="QRM-4",
    repeats="QRM-11 to QRM-13",
    words="QRM-5",
)
