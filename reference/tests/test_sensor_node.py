import math
import sys

import pytest

from quorumkit_reference.clock import ManualClock
from quorumkit_reference.sensor import (
    Aggregation,
    Config,
    EventKind,
    InvalidConfig,
    Node,
    Output,
    ReleaseReason,
    Rule,
    RuleName,
    State,
)


def reading(payload, topic="s1"):
    return {"topic": topic, "payload": payload}


def kinds(events):
    return [event.kind for event in events]


def test_each_event_keeps_the_status_of_its_own_moment():
    node = Node(Config(trigger=60, release=55), ManualClock())
    added, triggered = node.receive(reading(70))
    _, released = node.receive(reading(40))
    assert (added.status.state, added.status.aggregate) == (State.WAITING, 70)
    assert triggered.outputs() == (Output.TRIGGER, Output.EVENTS)
    assert released.detail is ReleaseReason.THRESHOLD
    assert node.status() == released.status


def test_the_next_due_time_is_the_earlier_of_the_heartbeat_and_staleness():
    clock = ManualClock(start_ms=1000)
    node = Node(Config(stale_ms=30, heartbeat_ms=100), clock)
    assert node.next_due_ms() == 1100
    node.receive(reading(1))
    assert node.next_due_ms() == 1030
    clock.advance(30)
    assert kinds(node.poll()) == [EventKind.SOURCE_STALE]
    assert node.next_due_ms() == 1100


def test_nothing_falls_due_without_a_heartbeat_or_a_window():
    node = Node(Config(), ManualClock())
    node.receive(reading(1))
    assert node.next_due_ms() is None


def test_a_missed_poll_is_made_up_before_the_next_message():
    clock = ManualClock()
    node = Node(Config(stale_ms=30), clock)
    node.receive(reading(1))
    clock.advance(10**15)
    events = node.receive(reading(2))
    assert kinds(events) == [EventKind.SOURCE_STALE, EventKind.SOURCE_RECOVERED]
    assert [event.external for event in events] == [False, True]


def test_the_caller_may_reuse_a_message():
    clock = ManualClock()
    node = Node(Config(heartbeat_ms=10), clock)
    message = reading(1)
    node.receive(message)
    message["payload"] = 2
    clock.advance(10)
    assert node.poll()[0].message == reading(1)


@pytest.mark.parametrize(
    "payload",
    ["1_000", "١٢", "nan", "inf", "1e999", "\x1f1", "1\x85", 10**400, math.nan, "1" * 10**5 + "x"],
    ids=lambda payload: ascii(payload)[:10],
)
def test_what_only_python_would_take_for_a_number_cannot_be_read(payload):
    (event,) = Node(Config(), ManualClock()).receive(reading(payload))
    assert event.ignored
    assert event.rejected is payload


@pytest.mark.parametrize("aggregation", Aggregation)
def test_the_aggregate_of_huge_readings_does_not_overflow(aggregation):
    node = Node(Config(aggregation=aggregation), ManualClock())
    for topic in "abcd":
        node.receive(reading(sys.float_info.max, topic))
    assert node.status().aggregate == sys.float_info.max


def test_a_window_too_long_for_a_number_is_refused_as_given():
    command = {"payload": "setstale", "setstale": "1e308", "setstaleunits": "hours"}
    (event,) = Node(Config(), ManualClock()).receive(command)
    assert (event.ignored, event.rejected) == (True, "1e308")


@pytest.mark.parametrize(
    "setting",
    [
        {"trigger": math.nan},
        {"release": math.inf},
        {"quorum": True},
        {"stale_ms": 0.5},
        {"heartbeat_ms": -1},
        {"rule": Rule(RuleName.SAME_AS_TRIGGER)},
    ],
)
def test_a_setting_out_of_range_is_refused_by_name(setting):
    with pytest.raises(InvalidConfig, match=next(iter(setting))):
        Config(**setting)
