"""The two ways to judge a generated scenario: against the reference, or against an invariant."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import is_
from typing import Any, NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import replace

from quorumkit._kit.failures import FailedCase
from quorumkit._kit.judge import PASSED, UNSUPPORTED, Judge, Judgement, unanswered
from quorumkit._kit.matching import visible
from quorumkit._kit.profile import Context, Invariant, Level, Violation
from quorumkit._kit.session import Session
from quorumkit._kit.transports import Crash, Forecast, Reply
from quorumkit._kit.values import ABSENT, Result, Results, Steps

_SENT_BACK = (
    "It happened in a further scenario, which sent the last result back with its extra keys."
)


class Oracle(Protocol):
    @property
    def judge(self) -> Judge: ...

    def attempt(self, steps: Steps, session: Session) -> FailedCase | Judgement | None:
        """Runs and judges a scenario. Returns `None` if the check may not depend on it."""


class Comparison:
    """Holds a batch's replies to the reference, which runs once for both forecast and verdict."""

    def __init__(self, judge: Judge, scenarios: Sequence[Steps]) -> None:
        self._judge = judge
        self._scenarios = scenarios
        profile = judge.suite.profile
        self._is_exact = not (judge.claim.omits or profile.expectation or profile.alternatives)
        self._results: list[Results] = []

    def forecast(self) -> list[Results]:
        if not self._results:
            reference, choices = self._judge.suite.profile.reference, self._judge.claim.choices
            self._results = [reference(steps, choices) for steps in self._scenarios]
        return self._results

    def expected(self, index: int) -> Results:
        suite, claim = self._judge.suite, self._judge.claim
        results = self.forecast()[index]
        return suite.loosened(self._scenarios[index], results, claim.features, claim.choices)

    def are_as_forecast(self, start: int, replies: Sequence[Reply]) -> bool:
        """Whether these replies pass, since the connection found the forecast's bytes in them."""
        likely = self.forecast()[start : start + len(replies)]
        return self._is_exact and all(map(is_, replies, likely))

    def outcome(self, index: int, reply: Reply) -> FailedCase | Judgement:
        if self._is_exact and reply is self.forecast()[index]:
            return PASSED
        return _outcome(self._scenarios[index], self.expected(index), reply, self._judge)


def compare(steps: Steps, reply: Reply, judge: Judge) -> FailedCase | Judgement:
    expected = judge.expected_results(steps) if judge.has_reference else None
    return _outcome(steps, expected, reply, judge)


def _outcome(
    steps: Steps, expected: Results | None, reply: Reply, judge: Judge
) -> FailedCase | Judgement:
    if isinstance(reply, Crash):
        return FailedCase.of(steps, expected, reply, PASSED)
    if expected is None:
        # Nothing tells whether an invariant read a field that is omitted.
        return UNSUPPORTED if judge.claim.omits else PASSED
    judgement = judge.scenario(steps, expected, reply)
    return FailedCase.of(steps, expected, reply, judgement) if judgement.difference else judgement


class ReferenceOracle(Struct, frozen=True):
    judge: Judge
    level: Level

    def attempt(self, steps: Steps, session: Session) -> FailedCase | Judgement | None:
        steps = self.judge.suite.bind(steps)
        if not self.judge.admits(steps, self.level):
            return None
        return compare(steps, session.run_one(self.judge.claim, steps), self.judge)


class _Answered(NamedTuple):
    steps: Steps
    results: Results
    expected: Results | None


class _Stop(BaseException):
    """Ends an invariant early. It is not an `Exception`, so that the invariant cannot catch it."""

    def __init__(self, outcome: FailedCase | Judgement | None) -> None:
        self.outcome = outcome


