"""The search in one profile: calls of Hypothesis, each of which ends at a new kind of failure."""

import contextlib
import math
import time
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import NamedTuple
from unittest import SkipTest

from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis.database import ExampleDatabase
from hypothesis.errors import Flaky, HypothesisException
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test

from _quorumkit_common.errors import KitError
from quorumkit._kit.diagnose import Diagnosis
from quorumkit._kit.exploring.drafts import machine, most_moves
from quorumkit._kit.exploring.drawing import Grammar
from quorumkit._kit.exploring.trials import Failed, TimedSession, Trials, size_of
from quorumkit._kit.failures import FailedCase, Finding
from quorumkit._kit.judge import Judge, Judgement
from quorumkit._kit.oracles import Oracle
from quorumkit._kit.plan import Settings
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.values import Steps

_ROUND = 9
"""Scenarios in one call of Hypothesis. In a longer one, most are slight variations of the one
before, which here often come out as the same scenario."""
_MOST_REPLAYS = 200
_MOST_SHRINKS = 50
"""Scenarios that Hypothesis may try for one failure. The kit's own shrinker then goes on."""


class Limits(NamedTuple):
    """When a turn ends. The times are those of `time.monotonic`."""

    searching: float = math.inf
    shrinking: float = math.inf
    scenarios: float = math.inf
    findings: float = math.inf


class _Found(KitError):
    """Tells Hypothesis that a scenario failed."""


class _Enough(KeyboardInterrupt):
    """Ends a call of Hypothesis, which has no time limit and takes other errors for failures."""


@cache
def _found(kind: Hashable) -> type[_Found]:
    """Hypothesis tells failures apart by their class, and stores the smallest of each."""
    return type("Found", (_Found,), {})


