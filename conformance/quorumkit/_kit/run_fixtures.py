"""Runs the fixture checks of one profile, each scenario once."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from quorumkit._kit.cases import CaseCounter, wrong_answers
from quorumkit._kit.checks import Assertion, Check, Scenario
from quorumkit._kit.failures import FailedCase, explained, figures_of
from quorumkit._kit.judge import PASSED, Judge
from quorumkit._kit.report.model import CheckReport, Failure
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.transports import Crash, Reply
from quorumkit._kit.values import Results, Steps

_MOST_RETRIES = 10


def run_fixtures(
    checks: Sequence[Check], digests: Mapping[Check, list[str]], judge: Judge, session: Session
) -> Iterator[tuple[str, CheckReport]]:
    """Yields each check's entry as soon as its last scenario is answered."""
    users: dict[Scenario, list[Check]] = {}
    for check in checks:
        for assertion in check.assertions:
            users.setdefault(assertion.scenario, []).append(check)
    replies: dict[Scenario, Reply] = {}
    waiting = {check: len(check.assertions) for check in checks}
    fixture_judge = _FixtureJudge(judge, session)
    with contextlib.suppress(GaveUp):
        for scenario, reply in _answers(list(users), judge, session):
            replies[scenario] = reply
            for check in users[scenario]:
                waiting[check] -= 1
                if not waiting[check]:
                    del waiting[check]
                    yield check.name, fixture_judge.entry(check, digests[check], replies)
    for check in waiting:
        yield check.name, fixture_judge.entry(check, digests[check], replies)


def _answers(
    scenarios: list[Scenario], judge: Judge, session: Session
) -> Iterator[tuple[Scenario, Reply]]:
    answered = 0
    for reply in session.run(judge.claim, [scenario.steps for scenario in scenarios]):
        yield scenarios[answered], reply
        answered += 1
    # After a crash, its neighbours are likely to break down too. Spreading them out keeps one
    # crashing operation from looking like an adapter that answers nothing.
    rest = scenarios[answered:]
    Random(0).shuffle(rest)
    for scenario in rest:
        yield scenario, session.run_one(judge.claim, scenario.steps)


class _FixtureJudge:
    def __init__(self, judge: Judge, session: Session) -> None:
        self._judge = judge
        self._session = session
        self._retries_left = _MOST_RETRIES
        self._illustrated: set[Scenario] = set()

    def entry(
        self, check: Check, digests: list[str], replies: dict[Scenario, Reply]
    ) -> CheckReport:
        counter = CaseCounter(check, digests)
        failures: list[Failure] = []
        for assertion in check.assertions:
            reply = replies.get(assertion.scenario)
            if reply is None:
                counter.whole = False
                counter.dropped += 1
            elif isinstance(reply, Crash):
                counter.fail(reply.kind, assertion.step, [reply.kind], crashed=True)
                case = FailedCase.of(assertion.scenario.steps, None, reply, PASSED)
                failures = [self._failure(check, assertion, case)]
            elif (judgement := self._judge.assertion(assertion, reply)).difference:
                steps = assertion.scenario.steps
                case = FailedCase.of(
                    steps, None if failures else self._expected(steps), reply, judgement
                )
                answers = wrong_answers(case, self._judge, assertion)
                counter.fail("mismatch", assertion.step, answers, crashed=False)
                failures = failures or [self._failure(check, assertion, case)]
            elif judgement.unsupported:
                counter.cannot_judge(judgement)
            else:
                counter.passed += 1
        entry = counter.report(failures, "fixtures", None)
        scenario = check.assertions[0].scenario
        if entry.status == "pass" and scenario.illustrate and scenario not in self._illustrated:
            return self._with_figures(entry, check.assertions[0], replies[scenario])
        return entry

    def _with_figures(self, entry: CheckReport, assertion: Assertion, reply: Reply) -> CheckReport:
        steps = assertion.scenario.steps
        if assertion.step < len(steps) - 1 or isinstance(reply, Crash):
            return entry
        self._illustrated.add(assertion.scenario)
        return replace(entry, figures=figures_of(steps, self._expected(steps), reply, self._judge))

    def _expected(self, steps: Steps) -> Results | None:
        return self._judge.expected_results(steps) if self._judge.level_of(steps) else None

    def _failure(self, check: Check, assertion: Assertion, case: FailedCase) -> Failure:
        failure = explained(case, self._judge, check.requirements)
        recurs = bool(case.crash) or self._recurs(assertion)
        return replace(failure, title=assertion.scenario.title, recurs=recurs)

    def _recurs(self, assertion: Assertion) -> bool:
        """Whether the failure recurs in a fresh process. Once one has, no others are tried."""
        if not self._retries_left:
            return True
        with Session(self._session.transport) as fresh, contextlib.suppress(GaveUp):
            reply = fresh.run_one(self._judge.claim, assertion.scenario.steps)
            if (
                not isinstance(reply, Crash)
                and not self._judge.assertion(assertion, reply).difference
            ):
                self._retries_left -= 1
                return False
        self._retries_left = 0
        return True