class InvariantOracle(Struct, frozen=True):
    """The invariant decides. The reference is used only to explain a violation."""

    judge: Judge
    level: Level
    invariant: Invariant
    context: Context

    def attempt(self, steps: Steps, session: Session) -> FailedCase | Judgement | None:
        runs: list[_Answered] = []
        outcome = self._attempt(steps, partial(session.run_one, self.judge.claim), runs)
        is_in_doubt = outcome is None and runs and self.judge.has_reference
        if is_in_doubt and self._attempt(steps, self._reference, []):
            # The invariant made an unspecified scenario out of the implementation's own results.
            shown = self._against_reference(runs)
            return UNSUPPORTED if shown is PASSED else shown
        return outcome

    def sent_to_the_reference(self, steps: Steps) -> list[Steps]:
        """The scenarios that the invariant derives from this one, when every answer is right."""
        runs: list[_Answered] = []
        self._attempt(steps, self._reference, runs)
        return [run.steps for run in runs]

    def of_reference(self, steps: Steps) -> str:
        """How the reference itself violates the invariant in this scenario, if it does."""
        outcome = self._attempt(steps, self._reference, [])
        return outcome.violation if isinstance(outcome, FailedCase) else ""

    def _reference(self, steps: Steps, forecast: Forecast | None) -> Results:
        profile, choices = self.judge.suite.profile, self.judge.claim.choices
        return forecast()[0] if forecast else profile.reference(steps, choices)

    def _attempt(
        self, steps: Steps, answer: Callable[[Steps, Forecast | None], Reply], runs: list[_Answered]
    ) -> FailedCase | Judgement | None:
        """Verifies the invariant on these answers, and adds each scenario that it ran to `runs`."""
        drawn = self.judge.suite.bind(steps)
        if not self.judge.admits(drawn, self.level):
            return None

        def run(steps: Steps, /, *, verbatim: bool = False) -> Results:
            if steps is not drawn:
                steps = self.judge.suite.bind(steps)
                if not self.judge.admits(steps, self.level):
                    raise _Stop(None)
            sent, writer = self._verbatim(steps, runs) if verbatim else (steps, None)
            # The reference runs first, so that a mistake in it leaves no reply unread.
            comparison = Comparison(self.judge, [steps]) if self.judge.has_reference else None
            expected = comparison.expected(0) if comparison else None
            reply = answer(sent, comparison.forecast if comparison and sent is steps else None)
            if isinstance(reply, Crash):
                if writer:
                    reply = replace(reply, hint=f"{_SENT_BACK} {reply.hint}".strip())
                    ids = self.invariant.requirements
                    raise _Stop(FailedCase(steps=writer.steps, crash=reply, requirements=ids))
                raise _Stop(_outcome(steps, expected, reply, self.judge))
            if unsupported := unanswered(steps, reply):
                raise _Stop(unsupported)
            # Only the implementation knows its extra keys, so a report shows where it wrote them.
            runs.append(writer or _Answered(steps, reply, expected))
            return self._visible(steps, reply, expected)

        try:
            self.invariant.verify(drawn, run, self.context)
        except _Stop as stop:
            return stop.outcome
        except Violation as violation:
            shown = self._against_reference(runs)
            if isinstance(shown, Judgement) and shown.unsupported:
                return shown
            if not isinstance(shown, FailedCase):
                shown = FailedCase(steps=runs[-1].steps, results=runs[-1].results)
            ids = violation.requirements or self.invariant.requirements
            return replace(shown, violation=str(violation), requirements=ids)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            # A result that lacks a field, or has one of another type, trips the invariant up.
            if (shown := self._against_reference(runs)) is PASSED:
                raise
            return shown
        shown = self._against_reference(runs) if self.judge.claim.omits else PASSED
        return shown if isinstance(shown, Judgement) else PASSED

    def _visible(self, steps: Steps, results: Results, known: Results | None) -> Results:
        """Leaves out the keys that the protocol ignores, so that they cannot break an invariant."""
        profile, claim = self.judge.suite.profile, self.judge.claim
        shown: list[Result] = []
        for step, result, expected in zip(steps, results, known or results, strict=True):
            if "error" in result:
                has_code = not self.judge.any_code and "error-codes" not in claim.omits
                shown.append({"error": result["error"] if has_code else expected.get("error", "")})
            elif known and not claim.omits and (result is expected or result == expected):
                shown.append(expected)  # It has nothing to leave out, and this is the usual case.
            else:
                shape = profile.operations[step["op"]].result
                ignored = (
                    claim.omits if "error" in expected else claim.omits | (result.keys() - expected)
                )
                shown.append({k: v for k, v in visible(result, shape).items() if k not in ignored})
        return shown

    def _verbatim(self, steps: Steps, runs: list[_Answered]) -> tuple[Steps, _Answered | None]:
        """Restores the extra keys of an object from an earlier result, and gives its run too."""
        for run in runs:
            seen = self._visible(*run)[-1]
            written = _with_extra_keys(seen, run.results[-1])
            sent = [
                step | {key: written[key] for key in seen if step.get(key, ABSENT) == seen[key]}
                for step in steps
            ]
            if sent != steps:
                return sent, run
        return steps, None

    def _against_reference(self, runs: list[_Answered]) -> FailedCase | Judgement:
        outcomes = [_outcome(run.steps, run.expected, run.results, self.judge) for run in runs]
        failed = [outcome for outcome in outcomes if isinstance(outcome, FailedCase)]
        return failed[0] if failed else next((o for o in outcomes if o is not PASSED), PASSED)


def _with_extra_keys(seen: Any, written: Any) -> Any:
    """What was written, but still with 2 for 2.0 in the named fields, as input must have it."""
    if isinstance(seen, list):
        return list(map(_with_extra_keys, seen, written))
    if isinstance(seen, dict):
        return {k: _with_extra_keys(seen[k], v) if k in seen else v for k, v in written.items()}
    return seen
