"""What a node keeps over a restart, and how it takes that up again."""

import math

import msgspec

from quorumkit_reference._documents import DocumentFormat, damaged
from quorumkit_reference.errors import UnreadableData
from quorumkit_reference.sensor._config import Mode, Rule
from quorumkit_reference.sensor._events import Source, State
from quorumkit_reference.sensor._latch import Latch
from quorumkit_reference.sensor._limits import Condition, Overrides
from quorumkit_reference.sensor._staleness import mark_sources
from quorumkit_reference.storage import Store


class _Reading(msgspec.Struct, frozen=True):
    topic: str
    value: bool | float
    at_ms: int


class _Saved(msgspec.Struct, frozen=True):
    """SEN-34. Which sources are stale follows from the time of the restart."""

    mode: Mode
    state: State
    disabled: bool
    readings: tuple[_Reading, ...]
    overrides: Overrides
    last_reading: dict[str, object]


_FORMAT = DocumentFormat("sensor-state", 1, _Saved)


def save(latch: Latch, store: Store, name: str) -> None:
    readings = tuple(
        _Reading(source.topic, source.value, source.last_seen_ms)
        for source in latch.sources.values()
        if source.value is not None and source.last_seen_ms is not None
    )
    saved = _Saved(
        mode=latch.config.mode,
        state=latch.state,
        disabled=latch.disabled,
        readings=readings,
        overrides=latch.limits.overrides,
        last_reading=dict(latch.last_reading),
    )
    _FORMAT.write(store, name, saved)


def resume(latch: Latch, store: Store, name: str, now_ms: int) -> None:
    """Bring a new latch to the saved state, if there is one."""
    saved = _FORMAT.read(store, name)
    if saved is None:
        return
    _require_usable(saved, latch.config.mode, name)
    _restore(latch, saved)
    # SEN-35: every source is restored as fresh, so the first check only notes the quorum.
    latch.check_quorum()
    mark_sources(latch, now_ms)
    latch.check_quorum()


def _restore(latch: Latch, saved: _Saved) -> None:
    """SEN-34."""
    latch.state = saved.state
    latch.disabled = saved.disabled
    latch.limits.overrides = saved.overrides
    latch.last_reading = saved.last_reading
    for reading in saved.readings:
        latch.sources[reading.topic] = Source(reading.topic, reading.value, reading.at_ms)
    latch.fuse()


def _require_usable(saved: _Saved, mode: Mode, name: str) -> None:
    if saved.mode != mode:
        raise UnreadableData(
            f"{name} was saved in {saved.mode} mode, not {mode}: use that mode, or a new name"
        )
    if not all(_is_reading(reading.value, mode) for reading in saved.readings):
        raise damaged(name, f"a reading is not {mode}")
    overrides = saved.overrides
    if not (_is_condition(overrides.trigger, mode) and _is_condition(overrides.release, mode)):
        raise damaged(name, f"the trigger or the release does not suit {mode} mode")
    if overrides.stale_ms is not None and overrides.stale_ms < 0:
        raise damaged(name, "stale_ms is negative")


def _is_reading(value: float, mode: Mode) -> bool:
    return isinstance(value, bool) == (mode == Mode.BOOLEAN) and math.isfinite(value)


def _is_condition(condition: Condition | None, mode: Mode) -> bool:
    if isinstance(condition, Rule):
        return mode == Mode.BOOLEAN
    return condition is None or math.isfinite(condition)
