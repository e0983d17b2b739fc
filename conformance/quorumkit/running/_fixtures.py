"""Runs the fixture checks of one profile, each scenario once."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from quorumkit._json import Results, Steps
from quorumkit.adapters import Breakdown, Reply
from quorumkit.corpus import Check, Probe, Scenario
from quorumkit.reporting.model import CheckReport, Failure
from quorumkit.running._answers import wrong_answers
from quorumkit.running._finding import Finding, explained, figures_of
from quorumkit.running._tally import Tally
from quorumkit.running.judge import PASSED, Judge
from quorumkit.running.session import GaveUp, Session

_MOST_RETRIES = 10


def run_fixtures(
    checks: Sequence[Check], digests: Mapping[Check, list[str]], judge: Judge, session: Session
) -> Iterator[tuple[str, CheckReport]]:
    """Each check's entry, as soon as its last scenario is answered."""
    users: dict[Scenario, list[Check]] = {}
    for check in checks:
        for probe in check.probes:
            users.setdefault(probe.scenario, []).append(check)
    replies: dict[Scenario, Reply] = {}
    waiting = {check: len(check.probes) for check in checks}
    examiner = _Examiner(judge, session)
    with contextlib.suppress(GaveUp):
        for scenario, reply in _answers(list(users), judge, session):
            replies[scenario] = reply
            for check in users[scenario]:
                waiting[check] -= 1
                if not waiting[check]:
                    del waiting[check]
                    yield check.name, examiner.entry(check, digests[check], replies)
    for check in waiting:
        yield check.name, examiner.entry(check, digests[check], replies)


def _answers(
    scenarios: list[Scenario], judge: Judge, session: Session
) -> Iterator[tuple[Scenario, Reply]]:
    answered = 0
    for reply in session.run(judge.claim, [scenario.steps for scenario in scenarios]):
        yield scenarios[answered], reply
        answered += 1
    # After a breakdown, its neighbours are likely to break down too. Spreading them out keeps one
    # crashing operation from looking like an adapter that answers nothing.
    rest = scenarios[answered:]
    Random(0).shuffle(rest)
    for scenario in rest:
        yield scenario, session.run_one(judge.claim, scenario.steps)


class _Examiner:
    def __init__(self, judge: Judge, session: Session) -> None:
        self._judge = judge
        self._session = session
        self._retries_left = _MOST_RETRIES
        self._illustrated: set[Scenario] = set()

    def entry(
        self, check: Check, digests: list[str], replies: dict[Scenario, Reply]
    ) -> CheckReport:
        tally = Tally(check, digests)
        failures: list[Failure] = []
        for probe in check.probes:
            reply = replies.get(probe.scenario)
            if reply is None:
                tally.whole = False
                tally.dropped += 1
            elif isinstance(reply, Breakdown):
                tally.fail(reply.kind, probe.step, [reply.kind], broke_down=True)
                finding = Finding.of(probe.scenario.steps, None, reply, PASSED)
                failures = [self._failure(check, probe, finding)]
            elif (judgement := self._judge.probe(probe, reply)).difference:
                steps = probe.scenario.steps
                finding = Finding.of(
                    steps, None if failures else self._owed(steps), reply, judgement
                )
                answers = wrong_answers(finding, self._judge, probe)
                tally.fail("mismatch", probe.step, answers, broke_down=False)
                failures = failures or [self._failure(check, probe, finding)]
            elif judgement.unsupported:
                tally.cannot_judge()
            else:
                tally.passed += 1
        entry = tally.report(failures, "fixtures", None)
        scenario = check.probes[0].scenario
        if entry.status == "pass" and scenario.illustrate and scenario not in self._illustrated:
            return self._with_figures(entry, check.probes[0], replies[scenario])
        return entry

    def _with_figures(self, entry: CheckReport, probe: Probe, reply: Reply) -> CheckReport:
        steps = probe.scenario.steps
        if probe.step < len(steps) - 1 or isinstance(reply, Breakdown):
            return entry
        self._illustrated.add(probe.scenario)
        return replace(entry, figures=figures_of(steps, self._owed(steps), reply, self._judge))

    def _owed(self, steps: Steps) -> Results | None:
        return self._judge.owed(steps) if self._judge.level_of(steps) else None

    def _failure(self, check: Check, probe: Probe, finding: Finding) -> Failure:
        failure = explained(finding, self._judge, check.requirements)
        recurs = bool(finding.breakdown) or self._recurs(probe)
        return replace(failure, title=probe.scenario.title, recurs=recurs)

    def _recurs(self, probe: Probe) -> bool:
        """A fresh process is costly, so failures are tried again only until one does recur."""
        if not self._retries_left:
            return True
        with Session(self._session.transport) as fresh, contextlib.suppress(GaveUp):
            reply = fresh.run_one(self._judge.claim, probe.scenario.steps)
            if not isinstance(reply, Breakdown) and not self._judge.probe(probe, reply).difference:
                self._retries_left -= 1
                return False
        self._retries_left = 0
        return True