class Search:
    def __init__(
        self,
        grammar: Grammar,
        session: TimedSession,
        settings: Settings,
        database: ExampleDatabase | None,
        tell: Callable[[], None],
    ) -> None:
        self.trials = Trials(grammar.judge, settings)
        self._profile = grammar.judge.claim.profile
        self._machine = machine(grammar, self.trials.level, self)
        self._most_moves = most_moves(grammar)
        self._session = session
        self._spare = Session(session.transport)
        """Hypothesis shrinks in this one, so that its scenarios and crashes are not counted."""
        self._seed = settings.seed
        self._database = database
        self._tell = tell
        self._rounds = 0
        self._limits = Limits()
        self._is_replay = False
        self._first: Steps | None = None
        self._latest: Steps | None = None
        self._new: dict[Hashable, tuple[Failed, Steps | None]] = {}
        """Of each kind not yet diagnosed: the smallest, and the scenario before the first."""
        self._error: Exception | None = None
        self._shrinks_left = 0
        self._shrinking_until = math.inf

    def replay(self, limits: Limits) -> None:
        """Tries the failures in the example database again. Those that pass are deleted there."""
        if self._database:
            self._round(limits, is_replay=True)

    def explore(self, limits: Limits) -> None:
        while not self._is_over(limits):
            self._rounds += 1
            self._round(limits, is_replay=False)
            if not self.trials.drawn and not self._is_over(limits):
                raise KitError("no specified scenario could be drawn from the step types")

    def keep_undiagnosed(self) -> None:
        """Takes each failure as it stands, for when nothing more is to be sent."""
        for failed, _ in self._new.values():
            self.trials.add_finding(failed, Finding(failed.case, failed.check.level))
        self._new.clear()

    def _is_over(self, limits: Limits) -> bool:
        return (
            (time.monotonic() >= limits.searching and self.trials.drawn > 0)
            or self.trials.drawn >= limits.scenarios
            or len(self.trials.findings) >= limits.findings
            or self._profile in self._session.record.abandoned
        )

    def _round(self, limits: Limits, *, is_replay: bool) -> None:
        self._limits, self._is_replay = limits, is_replay
        chosen = settings(
            database=self._database,
            # A stored failure of a known kind would seem to pass, and Hypothesis would delete it.
            phases=[Phase.reuse] if is_replay else [Phase.generate, Phase.shrink],
            report_multiple_bugs=is_replay,
            max_examples=_MOST_REPLAYS if is_replay else _ROUND,
            stateful_step_count=self._most_moves + 1,
            derandomize=False,
            deadline=None,
            print_blob=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )

        @seed(f"{self._seed} {self._profile} {self._rounds}")
        def start() -> RuleBasedStateMachine:
            return self._start()

        try:
            # Its docstring allows any factory, though its annotation asks for a class.
            run_state_machine_as_test(start, settings=chosen)  # type: ignore[arg-type]
        except* (_Found, _Enough, SkipTest):  # It skips when the database has nothing to replay.
            pass
        except* Flaky:  # A failure did not recur, as the diagnosis will report.
            if not self._new:
                raise
        finally:
            self._spare.close()
        if self._error:
            raise self._error
        for kind, (failed, earlier) in list(self._new.items()):
            self.trials.add_finding(failed, self._diagnosed(failed, earlier))
            del self._new[kind]

    @property
    def _is_shrinking(self) -> bool:
        return bool(self._new) and not self._is_replay

    def _start(self) -> RuleBasedStateMachine:
        self._tell()
        if self._is_shrinking:
            self._shrinks_left -= 1
            if self._shrinks_left < 0 or time.monotonic() >= self._shrinking_until:
                raise _Enough
        elif self._is_over(self._limits):
            raise _Enough
        return self._machine()

    @contextlib.contextmanager
    def guard(self) -> Iterator[None]:
        """Keeps Hypothesis from shrinking a bug of the profile or the kit, and so hiding it."""
        try:
            yield
        except (_Found, HypothesisException):
            raise
        except Exception as error:
            self._error = error
            raise _Enough from error

    def test(self, steps: Steps) -> None:
        failed = next((each for each, _ in self._new.values() if each.steps == steps), None)
        with contextlib.suppress(GaveUp):
            failed = failed or (self._same if self._is_shrinking else self._any_new)(steps)
        if failed:
            raise _found(failed.kind)

    def _any_new(self, steps: Steps) -> Failed | None:
        """A failure of a known kind is only counted, so that the search goes on past it."""
        self._first = self._first or steps
        if steps == self._first and self.trials.drawn and not self._is_replay:
            return None  # Each call of Hypothesis begins with the same, simplest scenario.
        if self.trials.drawn >= self._limits.scenarios:
            return None
        earlier, self._latest = self._latest, steps
        # However short the time, each profile gets one scenario.
        self._session.until = self._limits.searching if self.trials.drawn else math.inf
        failed = self.trials.hold(steps, self._session, to_all=self._is_replay)
        if not failed or failed.kind in self.trials.findings or failed.kind in self._new:
            return None
        self._new[failed.kind] = failed, earlier
        self._shrinks_left = 0 if failed.kind == "hang" else _MOST_SHRINKS
        self._shrinking_until = (time.monotonic() + self._limits.shrinking) / 2
        return failed

    def _same(self, steps: Steps) -> Failed | None:
        """Whether a scenario that Hypothesis has made simpler still fails in the same way."""
        ((smallest, earlier),) = self._new.values()
        self._session.close()  # Some adapters cannot run twice at once.
        failed = self.trials.attempt(smallest.check, steps, self._spare)
        if not failed or failed.kind != smallest.kind:
            return None
        if size_of(failed.case.steps) < size_of(smallest.case.steps):
            self._new[failed.kind] = failed, earlier
        return failed

    def _diagnosed(self, failed: Failed, earlier: Steps | None) -> Finding:
        self._session.close()
        oracle = _Hurried(
            self.trials.oracles[failed.check], self._limits.shrinking, [failed.steps, earlier]
        )
        diagnosis = Diagnosis(failed.check, oracle, self._session.transport)
        diagnosis.add(failed.steps, failed.case, earlier)
        return diagnosis.findings()[0]


class _Hurried(NamedTuple):
    """When the time is over it ends the shrinking, and still lets a failure be confirmed."""

    oracle: Oracle
    until: float
    to_confirm: list[Steps | None]

    @property
    def judge(self) -> Judge:
        return self.oracle.judge

    def attempt(self, steps: Steps, session: Session) -> FailedCase | Judgement | None:
        if time.monotonic() >= self.until and steps not in self.to_confirm:
            raise GaveUp
        outcome = self.oracle.attempt(steps, session)
        if isinstance(outcome, FailedCase):
            self.to_confirm.append(steps)
        return outcome
