"""Holds each drawn scenario to the reference and to the invariants, and counts what came of it."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Generator, Hashable, Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from quorumkit._kit.cases import CaseCounter, kind_of
from quorumkit._kit.checks import Check
from quorumkit._kit.corpus import generated_checks
from quorumkit._kit.failures import FailedCase, Finding, Outcome, proposed_blame
from quorumkit._kit.judge import PASSED, Judge, Judgement
from quorumkit._kit.oracles import InvariantOracle, Oracle, ReferenceOracle
from quorumkit._kit.plan import Settings, is_claimed
from quorumkit._kit.profile import Invariant, Level, Sweep
from quorumkit._kit.report.display import shortened
from quorumkit._kit.report.model import REFERENCE_NAME
from quorumkit._kit.run_generated import context_for
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.transports import Claim, Forecast, Hello, Identity, Reply
from quorumkit._kit.transports.inprocess import InProcess
from quorumkit._kit.values import Steps

_BOUND = "Scenarios that Hypothesis drew from the step types, for as long as the time allowed"
_NAMES: dict[Level, str] = {
    "MUST": "explored scenarios of {} get the reference's results",
    "SHOULD": "explored scenarios of {} that are only a SHOULD get the reference's results",
}


class TimedSession(Session):
    """It gives up when the time is over, since one invariant may derive hundreds of scenarios."""

    until = math.inf

    def run_in_groups(
        self, claim: Claim, scenarios: Sequence[Steps], forecast: Forecast | None = None
    ) -> Generator[Sequence[Reply]]:
        if time.monotonic() >= self.until:
            raise GaveUp
        return super().run_in_groups(claim, scenarios, forecast)


class Failed(NamedTuple):
    check: Check
    steps: Steps
    case: FailedCase
    kind: Hashable
    """Equal for two failures that probably show one bug."""


class Trials:
    """The checks of one profile: a comparison for each level, and each claimed invariant."""

    def __init__(self, judge: Judge, settings: Settings) -> None:
        self.judge = judge
        self.drawn = 0
        """How many scenarios were sent, without those that an invariant derived."""
        self._comparisons = {each.level: each for each in _comparisons(judge)}
        self.oracles: dict[Check, Oracle] = {
            check: ReferenceOracle(judge, level) for level, check in self._comparisons.items()
        }
        self._invariants: list[Check] = []
        """The one whose turn is next comes first."""
        self._tested: set[Check] = set()
        self._doubts: dict[Check, Steps] = {}
        for check in generated_checks(judge.suite):
            is_due = is_claimed(judge.claim, check.features, check.choices)
            if isinstance(check.generator, Invariant) and is_due:
                context = context_for(check, judge, settings)
                oracle = InvariantOracle(judge, check.level, check.generator, context)
                self.oracles[check] = _Corroborated(oracle, check, self._doubts)
                self._invariants.append(check)
        self._allowance = 0
        """The steps that the invariants may yet send: a third of all, since they find less."""
        self._counters = {check: CaseCounter(check, []) for check in self.oracles}
        self._failures: Counter[Hashable] = Counter()
        self.findings: dict[Hashable, tuple[Check, Finding]] = {}

    @property
    def level(self) -> Level:
        """The lowest level that a scenario may have. A profile need not have any SHOULD."""
        return "SHOULD" if "SHOULD" in self._comparisons else "MUST"

    def hold(self, steps: Steps, session: Session, *, to_all: bool) -> Failed | None:
        """Compares the scenario, and verifies the invariants whose turn it is. Raises `GaveUp`."""
        level = self.judge.level_of(self.judge.suite.bind(steps))
        failed = self._counted(self._comparisons[level or "MUST"], steps, session)
        self.drawn += 1
        if failed:
            return failed
        self._allowance += len(steps) // 2 + 1
        # One that is still untested may overdraw, so that even a short search comes to all.
        may_overdraw = True
        for check in list(self._invariants):
            if to_all or self._allowance > 0 or (may_overdraw and check not in self._tested):
                self._invariants.remove(check)
                self._invariants.append(check)
                before = session.record.steps
                if failed := self._counted(check, steps, session):
                    return failed
                self._allowance -= session.record.steps - before
                may_overdraw &= session.record.steps == before
        return None

    def attempt(self, check: Check, steps: Steps, session: Session) -> Failed | None:
        """Tries one check, and counts nothing. Raises `GaveUp`."""
        outcome = self.oracles[check].attempt(steps, session)
        return self._failed(check, steps, outcome) if isinstance(outcome, FailedCase) else None

    def add_finding(self, failed: Failed, finding: Finding) -> None:
        # What was drawn as a SHOULD may have shrunk to a scenario that shows a broken MUST.
        is_comparison = failed.check.kind == "sweep"
        check = self._comparisons[finding.level] if is_comparison else failed.check
        self.findings[failed.kind] = check, finding

    def outcomes(self) -> Iterator[tuple[Check, Outcome]]:
        """Each check's entry and findings, the smallest first. Call it once, at the end."""
        for check, counter in self._counters.items():
            found = {kind: each for kind, (own, each) in self.findings.items() if own is check}
            for kind, finding in found.items():
                for _ in range(self._failures[kind]):
                    counter.fail("", 0, [], crashed=bool(finding.case.crash))
            entry = replace(counter.report("standard", None), fingerprint=None)
            if entry.status == "skip":
                entry = replace(entry, reason="not reached")
            if check.kind == "sweep" and not found:
                # No failure of some random scenarios is no proof that each requirement was tried.
                entry = replace(entry, requirements=[])
            findings = sorted(found.values(), key=lambda each: size_of(each.case.steps))
            yield check, Outcome(entry, findings)

    def notes(self) -> Iterator[str]:
        for check, steps in self._doubts.items():
            yield (
                f"The invariant {check.name!r} does not hold for the reference either, "
                "so one of the two is wrong, and the scenario was not counted: "
                + shortened(msgspec.json.encode(steps).decode(), 2000)
            )

    def _counted(self, check: Check, steps: Steps, session: Session) -> Failed | None:
        before = session.record.scenarios
        outcome = self.oracles[check].attempt(steps, session)
        # An invariant that found nothing to ask in this scenario has not been tested.
        if outcome is None or session.record.scenarios == before:
            return None
        self._tested.add(check)
        if isinstance(outcome, FailedCase):
            failed = self._failed(check, steps, outcome)
            self._failures[failed.kind] += 1
            return failed
        if outcome is PASSED:
            self._counters[check].passed += 1
        else:
            self._counters[check].cannot_judge(outcome)
        return None

    def _failed(self, check: Check, steps: Steps, case: FailedCase) -> Failed:
        if check.kind == "sweep" and self.judge.level_of(case.steps) == "MUST":
            check = self._comparisons["MUST"]  # It went wrong before the step that is a SHOULD.
        if case.crash and case.crash.kind == "hang":
            return Failed(check, steps, case, "hang")
        signs = proposed_blame(case, self.judge) or [kind_of(case, self.judge)]
        return Failed(check, steps, case, (check.name, case.crash and case.crash.kind, *signs))


