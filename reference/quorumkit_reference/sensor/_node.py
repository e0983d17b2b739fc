"""The node as its user sees it: messages and time go in, events come out."""

from typing import Self

from quorumkit_reference.clock import Clock
from quorumkit_reference.sensor import _saved
from quorumkit_reference.sensor._config import Config
from quorumkit_reference.sensor._events import Event, EventKind, Message, Status
from quorumkit_reference.sensor._inputs import handle
from quorumkit_reference.sensor._latch import Latch
from quorumkit_reference.sensor._staleness import mark_sources, next_stale_ms
from quorumkit_reference.storage import Store


class Node:
    """Fuses the latest reading of each source, and latches a trigger on the aggregate.

    It starts no thread and no timer: call `poll` when the clock reaches `next_due_ms`.
    """

    def __init__(self, config: Config, clock: Clock) -> None:
        self._clock = clock
        self._latch = Latch(config)
        self._heartbeat_ms = config.heartbeat_ms
        self._next_beat_ms = clock.now_ms() + config.heartbeat_ms if config.heartbeat_ms else None

    @classmethod
    def load(cls, store: Store, name: str, config: Config, clock: Clock) -> Self:
        """Restart from what `save` wrote, or start afresh if nothing is saved (SEN-34).

        The next `poll` or `receive` returns the events of the restart first (SEN-35).
        """
        node = cls(config, clock)
        _saved.resume(node._latch, store, name, clock.now_ms())
        return node

    def save(self, store: Store, name: str) -> None:
        _saved.save(self._latch, store, name)

    def receive(self, message: Message) -> list[Event]:
        """Take a reading or a command. The events of anything overdue come before its own."""
        now_ms = self._clock.now_ms()
        self._catch_up(now_ms)
        handle(self._latch, dict(message), now_ms)
        return self._latch.take_events()

    def poll(self) -> list[Event]:
        """The events of all that has fallen due, each as it was at its own instant."""
        self._catch_up(self._clock.now_ms())
        return self._latch.take_events()

    def next_due_ms(self) -> int | None:
        """The time of the next heartbeat or of the next source to turn stale, if any."""
        stale_ms, beat_ms = next_stale_ms(self._latch), self._next_beat_ms
        if stale_ms is None:
            return beat_ms
        return stale_ms if beat_ms is None else min(stale_ms, beat_ms)

    def status(self) -> Status:
        """The node as the last call left it."""
        return self._latch.status()

    def _catch_up(self, now_ms: int) -> None:
        while (due_ms := self.next_due_ms()) is not None and due_ms <= now_ms:
            if mark_sources(self._latch, due_ms):  # SEN-30
                self._latch.evaluate()
            if due_ms == self._next_beat_ms:  # SEN-32
                self._next_beat_ms = due_ms + self._heartbeat_ms
                self._latch.send(EventKind.QUERY)
