"""Faults in storing a reading and in its event."""

from quorumkit.faulty.sensor.correct import Node
from quorumkit.faulty.sensor.correct_latch import Source
from quorumkit.plugin import FaultCatalogue, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("SEN-11")
class ExpectedNeverAdded(Node):
    """The first reading of an expected source is a plain reading."""

    def announce(self, topic: str, known: Source, before: float | None) -> None:
        is_expected = known.at is None and topic in self.config["expected"]
        super().announce(topic, Source(at=0) if is_expected else known, before)


@FAULTS.breaking("SEN-11")
class ChangeOfValueSent(Node):
    """`emit_on_change` compares the source's value, and not the aggregate."""

    def announce(self, topic: str, known: Source, before: float | None) -> None:
        moved = known.value != self.sources[topic].value
        super().announce(topic, known, None if moved else before)


@FAULTS.breaking("SEN-11")
class RecoveredAndReading(Node):
    """A recovered source sends `reading` as well."""

    def announce(self, topic: str, known: Source, before: float | None) -> None:
        super().announce(topic, known, before)
        if known.stale:
            self.emit("reading")


@FAULTS.breaking("SEN-11")
class AlwaysQuiet(Node):
    """`emit_on_change: false` is replaced by the default."""

    def op_configure(self, step: Step) -> None:
        super().op_configure(step)
        self.config["emit_on_change"] = True


@FAULTS.breaking("SEN-11")
class AlwaysLoud(Node):
    """`emit_on_change` is off by default."""

    def op_configure(self, step: Step) -> None:
        super().op_configure(step)
        self.config["emit_on_change"] = step["config"].get("emit_on_change", False)


@FAULTS.breaking("SEN-11")
class QuietReadingDropped(Node):
    """A reading that leaves the aggregate as it was is not stored."""

    def announce(self, topic: str, known: Source, before: float | None) -> None:
        super().announce(topic, known, before)
        if not self.sends:
            self.sources[topic] = known


@FAULTS.breaking("SEN-11")
class FirstValueStays(Node):
    """A later reading renews its source but keeps the first value."""

    def store(self, topic: str, value: float) -> None:
        first = self.sources.get(topic, Source()).value
        super().store(topic, value if first is None or self.sources[topic].stale else first)


@FAULTS.breaking("SEN-11")
class EvaluatesFirst(Node):
    """The evaluation comes before the event of the reading."""

    def announce(self, topic: str, known: Source, before: float | None) -> None:
        self.evaluate()
        super().announce(topic, known, before)


@FAULTS.breaking("SEN-11", "SEN-30")
class StaysStale(Node):
    """A reading does not clear the stale mark."""

    def store(self, topic: str, value: float) -> None:
        self.sources[topic] = Source(value, self.now, self.sources.get(topic, Source()).stale)


@FAULTS.breaking("SEN-11")
class QuietSkipsEvaluation(Node):
    """A reading that sends nothing is not evaluated."""

    def evaluate(self) -> None:
        if self.sends or self.cause is None:
            super().evaluate()


@FAULTS.breaking("SEN-11")
class EvaluationWearsOut(Node):
    """After 256 evaluations there are no more."""

    evaluations = 0

    def evaluate(self) -> None:
        self.evaluations += 1
        if self.evaluations <= 256:
            super().evaluate()
