"""What a reading, and each command, does to a node."""

from collections.abc import Callable

from quorumkit_reference.sensor._config import Mode
from quorumkit_reference.sensor._events import EventKind, Message, Source
from quorumkit_reference.sensor._latch import Latch
from quorumkit_reference.sensor._limits import Condition
from quorumkit_reference.sensor._parsing import (
    read_number,
    read_payload,
    read_rule,
    read_topic,
    read_window_ms,
)
from quorumkit_reference.sensor._staleness import mark_sources


def handle(latch: Latch, message: Message, now_ms: int) -> None:
    """SEN-7."""
    payload = message.get("payload")
    handler = _COMMANDS.get(payload.lower(), _reading) if isinstance(payload, str) else _reading
    latch.cause = message
    handler(latch, message, now_ms)
    latch.cause = None


def _reading(latch: Latch, message: Message, now_ms: int) -> None:
    """SEN-8."""
    payload = message.get("payload")
    topic = read_topic(message.get("topic"))
    value = read_payload(payload, latch.config)
    if topic is None or value is None:
        latch.send(EventKind.READING, ignored=True, rejected=payload)
    else:
        latch.last_reading = message
        _accept(latch, Source(topic, value, now_ms))


def _accept(latch: Latch, source: Source) -> None:
    """SEN-11."""
    earlier = latch.sources.get(source.topic)
    aggregate = latch.fusion.aggregate
    latch.sources[source.topic] = source
    latch.fuse()
    if earlier is None or earlier.value is None:
        latch.send(EventKind.SOURCE_ADDED, source.topic)
    elif earlier.stale:
        latch.send(EventKind.SOURCE_RECOVERED, source.topic)
    elif not latch.config.emit_on_change or latch.fusion.aggregate != aggregate:
        latch.send(EventKind.READING)
    latch.evaluate()


def _query(latch: Latch, _message: Message, _now_ms: int) -> None:
    """SEN-7."""
    latch.send(EventKind.QUERY)


def _disable(latch: Latch, _message: Message, _now_ms: int) -> None:
    """SEN-24."""
    already, latch.disabled = latch.disabled, True
    latch.send(EventKind.DISABLED, ignored=already)


def _enable(latch: Latch, _message: Message, _now_ms: int) -> None:
    """SEN-24."""
    already, latch.disabled = not latch.disabled, False
    latch.send(EventKind.ENABLED, ignored=already)
    if not already:
        latch.evaluate()


def _reset(latch: Latch, _message: Message, _now_ms: int) -> None:
    """SEN-26."""
    latch.reset()
    latch.send(EventKind.RESET)


def _remove(latch: Latch, message: Message, _now_ms: int) -> None:
    """SEN-27."""
    topic = message.get("removetopic")
    if not isinstance(topic, str) or topic not in latch.sources:
        latch.send(EventKind.SOURCE_REMOVED, ignored=True, rejected=topic)
        return
    del latch.sources[topic]
    latch.fuse()
    latch.send(EventKind.SOURCE_REMOVED, topic)
    latch.evaluate()


def _set_trigger(latch: Latch, message: Message, _now_ms: int) -> None:
    """SEN-28, SEN-29."""
    given = message.get("settrigger")
    trigger = _condition(latch, given, message.get("settriggern"))
    if trigger is None or not latch.limits.allows(trigger, latch.limits.own_release()):
        latch.send(EventKind.TRIGGER_SET, ignored=True, rejected=given)
        return
    latch.limits.overrides.trigger = trigger
    latch.send(EventKind.TRIGGER_SET, trigger)
    latch.evaluate()


def _set_release(latch: Latch, message: Message, _now_ms: int) -> None:
    """SEN-28, SEN-29."""
    given = message.get("setrelease")
    release = _condition(latch, given, message.get("setreleasen"))
    if release is None or not latch.limits.allows(latch.limits.trigger(), release):
        latch.send(EventKind.RELEASE_SET, ignored=True, rejected=given)
        return
    latch.limits.overrides.release = release
    latch.send(EventKind.RELEASE_SET, release)
    latch.evaluate()


def _condition(latch: Latch, value: object, count: object) -> Condition | None:
    return read_rule(value, count) if latch.config.mode == Mode.BOOLEAN else read_number(value)


def _set_stale(latch: Latch, message: Message, now_ms: int) -> None:
    """SEN-31."""
    given = message.get("setstale")
    window = read_window_ms(given, message.get("setstaleunits"))
    if window is None or window < 0:
        latch.send(EventKind.STALE_SET, ignored=True, rejected=given if window is None else window)
        return
    latch.limits.overrides.stale_ms = round(window)
    latch.send(EventKind.STALE_SET, latch.limits.stale_ms())
    if mark_sources(latch, now_ms):
        latch.evaluate()


_COMMANDS: dict[str, Callable[[Latch, Message, int], None]] = {
    "query": _query,
    "disable": _disable,
    "enable": _enable,
    "reset": _reset,
    "remove": _remove,
    "settrigger": _set_trigger,
    "setrelease": _set_release,
    "setstale": _set_stale,
}
