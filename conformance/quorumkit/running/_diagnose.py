"""From a generated check's failing cases to a few small, confirmed and attributed failures."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from quorumkit._json import Steps
from quorumkit.adapters import Transport
from quorumkit.corpus import Check
from quorumkit.reporting.model import Failure
from quorumkit.running._finding import Finding, binding, blamed, explained, is_wrong_approval
from quorumkit.running._shrink import Shrinker
from quorumkit.running._trials import Trial
from quorumkit.running.session import GaveUp, Session

_MOST_CAUSES = 4


class _Example(NamedTuple):
    rank: tuple[bool, bool, int]
    """Breakdowns come first, then wrong approvals, then the smallest."""
    steps: Steps
    finding: Finding
    earlier: Steps | None


class Diagnosis:
    """Keeps the best example of each apparent cause, so that memory stays flat."""

    def __init__(self, check: Check, trial: Trial, transport: Transport) -> None:
        self._check = check
        self._trial = trial
        self._judge = trial.judge
        self._transport = transport
        self._examples: dict[tuple[object, ...], _Example] = {}

    def add(self, steps: Steps, finding: Finding, earlier: Steps | None) -> None:
        """Takes a failing case and the one before it."""
        suspects = blamed(finding, self._judge)
        size = len(msgspec.json.encode(finding.steps))
        rank = (not finding.breakdown, not is_wrong_approval(finding, self._judge), size)
        cause = (finding.breakdown and finding.breakdown.kind, *suspects)
        if cause not in self._examples or rank < self._examples[cause].rank:
            self._examples[cause] = _Example(rank, steps, finding, earlier)

    def failures(self) -> list[Failure]:
        most = 1 if self._transport.traits.sample else _MOST_CAUSES
        examples = sorted(self._examples.values(), key=lambda example: example.rank)
        by_cause: dict[tuple[object, ...], Failure] = {}
        for example in examples[:most]:
            failure = self._investigate(example)
            by_cause.setdefault((not failure.results, *failure.requirements), failure)
        return list(by_cause.values())

    def _investigate(self, example: _Example) -> Failure:
        finding = example.finding
        if finding.breakdown and finding.breakdown.kind == "hang":
            return self._explain(example.steps, finding)
        with Session(self._transport) as fresh:
            confirmed = self._attempt(example.steps, fresh)
            if confirmed is None:
                return self._unrepeatable(example)
            shrinker = Shrinker(example.steps, confirmed, self._trial, fresh)
            shrinker.shrink()
        # Shrinking ran in one process, where leaked state could have made it go astray.
        if shrinker.steps is not example.steps and (shrunk := self._afresh([shrinker.steps])):
            return self._explain(shrinker.steps, shrunk)
        return self._explain(example.steps, confirmed)

    def _unrepeatable(self, example: _Example) -> Failure:
        repeatability = self._judge.suite.profile.repeatability
        for earlier in filter(None, (example.steps, example.earlier)):
            if finding := self._afresh([earlier, example.steps]):
                failure = self._explain(example.steps, finding, repeatability)
                return replace(failure, recurs=False, after=self._judge.suite.bind(earlier))
        return replace(self._explain(example.steps, example.finding, repeatability), recurs=False)

    def _afresh(self, scenarios: Sequence[Steps]) -> Finding | None:
        """How the last of these goes wrong in a new process."""
        with Session(self._transport) as fresh:
            return [self._attempt(steps, fresh) for steps in scenarios][-1]

    def _attempt(self, steps: Steps, session: Session) -> Finding | None:
        with contextlib.suppress(GaveUp):
            if isinstance(outcome := self._trial.attempt(steps, session), Finding):
                return outcome
        return None

    def _explain(self, steps: Steps, finding: Finding, suspects: Sequence[str] = ()) -> Failure:
        judge, check = self._judge, self._check
        suspects = (not finding.breakdown and suspects) or blamed(finding, judge)
        # A SHOULD sweep may have shrunk to a scenario that shows a broken MUST.
        level = judge.level_of(judge.suite.bind(steps)) if check.kind == "sweep" else None
        broken = binding(suspects, level or check.level, judge)
        return explained(finding, judge, broken or check.requirements)
