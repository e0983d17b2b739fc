"""Examines what a fixture's check expects: the names in it, and whether the reference agrees."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from _quorumkit_common.yamlfile import Located
from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.choices import branches, defaults, narrowed
from quorumkit._kit.errors import unknown
from quorumkit._kit.judge import Judge, expects_refusal
from quorumkit._kit.matching import each_right_value, matcher_problems, part_of
from quorumkit._kit.profile import Operation, Shape
from quorumkit._kit.report.display import as_written, brief, describe_path
from quorumkit._kit.spelling import meanings
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports import Claim
from quorumkit._kit.values import Choices, JsonPath, Steps


def parts(assertion: Assertion, operation: Operation) -> list[Assertion]:
    """An assertion for each key of a result that is expected, so that one cannot hide another."""
    expect = assertion.expect
    if assertion.at or len(expect) < 2 or operation.result.exact:
        return [assertion]
    if any(key.startswith("$") for key in expect):
        return [assertion]
    return [
        replace(assertion, expect=_only(expect, key), line=_line_of(expect, key, assertion.line))
        for key in expect
    ]


def _only(expect: Any, key: str) -> Located:
    part = Located({key: expect[key]})
    part.line, part.lines = _line_of(expect, key, 0), {}
    return part


def _line_of(value: Any, key: str, otherwise: int) -> int:
    """A value that is shared by an anchor is reported where it is used."""
    return max(value.line_of(key), otherwise) if type(value) is Located else otherwise


def unknown_keys(assertion: Assertion, operation: Operation) -> Iterator[tuple[int, str]]:
    result = Shape(keys={**operation.result.keys, "error": Shape()})
    return _unknown_keys(_nested(assertion.at, assertion.expect), result, assertion.line)


def unknown_refusal(assertion: Assertion, operation: Operation) -> str | None:
    """The code that the assertion expects, if the operation has no such refusal."""
    at, expect = assertion.at, assertion.expect
    code = expect if at == ("error",) else not at and expect.get("error")
    return code if type(code) is str and code not in operation.refusals else None


def is_about_a_refusal(assertion: Assertion) -> bool:
    at, expect = assertion.at, assertion.expect
    return at == ("error",) or (isinstance(expect, dict) and expects_refusal(expect, at))


def has_right_matchers(assertion: Assertion) -> bool:
    return next(matcher_problems(assertion.expect), None) is None


def _nested(at: JsonPath, expect: Any) -> Any:
    """A path and its expectation as one value, with a list where the path has a position."""
    if not at:
        return expect
    if at[0] == "*":
        return [_nested(at[1:], part) for part in (expect if type(expect) is list else [None])]
    inner = _nested(at[1:], expect)
    return [inner] if type(at[0]) is int else {at[0]: inner}


def _unknown_keys(expected: Any, shape: Shape, line: int) -> Iterator[tuple[int, str]]:
    if type(expected) is list:
        for part in expected:
            yield from _unknown_keys(part, part_of(shape, 0), line)
    for key, part in expected.items() if isinstance(expected, dict) else ():
        here = _line_of(expected, key, line)
        if key == "$one_of":
            for option in part if type(part) is list else ():
                yield from _unknown_keys(option, shape, here)
        elif key.startswith("$"):
            yield from _unknown_keys([part] if key == "$contains" else part, shape, here)
        elif key in shape.keys or shape.each or not shape.keys:
            yield from _unknown_keys(part, part_of(shape, key), here)
        elif not shape.open:
            yield here, unknown("result key", key, shape.keys)
            for meant in meanings([key], shape.keys).values():
                yield from _unknown_keys(part, shape.keys[meant], here)


class Contradiction(NamedTuple):
    cause: str
    is_total: bool = False
    """No choice, feature or other right result would meet the expectation."""
    is_refusal: bool = False
    """The reference refuses the step."""


def contradiction(
    check: Check, assertion: Assertion, steps: Steps, suite: Suite
) -> Contradiction | None:
    """How the reference disagrees on these steps, under any choice that the check leaves open."""
    options = narrowed(suite.profile.choices, check.choices)
    disagreement = partial(_disagreement, assertion, steps, suite)
    outcomes = list(branches(options, partial(disagreement, check.features)))
    outcomes = [each for each in outcomes if suite.has_reference(check.features, each[0])]
    choices, found = next((each for each in outcomes if each[1]), ({}, None))
    if found is None:
        return None
    if not all(each for _, each in outcomes):
        advice = "name the choice that matters in `choices`"
        return Contradiction(f"{found.cause} under {open_choices(choices, check)}; {advice}")
    for feature in suite.profile.features if suite.has_whole_reference else ():
        if not disagreement(check.features | {feature}, defaults(options)):
            advice = f"the scenario needs `{feature}` among its `features`"
            return Contradiction(f"{found.cause}; {advice}")
    return found._replace(is_total=all(each and each.is_total for _, each in outcomes))


def _disagreement(
    assertion: Assertion, steps: Steps, suite: Suite, features: frozenset[str], choices: Choices
) -> Contradiction | None:
    """Describes a right result that the assertion would not accept, if there is one."""
    judge = Judge(suite, Claim(suite.profile.name, features, choices))
    if not judge.has_reference:
        return None
    *earlier, last = judge.expected_results(steps)[: assertion.step + 1]
    right = each_right_value(last)
    found = [judge.assertion(assertion, [*earlier, result]).difference for result in right]
    for difference in filter(None, found):
        place = f" at {describe_path(difference.path)}" if difference.path else ""
        expected, actual = brief(difference.expected), brief(as_written(difference.actual))
        if all(found):
            cause = f"expects {expected}{place}, but the reference gives {actual}"
            return Contradiction(cause, True, "error" in last)
        return Contradiction(
            f"expects {expected}{place}, but {actual} is right too (see `$one_of`)"
        )
    return None


def open_choices(choices: Choices, check: Check) -> str:
    """Those of the choices that the check does not name, in words."""
    return ", ".join(
        f"{name}={value}" for name, value in choices.items() if name not in check.choices
    )
