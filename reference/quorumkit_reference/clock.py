"""Where the engine gets the time from."""

import time
from typing import Protocol

__all__ = ["Clock", "ManualClock", "SystemClock"]


class Clock(Protocol):
    def now_ms(self) -> int:
        """Whole milliseconds since the clock's epoch."""


class SystemClock:
    """Unix time, which keeps its meaning in saved data after a reboot."""

    def now_ms(self) -> int:
        return time.time_ns() // 1_000_000


class ManualClock:
    """A clock that moves only when it is told to, for tests and replays."""

    def __init__(self, *, start_ms: int = 0) -> None:
        self._now_ms = start_ms

    def now_ms(self) -> int:
        return self._now_ms

    def advance(self, ms: int) -> None:
        if ms < 0:
            raise ValueError(f"a clock cannot go back: advance it by 0 ms or more, not {ms}")
        self._now_ms += ms
