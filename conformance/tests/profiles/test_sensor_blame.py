import pytest

from quorumkit.corpus.matching import difference
from quorumkit.plugin import ABSENT, Mismatch
from quorumkit.profiles.sensor import PROFILE
from quorumkit.profiles.sensor.operations import (
    DISABLE,
    QUERY,
    RESET,
    advance,
    command,
    configure,
    reading,
    restart,
)

FAULTS = {fault.name: fault for fault in PROFILE.faults()}
LATCH = configure(trigger=60, release=55)
HIGH = reading("a", 70)


def blame(steps, actual, path=None):
    owed = PROFILE.reference(steps, {})
    if path is None:
        path = difference(owed[-1], actual[-1], PROFILE.operations["input"].result).path
    return PROFILE.blame(Mismatch(steps=steps, expected=owed, actual=actual, path=path, choices={}))


@pytest.mark.parametrize(
    ("fault", "steps", "named"),
    [
        ("trigger-skips-events", [LATCH, HIGH], [1]),
        ("refusals-routed-as-real", [LATCH, DISABLE, HIGH], [2]),
        ("message-over-envelope", [LATCH, reading("a", 1, aggregate="mine")], [4]),
        ("number-prefix-read", [LATCH, reading("a", "12abc")], [9]),
        ("any-topic-will-do", [LATCH, reading("", 1)], [8]),
        ("strict-trigger", [LATCH, reading("a", 60)], [16]),
        ("inclusive-release", [LATCH, HIGH, reading("a", 55)], [17]),
        ("latched-for-ever", [configure(trigger=60), HIGH, reading("a", 1)], [18]),
        ("reset-is-a-restart", [LATCH, DISABLE, RESET], [26]),
        ("restart-is-a-reset", [LATCH, DISABLE, restart(0), QUERY], [33]),
        ("input-moves-beat", [configure(heartbeat_ms=2), advance(1), QUERY, advance(1)], [32]),
    ],
)
def test_the_smallest_case_of_a_fault_names_its_requirement(fault, steps, named):
    assert list(blame(steps, FAULTS[fault].start()(steps, {}))) == [f"SEN-{n}" for n in named]


@pytest.mark.parametrize(
    "sends", [None, 5, [], [None], [[]], [[{}] * 4], [[None] * 3 + [{"consensusEvent": [1]}]]]
)
def test_garbage_is_blamed_on_some_requirement(sends):
    assert blame([LATCH, HIGH], [{}, {"sends": sends}])


def test_a_crash_is_blamed_on_the_requirement_of_its_step():
    assert blame([LATCH, RESET], [{}, {}], path=()) == ("SEN-26",)


def test_simpler_scenarios_try_to_do_without_a_restart_or_a_command():
    steps = [configure(), command("settrigger", settrigger=5), restart(7)]
    assert list(PROFILE.simplify(steps)) == [
        [configure(trigger=5), restart(7)],
        [*steps[:2], advance(7)],
    ]


def test_a_heartbeat_before_any_reading_owes_no_payload():
    steps = [configure(heartbeat_ms=1), advance(1), HIGH, advance(1)]
    owed = PROFILE.expectation(steps, PROFILE.reference(steps, {}), frozenset({"heartbeat"}))
    assert [owed[step]["sends"][0][2]["payload"] for step in (1, 3)] == [ABSENT, 70]
