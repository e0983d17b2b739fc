"""Reduces a failing scenario for as long as it stays specified and still fails."""

import contextlib
from collections.abc import Callable, Iterable
from itertools import islice

import msgspec

from quorumkit._json import Steps
from quorumkit.running._finding import Finding, blamed
from quorumkit.running._simpler import PASSES
from quorumkit.running._trials import Trial
from quorumkit.running.judge import Judge
from quorumkit.running.session import GaveUp, Session

# Effort is counted, never timed, so that the result is the same on every machine.
_EFFORT = 3_000_000
_COST_OF_A_CANDIDATE = 600
"""Besides the bytes of its steps, and a part of those of the results, which can be far more."""
_COST_OF_A_PROCESS = _EFFORT // 16


class Shrinker:
    def __init__(self, steps: Steps, finding: Finding, trial: Trial, session: Session) -> None:
        self.steps = steps
        self.finding = finding
        self._trial = trial
        self._session = session
        self._tried = {msgspec.json.encode(steps)}
        self._effort = _EFFORT
        self._weight = _weight(finding)

    def shrink(self) -> None:
        passes: list[Callable[[Steps], Iterable[Steps]]] = list(PASSES)
        if simplify := self._trial.judge.suite.profile.simplify:
            passes.insert(1, simplify)
        with contextlib.suppress(GaveUp):
            self._improves(self.steps[: len(self.finding.steps)])
            while sum(map(self._exhaust, passes)):
                pass

    def _exhaust(self, simpler: Callable[[Steps], Iterable[Steps]]) -> bool:
        """Goes through one kind of change, going on from the same place after each success."""
        before, place = self.steps, 0
        candidates = iter(simpler(self.steps))
        while self._effort > 0 and (candidate := next(candidates, None)) is not None:
            if self._improves(candidate):
                candidates = islice(simpler(self.steps), place, None)
            else:
                place += 1
        return self.steps is not before

    def _improves(self, candidate: Steps) -> bool:
        encoded = msgspec.json.encode(candidate)
        if not candidate or encoded in self._tried:
            return False
        self._tried.add(encoded)
        self._effort -= _COST_OF_A_CANDIDATE + len(encoded)
        outcome = self._trial.attempt(candidate, self._session)
        if outcome is not None:
            is_costly = self._session.transport.traits.sample
            self._effort -= _COST_OF_A_PROCESS if is_costly else self._weight
        if not isinstance(outcome, Finding):
            return False
        if outcome.breakdown and outcome.breakdown.kind != "fault":
            self._effort -= _EFFORT if outcome.breakdown.kind == "hang" else _COST_OF_A_PROCESS
        if not _is_alike(outcome, self.finding, self._trial.judge):
            return False
        self.steps, self.finding, self._weight = candidate, outcome, _weight(outcome)
        return True


def _weight(finding: Finding) -> int:
    return len(msgspec.json.encode(finding.owed)) // 10


def _is_alike(new: Finding, old: Finding, judge: Judge) -> bool:
    """Keeps the shrinker from sliding off to another fault of the same implementation."""
    if (new.breakdown and new.breakdown.kind) != (old.breakdown and old.breakdown.kind):
        return False
    if _refusal(new) not in (None, _refusal(old)):
        return False
    return _field(new) == _field(old) or not set(blamed(new, judge)).isdisjoint(blamed(old, judge))


def _field(finding: Finding) -> str | None:
    path = finding.difference.path if finding.difference else ()
    return next((key for key in reversed(path) if isinstance(key, str)), None)


def _refusal(finding: Finding) -> str | None:
    return finding.owed[-1].get("error") if finding.owed else None
