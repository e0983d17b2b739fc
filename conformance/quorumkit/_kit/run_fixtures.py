"""Runs the fixture checks of one profile, each scenario once."""

import contextlib
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from quorumkit._kit.cases import CaseCounter, kind_of, passed, wrong_answers
from quorumkit._kit.checks import Assertion, Check, Scenario
from quorumkit._kit.failures import FailedCase, Finding, Outcome, figures_of
from quorumkit._kit.judge import PASSED, Judge, Judgement
from quorumkit._kit.report.causes import crash_signature
from quorumkit._kit.report.model import CheckReport
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.survey import Fixtures, Survey
from quorumkit._kit.transports import Crash, Reply
from quorumkit._kit.values import Results, Steps

_MOST_RETRIES = 10
_MOST_FINDINGS = 20
"""For one check, whose rows may all fail in different ways."""
_MOST_RESTARTS_TO_LOCATE = 25
"""For how many scenarios that kill the adapter the fatal step is looked for."""


def run_fixtures(
    checks: Sequence[Check], digests: Mapping[Check, list[str]], survey: Survey, session: Session
) -> Iterator[tuple[Check, Outcome]]:
    """Yields each check's outcome as soon as its last scenario is answered."""
    users: dict[Scenario, list[Check]] = {}
    for check in checks:
        for assertion in check.assertions:
            users.setdefault(assertion.scenario, []).append(check)
    replies: dict[Scenario, Reply] = {}
    waiting = {check: len(check.assertions) for check in checks}
    with Session(session.transport) as spare:
        fixture_judge = _FixtureJudge(survey.fixtures, replies, spare)
        with contextlib.suppress(GaveUp):
            for scenario, reply in _answers(list(users), survey.fixtures.judge, session):
                replies[scenario] = survey.replies[scenario] = reply
                for check in users[scenario]:
                    waiting[check] -= 1
                    if not waiting[check]:
                        del waiting[check]
                        yield check, fixture_judge.outcome(check, digests[check])
        for check in waiting:
            yield check, fixture_judge.outcome(check, digests[check])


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
    def __init__(
        self, fixtures: Fixtures, replies: Mapping[Scenario, Reply], spare: Session
    ) -> None:
        """What is sent to look into a failure goes to `spare`, so that the totals leave it out."""
        self._fixtures = fixtures
        self._judge = fixtures.judge
        self._replies = replies
        self._spare = spare
        self._retries_left = _MOST_RETRIES
        self._restarts_left = _MOST_RESTARTS_TO_LOCATE
        self._illustrated: set[Scenario] = set()
        self._before_crash: dict[Scenario, Results | None] = {}

    def outcome(self, check: Check, digests: list[str]) -> Outcome:
        rows = [self._judged(each, self._replies.get(each.scenario)) for each in check.assertions]
        if rows.count(PASSED) == len(rows):
            return Outcome(self._with_figures(passed(check, digests), check.assertions[0]))
        counter = CaseCounter(check, digests)
        findings: dict[Hashable, Finding] = {}
        for assertion, judged in zip(check.assertions, rows, strict=True):
            if not judged:
                counter.whole = False
                counter.dropped += 1
            elif isinstance(judged, FailedCase):
                kind = judged.crash.kind if judged.crash else "mismatch"
                answers = wrong_answers(judged, self._judge, assertion)
                counter.fail(kind, assertion.step, answers, crashed=bool(judged.crash))
                way = self._way_of(judged)
                if way not in findings and len(findings) < _MOST_FINDINGS:
                    recurs = bool(judged.crash) or self._recurs(assertion)
                    findings[way] = Finding(judged, check.level, assertion, recurs)
            elif judged.unsupported:
                counter.cannot_judge(judged)
            else:
                counter.passed += 1
        return Outcome(counter.report("fixtures", None), list(findings.values()))

    def _judged(self, assertion: Assertion, reply: Reply | None) -> FailedCase | Judgement | None:
        if reply is None:
            return None
        scenario = assertion.scenario
        if not isinstance(reply, Crash):
            judgement = self._judge.assertion(assertion, reply)
            if not judgement.difference:
                return judgement
            expected = self._fixtures.expected(scenario) or None
            return FailedCase.of(scenario.steps, expected, reply, judgement)
        if scenario not in self._before_crash:
            self._before_crash[scenario] = self._results_before(reply, scenario.steps)
        results = self._before_crash[scenario]
        if results is None:
            return FailedCase(steps=scenario.steps, crash=reply)
        earlier = assertion.step < len(results) and self._judged(assertion, results)
        if isinstance(earlier, FailedCase):
            return earlier
        return FailedCase(steps=scenario.steps[: len(results) + 1], crash=reply)

    def _results_before(self, crash: Crash, steps: Steps) -> Results | None:
        """The results of the steps before the one that crashes, if that can be found."""
        is_fatal = crash.kind != "fault"
        if crash.kind == "hang" or len(steps) == 1 or (is_fatal and not self._restarts_left):
            return None
        self._restarts_left -= is_fatal
        answered: list[Results] = [[]]

        def crashes(length: int) -> bool:
            reply = self._spare.run_one(self._judge.claim, steps[:length])
            answered.extend(() if isinstance(reply, Crash) else [reply])
            return isinstance(reply, Crash)

        with contextlib.suppress(GaveUp):
            bisect_left(range(1, len(steps)), True, key=crashes)
        if is_fatal:
            self._spare.close()  # The run restarts its own, and some cannot run twice at once.
        return None if self._spare.record.abandoned else answered[-1]

    def _way_of(self, case: FailedCase) -> Hashable:
        """Equal for the rows of a check that fail alike."""
        if case.crash:
            return crash_signature(case.crash.message, case.crash.stderr, case.steps)
        assert case.difference
        return kind_of(case, self._judge), self._fixtures.vocabulary.error(case.difference)

    def _with_figures(self, entry: CheckReport, assertion: Assertion) -> CheckReport:
        scenario = assertion.scenario
        if not scenario.illustrate or scenario in self._illustrated:
            return entry
        steps, reply = scenario.steps, self._replies[scenario]
        if assertion.step < len(steps) - 1 or isinstance(reply, Crash):
            return entry
        self._illustrated.add(scenario)
        expected = self._fixtures.expected(scenario)
        return replace(entry, figures=figures_of(steps, expected, reply, self._judge))

    def _recurs(self, assertion: Assertion) -> bool:
        """Whether the failure recurs in a fresh process. Once one has, no others are tried."""
        if not self._retries_left:
            return True
        with Session(self._spare.transport) as fresh, contextlib.suppress(GaveUp):
            reply = fresh.run_one(self._judge.claim, assertion.scenario.steps)
            if (
                not isinstance(reply, Crash)
                and not self._judge.assertion(assertion, reply).difference
            ):
                self._retries_left -= 1
                return False
        self._retries_left = 0
        return True
