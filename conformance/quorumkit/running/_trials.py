"""How one generated scenario is tried: against the reference, or against an invariant."""

from dataclasses import dataclass
from typing import Any, Protocol

from msgspec.structs import replace

from quorumkit._json import Result, Results, Steps
from quorumkit.adapters import Breakdown, Reply
from quorumkit.adapters.wire import NOT_IMPLEMENTED
from quorumkit.corpus.matching import part_of
from quorumkit.plugin import Context, Invariant, Level, Shape, Violation
from quorumkit.running._finding import Finding
from quorumkit.running.judge import PASSED, UNSUPPORTED, Judge, Judgement
from quorumkit.running.session import Session


class Trial(Protocol):
    @property
    def judge(self) -> Judge: ...

    def attempt(self, steps: Steps, session: Session) -> Finding | Judgement | None:
        """`None` when the scenario is not one that the check may depend on."""


def compare(steps: Steps, reply: Reply, judge: Judge) -> Finding | Judgement:
    owed = judge.owed(steps)
    if isinstance(reply, Breakdown):
        return Finding.of(steps, owed, reply, PASSED)
    judgement = judge.scenario(steps, owed, reply)
    return Finding.of(steps, owed, reply, judgement) if judgement.difference else judgement


@dataclass(frozen=True, slots=True)
class Comparison:
    judge: Judge
    level: Level

    def attempt(self, steps: Steps, session: Session) -> Finding | Judgement | None:
        steps = self.judge.suite.bind(steps)
        if not self.judge.admits(steps, self.level):
            return None
        return compare(steps, session.run_one(self.judge.claim, steps), self.judge)


class _Stop(BaseException):
    """Ends an invariant early. It is no `Exception`, so that the invariant cannot catch it."""

    def __init__(self, outcome: Finding | Judgement | None) -> None:
        self.outcome = outcome


@dataclass(frozen=True, slots=True)
class Verification:
    """The invariant alone decides. The reference only helps to show and to excuse a violation."""

    judge: Judge
    level: Level
    invariant: Invariant
    context: Context

    def attempt(self, steps: Steps, session: Session) -> Finding | Judgement | None:
        steps = self.judge.suite.bind(steps)
        if not self.judge.admits(steps, self.level):
            return None
        runs: list[tuple[Steps, Results]] = []
        try:
            self.invariant.verify(steps, lambda each: self._run(each, session, runs), self.context)
        except _Stop as stop:
            return stop.outcome
        except Violation as violation:
            shown = self._against_reference(runs)
            if shown is UNSUPPORTED:
                return shown
            if not isinstance(shown, Finding):
                shown = Finding(steps=runs[-1][0], results=runs[-1][1])
            ids = violation.requirements or self.invariant.requirements
            return replace(shown, violation=str(violation), requirements=ids)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            # A result that lacks a field, or has one of another type, trips the invariant up.
            if (shown := self._against_reference(runs)) is PASSED:
                raise
            return shown
        is_partial = self.judge.claim.omits and self._against_reference(runs) is UNSUPPORTED
        return UNSUPPORTED if is_partial else PASSED

    def _run(self, steps: Steps, session: Session, runs: list[tuple[Steps, Results]]) -> Results:
        steps = self.judge.suite.bind(steps)
        if not self.judge.admits(steps, self.level):
            raise _Stop(None)
        reply = session.run_one(self.judge.claim, steps)
        if isinstance(reply, Breakdown):
            raise _Stop(compare(steps, reply, self.judge))
        if any(result.get("error") == NOT_IMPLEMENTED for result in reply):
            raise _Stop(UNSUPPORTED)
        runs.append((steps, reply))
        return self._visible(steps, reply)

    def _visible(self, steps: Steps, results: Results) -> Results:
        """Only what is owed, so that a key which the protocol ignores never breaks a law."""
        profile, claim = self.judge.suite.profile, self.judge.claim
        visible: list[Result] = []
        for step, result, owed in zip(steps, results, self.judge.owed(steps), strict=True):
            shape = profile.operations[step["op"]].result
            if "error" in result:
                has_code = not self.judge.any_code and "error-codes" not in claim.omits
                visible.append({"error": result["error"] if has_code else owed.get("error", "")})
            else:
                unowed = claim.omits if "error" in owed else claim.omits | (result.keys() - owed)
                visible.append({k: v for k, v in _named(result, shape).items() if k not in unowed})
        return visible

    def _against_reference(self, runs: list[tuple[Steps, Results]]) -> Finding | Judgement:
        outcomes = [compare(steps, results, self.judge) for steps, results in runs]
        findings = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
        return findings[0] if findings else UNSUPPORTED if UNSUPPORTED in outcomes else PASSED


def _named(value: Any, shape: Shape) -> Any:
    if isinstance(value, list) and shape.each:
        return [_named(part, shape.each) for part in value]
    if not isinstance(value, dict) or not (shape.keys or shape.each):
        return value
    keeps_all = shape.each or shape.exact
    return {
        key: _named(part, part_of(shape, key))
        for key, part in value.items()
        if keeps_all or key in shape.keys
    }
