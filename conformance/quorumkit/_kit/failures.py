"""A failed case, and how it is explained in a report."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import msgspec

from quorumkit._kit.checks import Assertion
from quorumkit._kit.judge import Judge, Judgement
from quorumkit._kit.matching import Difference
from quorumkit._kit.profile import Level, Mismatch
from quorumkit._kit.report import model
from quorumkit._kit.report.display import as_written, brief, clipped, describe_path
from quorumkit._kit.transports import Crash, Reply
from quorumkit._kit.transports.secrets import hidden_in
from quorumkit._kit.values import JsonPath, Results, Steps
from quorumkit.figures import Figure


class FailedCase(msgspec.Struct, frozen=True, kw_only=True):
    """A scenario that went wrong. `steps` and `results` end with the step that did, if known."""

    steps: Steps
    results: Results = []
    difference: Difference | None = None
    crash: Crash | None = None
    expected: Results | None = None
    """The reference's results, or `None` for a scenario that is not specified."""
    violation: str = ""
    requirements: Sequence[str] = ()
    """What an invariant found broken."""

    @classmethod
    def of(
        cls, steps: Steps, expected: Results | None, reply: Reply, judged: Judgement
    ) -> "FailedCase":
        if isinstance(reply, Crash):
            return cls(steps=steps, crash=reply, expected=expected)
        end = judged.step + 1
        return cls(
            steps=steps[:end],
            results=reply[:end],
            difference=judged.difference,
            expected=expected and expected[:end],
        )


class Condition(NamedTuple):
    """What a failure depends on: with that taken away, the scenario passes."""

    kind: Literal["names", "text", "numbers", "sizes", "order"]
    words: str


class Finding(NamedTuple):
    """A failed case that is to become one of its check's failures."""

    case: FailedCase
    level: Level
    assertion: Assertion | None = None
    """For a fixture, the row that failed."""
    recurs: bool = True
    after: Steps | None = None
    """An earlier scenario that makes it go wrong again."""
    condition: Condition | None = None


class Outcome(NamedTuple):
    """A check's entry, still without failures, and what was found wrong."""

    entry: model.CheckReport
    findings: Sequence[Finding] = ()


def proposed_blame(case: FailedCase, judge: Judge) -> Sequence[str]:
    """The requirements that an invariant or the profile's own `blame` names, at any level."""
    blame = judge.suite.profile.blame
    if case.requirements or blame is None or not case.expected:
        return case.requirements
    path: JsonPath
    if case.difference is None:
        results, path = [*case.expected[:-1], {}], ()
    else:
        is_refusal = "error" in case.expected[-1] or "error" in case.results[-1]
        results, path = case.results, ("error",) if is_refusal else case.difference.path
    choices = judge.claim.choices
    return blame(
        Mismatch(
            steps=case.steps, expected=case.expected, actual=results, path=path, choices=choices
        )
    )


def is_wrong_approval(case: FailedCase, judge: Judge) -> bool:
    approves = judge.suite.profile.approves
    if approves is None or not case.expected or not case.difference:
        return False
    step = case.steps[-1]
    return approves(step, case.results[-1]) and not approves(step, case.expected[-1])


def explained(case: FailedCase, judge: Judge, requirements: Sequence[str]) -> model.Failure:
    if crash := case.crash:
        return model.Failure(
            message=crash.message,
            requirements=list(requirements),
            steps=case.steps,
            hint=crash.hint,
            stderr=crash.stderr,
        )
    hide = partial(hidden_in, secrets=judge.secrets)
    difference = case.difference and model.Difference(
        at=list(case.difference.path),
        expected=as_written(case.difference.expected),
        actual=as_written(
            clipped(hide(case.difference.actual), beside=as_written(case.difference.expected))
        ),
    )
    figures = figures_of(case.steps, case.expected, case.results, judge)
    return model.Failure(
        message=hide(case.violation) or (_one_line(difference) if difference else ""),
        requirements=list(requirements),
        steps=case.steps,
        results=_clipped_results(hide(case.results)),
        difference=difference,
        wrong_approval=is_wrong_approval(case, judge),
        figures=[figure for figure in figures if not figure.agrees],
    )


def figures_of(
    steps: Steps, expected: Results | None, results: Results, judge: Judge
) -> list[Figure]:
    profile = judge.suite.profile
    if expected and profile.figures_under:
        shown = hidden_in(results, judge.secrets)
        return list(profile.figures_under(steps, expected, shown, judge.claim.choices))
    if expected and profile.figures:
        return list(profile.figures(steps, expected, hidden_in(results, judge.secrets)))
    return []


def _one_line(difference: model.Difference) -> str:
    place = f"{describe_path(difference.at)}: " if difference.at else ""
    return f"{place}expected {brief(difference.expected)}, got {brief(difference.actual)}"


def _clipped_results(results: Results) -> list[Any]:
    """Cuts the results to a readable size. The last gets as much room as all the others."""
    room = max(200 // len(results), 12) if results else 0
    return [clipped(result, room) for result in results[:-1]] + list(map(clipped, results[-1:]))
