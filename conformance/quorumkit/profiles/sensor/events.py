"""Reads the events in a result, whichever output carries them. Results are not trusted."""

from typing import Any

from quorumkit.plugin import ABSENT, Result, Results, Step, Steps

Message = dict[str, Any]

_NOTHING_COPIED = {"payload": ABSENT, "topic": ABSENT}


def copies_in(send: Any) -> list[Message]:
    return [slot for slot in send if isinstance(slot, dict)] if type(send) is list else []


def events_in(result: Result) -> list[Message]:
    """One message for each send."""
    sends = result.get("sends")
    return [copy for send in sends for copy in copies_in(send)[:1]] if type(sends) is list else []


def acts(event: Message, *names: str) -> bool:
    """Whether it is one of these events, and was not refused."""
    return event.get("consensusEvent") in names and event.get("ignored") is not True


def approves(step: Step, result: Result) -> bool:
    return any(acts(event, "triggered") for event in events_in(result))


def expectation(steps: Steps, results: Results, features: frozenset[str]) -> Results:
    """SEN-5. Only a heartbeat can come before any reading and have no message to copy."""
    if not steps[0]["config"].get("heartbeat_ms"):
        return results
    return [
        {"sends": [[_marked(slot) for slot in send] for send in result["sends"]]}
        if step["op"] == "advance"
        else result
        for step, result in zip(steps, results, strict=True)
    ]


def _marked(message: Message | None) -> Message | None:
    return message if message is None or "payload" in message else message | _NOTHING_COPIED
