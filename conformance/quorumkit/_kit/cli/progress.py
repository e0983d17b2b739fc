"""Shows on standard error how far a run is, and how long it has left."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self

import click

# The seconds before the first line, and between two lines.
_ON_A_TERMINAL = 1.0, 0.25
_IN_A_LOG = 10.0, 30.0


class ProgressLine:
    """On a terminal it rewrites one line, and erases it at the end. In a log it adds lines."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        first, self._interval = _ON_A_TERMINAL if self._is_terminal else _IN_A_LOG
        self._clock = clock
        self._start = clock()
        self._due = self._start + first
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            _show(f"\r{' ' * self._width}\r")

    def __call__(self, done: int, count_all: Callable[[], int], /) -> None:
        now = self._clock()
        if now < self._due or not 0 < done < (total := count_all()):
            return
        left = _in_words((now - self._start) * (total - done) / done)
        self._write(f"{done:,} of {total:,} scenarios ({100 * done // total}%), about {left} left")

    def searching(self, scenarios: int, findings: int, seconds_left: float) -> None:
        """The line of `explore`, which knows how long it has and not how much it will run."""
        if self._clock() >= self._due:
            found = "a failure found" if findings else "no failure"
            self._write(f"{scenarios:,} scenarios, {found}, {_in_words(seconds_left)} left")

    def _write(self, line: str) -> None:
        self._due = self._clock() + self._interval
        if self._is_terminal:
            self._width = max(self._width, len(line))
            _show(f"\r{line:<{self._width}}")
        else:
            _show(f"quorumkit: {line}\n")


def _in_words(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    return f"{round(seconds / 60)} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def _show(text: str) -> None:
    with suppress(OSError):  # A log that is closed or full must not end the run.
        click.echo(text, nl=False, err=True)
