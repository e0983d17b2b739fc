"""Faults in staleness and the heartbeat."""

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_fusion import Message
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("SEN-30")
class StaleAMomentLate(Node):
    """A source is stale only when it is older than the window."""

    def due(self, source: Source) -> int | None:
        return (due := super().due(source)) and due + 1


@FAULTS.breaking("SEN-30")
class StaleAMomentEarly(Node):
    """A source is stale one millisecond too soon."""

    def due(self, source: Source) -> int | None:
        return (due := super().due(source)) and due - 1


@FAULTS.breaking("SEN-30")
class DeadlineWraps(Node):
    """The instant at which a source turns stale wraps at 2^32."""

    def due(self, source: Source) -> int | None:
        return (due := super().due(source)) and max(due % 2**32, (source.at or 0) + 1)


@FAULTS.breaking("SEN-30")
class ZeroWindowIsDefault(Node):
    """A window of 0 gives way to one of an hour."""

    def begin(self) -> None:
        super().begin()
        self.window = self.window or 3_600_000


@FAULTS.breaking("SEN-30")
class StaleOneByOne(Node):
    """Sources that turn stale together are marked and evaluated in turn."""

    def age(self) -> None:
        for topic in self.changing():
            self.mark([topic])
            self.evaluate()


@FAULTS.breaking("SEN-30")
class StaleByName(Node):
    """Sources that turn stale together are sent in the order of their names."""

    def changing(self) -> list[str]:
        return sorted(super().changing())


@FAULTS.breaking("SEN-30")
class ClockJumps(Node):
    """Staleness is looked at only at the end of a wait."""

    def agenda(self) -> list[int | None]:
        return [self.next_beat]

    def op_advance(self, step: Step) -> None:
        super().op_advance(step)
        self.age()


@FAULTS.breaking("SEN-30")
class SilentTurnsStale(Node):
    """An expected source ages from the start."""

    def due(self, source: Source) -> int | None:
        return super().due(Source(at=0) if source.at is None else source)


@FAULTS.breaking("SEN-30", "SEN-6")
class RepeatKeepsOldTime(Node):
    """A reading that repeats its value does not renew its source."""

    def store(self, topic: str, value: float) -> None:
        known = self.sources.get(topic, Source())
        if known.stale or known.value != value:
            super().store(topic, value)


@FAULTS.breaking("SEN-32")
class InputMovesBeat(Node):
    """Each input starts the heartbeat's interval anew."""

    def receive(self, msg: Message) -> None:
        super().receive(msg)
        self.schedule_beat()


@FAULTS.breaking("SEN-32")
class NoBeatWhileWaiting(Node):
    """A waiting node sends no heartbeat."""

    def beat(self) -> None:
        if self.state != "waiting":
            self.emit("query")
        self.schedule_beat()


@FAULTS.breaking("SEN-32")
class BeatsMerged(Node):
    """One wait sends at most one heartbeat."""

    def beat(self) -> None:
        if not self.sends:
            self.emit("query")
        self.schedule_beat()


@FAULTS.breaking("SEN-32")
class BeatAtStart(Node):
    """The first heartbeat is sent at once."""

    def schedule_beat(self) -> None:
        super().schedule_beat()
        if self.next_beat and not self.sends:
            self.emit("query")


@FAULTS.breaking("SEN-32")
class BeatsTooSoon(Node):
    """A heartbeat comes a millisecond early, and an interval of 0 means a minute."""

    def schedule_beat(self) -> None:
        is_set = "heartbeat_ms" in self.given
        self.next_beat = self.now + (self.config["heartbeat_ms"] or 60_000) - 1 if is_set else None

    def op_configure(self, step: Step) -> None:
        self.given = step["config"]
        super().op_configure(step)


@FAULTS.breaking("SEN-32")
class BeatIgnoresRestart(Node):
    """The heartbeat keeps the rhythm of the first start."""

    def schedule_beat(self) -> None:
        period = self.config["heartbeat_ms"]
        self.next_beat = (self.now // period + 1) * period if period else None


@FAULTS.breaking("SEN-32")
class BeatsCapped(Node):
    """One stretch of time sends at most 100 heartbeats."""

    def op_advance(self, step: Step) -> None:
        super().op_advance(step)
        del self.sends[100:]


_LONGEST_DELAY = 2**31 - 1


@FAULTS.breaking("SEN-30")
class LongWindowFiresAtOnce(Node):
    """A window of 2^31 ms or more runs out after 1 ms, as a JavaScript timer does."""

    def due(self, source: Source) -> int | None:
        due = super().due(source)
        return due - self.window + 1 if due and self.window > _LONGEST_DELAY else due


@FAULTS.breaking("SEN-30")
class LongWindowCut(Node):
    """A window is cut down to 2^31 - 1 ms."""

    def due(self, source: Source) -> int | None:
        return (due := super().due(source)) and due - max(self.window - _LONGEST_DELAY, 0)


@FAULTS.breaking("SEN-32")
class LongIntervalBeatsAtOnce(Node):
    """A heartbeat of 2^31 ms or more beats every millisecond, as a JavaScript timer does."""

    def schedule_beat(self) -> None:
        super().schedule_beat()
        # A fault runs with no time-out, so its flood must end.
        if self.config["heartbeat_ms"] > _LONGEST_DELAY and len(self.sends) < 100:
            self.next_beat = self.now + 1


@FAULTS.breaking("SEN-32")
class LongIntervalNeverBeats(Node):
    """No timer is set for a heartbeat of 2^31 ms or more."""

    def schedule_beat(self) -> None:
        super().schedule_beat()
        if self.config["heartbeat_ms"] > _LONGEST_DELAY:
            self.next_beat = None
