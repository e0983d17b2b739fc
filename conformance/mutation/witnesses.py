"""Finds, for one check, an implementation that shows that it can fail."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from mutation.cases import Case
from mutation.killing import attempt, reaching
from mutation.reference import Mutant
from quorumkit._kit.checks import Check
from quorumkit.plugin import Engine, Fault

_QUICK_LOOK = 100
"""Most witnesses show in a sweep's first cases, so every suspect meets those before the rest."""


class Witness(NamedTuple):
    kind: Literal["fault", "mutant"]
    name: str


@dataclass(frozen=True, slots=True)
class Suspects:
    faults: Sequence[Fault]
    mutants: Sequence[Mutant]
    """Those that were killed for a wrong answer."""
    fixtures: Sequence[Case]

    def witness(self, check: Check, cases: Sequence[Case]) -> Witness | None:
        """Any fault that fails the check by a wrong answer, or such a mutant that passes most."""
        own = [case for case in cases if check in case.checks]
        for most in (_QUICK_LOOK, None) if len(own) > _QUICK_LOOK else (None,):
            for found in self._failing(check, own, most):
                return found
        return None

    def _failing(self, check: Check, cases: list[Case], most: int | None) -> Iterator[Witness]:
        unrelated = set(check.requirements).isdisjoint
        for fault in sorted(self.faults, key=lambda fault: unrelated(fault.breaks)):
            shown = (case for case in cases if fault.choices.items() <= case.choices.items())
            if _is_wrong(fault.start(), check, islice(shown, most)):
                yield Witness("fault", fault.name)
        for mutant in self.mutants:
            if reached := list(islice(reaching(mutant, cases), most)):
                engine = mutant.start()
                if _is_wrong(engine, check, reached) and self._passes_most(engine):
                    yield Witness("mutant", str(mutant))

    def _passes_most(self, engine: Engine) -> bool:
        failed = 0
        for case in self.fixtures:
            symptom, checks = attempt(case, engine)
            failed += bool(checks)
            if symptom == "time-out" or 2 * failed >= len(self.fixtures):
                return False
        return True


def _is_wrong(engine: Engine, check: Check, cases: Iterable[Case]) -> bool:
    for case in cases:
        symptom, failed = attempt(case, engine)
        if check in failed:
            return symptom == "wrong answer"
    return False
