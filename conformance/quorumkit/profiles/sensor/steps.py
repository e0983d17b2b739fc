"""The operations of `sensor`, shorthands that write them, and readers of their results."""

from typing import Annotated, Any, Literal, TypeAlias, get_args

import msgspec
from msgspec import UNSET, Meta, UnsetType

from quorumkit.plugin import (
    Count,
    Duration,
    Identifier,
    Number,
    Object,
    Payload,
    Positive,
    Result,
    Shape,
    Step,
    StepType,
    StepTypes,
    fields,
    needs,
    valid,
)

Message: TypeAlias = dict[str, Any]
Aggregation = Literal["mean", "median", "min", "max", "trimmedmean"]
Rule = Literal["any", "majority", "all", "atleastn"]
Policy = Literal["hold", "release"]
Direction = Literal["above", "below"]
_Names = Annotated[list[Identifier], Meta(min_length=1, description="a list that is not empty")]

AGGREGATIONS, RULES, POLICIES, DIRECTIONS = map(get_args, (Aggregation, Rule, Policy, Direction))
RELEASE_RULES = (*RULES, "sameastrigger")

ENVELOPE = (
    "consensusEvent",
    "consensusState",
    "aggregate",
    "aggregation",
    "quorum",
    "freshCount",
    "sourceCount",
    "sources",
    "disabled",
    "ignored",
    "source",
)
DETAILS = {
    "reading": "rejectedValue",
    "sourceadded": "addedTopic",
    "sourcerecovered": "recoveredTopic",
    "sourcestale": "staleTopic",
    "sourceremoved": "removedTopic",
    "released": "releaseReason",
    "minorityreport": "minorityTopics",
    "triggerset": "triggerSet",
    "releaseset": "releaseSet",
    "staleset": "staleSet",
}
"""The one key that an event may have beside the envelope and the message that it copies."""

_RULE = fields("rule", "n", "fraction")
_MESSAGE = Shape(
    keys={
        **dict.fromkeys(("payload", "topic", *ENVELOPE, *DETAILS.values()), Shape()),
        "aggregate": Shape(tolerance=1e-9),
        "sources": Shape(each=fields("value", "lastSeen", "stale", "seen"), exact=True),
        "triggerSet": _RULE,
        "releaseSet": _RULE,
    },
    open=True,
)
_RESULT = fields(sends=Shape(each=Shape(each=_MESSAGE)))


class Config(Object, frozen=True):
    mode: Literal["numeric", "boolean"] = "numeric"
    aggregation: Aggregation = "mean"
    direction: Direction = "above"
    trigger: Number | None = None
    release: Number | None = None
    expected: _Names = msgspec.field(default_factory=list)
    quorum: Count = 0
    on_quorum_loss: Policy = "hold"
    emit_on_change: bool = True
    rule: Annotated[Rule, needs("boolean")] = "majority"
    rule_n: Annotated[Positive, needs("boolean")] = 1
    release_rule: Annotated[Literal[Rule, "sameastrigger"], needs("boolean")] = "sameastrigger"
    release_n: Annotated[Positive, needs("boolean")] = 1
    true_values: Annotated[_Names, needs("boolean")] = msgspec.field(
        default_factory=lambda: ["true", "on", "yes", "1"]
    )
    false_values: Annotated[_Names, needs("boolean")] = msgspec.field(
        default_factory=lambda: ["false", "off", "no", "0"]
    )
    stale_ms: Annotated[Duration, needs("staleness")] = 0
    heartbeat_ms: Annotated[Duration, needs("heartbeat")] = 0
    persist: Annotated[bool, needs("persistence")] = False


class MessageFields(Object, frozen=True):
    """The keys that a node reads. It copies any others, and ignores a message it cannot use."""

    payload: Payload
    topic: Identifier | UnsetType = UNSET
    removetopic: Identifier | UnsetType = UNSET
    settrigger: Number | str | UnsetType = UNSET
    settriggern: Positive | UnsetType = UNSET
    setrelease: Number | str | UnsetType = UNSET
    setreleasen: Positive | UnsetType = UNSET
    setstale: Duration | UnsetType = UNSET
    setstaleunits: str | UnsetType = UNSET


class Configure(StepType, frozen=True):
    """Starts the node. The mode `boolean` needs the feature of that name.

    Every result lists what the node sent during the step. A send is a list of four, one for each
    output, each a message or null.
    """

    config: Config

    RESULT = _RESULT
    OPENS = True


class Input(StepType, frozen=True):
    """Delivers one message, which is a reading or a command, and may have any other keys.

    Each command but `query` needs the feature `commands`.
    """

    msg: Annotated[dict[str, Payload], valid(MessageFields)]

    RESULT = _RESULT


class Advance(StepType, frozen=True):
    """Moves the clock on. What falls due meanwhile happens at its own instant."""

    ms: Duration

    RESULT = _RESULT


class Restart(StepType, frozen=True):
    """Stops the node, moves the clock on, and starts it with the same `config`."""

    downtime_ms: Duration

    RESULT = _RESULT
    FEATURES = ("persistence",)


OPERATIONS = StepTypes(Configure, Input, Advance, Restart)


def configure(**settings: Any) -> Step:
    return {"op": "configure", "config": settings}


def reading(topic: Any, payload: Any, **keys: Any) -> Step:
    return {"op": "input", "msg": {"topic": topic, "payload": payload, **keys}}


def command(name: str, **keys: Any) -> Step:
    return {"op": "input", "msg": {"payload": name, **keys}}


def remove(topic: str) -> Step:
    return command("remove", removetopic=topic)


def advance(ms: int) -> Step:
    return {"op": "advance", "ms": ms}


def restart(downtime_ms: int) -> Step:
    return {"op": "restart", "downtime_ms": downtime_ms}


QUERY = command("query")
DISABLE = command("disable")
ENABLE = command("enable")
RESET = command("reset")


def copies_in(send: Any) -> list[Message]:
    return [slot for slot in send if isinstance(slot, dict)] if type(send) is list else []


def events_in(result: Result) -> list[Message]:
    """One message for each send, whichever output carries it. The result may be any JSON."""
    sends = result.get("sends")
    return [copy for send in sends for copy in copies_in(send)[:1]] if type(sends) is list else []


def acts(event: Message, *names: str) -> bool:
    """Whether it is one of these events, and was not refused."""
    return event.get("consensusEvent") in names and event.get("ignored") is not True
