"""Faults in staleness, the heartbeat and restarts."""

from quorumkit.plugin import Step
from quorumkit.profiles._faulty import Catalogue
from quorumkit.profiles.sensor.faults._fusion import Message
from quorumkit.profiles.sensor.faults._latch import Source
from quorumkit.profiles.sensor.faults._node import Node

FAULTS = Catalogue()


@FAULTS.breaking("SEN-30")
class StaleAMomentLate(Node):
    """A source is stale only when it is older than the window."""

    def due(self, source: Source) -> int | None:
        return (due := super().due(source)) and due + 1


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
class BeatIgnoresRestart(Node):
    """The heartbeat keeps the rhythm of the first start."""

    def schedule_beat(self) -> None:
        period = self.config["heartbeat_ms"]
        self.next_beat = (self.now // period + 1) * period if period else None


@FAULTS.breaking("SEN-33")
class AlwaysPersists(Node):
    """State is kept even without `persist`."""

    def op_restart(self, step: Step) -> None:
        self.config["persist"] = True
        super().op_restart(step)


@FAULTS.breaking("SEN-33")
class RestartIsAReset(Node):
    """A restart without `persist` keeps what a reset keeps."""

    def begin(self) -> None:
        if hasattr(self, "sources"):
            self.clear()
        else:
            super().begin()


@FAULTS.breaking("SEN-34")
class StateNotKept(Node):
    """The state is waiting again after a restart."""

    def restore(self) -> None:
        super().restore()
        self.state = "waiting"


@FAULTS.breaking("SEN-34")
class CommandsNotKept(Node):
    """Only the sources and the state are saved."""

    def restore(self) -> None:
        kept = self.sources, self.state
        self.begin()
        self.sources, self.state = kept
        super().restore()


@FAULTS.breaking("SEN-34")
class SavedZeroLost(Node):
    """A saved trigger or window of 0 gives way to the configured one."""

    def restore(self) -> None:
        super().restore()
        self.trigger = self.trigger or self.config["trigger"]
        self.window = self.window or self.config["stale_ms"]


@FAULTS.breaking("SEN-34")
class MinorityKept(Node):
    """The minority last reported outlives a restart."""

    def restore(self) -> None:
        reported = self.reported
        super().restore()
        self.reported = reported


@FAULTS.breaking("SEN-34")
class RemovedStaysRemoved(Node):
    """An expected source that was removed is not known again."""

    def restore(self) -> None:
        self.sources = {topic: Source(s.value, s.at) for topic, s in self.sources.items()}
        self.reported = []


@FAULTS.breaking("SEN-34", "SEN-35")
class ReadingsMadeNew(Node):
    """Each saved reading gets the time of the restart."""

    def restore(self) -> None:
        super().restore()
        for topic, value in self.fresh().items():
            self.store(topic, value)


@FAULTS.breaking("SEN-35")
class RestartEvaluates(Node):
    """A restart ends with a whole evaluation."""

    def resume(self) -> None:
        super().resume()
        self.evaluate()


@FAULTS.breaking("SEN-35")
class StaleNotRepeated(Node):
    """A source that was stale before the restart is not reported again."""

    def restore(self) -> None:
        stale = [topic for topic, source in self.sources.items() if source.stale]
        super().restore()
        for topic in stale:
            self.sources[topic].stale = True


@FAULTS.breaking("SEN-35")
class RestartForgetsQuorum(Node):
    """A restart does not note the quorum."""

    def resume(self) -> None:
        self.quorum = None
        self.mark(self.changing())
