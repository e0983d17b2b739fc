"""Runs one sweep or one invariant."""

from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

from quorumkit._json import Steps
from quorumkit.corpus import Check
from quorumkit.plugin import Sweep
from quorumkit.reporting.model import CheckReport
from quorumkit.running._answers import kind_of, wrong_answers
from quorumkit.running._diagnose import Diagnosis
from quorumkit.running._finding import Finding
from quorumkit.running._scenarios import context_for, drawn, swept
from quorumkit.running._settings import Settings
from quorumkit.running._tally import Tally
from quorumkit.running._trials import Comparison, Verification, compare
from quorumkit.running.judge import PASSED, Judge, Judgement
from quorumkit.running.session import GaveUp, Session

_BATCH = 250

_Outcomes: TypeAlias = Iterator[tuple[Steps, Finding | Judgement | None]]


def run_generated(
    check: Check,
    digests: list[str],
    judge: Judge,
    session: Session,
    settings: Settings,
    edition: int,
) -> CheckReport | None:
    """`None` when a bug in a third party's profile stopped it. The session's record says so."""
    with session.containing(check.profile, repr(check.name)):
        return _run(check, digests, judge, session, settings, edition)
    return None


def _run(
    check: Check,
    digests: list[str],
    judge: Judge,
    session: Session,
    settings: Settings,
    edition: int,
) -> CheckReport:
    assert check.generator is not None
    context = context_for(check, judge, settings)
    sample = session.transport.traits.sample
    seed: int | None = settings.seed
    if isinstance(check.generator, Sweep):
        diagnosis = Diagnosis(check, Comparison(judge, check.level), session.transport)
        outcomes = _compared(swept(check, judge, context, sample), check, judge, session)
        seed = None if check.generator.exhaustive else seed
    else:
        trial = Verification(judge, check.level, check.generator, context)
        diagnosis = Diagnosis(check, trial, session.transport)
        scenarios = drawn(check.generator, context, edition, sample)
        outcomes = ((steps, trial.attempt(steps, session)) for steps in scenarios)
    tally = Tally(check, digests)
    _count(outcomes, tally, diagnosis, judge)
    if tally.failed:
        session.close()  # The diagnosis starts its own, and some adapters cannot run twice at once.
    # Baselines store a hash of this, so its form must not change.
    population = (
        seed,
        context.deep,
        sample,
        sorted(context.features),
        sorted(context.choices.items()),
    )
    return tally.report(diagnosis.failures(), settings.depth, population)


def _count(outcomes: _Outcomes, tally: Tally, diagnosis: Diagnosis, judge: Judge) -> None:
    earlier = None
    try:
        for steps, outcome in outcomes:
            if outcome is PASSED:
                tally.passed += 1
            elif outcome is None:
                tally.dropped += 1
            elif not isinstance(outcome, Finding):
                tally.cannot_judge()
            else:
                diagnosis.add(steps, outcome, earlier)
                kind, answers = kind_of(outcome, judge), wrong_answers(outcome, judge)
                tally.fail(kind, len(outcome.steps), answers, broke_down=bool(outcome.breakdown))
                if outcome.breakdown and outcome.breakdown.kind != "fault":
                    # Each further one would cost a restart or a time-out, and add nothing.
                    tally.whole = False
                    return
            earlier = steps
    except GaveUp:
        tally.whole = False


def _compared(
    scenarios: Iterator[tuple[Steps, Steps]], check: Check, judge: Judge, session: Session
) -> _Outcomes:
    while batch := list(islice(scenarios, _BATCH)):
        replies = session.run(judge.claim, [steps for _, steps in batch])
        for reply, (written, steps) in zip(replies, batch, strict=False):
            outcome = compare(steps, reply, judge)
            if isinstance(outcome, Finding) and not judge.admits(steps, check.level):
                raise AssertionError(f"{check.name!r} sent what is unspecified: {steps}")
            yield written, outcome
