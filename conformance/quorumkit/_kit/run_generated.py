"""Runs one sweep or invariant. Its scenarios depend on the settings and the claim alone."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeAlias

import msgspec

from quorumkit._kit.cases import CaseCounter, kind_of, wrong_answers
from quorumkit._kit.checks import Check
from quorumkit._kit.collector import tune_for_exit, tune_for_scenarios
from quorumkit._kit.corpus import generated_checks
from quorumkit._kit.diagnose import Diagnosis
from quorumkit._kit.editions import DRAWS
from quorumkit._kit.errors import NoReference
from quorumkit._kit.failures import FailedCase, Outcome
from quorumkit._kit.judge import PASSED, Judge, Judgement
from quorumkit._kit.oracles import Comparison, InvariantOracle, ReferenceOracle
from quorumkit._kit.plan import Settings, in_words
from quorumkit._kit.profile import Context, Invariant, Sweep
from quorumkit._kit.session import GaveUp, Record, Session
from quorumkit._kit.spec_code import SpecCode
from quorumkit._kit.suites import Suite, Suites
from quorumkit._kit.transports import Claim, Transport
from quorumkit._kit.values import Steps

_BATCH = 250
_BATCH_BYTES = 200_000
_BYTES_OF_A_RESULT = 300
"""A guess. The reference's results are held until their whole batch is judged."""
_SMALL = 10_000
_MEASURED_ONE_IN = 10
"""Of the scenarios that follow a small one."""
_TELL_EVERY = 0.2
_FAILURES_CLASSIFIED = 200
"""Of an exhaustive sweep, in case it is wrong. One that is specified already settles its status."""

_Attempts: TypeAlias = Iterator[tuple[Steps, FailedCase | Judgement | None, int]]
"""Each scenario with its outcome and a count. Several that pass may come as the last of them."""


class GeneratedChecks:
    """Runs sweeps and invariants in one session."""

    def __init__(self, session: Session, settings: Settings, edition: int) -> None:
        self.session = session
        self._settings = settings
        self._edition = edition
        self._failing_afresh: dict[Hashable, FailedCase] = {}

    def run(
        self, check: Check, digests: list[str], judge: Judge, tell: Callable[[int], None]
    ) -> Outcome | None:
        """The check's outcome, or `None` if a bug in a third party's profile stopped it.

        Now and then, `tell` gets the number of cases so far.
        """
        with self.session.containing(check.profile, repr(check.name)):
            return self._run(check, digests, judge, tell)
        return None

    def size_of(self, check: Check, judge: Judge) -> int:
        """How many cases a check is to run. A walk may still drop a few that are not specified."""
        context = context_for(check, judge, self._settings)
        sample = self.session.transport.traits.sample
        if isinstance(check.generator, Invariant):
            return _draws(context, self._edition, sample)
        assert check.generator is not None
        if counts := check.generator.counts:
            size = counts[context.deep]
        else:
            size = sum(1 for _ in check.generator.scenarios(context))
        return min(size, _deepened(sample, context)) if sample else size

    def _run(
        self, check: Check, digests: list[str], judge: Judge, tell: Callable[[int], None]
    ) -> Outcome:
        assert check.generator is not None
        session, settings, edition = self.session, self._settings, self._edition
        context = context_for(check, judge, settings)
        sample = session.transport.traits.sample
        known = self._failing_afresh
        seed: int | None = settings.seed
        if isinstance(check.generator, Sweep):
            if not judge.has_reference:
                claimed = ", ".join(in_words(judge.claim.features, judge.claim.choices))
                raise NoReference(
                    f"a sweep needs a reference{claimed and f' with {claimed}'}. "
                    "Name one with --reference"
                )
            diagnosis = Diagnosis(
                check, ReferenceOracle(judge, check.level), session.transport, known
            )
            attempts = _compared(swept(check, judge, context, sample), check, judge, session)
            seed = None if check.generator.exhaustive else seed
        else:
            oracle = InvariantOracle(judge, check.level, check.generator, context)
            diagnosis = Diagnosis(check, oracle, session.transport, known)
            scenarios = drawn(check.generator, context, edition, sample)
            attempts = ((steps, oracle.attempt(steps, session), 1) for steps in scenarios)
        counter = CaseCounter(check, digests)
        _count(attempts, counter, diagnosis, judge, tell)
        # Baselines store a hash of this, so its form must not change.
        population = (
            seed,
            context.deep,
            sample,
            sorted(context.features),
            sorted(context.choices.items()),
        )
        return Outcome(counter.report(settings.depth, population), diagnosis.findings(session))


def _count(
    attempts: _Attempts,
    counter: CaseCounter,
    diagnosis: Diagnosis,
    judge: Judge,
    tell: Callable[[int], None],
) -> None:
    earlier = None
    due = time.monotonic() + _TELL_EVERY
    try:
        for steps, outcome, cases in attempts:
            if outcome is PASSED:
                counter.passed += cases
            elif outcome is None:
                counter.dropped += 1
            elif not isinstance(outcome, FailedCase):
                counter.cannot_judge(outcome)
            else:
                diagnosis.add(steps, outcome, earlier)
                kind, answers = kind_of(outcome, judge), wrong_answers(outcome, judge)
                counter.fail(kind, len(outcome.steps), answers, crashed=bool(outcome.crash))
                if outcome.crash and outcome.crash.kind != "fault":
                    # Each further one would cost a restart or a time-out, and add nothing.
                    counter.whole = False
                    return
            earlier = steps
            if time.monotonic() > due:
                tell(counter.cases)
                due = time.monotonic() + _TELL_EVERY
    except GaveUp:
        counter.whole = False


