"""The `sensor` profile: a latched trigger from the readings of several sources."""

from quorumkit_reference.sensor._config import (
    Aggregation,
    Config,
    Direction,
    InvalidConfig,
    Mode,
    OnQuorumLoss,
    Rule,
    RuleName,
)
from quorumkit_reference.sensor._events import (
    Event,
    EventKind,
    Output,
    ReleaseReason,
    Source,
    State,
    Status,
)
from quorumkit_reference.sensor._node import Node

__all__ = [
    "Aggregation",
    "Config",
    "Direction",
    "Event",
    "EventKind",
    "InvalidConfig",
    "Mode",
    "Node",
    "OnQuorumLoss",
    "Output",
    "ReleaseReason",
    "Rule",
    "RuleName",
    "Source",
    "State",
    "Status",
]
