"""The profile `sensor`: a latched trigger from the readings of several sources."""

from quorumkit.plugin import ABSENT, Invariant, Profile, Results, Steps, Sweep, disguised, faults_in
from quorumkit.profiles import FIXTURES
from quorumkit.profiles.sensor import invariants, sweeps
from quorumkit.profiles.sensor.blame import blame, simplify
from quorumkit.profiles.sensor.figure import figures
from quorumkit.profiles.sensor.scope import classify
from quorumkit.profiles.sensor.steps import OPERATIONS, Message, acts, events_in
from quorumkit_reference.protocol.sensor import run

_NOTHING_COPIED = {"payload": ABSENT, "topic": ABSENT}


def _expectation(steps: Steps, results: Results, features: frozenset[str]) -> Results:
    """A heartbeat before any reading has no message to copy, so it must lack those keys (SEN-5)."""
    if not steps[0]["config"].get("heartbeat_ms"):
        return results
    return [
        {"sends": [[_marked(slot) for slot in send] for send in result["sends"]]}
        if step["op"] == "advance"
        else result
        for step, result in zip(steps, results, strict=True)
    ]


def _marked(message: Message | None) -> Message | None:
    return message if message is None or "payload" in message else message | _NOTHING_COPIED


_PLAIN = Profile(
    name="sensor",
    folder=FIXTURES / "sensor",
    operations=OPERATIONS,
    features=dict.fromkeys(("boolean", "commands", "staleness", "heartbeat", "persistence"), ()),
    reference=run,
    classify=classify,
    sweeps=Sweep.all_in(sweeps),
    invariants=Invariant.all_in(invariants),
    blame=blame,
    simplify=simplify,
    approves=lambda step, result: any(acts(event, "triggered") for event in events_in(result)),
    repeatability=("SEN-3",),
    expectation=_expectation,
    figures=figures,
    faults=faults_in("quorumkit.faulty.sensor"),
)

PROFILE = disguised(
    _PLAIN,
    names="SEN-6, SEN-7, SEN-11",
    text="SEN-4, SEN-7",
    sizes="SEN-3, SEN-11, SEN-12",
    numbers="SEN-6, SEN-12, SEN-16, SEN-17",
    repeats="SEN-3, SEN-11",
)
