"""Finds fixtures that can be read, but would mislead."""

from collections.abc import Iterator
from typing import Any

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.errors import unknown
from quorumkit._kit.judge import Judge
from quorumkit._kit.matching import Difference, part_of
from quorumkit._kit.profile import Shape, Unspecified, misspelling
from quorumkit._kit.report.display import as_written, brief, describe_path
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports import Claim
from quorumkit._kit.values import ABSENT, Choices, JsonPath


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
    for choices in suite.every_choice(check.choices):
        if problems := list(_scope_problems(check, assertion, suite, choices)):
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
        if key.startswith("$"):
            yield from _unknown_keys([part] if key == "$contains" else part, shape)
        elif key in shape.keys or shape.each or not shape.keys:
            yield from _unknown_keys(part, part_of(shape, key))
        elif not shape.open:
            yield unknown("result key", key, shape.keys)


def _scope_problems(
    check: Check, assertion: Assertion, suite: Suite, choices: Choices
) -> Iterator[tuple[int, str]]:
    scenario = assertion.scenario
    try:
        scope = suite.scope(scenario.steps, choices)
    except Unspecified as error:
        line = scenario.step_lines[min(error.step, len(scenario.steps) - 1)]
        free = _free(choices, check)
        yield line, f"the input is unspecified{free and f' under {free}'}: {error.reason}"
        return
    for feature in sorted((scope.features | check.features) - scenario.features):
        yield scenario.step_lines[0], f"the scenario needs `{feature}` among its `features`"
    for name in sorted(check.choices.keys() - scenario.choices.keys()):
        cause = f"the scenario needs `{name}: {check.choices[name]}` among its `choices`"
        yield scenario.step_lines[0], cause
    if scope.level == "SHOULD" and check.level == "MUST":
        yield assertion.line, "the check mixes levels: it is a MUST, and its input is only a SHOULD"


def _contradiction(check: Check, assertion: Assertion, suite: Suite) -> str | None:
    """Describes how the reference disagrees, under any choice that the scenario leaves open."""
    contradictions, agrees = [], False
    for choices in suite.every_choice(check.choices):
        if found := _against_reference(assertion, suite, check.features, choices):
            place = f" at {describe_path(found.path)}" if found.path else ""
            expected, actual = brief(found.expected), brief(as_written(found.actual))
            contradictions.append(
                (choices, f"expects {expected}{place}, but the reference gives {actual}")
            )
        else:
            agrees = True
    if not contradictions:
        return None
    choices, cause = contradictions[0]
    if agrees:
        return f"{cause} under {_free(choices, check)}; name the choice that matters in `choices`"
    return cause + _missing_feature(check, assertion, suite, choices)


def _missing_feature(check: Check, assertion: Assertion, suite: Suite, choices: Choices) -> str:
    for feature in suite.profile.features:
        if not _against_reference(assertion, suite, check.features | {feature}, choices):
            return f"; the scenario needs `{feature}` among its `features`"
    return ""


def _against_reference(
    assertion: Assertion, suite: Suite, features: frozenset[str], choices: Choices
) -> Difference | None:
    judge = Judge(suite, Claim(suite.profile.name, features, choices))
    return judge.assertion(
        assertion, _without_absent(judge.expected_results(assertion.scenario.steps))
    ).difference


def _free(choices: Choices, check: Check) -> str:
    return ", ".join(
        f"{name}={value}" for name, value in choices.items() if name not in check.choices
    )


def _without_absent(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_absent(part) for key, part in value.items() if part is not ABSENT}
    return [_without_absent(part) for part in value] if type(value) is list else value
