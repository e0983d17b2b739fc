"""The invariants of `sensor`."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

from quorumkit.plugin import (
    BUILT_IN_NAMES,
    Context,
    Results,
    Run,
    Step,
    Steps,
    Violation,
    invariant,
)
from quorumkit.profiles.sensor.scope import kind_of, number_in, only_looks_numeric
from quorumkit.profiles.sensor.steps import (
    AGGREGATIONS,
    DISABLE,
    POLICIES,
    QUERY,
    RESET,
    Message,
    acts,
    advance,
    configure,
    events_in,
    reading,
    restart,
)

_VALUES = (70, 10, 60, 55, 57, 130)
_JUNK: tuple[Any, ...] = ("", None, True, False, [], [5], {}, " ", "Infinity", "1e999", "0x10")
_COMPARED = ("consensusEvent", "consensusState", "quorum", "freshCount", "sourceCount", "ignored")


def _drawn(
    *more: Step, values: Sequence[Any] = _VALUES, topics: str = "abc", **fixed: Any
) -> Callable[[Context], Steps]:
    """Twelve steps on a node with a gap from 55 to 60. Steps in `more` make up about a third."""

    def scenario(context: Context) -> Steps:
        choice = context.random.choice
        readings = [reading(topic, value) for value, topic in product(values, topics)]
        alphabet = [*more * (len(readings) // 2 // max(len(more), 1)), *readings]
        quorum, policy = choice(list(product((0, 1, 2), POLICIES)))
        start = configure(trigger=60, release=55, quorum=quorum, on_quorum_loss=policy, **fixed)
        return [start, *(choice(alphabet) for _ in range(12))]

    return scenario


def _ending_with_a_reading(context: Context) -> Steps:
    ageing: dict[str, Any] = {"stale_ms": 1000} if "staleness" in context.features else {}
    return [*_drawn(advance(600), persist=True, **ageing)(context), reading("a", 70)]


def _one_reading_each(context: Context) -> Steps:
    random = context.random
    values = [random.randint(-400, 400) / 4 for _ in range(random.randint(3, 7))]
    return [configure(aggregation=random.choice(AGGREGATIONS)), *map(reading, "abcdefg", values)]


def _is_reading(step: Step) -> bool:
    return kind_of(step) == "reading"


def _events(results: Results) -> list[Message]:
    return [event for result in results for event in events_in(result)]


def _same(one: Results, other: Results, otherwise: str) -> None:
    def outline(results: Results) -> list[list[Any]]:
        return [[event.get(key) for key in _COMPARED] for event in _events(results)]

    if outline(one) != outline(other):
        raise Violation(otherwise)


def _harmless(steps: Steps, run: Run, is_idle: Callable[[Step], bool], otherwise: str) -> None:
    """The other steps give the same events when the idle ones are left out."""
    steps = [*steps, QUERY]
    kept = [index for index, step in enumerate(steps[:-1]) if not is_idle(step)] + [-1]
    results = run(steps)
    _same([results[index] for index in kept], run([steps[index] for index in kept]), otherwise)


def _with_readings(steps: Steps, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Steps:
    return [
        {"op": "input", "msg": step["msg"] | change(step["msg"])} if _is_reading(step) else step
        for step in steps
    ]


def _is_plain(steps: Iterable[Step]) -> bool:
    return all(kind_of(step) in ("configure", "reading", "query", "advance") for step in steps)


@invariant(
    "triggered and released take turns",
    protects="Sending `triggered` twice in a row, or `released` when not triggered",
    covers="SEN-16, SEN-17",
    scenario=_drawn(topics="ab"),
)
def latch_alternates(steps: Steps, run: Run, context: Context) -> None:
    if not _is_plain(steps):
        return
    moves = [e["consensusEvent"] for e in _events(run(steps)) if acts(e, "triggered", "released")]
    if "released" in moves[::2]:
        raise Violation("a node that was not triggered sent `released`", "SEN-17")
    if "triggered" in moves[1::2]:
        raise Violation("a triggered node sent `triggered` again", "SEN-16")


@invariant(
    "below is the mirror image of above",
    protects="Treating a threshold differently for `below` than for `above`",
    covers="SEN-16, SEN-17",
    scenario=_drawn(topics="a"),
)
def directions_mirror(steps: Steps, run: Run, context: Context) -> None:
    config = steps[0]["config"]
    if not _is_plain(steps) or config.get("mode") == "boolean" or config.get("aggregation"):
        return

    def negated(given: Any) -> Any:
        return given if (number := number_in(given)) is None else -number

    flipped = config | {key: negated(config.get(key)) for key in ("trigger", "release")}
    flipped["direction"] = "above" if config.get("direction") == "below" else "below"
    readings = _with_readings(steps[1:], lambda msg: {"payload": negated(msg["payload"])})
    mirrored = run([configure(**flipped), *readings])
    for one, other in zip(run(steps), mirrored, strict=True):
        for name, requirement in (("triggered", "SEN-16"), ("released", "SEN-17")):
            if len({any(acts(event, name) for event in events_in(r)) for r in (one, other)}) > 1:
                raise Violation(f"`{name}` is sent in one direction only", requirement)


@invariant(
    "the order in which sources report does not change the aggregate",
    protects="Leaving the values unsorted, or weighting them by their order of arrival",
    covers="SEN-12, SEN-13",
    scenario=_one_reading_each,
)
def order_is_irrelevant(steps: Steps, run: Run, context: Context) -> None:
    topics = [repr(step["msg"].get("topic")) for step in steps if _is_reading(step)]
    if len(set(topics)) < len(steps) - 1 or steps[0]["config"].get("mode") == "boolean":
        return
    one, other = (
        _events(run([steps[0], *readings, QUERY]))[-1]["aggregate"]
        for readings in (steps[1:], steps[:0:-1])
    )
    if one != other and not math.isclose(one, other, rel_tol=3e-9, abs_tol=3e-9):
        trims = steps[0]["config"].get("aggregation") == "trimmedmean"
        message = f"the aggregate is {one} in one order and {other} in the reverse"
        raise Violation(message, "SEN-13" if trims else "SEN-12")


@invariant(
    "leaving out the queries changes no other event",
    protects="Letting a query change what the node does later",
    covers="SEN-7",
    scenario=_drawn(QUERY),
)
def queries_are_harmless(steps: Steps, run: Run, context: Context) -> None:
    _harmless(steps, run, QUERY.__eq__, "a query changed what the node did later")


@invariant(
    "leaving out the unreadable payloads changes no other event",
    protects="Letting a refused reading change what the node does later",
    covers="SEN-8",
    scenario=_drawn(reading("a", "abc"), reading("d", "abc")),
)
def refusals_are_harmless(steps: Steps, run: Run, context: Context) -> None:
    def is_refused(step: Step) -> bool:
        return _is_reading(step) and step["msg"]["payload"] == "abc"

    if steps[0]["config"].get("mode") != "boolean":
        _harmless(steps, run, is_refused, "an unreadable payload changed what the node did later")


@invariant(
    "no reading moves the latch of a disabled node",
    protects="Triggering or releasing while disabled",
    covers="SEN-25",
    scenario=_drawn(topics="ab"),
    features=("commands",),
)
def disabled_is_still(steps: Steps, run: Run, context: Context) -> None:
    if not _is_plain(steps):
        return
    half = (len(steps) + 1) // 2
    results = run([*steps[:half], QUERY, DISABLE, *steps[half:], QUERY])
    states = {event["consensusState"] == "triggered" for event in _events(results[half:])}
    if len(states) > 1:
        raise Violation("a disabled node triggered or released")


@invariant(
    "the same readings give the same events after a reset",
    protects="Keeping part of the sources, the state or the quorum over a reset",
    covers="SEN-26",
    scenario=_drawn(),
    features=("commands",),
)
def reset_is_a_new_start(steps: Steps, run: Run, context: Context) -> None:
    if _is_plain(steps) and not steps[0]["config"].get("heartbeat_ms"):
        twice = run([*steps, RESET, *steps[1:]])
        again = twice[len(steps) + 1 :]
        _same(twice[: len(steps)], again, "the same steps went differently after `reset`")


@invariant(
    "splitting a wait in two changes no event",
    protects="Turning sources stale when the clock is next read, not at their own instants",
    covers="SEN-30",
    scenario=_drawn(advance(300), advance(1400), stale_ms=1000),
    features=("staleness",),
)
def time_can_be_split(steps: Steps, run: Run, context: Context) -> None:
    def halves(step: Step) -> Steps:
        if step["op"] != "advance":
            return [step]
        return [advance(step["ms"] // 2), advance(step["ms"] - step["ms"] // 2)]

    split = run([half for step in steps for half in halves(step)])
    _same(run(steps), split, "two short waits gave other events than one long one")


@invariant(
    "a restart with persist never moves the latch",
    protects="Triggering, releasing or changing the state on a restart",
    covers="SEN-34, SEN-35",
    scenario=_ending_with_a_reading,
    features=("persistence",),
)
def restart_keeps_the_latch(steps: Steps, run: Run, context: Context) -> None:
    if not steps[0]["config"].get("persist"):
        return
    before, *during, after = _events(run([*steps, QUERY, restart(600), QUERY])[-3:])
    if any(acts(event, "triggered", "released") for event in during):
        raise Violation("a restart triggered or released", "SEN-35")
    if before["consensusState"] != after["consensusState"]:
        raise Violation("a restart changed the state", "SEN-34")


@invariant(
    "giving sources built-in names changes no event",
    protects="Confusing a topic with a built-in property of the object that stores sources",
    covers="SEN-19",
    scenario=_drawn(topics="abcde"),
)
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


@invariant(
    "a payload that only looks like a number is treated like any unreadable text",
    protects="Letting the language's own coercion turn a non-number into a reading",
    covers="SEN-10",
    scenario=_drawn(values=(*_JUNK, 70, 10), topics="ab"),
)
def junk_is_unreadable(steps: Steps, run: Run, context: Context) -> None:
    def as_plain_text(msg: dict[str, Any]) -> dict[str, Any]:
        is_junk = number_in(msg["payload"]) is None and only_looks_numeric(msg["payload"])
        return {"payload": "abc"} if is_junk else {}

    if steps[0]["config"].get("mode") != "boolean":
        plain = run(_with_readings(steps, as_plain_text))
        _same(run(steps), plain, "a payload that is no number was not treated like `abc`")
