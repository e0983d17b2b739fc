"""One profile's suite as a list of cases, each tried once on the unmutated reference.

A case remembers the lines that it ran, so that a mutant meets only the cases that can reach it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.json import encode

from mutation.reference import Line, traced
from mutation.trials import FixtureTrial, InvariantTrial, SweepTrial, fingerprint
from mutation.workers import mapped
from quorumkit._kit.checks import Assertion, Check, Scenario
from quorumkit._kit.choices import Options, branches, narrowed
from quorumkit._kit.editions import NEWEST
from quorumkit._kit.judge import Judge
from quorumkit._kit.oracles import InvariantOracle
from quorumkit._kit.plan import Settings
from quorumkit._kit.run_generated import context_for, drawn, swept
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports.inprocess import full_claim
from quorumkit.plugin import Choices, Invariant, Steps


@dataclass(frozen=True, slots=True)
class Case:
    checks: tuple[Check, ...]
    choices: Choices
    lines: frozenset[Line]
    trial: FixtureTrial | SweepTrial | InvariantTrial


class FalseAlarm(Exception):
    """A check fails with no mutation, so a kill would prove nothing."""


def fixture_cases(suite: Suite, checks: Sequence[Check]) -> list[Case]:
    """Every fixture under each combination of choices that matters to it. MUST comes first."""
    users: dict[Scenario, list[tuple[Check, Assertion]]] = {}
    for check in checks:
        for assertion in check.assertions:
            users.setdefault(assertion.scenario, []).append((check, assertion))
    cases = []
    for scenario, assertions in users.items():
        options = narrowed(suite.profile.choices, scenario.choices)
        read = [
            each for each, _ in branches(options, partial(suite.profile.reference, scenario.steps))
        ]
        # A mutant may read a choice that the reference does not, so every value occurs as well.
        for choices in [*read, *_covering(options)]:
            judge = Judge(suite, full_claim(suite.profile, {**scenario.choices, **choices}))
            cases.append(_fixture_case(judge, scenario.steps, assertions))
    distinct: dict[object, Case] = {}
    for case in cases:
        distinct.setdefault(_behaviour(case), case)
    return sorted(distinct.values(), key=lambda case: case.checks[0].level)


def generated_cases(suite: Suite, checks: Sequence[Check], jobs: int) -> list[Case]:
    """Each sweep and invariant at standard depth, under each value of every choice."""
    runs = [
        (Judge(suite, full_claim(suite.profile, choices)), check)
        for check in checks
        if check.generator
        for choices in _covering(narrowed(suite.profile.choices, check.choices))
    ]
    sweeps = [run for run in runs if run[1].kind == "sweep"]
    recorded = mapped(lambda run: list(_record_sweep(*run)), sweeps, jobs)
    cases = [
        Case((check,), judge.claim.choices, lines, SweepTrial(judge, request, answer, check))
        for (judge, check), scenarios in zip(sweeps, recorded, strict=True)
        for request, answer, lines in scenarios
    ]
    invariants = [run for run in runs if run[1].kind == "property"]
    return cases + [case for run in invariants for case in _invariant_cases(*run)]


def _behaviour(case: Case) -> object:
    """Choices do not matter to a scenario that runs the same lines to the same answer."""
    assert isinstance(case.trial, FixtureTrial)
    return case.checks, case.lines, case.trial.request, case.trial.right_answer


def _covering(options: Options) -> Iterator[Choices]:
    """The fewest combinations in which each value of each choice occurs."""
    for turn in range(max(map(len, options.values()), default=1)):
        yield {name: values[turn % len(values)] for name, values in options.items()}


def _fixture_case(judge: Judge, steps: Steps, assertions: list[tuple[Check, Assertion]]) -> Case:
    results, lines = traced(judge.suite.profile.reference, steps, judge.claim.choices)
    trial = FixtureTrial(judge, encode(steps), fingerprint(results), assertions)
    if failed := trial.judged(results):
        raise FalseAlarm(f"the reference fails {failed[0].name!r}")
    return Case(tuple(check for check, _ in assertions), judge.claim.choices, lines, trial)


def _record_sweep(judge: Judge, check: Check) -> Iterator[tuple[bytes, int, frozenset[Line]]]:
    """Plain values, which a worker can hand back."""
    for _, steps in swept(check, judge, context_for(check, judge, Settings())):
        results, lines = traced(judge.suite.profile.reference, steps, judge.claim.choices)
        yield encode(steps), fingerprint(results), lines


def _invariant_cases(judge: Judge, check: Check) -> Iterator[Case]:
    invariant = check.generator
    assert isinstance(invariant, Invariant)
    context = context_for(check, judge, Settings())
    oracle = InvariantOracle(judge, check.level, invariant, context)
    for steps in drawn(invariant, context, NEWEST):
        trial = InvariantTrial(oracle, steps, check)
        failed, lines = traced(trial.failures, judge.suite.profile.reference)
        if failed:
            raise FalseAlarm(f"the reference fails {check.name!r}")
        yield Case((check,), judge.claim.choices, lines, trial)
