"""Finds fixtures that can be read, but would mislead."""

from collections.abc import Iterator
from typing import Any

from quorumkit._json import ABSENT, JsonPath
from quorumkit.adapters import Claim
from quorumkit.corpus import Check, Corpus, Probe, Suite
from quorumkit.corpus.matching import Difference, part_of
from quorumkit.errors import FileProblem, unknown
from quorumkit.plugin import Choices, Shape, Unspecified
from quorumkit.reporting.values import as_written, brief, describe_path
from quorumkit.running.judge import Judge


def lint(corpus: Corpus) -> list[FileProblem]:
    """Every problem of a corpus that was loaded as `tolerant`, by file and line."""
    problems = [
        FileProblem(probe.scenario.path, line, cause)
        for check in corpus.checks.values()
        for probe in check.probes
        for line, cause in _faults(check, probe, corpus.suites[check.profile])
    ]
    distinct = {str(problem): problem for problem in (*corpus.problems, *problems)}
    return sorted(distinct.values(), key=lambda problem: (problem.path, problem.line or 0))


def _faults(check: Check, probe: Probe, suite: Suite) -> Iterator[tuple[int, str]]:
    if any(map(suite.misspelling, probe.scenario.steps)):
        return  # The loader has said so.
    if not check.protects:
        yield probe.line, "say under `protects` which mistake the check is there to catch"
    misspelt = list(_misspellings(probe, suite))
    yield from ((probe.line, cause) for cause in misspelt)
    for choices in suite.every_choice(check.choices):
        if faults := list(_scope_faults(check, probe, suite, choices)):
            yield from faults
            return
    if not misspelt and (cause := _contradiction(check, probe, suite)):
        yield probe.line, cause


def _misspellings(probe: Probe, suite: Suite) -> Iterator[str]:
    op = probe.scenario.steps[probe.step]["op"]
    operation = suite.profile.operations[op]
    if probe.expect == {} and (probe.at or operation.result.keys):
        yield "the check asserts nothing: `expect` is empty"
    result = Shape(keys={**operation.result.keys, "error": Shape()})
    yield from _unknown_keys(_nested(probe.at, probe.expect), result)
    code = probe.expect if probe.at == ("error",) else not probe.at and probe.expect.get("error")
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


def _scope_faults(
    check: Check, probe: Probe, suite: Suite, choices: Choices
) -> Iterator[tuple[int, str]]:
    scenario = probe.scenario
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
        yield probe.line, "the check mixes levels: it is a MUST, and its input is only a SHOULD"


def _contradiction(check: Check, probe: Probe, suite: Suite) -> str | None:
    """Under every choice that the scenario leaves open, and with no feature but those it names."""
    contradictions, agrees = [], False
    for choices in suite.every_choice(check.choices):
        if found := _against_reference(probe, suite, check.features, choices):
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
    return cause + _missing_feature(check, probe, suite, choices)


def _missing_feature(check: Check, probe: Probe, suite: Suite, choices: Choices) -> str:
    for feature in suite.profile.features:
        if not _against_reference(probe, suite, check.features | {feature}, choices):
            return f"; the scenario needs `{feature}` among its `features`"
    return ""


def _against_reference(
    probe: Probe, suite: Suite, features: frozenset[str], choices: Choices
) -> Difference | None:
    judge = Judge(suite, Claim(suite.profile.name, features, choices))
    return judge.probe(probe, _without_absent(judge.owed(probe.scenario.steps))).difference


def _free(choices: Choices, check: Check) -> str:
    return ", ".join(
        f"{name}={value}" for name, value in choices.items() if name not in check.choices
    )


def _without_absent(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_absent(part) for key, part in value.items() if part is not ABSENT}
    return [_without_absent(part) for part in value] if type(value) is list else value
