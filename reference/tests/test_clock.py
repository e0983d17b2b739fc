import time

import pytest

from quorumkit_reference.clock import ManualClock, SystemClock


def test_a_manual_clock_moves_only_when_told():
    clock = ManualClock()
    assert clock.now_ms() == 0
    clock.advance(5)
    clock.advance(0)
    clock.advance(2)
    assert clock.now_ms() == 7


def test_a_manual_clock_refuses_to_go_back():
    clock = ManualClock(start_ms=10)
    with pytest.raises(ValueError, match="cannot go back"):
        clock.advance(-1)
    assert clock.now_ms() == 10


def test_the_system_clock_gives_whole_unix_milliseconds(monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: 1_767_225_600_123_999_999)
    assert SystemClock().now_ms() == 1_767_225_600_123
