"""Runs one sweep or one invariant."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

import msgspec

from quorumkit._json import Steps
from quorumkit.corpus import Check
from quorumkit.plugin import Context, Invariant, Sweep
from quorumkit.reporting.model import CheckReport
from quorumkit.running._diagnose import Diagnosis
from quorumkit.running._finding import Finding
from quorumkit.running._settings import Settings
from quorumkit.running._tally import Tally
from quorumkit.running._trials import Comparison, Verification, compare
from quorumkit.running.judge import PASSED, Judge, Judgement
from quorumkit.running.session import GaveUp, Session

_BATCH = 250
_DRAWS = 25
_DEEPER = 12
"""How many times as many cases are drawn or sampled at the depth `deep`."""


def run_generated(check: Check, judge: Judge, session: Session, settings: Settings) -> CheckReport:
    assert check.generator is not None
    context = context_for(check, judge, settings)
    scale = _DEEPER if context.deep else 1
    sample = session.transport.traits.sample
    tally = Tally(check)
    population: object
    if isinstance(check.generator, Sweep):
        diagnosis = Diagnosis(check, Comparison(judge, check.level), session.transport)
        scenarios = check.generator.scenarios(context)
        if sample:
            scenarios = _sample(scenarios, sample * scale)
        outcomes = _swept(scenarios, check, judge, session)
        seed = None if check.generator.exhaustive else settings.seed
        choices = sorted(context.choices.items())
        population = (seed, context.deep, sample, sorted(context.features), choices)
    else:
        trial = Verification(judge, check.level, check.generator, context)
        diagnosis = Diagnosis(check, trial, session.transport)
        # An invariant runs several scenarios for each one that is drawn.
        draws = min(_DRAWS, max(sample // 3, 1)) if sample else _DRAWS
        drawn = _drawn(check.generator, context, draws * scale)
        outcomes = ((steps, trial.attempt(steps, session)) for steps in drawn)
        population = hashlib.sha256(msgspec.json.encode(drawn)).hexdigest()
    _count(outcomes, tally, diagnosis)
    if tally.failed:
        session.close()  # The diagnosis starts its own, and some adapters cannot run twice at once.
    return tally.report(diagnosis.failures(), settings.depth, population)


def context_for(check: Check, judge: Judge, settings: Settings) -> Context:
    return Context(
        features=judge.claim.features,
        choices=judge.claim.choices,
        deep=settings.depth == "deep",
        random=Random(f"{settings.seed} {check.name}"),
    )


def _count(
    outcomes: Iterator[tuple[Steps, Finding | Judgement | None]], tally: Tally, diagnosis: Diagnosis
) -> None:
    earlier = None
    try:
        for steps, outcome in outcomes:
            if outcome is PASSED:
                tally.passed += 1
            elif isinstance(outcome, Finding):
                tally.fail(
                    diagnosis.add(steps, outcome, earlier), broke_down=bool(outcome.breakdown)
                )
                if outcome.breakdown and outcome.breakdown.kind != "fault":
                    # Each further one would cost a restart or a time-out, and add nothing.
                    tally.whole = False
                    return
            elif outcome is not None:
                tally.unsupported += 1
            earlier = steps
    except GaveUp:
        tally.whole = False


def _swept(
    scenarios: Iterable[Steps], check: Check, judge: Judge, session: Session
) -> Iterator[tuple[Steps, Finding | Judgement | None]]:
    assert isinstance(check.generator, Sweep)
    source = iter(scenarios)
    while written := list(islice(source, _BATCH)):
        batch = list(map(judge.suite.bind, written)) if judge.suite.profile.names else written
        if not check.generator.exhaustive:
            kept = [index for index, steps in enumerate(batch) if judge.admits(steps, check.level)]
            written, batch = [written[index] for index in kept], [batch[index] for index in kept]
        for index, reply in enumerate(session.run(judge.claim, batch) if batch else ()):
            outcome = compare(batch[index], reply, judge)
            if isinstance(outcome, Finding) and not judge.admits(batch[index], check.level):
                raise AssertionError(f"{check.name!r} sent what is unspecified: {batch[index]}")
            yield written[index], outcome


def _sample(scenarios: Iterable[Steps], size: int) -> list[Steps]:
    """A reservoir sample, the same in every run."""
    random = Random(0)
    kept: list[Steps] = []
    for seen, steps in enumerate(scenarios):
        if seen < size:
            kept.append(steps)
        elif (place := random.randint(0, seen)) < size:
            kept[place] = steps
    return kept


def _drawn(invariant: Invariant, context: Context, count: int) -> list[Steps]:
    # Hypothesis takes a third of a second to import, and many runs have no invariant.
    from quorumkit.running._drawing import draw

    return draw(invariant, context, count)
