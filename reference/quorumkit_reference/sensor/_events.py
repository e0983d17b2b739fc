"""What a node tells the world."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum

import msgspec

from quorumkit_reference.sensor._config import Rule

Message = Mapping[str, object]
"""A Node-RED message: `payload`, `topic` and any other keys, all holding JSON values."""


class State(StrEnum):
    WAITING = "waiting"
    UNTRIGGERED = "untriggered"
    TRIGGERED = "triggered"


class EventKind(StrEnum):
    TRIGGERED = "triggered"
    RELEASED = "released"
    QUERY = "query"
    READING = "reading"
    SOURCE_ADDED = "sourceadded"
    SOURCE_RECOVERED = "sourcerecovered"
    SOURCE_STALE = "sourcestale"
    SOURCE_REMOVED = "sourceremoved"
    QUORUM_LOST = "quorumlost"
    QUORUM_REGAINED = "quorumregained"
    MINORITY_REPORT = "minorityreport"
    DISABLED = "disabled"
    ENABLED = "enabled"
    RESET = "reset"
    TRIGGER_SET = "triggerset"
    RELEASE_SET = "releaseset"
    STALE_SET = "staleset"


class ReleaseReason(StrEnum):
    THRESHOLD = "threshold"
    QUORUM_LOST = "quorumlost"


class Output(IntEnum):
    TRIGGER = 1
    RELEASE = 2
    QUERY = 3
    EVENTS = 4


class Source(msgspec.Struct, frozen=True):
    """A source's latest reading. An expected source that has not reported has none (SEN-6)."""

    topic: str
    value: bool | float | None = None
    last_seen_ms: int | None = None
    stale: bool = False


class Status(msgspec.Struct, frozen=True):
    """A node at one moment (SEN-3)."""

    state: State
    aggregate: float | None
    aggregation: str | None
    """The function that gave the aggregate: also `fraction` or `mean(fallback)`."""
    quorum: bool
    fresh_count: int
    sources: tuple[Source, ...]
    disabled: bool


class Event(msgspec.Struct, frozen=True, kw_only=True):
    """One thing that happened or, if `ignored`, was attempted and refused (SEN-2)."""

    kind: EventKind
    status: Status
    message: Message
    """The input that caused it if `external`, else the last accepted reading (SEN-4, SEN-5)."""
    external: bool
    ignored: bool = False
    detail: str | tuple[str, ...] | ReleaseReason | float | Rule | None = None
    """The source's topic, the minority's topics, why it released, or what a command set."""
    rejected: object = None
    """The payload, or the command's value, that was refused."""

    def outputs(self) -> tuple[Output, ...]:
        """Where the event goes (SEN-1, SEN-2)."""
        if self.ignored:
            return (Output.EVENTS,)
        if self.kind is EventKind.TRIGGERED:
            return (Output.TRIGGER, Output.EVENTS)
        if self.kind is EventKind.RELEASED:
            return (Output.RELEASE, Output.EVENTS)
        if self.kind is EventKind.QUERY:
            return (Output.QUERY,)
        return (Output.EVENTS,)
