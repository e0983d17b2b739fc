"""Spreads work over forked processes, which inherit the recorded cases."""

import gc
import multiprocessing
import resource
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

_MOST_BYTES = 4 * 2**30

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")

_inherited: list[tuple[Callable[[Any], Any], Sequence[Any]]] = []
"""The work in hand and its items, which are too large, and too odd, to be pickled."""


def mapped(work: Callable[[_Item], _Value], items: Sequence[_Item], jobs: int) -> list[_Value]:
    """The value for each item, in order. Work that wants too much memory gets a `MemoryError`."""
    gc.freeze()  # Otherwise each collection in a worker would walk, and so copy, all the cases.
    gc.callbacks.clear()  # One of these would swallow the exception of a time-out.
    _inherited[:] = [(work, items)]
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork")) as pool:
        return list(pool.map(_perform, range(len(items))))


def _perform(index: int) -> Any:
    resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
    ((work, items),) = _inherited
    return work(items[index])
