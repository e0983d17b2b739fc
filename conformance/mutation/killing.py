"""Runs cases against a mutant until one kills it."""

import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, NoReturn

from mutation.cases import Case
from mutation.reference import Mutant
from mutation.trials import Crashed
from quorumkit._kit.checks import Check
from quorumkit.plugin import Engine

SECONDS = 2.0
"""Of processor time for one case, so that a busy machine kills nothing."""

Symptom = Literal["wrong answer", "crash", "time-out"]


class Kill(NamedTuple):
    symptom: Symptom
    check: str
    is_by_fixture: bool


class _TimedOut(BaseException):
    """It is no `Exception`, so that a mutant cannot catch it."""


def first_kill(mutant: Mutant, cases: Iterable[Case]) -> Kill | None:
    engine = started(mutant)
    if engine is None:
        return Kill("crash", "every check, since it does not start", is_by_fixture=True)
    for case in reaching(mutant, cases):
        symptom, failed = attempt(case, engine)
        if failed:
            return Kill(symptom, failed[0].name, failed[0].kind == "fixture")
    return None


def started(mutant: Mutant) -> Engine | None:
    """`None` when importing it fails. One that does not compile is a fault of this harness."""
    try:
        return mutant.start()
    except SyntaxError:
        raise
    except Exception:
        return None


def reaching(mutant: Mutant, cases: Iterable[Case]) -> Iterator[Case]:
    lines = mutant.lines
    return (case for case in cases if lines is None or not lines.isdisjoint(case.lines))


def attempt(case: Case, engine: Engine) -> tuple[Symptom, list[Check]]:
    """The checks that fail, and how."""
    try:
        with _time_limit():
            return "wrong answer", case.trial.failures(engine)
    except Crashed:
        return "crash", list(case.checks)
    except _TimedOut:
        return "time-out", list(case.checks)


@contextmanager
def _time_limit() -> Iterator[None]:
    # It repeats, because Python drops an exception that is raised inside a finalizer.
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS, SECONDS / 4)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _time_out(*_: object) -> NoReturn:
    raise _TimedOut


signal.signal(signal.SIGVTALRM, _time_out)
