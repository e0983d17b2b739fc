"""A correct second implementation of `sensor`, and the same with one mistake at a time."""

from quorumkit.faulty.sensor import (
    aggregates,
    arrivals,
    commands,
    copies,
    evaluation,
    messages,
    readings,
    restarts,
    rules,
    thresholds,
    timing,
    tuning,
)
from quorumkit.faulty.sensor.correct import Node

CORRECT = Node.start
FAULTS = (
    *messages.FAULTS,
    *copies.FAULTS,
    *readings.FAULTS,
    *arrivals.FAULTS,
    *aggregates.FAULTS,
    *evaluation.FAULTS,
    *thresholds.FAULTS,
    *rules.FAULTS,
    *commands.FAULTS,
    *tuning.FAULTS,
    *timing.FAULTS,
    *restarts.FAULTS,
)