def size_of(steps: Steps) -> int:
    return len(msgspec.json.encode(steps))


class _Corroborated(NamedTuple):
    """An invariant that fails an implementation only where the reference would have passed.

    It meets scenarios here that its author never saw, and its own mistake must be no false alarm.
    """

    oracle: InvariantOracle
    check: Check
    doubts: dict[Check, Steps]
    """Gets the smallest scenario in which the invariant and the reference disagreed."""

    @property
    def judge(self) -> Judge:
        return self.oracle.judge

    def attempt(self, steps: Steps, session: Session) -> FailedCase | Judgement | None:
        # The oracle lets these errors through only where every result was right.
        with contextlib.suppress(
            LookupError, TypeError, ValueError, AttributeError, ArithmeticError
        ):
            outcome = self.oracle.attempt(steps, session)
            if not isinstance(outcome, FailedCase) or outcome.crash or outcome.difference:
                return outcome
            if not isinstance(self.oracle.attempt(steps, self._reference()), FailedCase):
                return outcome
        self.doubts[self.check] = min(self.doubts.get(self.check, steps), steps, key=size_of)
        return None

    def _reference(self) -> Session:
        profile = self.judge.suite.profile
        hello = Hello(1, Identity(REFERENCE_NAME), {})
        return Session(InProcess(hello, {profile.name: lambda: profile.reference}))


def _comparisons(judge: Judge) -> Iterator[Check]:
    profile = judge.claim.profile
    for level, name in _NAMES.items():
        ids = tuple(
            id
            for id, each in judge.suite.spec.requirements.items()
            if each.level == level and is_claimed(judge.claim, each.features, each.choices)
        )
        sweep = Sweep(
            check=name.format(profile),
            protects="A mistake in a scenario that nobody thought of writing down",
            requirements=ids,
            scenarios=lambda context: (),
            bound=_BOUND,
            deep_bound=_BOUND,
            exhaustive=False,
        )
        if ids or level == "MUST":
            yield Check(
                name=sweep.check,
                profile=profile,
                level=level,
                requirements=ids,
                protects=sweep.protects,
                features=frozenset(),
                choices={},
                built_in=True,
                source="quorumkit explore",
                generator=sweep,
            )
