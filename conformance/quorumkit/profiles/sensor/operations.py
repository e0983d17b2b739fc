"""The operations of the profile, the shape of their results, and builders of steps."""

from typing import Any

from quorumkit.plugin import Operation, Shape, Step, fields
from quorumkit.profiles.sensor.text import command_in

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

OPERATIONS = {
    "configure": Operation(required=("config",), result=_RESULT),
    "input": Operation(required=("msg",), result=_RESULT),
    "advance": Operation(required=("ms",), result=_RESULT),
    "restart": Operation(required=("downtime_ms",), result=_RESULT),
}


def kind_of(step: Step) -> str:
    """Of a specified step: the name of its command, `reading`, or else its `op`."""
    if step["op"] != "input":
        return str(step["op"])
    return command_in(step["msg"]["payload"]) or "reading"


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
