"""Finds fixtures that can be read, but would mislead."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.choices import branches, defaults, narrowed
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.errors import unknown
from quorumkit._kit.judge import Judge
from quorumkit._kit.matching import each_right_value, part_of
from quorumkit._kit.profile import Scope, Shape, Unspecified, misspelling
from quorumkit._kit.report.display import as_written, brief, describe_path
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports import Claim
from quorumkit._kit.values import Choices, JsonPath, Steps


def lint(corpus: Corpus) -> list[FileProblem]:
    """Finds every problem in a corpus that was loaded as `tolerant`, sorted by file and line."""
    problems = [
        FileProblem(assertion.scenario.path, line, cause)
        for check in corpus.checks.values()
        for assertion in check.assertions
        for line, cause in _problems(check, assertion, corpus.suites[check.profile])
    ]
    distinct = {str(problem): problem for problem in (*corpus.problems, *problems)}
    return sorted(distinct.values(), key=lambda problem: (problem.path, problem.line or 0))


def _problems(check: Check, assertion: Assertion, suite: Suite) -> Iterator[tuple[int, str]]:
    if any(misspelling(step, suite.profile.operations) for step in assertion.scenario.steps):
        return  # The loader has said so.
    if not check.protects:
        yield assertion.line, "say under `protects` which mistake the check is there to catch"
    misspelt = list(_misspellings(assertion, suite))
    yield from ((assertion.line, cause) for cause in misspelt)
    options = narrowed(suite.profile.choices, check.choices)
    for choices, scope in branches(options, partial(_scope, suite, assertion.scenario.steps)):
        if problems := list(_scope_problems(check, assertion, choices, scope)):
            yield from problems
            return
    if not misspelt and (cause := _contradiction(check, assertion, suite)):
        yield assertion.line, cause


def _misspellings(assertion: Assertion, suite: Suite) -> Iterator[str]:
    op = assertion.scenario.steps[assertion.step]["op"]
    operation = suite.profile.operations[op]
    if assertion.expect == {} and (assertion.at or operation.result.keys):
        yield "the check asserts nothing: `expect` is empty"
    result = Shape(keys={**operation.result.keys, "error": Shape()})
    yield from _unknown_keys(_nested(assertion.at, assertion.expect), result)
    code = (
        assertion.expect
        if assertion.at == ("error",)
        else not assertion.at and assertion.expect.get("error")
    )
    if type(code) is str and code not in operation.refusals:
        yield unknown(f"refusal of `{op}`:", code, operation.refusals)


def _nested(at: JsonPath, expect: Any) -> Any:
    """A path and its expectation as one value, with a list where the path has a position."""
    if not at:
        return expect
    if at[0] == "*":
        return [_nested(at[1:], part) for part in (expect if type(expect) is list else [None])]
    inner = _nested(at[1:], expect)
    return [inner] if type(at[0]) is int else {at[0]: inner}


def _unknown_keys(expected: Any, shape: Shape) -> Iterator[str]:
    if type(expected) is list:
        for part in expected:
            yield from _unknown_keys(part, part_of(shape, 0))
    for key, part in expected.items() if isinstance(expected, dict) else ():
        if key == "$one_of":
            for option in part:
                yield from _unknown_keys(option, shape)
        elif key.startswith("$"):
            yield from _unknown_keys([part] if key == "$contains" else part, shape)
        elif key in shape.keys or shape.each or not shape.keys:
            yield from _unknown_keys(part, part_of(shape, key))
        elif not shape.open:
            yield unknown("result key", key, shape.keys)


def _scope_problems(
    check: Check, assertion: Assertion, choices: Choices, scope: Scope | Unspecified
) -> Iterator[tuple[int, str]]:
    scenario = assertion.scenario
    if isinstance(scope, Unspecified):
        line = scenario.step_lines[min(scope.step, len(scenario.steps) - 1)]
        free = _free(choices, check)
        yield line, f"the input is unspecified{free and f' under {free}'}: {scope.reason}"
        return
    for feature in sorted((scope.features | check.features) - scenario.features):
        yield scenario.step_lines[0], f"the scenario needs `{feature}` among its `features`"
    for name in sorted(check.choices.keys() - scenario.choices.keys()):
        cause = f"the scenario needs `{name}: {check.choices[name]}` among its `choices`"
        yield scenario.step_lines[0], cause
    if scope.level == "SHOULD" and check.level == "MUST":
        yield assertion.line, "the check mixes levels: it is a MUST, and its input is only a SHOULD"


def _scope(suite: Suite, steps: Steps, choices: Choices) -> Scope | Unspecified:
    try:
        return suite.scope(steps, choices)
    except Unspecified as error:
        return error


def _contradiction(check: Check, assertion: Assertion, suite: Suite) -> str | None:
    """Describes how the reference disagrees, under any choice that the scenario leaves open."""
    options = narrowed(suite.profile.choices, check.choices)
    causes = list(branches(options, partial(_disagreement, assertion, suite, check.features)))
    choices, cause = next((each for each in causes if each[1]), ({}, None))
    if cause is None:
        return None
    if not all(each for _, each in causes):
        return f"{cause} under {_free(choices, check)}; name the choice that matters in `choices`"
    for feature in suite.profile.features:
        if not _disagreement(assertion, suite, check.features | {feature}, defaults(options)):
            return f"{cause}; the scenario needs `{feature}` among its `features`"
    return cause


def _disagreement(
    assertion: Assertion, suite: Suite, features: frozenset[str], choices: Choices
) -> str | None:
    """Describes a right result that the assertion would not accept, if there is one."""
    judge = Judge(suite, Claim(suite.profile.name, features, choices))
    *earlier, last = judge.expected_results(assertion.scenario.steps)[: assertion.step + 1]
    right = each_right_value(last)
    found = [judge.assertion(assertion, [*earlier, result]).difference for result in right]
    for difference in filter(None, found):
        place = f" at {describe_path(difference.path)}" if difference.path else ""
        expected, actual = brief(difference.expected), brief(as_written(difference.actual))
        if all(found):
            return f"expects {expected}{place}, but the reference gives {actual}"
        return f"expects {expected}{place}, but {actual} is right too (see `$one_of`)"
    return None


def _free(choices: Choices, check: Check) -> str:
    return ", ".join(
        f"{name}={value}" for name, value in choices.items() if name not in check.choices
    )
