"""Measures how often a sweep's failure names a requirement that the written fault breaks.

In a whole report the failing fixtures would name it anyway, so only sweeps are counted here.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from mutation.workers import mapped
from quorumkit._kit.blame import Blame, FixtureIndex
from quorumkit._kit.checks import Check
from quorumkit._kit.corpus import generated_checks, load_corpus
from quorumkit._kit.diagnose import Diagnosis
from quorumkit._kit.disguises.checks import is_disguise
from quorumkit._kit.failures import FailedCase
from quorumkit._kit.judge import PASSED, Judge
from quorumkit._kit.oracles import ReferenceOracle
from quorumkit._kit.plan import Settings, is_claimed
from quorumkit._kit.run_generated import context_for, swept
from quorumkit._kit.session import Session
from quorumkit._kit.suites import Suite
from quorumkit._kit.survey import Fixtures, Survey
from quorumkit._kit.transports import Crash, Transport
from quorumkit._kit.transports.inprocess import InProcess, full_claim
from quorumkit.plugin import Fault, Results, Steps

STEPS_OF_A_SWEEP = 1200
SWEEPS_OF_A_FAULT = 2
_FAILING_CASES = 30


class Naming(NamedTuple):
    """The requirements that one shrunk failure is blamed on."""

    fault: Fault
    named: Sequence[str]
    named_if_no_fixture_fails: Sequence[str]


def namings(suite: Suite, faults: Sequence[Fault], jobs: int) -> list[Naming]:
    samples = {tuple(fault.choices.items()): fault for fault in faults}
    by_choices = {choices: _Sample(suite, fault) for choices, fault in samples.items()}
    work = [partial(by_choices[tuple(fault.choices.items())].names, fault) for fault in faults]
    named = mapped(lambda names: list(names()), work, jobs)
    return [
        Naming(fault, *pair) for fault, pairs in zip(faults, named, strict=True) for pair in pairs
    ]


class _Case(NamedTuple):
    written: Steps
    sent: Steps
    expected: Results


class _Sample:
    """Some scenarios of each sweep, under the choices of one fault."""

    def __init__(self, suite: Suite, fault: Fault) -> None:
        claim = full_claim(suite.profile, fault.choices)
        self._judge = Judge(suite, claim)
        checks = load_corpus(suites={claim.profile: suite}).checks
        self._fixtures = Fixtures(self._judge, checks.values)
        self._index = FixtureIndex(self._fixtures)
        self._sweeps = [
            (check, list(self._cases(check)))
            for check in generated_checks(suite)
            if check.kind == "sweep"
            and not is_disguise(check.name)
            and is_claimed(claim, check.features, check.choices)
        ]

    def _cases(self, check: Check) -> Iterator[_Case]:
        context = context_for(check, self._judge, Settings())
        scenarios = list(swept(check, self._judge, context))
        Random(0).shuffle(scenarios)
        room = STEPS_OF_A_SWEEP
        for written, steps in scenarios:
            yield _Case(written, steps, self._judge.expected_results(steps))
            if (room := room - len(steps)) < 0:
                return

    def names(self, fault: Fault) -> Iterator[tuple[list[str], list[str]]]:
        transport = InProcess.faulty(self._judge.suite.profile, fault)
        blames = [Blame(Survey(self._fixtures, each), self._index) for each in (transport, None)]
        sweeps, failed = list(self._sweeps), 0
        Random(fault.name).shuffle(sweeps)
        for check, cases in sweeps:
            # As in a report, a check has one failure for each set of requirements.
            failures: dict[object, tuple[list[str], list[str]]] = {}
            for finding in self._diagnosis(check, cases, transport).findings():
                named, blind = (blame.of(finding) or list(check.requirements) for blame in blames)
                failures.setdefault((bool(finding.case.crash), *named), (named, blind))
            yield from failures.values()
            if (failed := failed + bool(failures)) == SWEEPS_OF_A_FAULT:
                return

    def _diagnosis(self, check: Check, cases: list[_Case], transport: Transport) -> Diagnosis:
        judge = self._judge
        oracle = ReferenceOracle(judge, check.level)
        diagnosis, earlier, failed = Diagnosis(check, oracle, transport), None, 0
        with Session(transport) as session:
            for written, steps, expected in cases:
                reply = session.run_one(judge.claim, steps)
                judged = (
                    PASSED if isinstance(reply, Crash) else judge.scenario(steps, expected, reply)
                )
                if isinstance(reply, Crash) or judged.difference:
                    diagnosis.add(written, FailedCase.of(steps, expected, reply, judged), earlier)
                    if (failed := failed + 1) == _FAILING_CASES:
                        break
                earlier = written
        return diagnosis
