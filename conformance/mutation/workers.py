"""Spreads work over forked processes, which inherit the recorded cases."""

import gc
import resource
from collections.abc import Callable, Sequence
from typing import TypeVar

from quorumkit.running._pool import in_parallel

_MOST_BYTES = 4 * 2**30

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


def mapped(work: Callable[[_Item], _Value], items: Sequence[_Item], jobs: int) -> list[_Value]:
    """The value for each item, in order. Work that wants too much memory gets a `MemoryError`."""

    def numbered(index: int) -> tuple[int, _Value]:
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
        return index, work(items[index])

    gc.freeze()  # Otherwise each collection in a worker would walk, and so copy, all the cases.
    gc.callbacks.clear()  # Hypothesis leaves one, which would swallow the exception of a time-out.
    values = dict(in_parallel(numbered, len(items), jobs, lambda: None))
    return [values[index] for index in range(len(items))]
