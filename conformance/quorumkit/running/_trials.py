"""How one generated scenario is tried: against the reference, or against an invariant."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from quorumkit._json import Result, Results, Steps
from quorumkit.adapters import Breakdown, Reply
from quorumkit.adapters.wire import NOT_IMPLEMENTED
from quorumkit.corpus.matching import visible
from quorumkit.plugin import Context, Invariant, Level, Violation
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


class _Answered(NamedTuple):
    steps: Steps
    results: Results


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
        runs: list[_Answered] = []
        outcome = self._attempt(steps, partial(session.run_one, self.judge.claim), runs)
        if outcome is None and runs and self._attempt(steps, self._reference, []):
            # The invariant made an unspecified scenario out of the implementation's own results.
            shown = self._against_reference(runs)
            return shown if isinstance(shown, Finding) else UNSUPPORTED
        return outcome

    def sent_to_the_reference(self, steps: Steps) -> list[Steps]:
        """The scenarios that the invariant derives from this one, when every answer is right."""
        runs: list[_Answered] = []
        self._attempt(steps, self._reference, runs)
        return [run.steps for run in runs]

    def _reference(self, steps: Steps) -> Results:
        return self.judge.suite.profile.reference(steps, self.judge.claim.choices)

    def _attempt(
        self, steps: Steps, answer: Callable[[Steps], Reply], runs: list[_Answered]
    ) -> Finding | Judgement | None:
        """Adds each scenario that was answered to `runs`."""
        drawn = self.judge.suite.bind(steps)
        if not self.judge.admits(drawn, self.level):
            return None

        def run(steps: Steps) -> Results:
            if steps is not drawn:
                steps = self.judge.suite.bind(steps)
                if not self.judge.admits(steps, self.level):
                    raise _Stop(None)
            reply = answer(steps)
            if isinstance(reply, Breakdown):
                raise _Stop(compare(steps, reply, self.judge))
            if any(result.get("error") == NOT_IMPLEMENTED for result in reply):
                raise _Stop(UNSUPPORTED)
            runs.append(_Answered(steps, reply))
            return self._visible(steps, reply)

        try:
            self.invariant.verify(drawn, run, self.context)
        except _Stop as stop:
            return stop.outcome
        except Violation as violation:
            shown = self._against_reference(runs)
            if shown is UNSUPPORTED:
                return shown
            if not isinstance(shown, Finding):
                shown = Finding(steps=runs[-1].steps, results=runs[-1].results)
            ids = violation.requirements or self.invariant.requirements
            return replace(shown, violation=str(violation), requirements=ids)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            # A result that lacks a field, or has one of another type, trips the invariant up.
            if (shown := self._against_reference(runs)) is PASSED:
                raise
            return shown
        is_partial = self.judge.claim.omits and self._against_reference(runs) is UNSUPPORTED
        return UNSUPPORTED if is_partial else PASSED

    def _visible(self, steps: Steps, results: Results) -> Results:
        """Only what is owed, so that a key which the protocol ignores never breaks a law."""
        profile, claim = self.judge.suite.profile, self.judge.claim
        shown: list[Result] = []
        for step, result, owed in zip(steps, results, self.judge.owed(steps), strict=True):
            shape = profile.operations[step["op"]].result
            if "error" in result:
                has_code = not self.judge.any_code and "error-codes" not in claim.omits
                shown.append({"error": result["error"] if has_code else owed.get("error", "")})
            elif result == owed and not claim.omits:
                shown.append(owed)  # It has nothing to leave out, and this is the usual case.
            else:
                unowed = claim.omits if "error" in owed else claim.omits | (result.keys() - owed)
                shown.append({k: v for k, v in visible(result, shape).items() if k not in unowed})
        return shown

    def _against_reference(self, runs: list[_Answered]) -> Finding | Judgement:
        outcomes = [compare(steps, results, self.judge) for steps, results in runs]
        findings = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
        return findings[0] if findings else UNSUPPORTED if UNSUPPORTED in outcomes else PASSED
