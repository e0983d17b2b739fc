"""A correct specimen of the profile, and faulty variants that the suite must catch."""

from quorumkit.profiles.sensor.faults import (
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
from quorumkit.profiles.sensor.faults._node import Node

__all__ = ["FAULTS", "SPECIMEN"]

SPECIMEN = Node.start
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
