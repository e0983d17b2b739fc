"""Faults in what a restart forgets and keeps."""

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue, Step

FAULTS = FaultCatalogue()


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


@FAULTS.breaking("SEN-33", "SEN-6")
class DowntimeIgnored(Node):
    """The clock does not move during a restart without `persist`."""

    def op_restart(self, step: Step) -> None:
        super().op_restart(step if self.config["persist"] else step | {"downtime_ms": 0})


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
class SourcesNotKept(Node):
    """The sources are not saved."""

    def restore(self) -> None:
        self.sources = {}
        super().restore()


@FAULTS.breaking("SEN-34")
class ReleaseRuleNotKept(Node):
    """A release rule that a command set is not saved."""

    def restore(self) -> None:
        super().restore()
        self.release_rule = {"rule": self.config["release_rule"], "n": self.config["release_n"]}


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
