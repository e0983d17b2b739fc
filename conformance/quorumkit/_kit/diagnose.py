"""Turns a generated check's failing cases into a few findings, each confirmed and shrunk."""

import contextlib
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import msgspec

from quorumkit._kit.cases import kind_of
from quorumkit._kit.checks import Check
from quorumkit._kit.disguises.conditions import Unmasking
from quorumkit._kit.failures import (
    Condition,
    FailedCase,
    Finding,
    is_wrong_approval,
    proposed_blame,
)
from quorumkit._kit.judge import PASSED
from quorumkit._kit.oracles import Oracle
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.shrink import Shrinker
from quorumkit._kit.steps import StepTypes
from quorumkit._kit.transports import Transport
from quorumkit._kit.values import Steps

_MOST_CAUSES = 4


class _Example(NamedTuple):
    rank: tuple[bool, bool, int]
    """Crashes come first, then wrong approvals, then the smallest."""
    steps: Steps
    case: FailedCase
    earlier: Steps | None


class _Shrunk(NamedTuple):
    steps: Steps
    condition: Condition | None


class Diagnosis:
    """Keeps only the best example of each kind of failure, so that memory stays flat."""

    def __init__(
        self,
        check: Check,
        oracle: Oracle,
        transport: Transport,
        afresh_cases: dict[Hashable, FailedCase] | None = None,
    ) -> None:
        """`afresh_cases` lets the checks of a run share what has failed in a new process."""
        self._afresh_cases = {} if afresh_cases is None else afresh_cases
        self._check = check
        self._oracle = oracle
        self._judge = oracle.judge
        self._transport = transport
        self._running: Session | None = None
        self._examples: dict[tuple[object, ...], _Example] = {}

    def add(self, steps: Steps, case: FailedCase, earlier: Steps | None) -> None:
        """Takes a failing case, and the scenario that ran just before it."""
        suspects = proposed_blame(case, self._judge)
        size = len(msgspec.json.encode(case.steps))
        rank = (not case.crash, not is_wrong_approval(case, self._judge), size)
        cause = (case.crash and case.crash.kind, *(suspects or [kind_of(case, self._judge)]))
        if cause not in self._examples or rank < self._examples[cause].rank:
            self._examples[cause] = _Example(rank, steps, case, earlier)

    def findings(self, running: Session | None = None) -> list[Finding]:
        """Starting an adapter is costly, so it borrows the one that is `running`, if given."""
        self._running = running
        most = 1 if self._transport.traits.sample else _MOST_CAUSES
        examples = sorted(self._examples.values(), key=lambda example: example.rank)[:most]
        shrunk: list[_Shrunk | None] = [None] * len(examples)
        if running and examples and not any(example.case.crash for example in examples):
            with running.lent() as session:
                shrunk = [self._shrunk(each.steps, each.case, session) for each in examples]
        return list(map(self._investigate, examples, shrunk))

    def _new_process(self) -> contextlib.AbstractContextManager[Session]:
        """It replaces the running one, since some adapters cannot run twice at once."""
        if self._running is None:
            return Session(self._transport)
        self._running.close()
        return self._running.lent()

    def _investigate(self, example: _Example, shrunk: _Shrunk | None) -> Finding:
        case = example.case
        if case.crash and case.crash.kind == "hang":
            return self._finding(example.steps, case)
        if shrunk and (finding := self._confirmed(shrunk)):
            return finding
        with self._new_process() as fresh:
            confirmed = self._attempt(example.steps, fresh)
            if confirmed is None:
                return self._unrepeatable(example)
            shrunk = self._shrunk(example.steps, confirmed, fresh)
        if shrunk.steps is example.steps:
            return self._finding(example.steps, confirmed)._replace(condition=shrunk.condition)
        return self._confirmed(shrunk) or self._finding(example.steps, confirmed)

    def _shrunk(self, steps: Steps, case: FailedCase, session: Session) -> _Shrunk:
        shrinker = Shrinker(steps, case, self._oracle, session)
        shrinker.shrink()
        return _Shrunk(shrinker.steps, self._condition(shrinker, session))

    def _confirmed(self, shrunk: _Shrunk) -> Finding | None:
        """Shrinking ran in one process, where leaked state could have made it go astray."""
        key = self._key(shrunk.steps)
        if case := self._afresh_cases.get(key) or self._afresh([shrunk.steps]):
            self._afresh_cases[key] = case
            return self._finding(shrunk.steps, case)._replace(condition=shrunk.condition)
        return None

    def _key(self, steps: Steps) -> Hashable:
        """Every sweep judges a scenario alike, and each invariant in its own way."""
        judged_by = self._check.name if self._check.kind == "property" else self._check.profile
        return judged_by, msgspec.json.encode(steps)

    def _condition(self, shrinker: Shrinker, session: Session) -> Condition | None:
        operations, crash = self._judge.suite.profile.operations, shrinker.case.crash
        # Each further scenario could cost a process or a time-out.
        is_costly = self._transport.traits.sample or (crash and crash.kind == "hang")
        if is_costly or not isinstance(operations, StepTypes):
            return None

        def passes(steps: Steps) -> bool | None:
            outcome = self._oracle.attempt(steps, session)
            return False if isinstance(outcome, FailedCase) else outcome is PASSED or None

        with contextlib.suppress(GaveUp):
            unmasking = Unmasking(shrinker.steps, operations, passes)
            found = unmasking.condition(is_minimal=shrinker.is_finished)
            # An invariant may itself single out the first or the last element of a list.
            return (
                None if found and found.kind == "order" and self._check.kind != "sweep" else found
            )
        return None

    def _unrepeatable(self, example: _Example) -> Finding:
        for earlier in filter(None, (example.steps, example.earlier)):
            if case := self._afresh([earlier, example.steps]):
                after = self._judge.suite.bind(earlier)
                return self._finding(example.steps, case)._replace(recurs=False, after=after)
        return self._finding(example.steps, example.case)._replace(recurs=False)

    def _afresh(self, scenarios: Sequence[Steps]) -> FailedCase | None:
        """Runs these scenarios in a new process, and returns the failure of the last, if any."""
        with self._new_process() as fresh:
            return [self._attempt(steps, fresh) for steps in scenarios][-1]

    def _attempt(self, steps: Steps, session: Session) -> FailedCase | None:
        with contextlib.suppress(GaveUp):
            if isinstance(outcome := self._oracle.attempt(steps, session), FailedCase):
                return outcome
        return None

    def _finding(self, steps: Steps, case: FailedCase) -> Finding:
        judge, check = self._judge, self._check
        # A SHOULD sweep may have shrunk to a scenario that shows a broken MUST.
        level = judge.level_of(judge.suite.bind(steps)) if check.kind == "sweep" else None
        return Finding(case, level or check.level)
