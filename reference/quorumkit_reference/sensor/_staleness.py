"""Sources that have been silent for too long."""

from msgspec.structs import replace

from quorumkit_reference.sensor._events import EventKind, Source
from quorumkit_reference.sensor._latch import Latch


def next_stale_ms(latch: Latch) -> int | None:
    """When the next fresh source turns stale, if one ever will (SEN-30)."""
    window = latch.limits.stale_ms()
    if not window:
        return None
    deadlines = (
        source.last_seen_ms + window
        for source in latch.sources.values()
        if source.last_seen_ms is not None and not source.stale
    )
    return min(deadlines, default=None)


def mark_sources(latch: Latch, now_ms: int) -> bool:
    """Mark every source against the window, and say whether any changed (SEN-30, SEN-31)."""
    window = latch.limits.stale_ms()
    changed = {
        topic: replace(source, stale=not source.stale)
        for topic, source in latch.sources.items()
        if source.stale != _is_too_old(source, window, now_ms)
    }
    if changed:
        latch.sources.update(changed)
        latch.fuse()
    for topic, source in changed.items():
        latch.send(EventKind.SOURCE_STALE if source.stale else EventKind.SOURCE_RECOVERED, topic)
    return bool(changed)


def _is_too_old(source: Source, window: int, now_ms: int) -> bool:
    return source.last_seen_ms is not None and 0 < window <= now_ms - source.last_seen_ms
