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
from quorumkit._kit.corpus import generated_checks
from quorumkit._kit.diagnose import Diagnosis
from quorumkit._kit.editions import NEWEST
from quorumkit._kit.failures import FailedCase
from quorumkit._kit.judge import Judge
from quorumkit._kit.oracles import ReferenceOracle
from quorumkit._kit.plan import Settings, is_claimed
from quorumkit._kit.run_generated import context_for, swept
from quorumkit._kit.session import Session
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports import Transport
from quorumkit._kit.transports.inprocess import InProcess, full_claim
from quorumkit.plugin import Fault, Level, Steps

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


class _Sample:
    """Some scenarios of each sweep, under the choices of one fault."""

    def __init__(self, suite: Suite, fault: Fault) -> None:
        claim = full_claim(suite.profile, fault.choices)
        self._judge = Judge(suite, claim)
        self._index = FixtureIndex(self._judge, NEWEST)
        self._sweeps = [
            (check, list(self._scenarios(check)))
            for check in generated_checks(suite)
            if check.kind == "sweep" and is_claimed(claim, check.features, check.choices)
        ]

    def _scenarios(self, check: Check) -> Iterator[Steps]:
        context = context_for(check, self._judge, Settings())
        scenarios = [written for written, _ in swept(check, self._judge, context)]
        Random(0).shuffle(scenarios)
        room = STEPS_OF_A_SWEEP
        for steps in scenarios:
            yield steps
            if (room := room - len(steps)) < 0:
                return

    def names(self, fault: Fault) -> Iterator[tuple[list[str], list[str]]]:
        transport = InProcess.faulty(self._judge.suite.profile, fault)
        blame = _BothWays(self._index, transport)
        sweeps, failed = list(self._sweeps), 0
        Random(fault.name).shuffle(sweeps)
        for check, scenarios in sweeps:
            failures = self._diagnosis(check, scenarios, transport, blame).failures()
            for each in failures:
                yield (
                    each.requirements,
                    blame.without_fixtures.get(repr(each.steps)) or each.requirements,
                )
            if (failed := failed + bool(failures)) == SWEEPS_OF_A_FAULT:
                return

    def _diagnosis(
        self, check: Check, scenarios: list[Steps], transport: Transport, blame: Blame
    ) -> Diagnosis:
        oracle = ReferenceOracle(self._judge, check.level)
        diagnosis, earlier, failed = Diagnosis(check, oracle, transport, blame), None, 0
        with Session(transport) as session:
            for steps in scenarios:
                if isinstance(case := oracle.attempt(steps, session), FailedCase):
                    diagnosis.add(steps, case, earlier)
                    if (failed := failed + 1) == _FAILING_CASES:
                        break
                earlier = steps
        return diagnosis


class _BothWays(Blame):
    """Also notes what each failure would be blamed on if the fault passed every fixture."""

    def __init__(self, index: FixtureIndex, transport: Transport) -> None:
        super().__init__(index, transport)
        self._blind = Blame(index, None)
        self.without_fixtures: dict[str, list[str]] = {}

    def requirements(self, case: FailedCase, level: Level) -> list[str]:
        self.without_fixtures[repr(case.steps)] = self._blind.requirements(case, level)
        return super().requirements(case, level)
