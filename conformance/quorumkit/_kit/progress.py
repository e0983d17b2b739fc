"""Counts a run's scenarios as they are judged, for whoever shows its progress."""

from collections.abc import Callable, Sequence
from typing import Protocol

from quorumkit._kit.checks import Check


class Progress(Protocol):
    def __call__(self, done: int, total: Callable[[], int], /) -> None:
        """It is called often. `total` takes a moment at first, so a quick run need not call it."""


class Meter:
    """A check counts with its planned size until it ends, and then with what it really ran."""

    def __init__(
        self, checks: Sequence[Check], size_of: Callable[[Check], int], progress: Progress
    ) -> None:
        self._unfinished = {check.name: check for check in checks}
        self._size_of = size_of
        self._progress = progress
        self._sizes: dict[str, int] = {}
        self._under_way: dict[str, int] = {}
        self._finished = 0

    def reach(self, check: str, cases: int) -> None:
        self._under_way[check] = cases
        self._progress(self._finished + sum(self._under_way.values()), self._total)

    def finish(self, check: str, cases: int) -> None:
        self._unfinished.pop(check, None)
        self._under_way.pop(check, None)
        self._finished += cases
        self._progress(self._finished + sum(self._under_way.values()), self._total)

    def _total(self) -> int:
        for name in self._unfinished.keys() - self._sizes.keys():
            self._sizes[name] = self._size_of(self._unfinished[name])
        # The size of a disguise is only an estimate, which it may outgrow.
        sizes = (max(self._sizes[name], self._under_way.get(name, 0)) for name in self._unfinished)
        return self._finished + sum(sizes)
