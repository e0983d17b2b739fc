"""A node's state, and the evaluation that moves it."""

from quorumkit_reference.sensor._config import Config, Mode, OnQuorumLoss, Rule
from quorumkit_reference.sensor._events import (
    Event,
    EventKind,
    Message,
    ReleaseReason,
    Source,
    State,
    Status,
)
from quorumkit_reference.sensor._fusion import Fusion
from quorumkit_reference.sensor._limits import Limits


class Latch:
    """What readings, commands and timers act on. Events gather here until they are taken."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.limits = Limits(config)
        self.disabled = False
        self.last_reading: Message = {}
        self.cause: Message | None = None
        """The input being handled, if any."""
        self._events: list[Event] = []
        self.reset()

    def reset(self) -> None:
        """SEN-26."""
        self.sources = {topic: Source(topic) for topic in self.config.expected}
        self.state = State.WAITING
        self.quorum_found: bool | None = None
        self._minority: set[str] = set()
        self.fuse()

    def fuse(self) -> None:
        """Compute the aggregate again, after any change to the sources."""
        self.fusion = Fusion(self.sources.values(), self.config)

    def status(self) -> Status:
        """SEN-3."""
        fusion = self.fusion
        return Status(
            state=self.state,
            aggregate=fusion.aggregate,
            aggregation=fusion.aggregation,
            quorum=self.config.quorum == 0 if self.quorum_found is None else self.quorum_found,
            fresh_count=len(fusion.fresh),
            sources=fusion.sources,
            disabled=self.disabled,
        )

    def send(
        self,
        kind: EventKind,
        detail: str | tuple[str, ...] | float | Rule | None = None,
        *,
        ignored: bool = False,
        rejected: object = None,
    ) -> None:
        """SEN-2, SEN-4, SEN-5."""
        event = Event(
            kind=kind,
            status=self.status(),
            message=self.last_reading if self.cause is None else self.cause,
            external=self.cause is not None,
            ignored=ignored,
            detail=detail,
            rejected=rejected,
        )
        self._events.append(event)

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def evaluate(self) -> None:
        self.check_quorum()
        if self.quorum_found and self.fusion.fresh:
            self._check_limits()
            if self.config.mode == Mode.BOOLEAN:
                self._report_minority()
        elif self.state is State.TRIGGERED and self.config.on_quorum_loss == OnQuorumLoss.RELEASE:
            self._move(State.UNTRIGGERED, EventKind.RELEASED, ReleaseReason.QUORUM_LOST)  # SEN-15

    def check_quorum(self) -> None:
        """SEN-14."""
        before = self.quorum_found
        self.quorum_found = len(self.fusion.fresh) >= self.config.quorum
        if before not in (None, self.quorum_found):
            self.send(EventKind.QUORUM_REGAINED if self.quorum_found else EventKind.QUORUM_LOST)

    def _check_limits(self) -> None:
        """SEN-16, SEN-17."""
        if self.state is not State.TRIGGERED:
            self.state = State.UNTRIGGERED
            if self.limits.triggers(self.fusion):
                self._move(State.TRIGGERED, EventKind.TRIGGERED)
        elif self.limits.releases(self.fusion):
            self._move(State.UNTRIGGERED, EventKind.RELEASED, ReleaseReason.THRESHOLD)

    def _move(self, state: State, kind: EventKind, reason: ReleaseReason | None = None) -> None:
        """SEN-25."""
        if not self.disabled:
            self.state = state
        self.send(kind, reason, ignored=self.disabled)

    def _report_minority(self) -> None:
        """SEN-23."""
        topics = self.fusion.minority()
        if set(topics) != self._minority:
            self._minority = set(topics)
            self.send(EventKind.MINORITY_REPORT, topics)
