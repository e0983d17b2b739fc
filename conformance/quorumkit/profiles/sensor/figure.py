"""The aggregate against its thresholds over time, with what came back where that differs."""

import json
import sys
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from quorumkit.figures import Band, Chart, Line
from quorumkit.plugin import Result, Results, Step, Steps

_MOST_MOMENTS, _LONGEST_VALUE = 40, 30
_MOST_SENDS = 10_000
"""For one step. A node that floods may have millions."""
_TOLERANCE = 1e-9


class _State(NamedTuple):
    """As the latest message told it."""

    aggregate: float | None = None
    fresh: float | None = None
    triggered: bool = False
    said: str = "not reported"
    """The aggregate as it was written, even where that is no number."""


class _Moment(NamedTuple):
    step: int
    time: str
    expected: _State
    actual: _State
    trigger: float | None
    release: float | None


def figures(steps: Steps, expected: Results, results: Results) -> list[Chart]:
    # The step that configures has nothing to draw.
    every = [moment for moment in _moments(steps, expected, results) if moment.step > 1]
    moments = every[-_MOST_MOMENTS:]
    limits = _drawn(
        Line(label="trigger", role="limit", values=[moment.trigger for moment in moments]),
        Line(label="release", role="limit", values=[moment.release for moment in moments]),
    )
    aggregates = _aggregates(moments)
    # One moment with no threshold would only repeat the expected and the actual value.
    if not aggregates or (len(moments) == 1 and not limits):
        return []
    last = [moment for moment in moments if moment.step == len(steps)]
    mistake = next(filter(None, map(_mistake, reversed(last))), "")
    against = f" against the {' and the '.join(line.label for line in limits)}" if limits else ""
    span = "step by step" if moments == every else f"from step {moments[0].step} on"
    chart = Chart(
        title=f"The aggregate{against}, {span}. {mistake}".strip(),
        moments=[(f"step {moment.step}", moment.time) for moment in moments],
        lines=[*limits, *aggregates],
        bands=_bands(moments),
        wrong_from=len(moments) - len(last) if mistake else None,
        agrees=not mistake,
    )
    return [chart]


def _mistake(moment: _Moment) -> str:
    """Says what differs with all its digits, since two lines may be too close to tell apart."""
    expected, actual = moment.expected, moment.actual
    if not _near(expected.aggregate, actual.aggregate):
        wanted = "null" if expected.aggregate is None else expected.said
        return f"At step {moment.step} it should be {wanted}, but was {actual.said}."
    if expected.triggered != actual.triggered:
        should, was = ("should", "was not") if expected.triggered else ("should not", "was")
        return f"At step {moment.step} the node {should} be triggered, but {was}."
    return ""


def _drawn(*lines: Line) -> list[Line]:
    return [line for line in lines if any(value is not None for value in line.values)]


def _aggregates(moments: list[_Moment]) -> list[Line]:
    expected, given = [m.expected.aggregate for m in moments], [m.actual.aggregate for m in moments]
    if all(map(_near, expected, given)):
        return _drawn(Line(label="aggregate", role="expected", values=expected))
    return _drawn(
        Line(label="expected aggregate", role="expected", values=expected),
        Line(label="aggregate as last reported", role="actual", values=given),
    )


def _bands(moments: list[_Moment]) -> list[Band]:
    expected, given = [m.expected.triggered for m in moments], [m.actual.triggered for m in moments]
    if expected == given:
        return [Band(label="triggered", role="expected", values=expected)] if any(given) else []
    return [
        Band(label="triggered, expected", role="expected", values=expected),
        Band(label="triggered, actual", role="actual", values=given),
    ]


def _near(expected: float | None, actual: float | None) -> bool:
    if expected is None or actual is None:
        return expected is actual
    return abs(expected - actual) <= _TOLERANCE * max(1, abs(expected))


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
            yield _Moment(index + 1, time, wanted, given, trigger, release)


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
    is_triggered = message.get("consensusState") == "triggered"
    said = _written(message["aggregate"]) if "aggregate" in message else "missing"
    return _State(aggregate, fresh, is_triggered, said)


def _written(value: Any) -> str:
    text = json.dumps(value).removesuffix(".0")
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"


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
    for send in sends[-_MOST_SENDS:] if isinstance(sends, list) else []:
        if isinstance(send, list):
            yield from (message for message in send if isinstance(message, dict))


def _number(value: Any) -> float | None:
    is_drawable = type(value) in (int, float) and abs(value) <= sys.float_info.max
    return float(value) if is_drawable else None
