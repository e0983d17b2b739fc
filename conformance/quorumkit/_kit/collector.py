"""Tunes the garbage collector. Use it only in the kit's own processes, never inside pytest."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def tuned_for_loading() -> Iterator[None]:
    """Stops collection while modules or checks load. They live to the end, so it frees nothing."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        tune_for_scenarios()
        gc.enable()


def tune_for_exit() -> None:
    gc.freeze()  # Python would otherwise search all of a run's objects for cycles as it exits.


def tune_for_scenarios() -> None:
    gc.set_threshold(50_000)  # A batch of scenarios is short-lived, and has no cycles.
