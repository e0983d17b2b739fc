"""A scenario that went wrong, and how it is explained in a report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from quorumkit._json import JsonPath, Results, Steps
from quorumkit.adapters import Breakdown, Reply
from quorumkit.adapters._secrets import hidden_in
from quorumkit.corpus.matching import Difference
from quorumkit.figures import Figure
from quorumkit.plugin import Level, Mismatch
from quorumkit.reporting import model
from quorumkit.reporting.values import as_written, brief, clipped, describe_path
from quorumkit.running.judge import Judge, Judgement
from quorumkit.running.plan import is_claimed


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """`steps` and `results` end with the step that went wrong, where that is known."""

    steps: Steps
    results: Results = []
    difference: Difference | None = None
    breakdown: Breakdown | None = None
    owed: Results | None = None
    """`None` where the reference may not be asked."""
    violation: str = ""
    requirements: Sequence[str] = ()
    """Given by a fixture or an invariant. Otherwise the profile is asked."""

    @classmethod
    def of(cls, steps: Steps, owed: Results | None, reply: Reply, judged: Judgement) -> "Finding":
        if isinstance(reply, Breakdown):
            return cls(steps=steps, breakdown=reply, owed=owed)
        end = judged.step + 1
        return cls(
            steps=steps[:end],
            results=reply[:end],
            difference=judged.difference,
            owed=owed and owed[:end],
        )


def blamed(finding: Finding, judge: Judge) -> Sequence[str]:
    """What the profile makes of a finding, unfiltered."""
    blame = judge.suite.profile.blame
    if finding.requirements or blame is None or not finding.owed:
        return finding.requirements
    path: JsonPath
    if finding.difference is None:
        results, path = [*finding.owed[:-1], {}], ()
    else:
        is_refusal = "error" in finding.owed[-1] or "error" in finding.results[-1]
        results, path = finding.results, ("error",) if is_refusal else finding.difference.path
    choices = judge.claim.choices
    return blame(
        Mismatch(
            steps=finding.steps, expected=finding.owed, actual=results, path=path, choices=choices
        )
    )


def binding(ids: Sequence[str], level: Level, judge: Judge) -> list[str]:
    """Those of `ids` that bind this implementation, at this level."""
    known = judge.suite.spec.requirements
    return [
        id
        for id in ids
        if known[id].level == level
        and is_claimed(judge.claim, known[id].features, known[id].choices)
    ]


def is_wrong_approval(finding: Finding, judge: Judge) -> bool:
    approves = judge.suite.profile.approves
    if approves is None or not finding.owed or not finding.difference:
        return False
    step = finding.steps[-1]
    return approves(step, finding.results[-1]) and not approves(step, finding.owed[-1])


def explained(finding: Finding, judge: Judge, requirements: Sequence[str]) -> model.Failure:
    if breakdown := finding.breakdown:
        return model.Failure(
            message=breakdown.message,
            requirements=list(requirements),
            steps=finding.steps,
            hint=breakdown.hint,
            stderr=breakdown.stderr,
        )
    hide = partial(hidden_in, secrets=judge.secrets)
    difference = finding.difference and model.Difference(
        at=list(finding.difference.path),
        expected=as_written(finding.difference.expected),
        actual=as_written(clipped(hide(finding.difference.actual))),
    )
    return model.Failure(
        message=hide(finding.violation) or (_one_line(difference) if difference else ""),
        requirements=list(requirements),
        steps=finding.steps,
        results=_clipped_results(hide(finding.results)),
        difference=difference,
        wrong_approval=is_wrong_approval(finding, judge),
        passes_with=_other_choices(finding, judge),
        figures=figures_of(finding.steps, finding.owed, finding.results, judge),
    )


def figures_of(steps: Steps, owed: Results | None, results: Results, judge: Judge) -> list[Figure]:
    draw = judge.suite.profile.figures
    return list(draw(steps, owed, hidden_in(results, judge.secrets))) if draw and owed else []


def _one_line(difference: model.Difference) -> str:
    place = f"{describe_path(difference.at)}: " if difference.at else ""
    return f"{place}expected {brief(difference.expected)}, got {brief(difference.actual)}"


def _clipped_results(results: Results) -> list[Any]:
    """The last result gets as much room as all the others together."""
    room = max(200 // len(results), 12) if results else 0
    return [clipped(result, room) for result in results[:-1]] + list(map(clipped, results[-1:]))


def _other_choices(finding: Finding, judge: Judge) -> list[str]:
    """The fewest changes of choice, each as `name=value`, under which the results are right."""
    if not finding.owed or not finding.difference:
        return []
    own = judge.claim.choices
    passing = []
    for choices in judge.suite.every_choice({}):
        other = replace(judge, claim=msgspec.structs.replace(judge.claim, choices=choices))
        steps = finding.steps
        if (
            other.level_of(steps)
            and not other.scenario(steps, other.owed(steps), finding.results).difference
        ):
            passing.append(
                [f"{name}={value}" for name, value in choices.items() if own[name] != value]
            )
    return min(passing, key=len, default=[])
