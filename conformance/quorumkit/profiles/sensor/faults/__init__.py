"""A correct specimen of the profile, and faulty variants that the suite must catch."""

from quorumkit.profiles.sensor.faults import (
    aggregates,
    commands,
    evaluation,
    messages,
    readings,
    rules,
    timing,
    tuning,
)
from quorumkit.profiles.sensor.faults._node import Node

__all__ = ["FAULTS", "SPECIMEN"]

SPECIMEN = Node.start
FAULTS = (
    *messages.FAULTS,
    *readings.FAULTS,
    *aggregates.FAULTS,
    *evaluation.FAULTS,
    *rules.FAULTS,
    *commands.FAULTS,
    *tuning.FAULTS,
    *timing.FAULTS,
)
