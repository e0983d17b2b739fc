"""What each invariant verifies. Every law holds for any specified scenario."""

from collections.abc import Callable, Iterable
from math import isclose
from typing import Any

from quorumkit.plugin import Context, Results, Run, Step, Steps, Violation
from quorumkit.profiles._common import BUILT_IN_NAMES
from quorumkit.profiles.sensor import operations as op
from quorumkit.profiles.sensor.events import Message, acts, events_in
from quorumkit.profiles.sensor.text import number_in, only_looks_numeric

_COMPARED = ("consensusEvent", "consensusState", "quorum", "freshCount", "sourceCount", "ignored")


def _is_reading(step: Step) -> bool:
    return op.kind_of(step) == "reading"


def _events(results: Results) -> list[Message]:
    return [event for result in results for event in events_in(result)]


def _same(one: Results, other: Results, otherwise: str) -> None:
    def outline(results: Results) -> list[list[Any]]:
        return [[event.get(key) for key in _COMPARED] for event in _events(results)]

    if outline(one) != outline(other):
        raise Violation(otherwise)


def _harmless(steps: Steps, run: Run, is_idle: Callable[[Step], bool], otherwise: str) -> None:
    """The other steps give the same events when the idle ones are left out."""
    steps = [*steps, op.QUERY]
    kept = [index for index, step in enumerate(steps[:-1]) if not is_idle(step)] + [-1]
    results = run(steps)
    _same([results[index] for index in kept], run([steps[index] for index in kept]), otherwise)


def _with_readings(steps: Steps, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Steps:
    return [
        {"op": "input", "msg": step["msg"] | change(step["msg"])} if _is_reading(step) else step
        for step in steps
    ]


def _is_plain(steps: Iterable[Step]) -> bool:
    return all(op.kind_of(step) in ("configure", "reading", "query", "advance") for step in steps)


def latch_alternates(steps: Steps, run: Run, context: Context) -> None:
    if not _is_plain(steps):
        return
    moves = [e["consensusEvent"] for e in _events(run(steps)) if acts(e, "triggered", "released")]
    if "released" in moves[::2]:
        raise Violation("a node that was not triggered sent `released`", "SEN-17")
    if "triggered" in moves[1::2]:
        raise Violation("a triggered node sent `triggered` again", "SEN-16")


def directions_mirror(steps: Steps, run: Run, context: Context) -> None:
    config = steps[0]["config"]
    if not _is_plain(steps) or config.get("mode") == "boolean" or config.get("aggregation"):
        return

    def negated(given: Any) -> Any:
        return given if (number := number_in(given)) is None else -number

    flipped = config | {key: negated(config.get(key)) for key in ("trigger", "release")}
    flipped["direction"] = "above" if config.get("direction") == "below" else "below"
    readings = _with_readings(steps[1:], lambda msg: {"payload": negated(msg["payload"])})
    mirrored = run([op.configure(**flipped), *readings])
    for one, other in zip(run(steps), mirrored, strict=True):
        for name, requirement in (("triggered", "SEN-16"), ("released", "SEN-17")):
            if len({any(acts(event, name) for event in events_in(r)) for r in (one, other)}) > 1:
                raise Violation(f"`{name}` is sent in one direction only", requirement)


def order_is_irrelevant(steps: Steps, run: Run, context: Context) -> None:
    topics = [repr(step["msg"].get("topic")) for step in steps if _is_reading(step)]
    if len(set(topics)) < len(steps) - 1 or steps[0]["config"].get("mode") == "boolean":
        return
    one, other = (
        _events(run([steps[0], *readings, op.QUERY]))[-1]["aggregate"]
        for readings in (steps[1:], steps[:0:-1])
    )
    if one != other and not isclose(one, other, rel_tol=3e-9, abs_tol=3e-9):
        trims = steps[0]["config"].get("aggregation") == "trimmedmean"
        message = f"the aggregate is {one} in one order and {other} in the reverse"
        raise Violation(message, "SEN-13" if trims else "SEN-12")


def queries_are_harmless(steps: Steps, run: Run, context: Context) -> None:
    _harmless(steps, run, op.QUERY.__eq__, "a query changed what the node did later")


def refusals_are_harmless(steps: Steps, run: Run, context: Context) -> None:
    def is_refused(step: Step) -> bool:
        return _is_reading(step) and step["msg"]["payload"] == "abc"

    if steps[0]["config"].get("mode") != "boolean":
        _harmless(steps, run, is_refused, "an unreadable payload changed what the node did later")


def disabled_is_still(steps: Steps, run: Run, context: Context) -> None:
    if not _is_plain(steps):
        return
    half = (len(steps) + 1) // 2
    results = run([*steps[:half], op.QUERY, op.DISABLE, *steps[half:], op.QUERY])
    states = {event["consensusState"] == "triggered" for event in _events(results[half:])}
    if len(states) > 1:
        raise Violation("a disabled node triggered or released")


def reset_is_a_new_start(steps: Steps, run: Run, context: Context) -> None:
    if _is_plain(steps) and not steps[0]["config"].get("heartbeat_ms"):
        twice = run([*steps, op.RESET, *steps[1:]])
        again = twice[len(steps) + 1 :]
        _same(twice[: len(steps)], again, "the same steps went differently after `reset`")


def time_can_be_split(steps: Steps, run: Run, context: Context) -> None:
    def halves(step: Step) -> Steps:
        if step["op"] != "advance":
            return [step]
        return [op.advance(step["ms"] // 2), op.advance(step["ms"] - step["ms"] // 2)]

    split = run([half for step in steps for half in halves(step)])
    _same(run(steps), split, "two short waits gave other events than one long one")


def restart_keeps_the_latch(steps: Steps, run: Run, context: Context) -> None:
    if not steps[0]["config"].get("persist"):
        return
    before, *during, after = _events(run([*steps, op.QUERY, op.restart(600), op.QUERY])[-3:])
    if any(acts(event, "triggered", "released") for event in during):
        raise Violation("a restart triggered or released", "SEN-35")
    if before["consensusState"] != after["consensusState"]:
        raise Violation("a restart changed the state", "SEN-34")


def names_are_opaque(steps: Steps, run: Run, context: Context) -> None:
    if not _is_plain(steps) or "expected" in steps[0]["config"]:
        return
    topics = [step["msg"].get("topic") for step in steps if _is_reading(step)]
    if all(type(topic) is str and topic.isalpha() and len(topic) == 1 for topic in topics):
        names = dict(zip(sorted(set(topics)), BUILT_IN_NAMES, strict=False))
        renamed = _with_readings(
            steps, lambda msg: {"topic": names.get(msg["topic"], msg["topic"])}
        )
        _same(run(steps), run(renamed), "a topic with a built-in name was treated differently")


def junk_is_unreadable(steps: Steps, run: Run, context: Context) -> None:
    def as_plain_text(msg: dict[str, Any]) -> dict[str, Any]:
        is_junk = number_in(msg["payload"]) is None and only_looks_numeric(msg["payload"])
        return {"payload": "abc"} if is_junk else {}

    if steps[0]["config"].get("mode") != "boolean":
        plain = run(_with_readings(steps, as_plain_text))
        _same(run(steps), plain, "a payload that is no number was not treated like `abc`")
