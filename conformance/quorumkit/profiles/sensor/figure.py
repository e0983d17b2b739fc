"""The aggregate against its thresholds over time, with what came back where that differs."""

import math
import sys
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from quorumkit.figures import Band, Chart, Line
from quorumkit.plugin import Result, Results, Step, Steps

_MOST_MOMENTS = 40


class _State(NamedTuple):
    """As the latest message told it."""

    aggregate: float | None = None
    fresh: float | None = None
    triggered: bool = False


class _Moment(NamedTuple):
    label: tuple[str, str]
    expected: _State
    actual: _State
    trigger: float | None
    release: float | None


def figures(steps: Steps, expected: Results, results: Results) -> list[Chart]:
    # The step that configures has nothing to draw.
    moments = list(_moments(steps, expected, results))[1:][-_MOST_MOMENTS:]
    if all(m.expected.aggregate is None and m.actual.aggregate is None for m in moments):
        return []
    lines = [
        Line(label="trigger", role="limit", values=[moment.trigger for moment in moments]),
        Line(label="release", role="limit", values=[moment.release for moment in moments]),
        *_aggregates(moments),
    ]
    chart = Chart(
        title="The aggregate and its thresholds, step by step",
        moments=[moment.label for moment in moments],
        lines=[line for line in lines if any(value is not None for value in line.values)],
        bands=_bands(moments),
    )
    return [chart]


def _aggregates(moments: list[_Moment]) -> list[Line]:
    expected, given = [m.expected.aggregate for m in moments], [m.actual.aggregate for m in moments]
    if all(map(_near, expected, given)):
        return [Line(label="aggregate", role="expected", values=expected)]
    return [
        Line(label="expected aggregate", role="expected", values=expected),
        Line(label="actual aggregate", role="actual", values=given),
    ]


def _bands(moments: list[_Moment]) -> list[Band]:
    expected, given = [m.expected.triggered for m in moments], [m.actual.triggered for m in moments]
    if expected == given:
        return [Band(label="triggered", role="expected", values=expected)]
    return [
        Band(label="triggered, expected", role="expected", values=expected),
        Band(label="triggered, actual", role="actual", values=given),
    ]


def _near(one: float | None, other: float | None) -> bool:
    if one is None or other is None:
        return one is other
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)


def _moments(steps: Steps, expected: Results, results: Results) -> Iterator[_Moment]:
    """One for each step, and more where the aggregate moves while the clock advances."""
    clock = 0
    courses = zip(_courses(steps, expected), _courses(steps, results), strict=True)
    for index, (step, limits) in enumerate(zip(steps, _limits(steps, expected), strict=False)):
        clock += step.get("ms", 0) + step.get("downtime_ms", 0)
        expected_course, course = next(courses)
        pairs = list(zip_longest(expected_course, course))
        for number, (wanted, given) in enumerate(pairs, 1):
            wanted, given = wanted or expected_course[-1], given or course[-1]
            time = f"{clock / 1000:.10g} s" if number == len(pairs) else "during it"
            trigger, release = (_level(limit, wanted.fresh) for limit in limits)
            yield _Moment((f"step {index + 1}", time), wanted, given, trigger, release)


def _courses(steps: Steps, results: Results) -> Iterator[list[_State]]:
    """For each step, the last state at each aggregate that it went through."""
    course = [_State()]
    for index, step in enumerate(steps):
        before = _State() if _starts_afresh(step, steps[0]["config"]) else course[-1]
        told = map(_state, _messages(results[index] if index < len(results) else {}))
        course = [[*run][-1] for _, run in groupby(told, lambda state: state.aggregate)] or [before]
        yield course


def _state(message: dict[str, Any]) -> _State:
    aggregate, fresh = _number(message.get("aggregate")), _number(message.get("freshCount"))
    return _State(aggregate, fresh, message.get("consensusState") == "triggered")


def _limits(steps: Steps, expected: Results) -> Iterator[tuple[Any, Any]]:
    """After each step: the trigger, and the release where the node has one of its own."""
    config = steps[0]["config"]
    trigger, release = _configured(config)
    for step, result in zip(steps, expected, strict=False):
        if _starts_afresh(step, config):
            trigger, release = _configured(config)
        for message in _messages(result):
            if not message["ignored"] and message["consensusEvent"] == "triggerset":
                trigger = message["triggerSet"]
            elif not message["ignored"] and message["consensusEvent"] == "releaseset":
                release = message["releaseSet"]
        yield trigger, release


def _configured(config: Any) -> tuple[Any, Any]:
    if config.get("mode") == "boolean":
        return (
            {"rule": config.get("rule", "majority"), "n": config.get("rule_n", 1)},
            {"rule": config.get("release_rule", "sameastrigger"), "n": config.get("release_n", 1)},
        )
    trigger, release = config.get("trigger"), config.get("release")
    if trigger is None or release is None:
        return trigger, release
    is_kept = release > trigger if config.get("direction") == "below" else release < trigger
    return trigger, release if is_kept else None  # SEN-18


def _level(limit: Any, fresh: float | None) -> float | None:
    """A rule of boolean mode is drawn as the least fraction at which it holds (SEN-21)."""
    if not isinstance(limit, dict):
        return _number(limit)
    if "fraction" in limit:
        return _number(limit["fraction"])
    if count := {"any": 1, "atleastn": _number(limit.get("n"))}.get(limit["rule"]):
        return count / fresh if fresh else None
    return {"majority": 0.5, "all": 1.0}.get(limit["rule"])


def _starts_afresh(step: Step, config: Any) -> bool:
    return step["op"] == "restart" and not config.get("persist")


def _messages(result: Result) -> Iterator[dict[str, Any]]:
    sends = result.get("sends")
    for send in sends if isinstance(sends, list) else []:
        if isinstance(send, list):
            yield from (message for message in send if isinstance(message, dict))


def _number(value: Any) -> float | None:
    is_drawable = type(value) in (int, float) and abs(value) <= sys.float_info.max
    return float(value) if is_drawable else None
