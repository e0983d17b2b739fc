"""The aggregate against its thresholds after each step, with what came back where that differs."""

import math
import sys
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from quorumkit.figures import Band, Chart, Line
from quorumkit.plugin import Result, Results, Step, Steps

_MOST_STEPS = 40


class _State(NamedTuple):
    """As the latest message told it."""

    aggregate: float | None = None
    fresh: float | None = None
    triggered: bool = False


def figures(steps: Steps, owed: Results, results: Results) -> list[Chart]:
    expected, actual = list(_states(steps, owed)), list(_states(steps, results))
    if all(state.aggregate is None for state in expected + actual):
        return []
    # The step that configures has nothing to draw.
    shown = slice(max(1, len(steps) - _MOST_STEPS), None)
    limits = list(_limits(steps, owed, expected))[shown]
    expected, actual = expected[shown], actual[shown]
    lines = [
        Line(label="trigger", role="limit", values=[trigger for trigger, _ in limits]),
        Line(label="release", role="limit", values=[release for _, release in limits]),
        *_aggregates(expected, actual),
    ]
    chart = Chart(
        title="The aggregate and its thresholds after each step",
        moments=_moments(steps)[shown],
        lines=[line for line in lines if any(value is not None for value in line.values)],
        bands=_bands([s.triggered for s in expected], [s.triggered for s in actual]),
    )
    return [chart]


def _aggregates(expected: list[_State], actual: list[_State]) -> list[Line]:
    owed, given = [s.aggregate for s in expected], [s.aggregate for s in actual]
    if all(map(_near, owed, given)):
        return [Line(label="aggregate", role="expected", values=owed)]
    return [
        Line(label="expected aggregate", role="expected", values=owed),
        Line(label="actual aggregate", role="actual", values=given),
    ]


def _bands(owed: list[bool], given: list[bool]) -> list[Band]:
    if owed == given:
        return [Band(label="triggered", role="expected", values=owed)]
    return [
        Band(label="triggered, expected", role="expected", values=owed),
        Band(label="triggered, actual", role="actual", values=given),
    ]


def _near(one: float | None, other: float | None) -> bool:
    if one is None or other is None:
        return one is other
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)


def _moments(steps: Steps) -> list[tuple[str, str]]:
    clock = accumulate(step.get("ms", 0) + step.get("downtime_ms", 0) for step in steps)
    return [(f"step {number}", f"{ms / 1000:.10g} s") for number, ms in enumerate(clock, 1)]


def _states(steps: Steps, results: Results) -> Iterator[_State]:
    state = _State()
    for index, step in enumerate(steps):
        if _starts_afresh(step, steps[0]["config"]):
            state = _State()
        for message in _messages(results[index] if index < len(results) else {}):
            state = _State(
                _number(message.get("aggregate")),
                _number(message.get("freshCount")),
                message.get("consensusState") == "triggered",
            )
        yield state


def _limits(
    steps: Steps, owed: Results, states: list[_State]
) -> Iterator[tuple[float | None, float | None]]:
    """The trigger, and the release where the node has one of its own."""
    config = steps[0]["config"]
    trigger, release = _configured(config)
    for step, result, state in zip(steps, owed, states, strict=False):
        if _starts_afresh(step, config):
            trigger, release = _configured(config)
        for message in _messages(result):
            if not message["ignored"] and message["consensusEvent"] == "triggerset":
                trigger = message["triggerSet"]
            elif not message["ignored"] and message["consensusEvent"] == "releaseset":
                release = message["releaseSet"]
        yield _level(trigger, state.fresh), _level(release, state.fresh)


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
    if count := {"any": 1, "atleastn": limit.get("n")}.get(limit["rule"]):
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
    return (
        float(value) if type(value) in (int, float) and abs(value) <= sys.float_info.max else None
    )
