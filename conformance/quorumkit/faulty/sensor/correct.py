"""A second implementation of the profile, in parts that a fault can replace."""

from quorumkit.faulty.sensor.correct_fusion import DEFAULTS
from quorumkit.faulty.sensor.correct_inputs import Inputs
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import Result, Step


class Node(Inputs):
    """The operations, with SEN-30 and SEN-32 to SEN-35."""

    def perform(self, step: Step) -> Result:
        self.sends, self.cause = [], step.get("msg")
        getattr(self, f"op_{step['op']}")(step)
        return {"sends": self.sends}

    def op_configure(self, step: Step) -> None:
        self.config = {**DEFAULTS, **step["config"]}
        self.now = 0
        self.begin()
        self.schedule_beat()

    def op_input(self, step: Step) -> None:
        self.receive(step["msg"])

    def op_advance(self, step: Step) -> None:
        end = self.now + step["ms"]
        while instants := [at for at in self.agenda() if at is not None and self.now < at <= end]:
            self.now = min(instants)
            self.age()
            if self.now == self.next_beat:
                self.beat()
        self.now = end

    def agenda(self) -> list[int | None]:
        return [self.next_beat, *map(self.due, self.sources.values())]

    def schedule_beat(self) -> None:
        period = self.config["heartbeat_ms"]
        self.next_beat: int | None = self.now + period if period else None

    def beat(self) -> None:
        self.emit("query")
        self.schedule_beat()

    def op_restart(self, step: Step) -> None:
        self.now += step["downtime_ms"]
        self.schedule_beat()
        if self.config["persist"]:
            self.restore()
            self.resume()
        else:
            self.begin()

    def restore(self) -> None:
        kept = {topic: Source(source.value, source.at) for topic, source in self.sources.items()}
        self.sources = {topic: Source() for topic in self.config["expected"]} | kept
        self.reported = []

    def resume(self) -> None:
        self.quorum = self.quorum_met()
        self.mark(self.changing())
        self.note_quorum()