def _compared(
    scenarios: Iterator[tuple[Steps, Steps]], check: Check, judge: Judge, session: Session
) -> _Attempts:
    # `swept` has already classified the scenarios of any other sweep.
    is_trusted = isinstance(check.generator, Sweep) and check.generator.exhaustive
    to_classify = _FAILURES_CLASSIFIED if is_trusted else 0
    for batch in _batches(scenarios):
        written, sent = zip(*batch, strict=True)
        comparison, end = Comparison(judge, sent), 0
        for replies in session.run_in_groups(judge.claim, sent, comparison.forecast):
            start, end = end, end + len(replies)
            if end - start > 1 and comparison.are_as_forecast(start, replies):
                yield written[end - 1], PASSED, len(replies)
                continue
            for index, reply in enumerate(replies, start):
                outcome = comparison.outcome(index, reply)
                if to_classify and isinstance(outcome, FailedCase):
                    to_classify -= 1
                    if not judge.admits(steps := sent[index], check.level):
                        raise AssertionError(f"{check.name!r} sent what is unspecified: {steps}")
                yield written[index], outcome, 1


def _batches(scenarios: Iterator[tuple[Steps, Steps]]) -> Iterator[list[tuple[Steps, Steps]]]:
    """Large scenarios go in small batches, so that memory does not grow with the depth."""
    batch: list[tuple[Steps, Steps]] = []
    size, taken = 0, 1
    while few := list(islice(scenarios, taken)):
        batch += few
        _, steps = few[-1]
        each = len(msgspec.json.encode(steps)) + _BYTES_OF_A_RESULT * len(steps)
        size += each * len(few)
        taken = _MEASURED_ONE_IN if each < _SMALL else 1
        if len(batch) >= _BATCH or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


_DEEPER = 12
"""How many times as many cases are drawn or sampled at the depth `deep`."""


def context_for(check: Check, judge: Judge, settings: Settings) -> Context:
    return Context(
        features=judge.claim.features,
        choices=judge.claim.choices,
        deep=settings.depth == "deep",
        random=Random(f"{settings.seed} {check.name}"),
    )


def swept(
    check: Check, judge: Judge, context: Context, sample: int | None = None
) -> Iterator[tuple[Steps, Steps]]:
    """Yields each specified scenario of a sweep twice: as generated, and with its names bound."""
    sweep = check.generator
    assert isinstance(sweep, Sweep)
    scenarios = sweep.scenarios(context)
    if sample:
        scenarios = _sample(scenarios, _deepened(sample, context))
    bind = judge.suite.bind
    for written in scenarios:
        steps = bind(written)
        if sweep.exhaustive or sweep.guarded or judge.admits(steps, check.level):
            yield written, steps


def drawn(
    invariant: Invariant, context: Context, edition: int, sample: int | None = None
) -> Iterator[Steps]:
    return (invariant.scenario(context) for _ in range(_draws(context, edition, sample)))


def _draws(context: Context, edition: int, sample: int | None) -> int:
    # An invariant runs several scenarios for each one that is drawn.
    count = min(DRAWS[edition], max(sample // 3, 1)) if sample else DRAWS[edition]
    return _deepened(count, context)


def _deepened(count: int, context: Context) -> int:
    return count * (_DEEPER if context.deep else 1)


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


class Task(NamedTuple):
    check: str
    digests: list[str]
    claim: Claim
    folder: Path | None = None
    """That of a profile from `--spec`."""


class Done(NamedTuple):
    outcome: Outcome | None
    record: Record


@dataclass
class GeneratedJob:
    """A worker's part of a run. It loads profiles by name, and no fixture."""

    transport: Transport
    settings: Settings
    edition: int
    _declared: dict[str, Check] = field(default_factory=dict)

    @cached_property
    def _checks(self) -> GeneratedChecks:
        tune_for_scenarios()
        return GeneratedChecks(Session(self.transport), self.settings, self.edition)

    @cached_property
    def _suites(self) -> Suites:
        return Suites()

    @cached_property
    def _suite_in(self) -> Callable[[Path], Suite]:
        return cache(SpecCode(self.settings).suite_in)

    def perform(self, task: Task, tell: Callable[[int], None]) -> Done:
        session, profile, outcome = self._checks.session, task.claim.profile, None
        session.record = Record(abandoned=session.record.abandoned)
        with session.containing(profile, repr(task.check)):
            suite = self._suite_in(task.folder) if task.folder else self._suites[profile]
            if task.check not in self._declared:
                self._declared.update((each.name, each) for each in generated_checks(suite))
            check = self._declared[task.check]
            judge = Judge.over(self.transport.traits, suite, task.claim)
            outcome = self._checks.run(check, task.digests, judge, tell)
        return Done(outcome, session.record)

    def close(self) -> None:
        self._checks.session.close()
        tune_for_exit()
