"""Tunes the garbage collector. Only for a process that belongs to the kit, never to a host."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def tuned_for_loading() -> Iterator[None]:
    """The corpus lives to the end, and looking through it for cycles would double its loading."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        tune_for_scenarios()
        gc.enable()


def tune_for_scenarios() -> None:
    gc.set_threshold(50_000)  # A batch of scenarios is short-lived, and has no cycles.
