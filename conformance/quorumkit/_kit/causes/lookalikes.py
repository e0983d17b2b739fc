"""Finds the written faults that behave like the implementation under test."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from quorumkit._kit.causes.sightings import Sighting, wrong_parts
from quorumkit._kit.checks import Assertion, Scenario
from quorumkit._kit.matching import select
from quorumkit._kit.profile import Fault, Shape
from quorumkit._kit.survey import Survey
from quorumkit._kit.values import Results, Steps

_MOST_SEARCHES = 24
"""For how many sightings every fault is tried. Others meet only the faults found so far."""


class Lookalike:
    """A written fault, run in the kit's own process under the implementation's choices."""

    def __init__(self, fault: Fault, survey: Survey) -> None:
        self.fault = fault
        self._survey = survey
        self._judge = survey.fixtures.judge
        self._engine = fault.start()

    def reproduces(self, sighting: Sighting) -> bool:
        """Whether it gives the very same wrong answer."""
        case, wrong = sighting.case, sighting.wrong
        if not (case.expected and wrong and (results := self._results(case.steps))):
            return False
        # Most faults differ in the first part already, which is quick to see.
        path = wrong[0].path
        if select(results[-1], path, Shape())[0] != select(case.results[-1], path, Shape())[0]:
            return False
        own = wrong_parts(case.steps[-1], case.expected[-1], results[-1], self._judge)
        return own == wrong

    def goes_wrong(self, sighting: Sighting) -> bool:
        case = sighting.case
        if not case.expected or not (results := self._results(case.steps)):
            return False
        return bool(self._judge.scenario(case.steps, case.expected, results).difference)

    def fails(self, scenario: Scenario, assertions: Sequence[Assertion]) -> bool:
        results = self._results(scenario.steps)
        if results == self._survey.replies.get(scenario):
            return False
        judge = self._judge
        return not results or any(judge.assertion(each, results).difference for each in assertions)

    def _results(self, steps: Steps) -> Results | None:
        try:
            return self._engine(steps, self._judge.claim.choices)
        except Exception:  # Some faults are meant to crash.
            return None


class Likes(NamedTuple):
    """The written faults that bear on one sighting."""

    same_answer: frozenset[Lookalike] = frozenset()
    explaining: frozenset[Lookalike] = frozenset()
    """Those of them that fail no fixture that the implementation passes."""
    also_wrong: frozenset[Lookalike] = frozenset()
    """Those that explain some sighting, and go wrong in any way on this one."""


class Catalogue:
    def __init__(self, survey: Survey, faults: Sequence[Fault]) -> None:
        self._survey = survey
        self._all = [Lookalike(fault, survey) for fault in faults]
        self._is_consistent: dict[Lookalike, bool] = {}
        """For each fault that reproduces some sighting."""

    def search(self, sightings: Sequence[Sighting]) -> None:
        """Tries every fault on these sightings, but not on one that is explained already.

        A fault has no time-out, so only the built-in scenarios are safe for all of them.
        """
        searches = 0
        for sighting in sightings:
            is_built_in = any(row.check.built_in for row in sighting.rows)
            if is_built_in and not any(each.reproduces(sighting) for each in self._consistent()):
                for each in self._all:
                    if each not in self._is_consistent and each.reproduces(sighting):
                        self._is_consistent[each] = self._agrees_with_what_passed(each, sighting)
                if (searches := searches + 1) == _MOST_SEARCHES:
                    return

    def likes(self, sighting: Sighting) -> Likes:
        consistent = list(self._consistent())
        is_built_in = any(row.check.built_in for row in sighting.rows)
        tried = self._is_consistent if is_built_in else consistent
        same = frozenset(each for each in tried if each.reproduces(sighting))
        wrong = frozenset(each for each in consistent if each in same or each.goes_wrong(sighting))
        return Likes(same, same.intersection(consistent), wrong)

    def in_order(self, lookalikes: Container[Lookalike]) -> Iterator[Lookalike]:
        return (each for each in self._all if each in lookalikes)

    def _consistent(self) -> Iterator[Lookalike]:
        return (each for each, is_consistent in self._is_consistent.items() if is_consistent)

    def _agrees_with_what_passed(self, lookalike: Lookalike, sighting: Sighting) -> bool:
        # A fault most often fails near the sighting, and short scenarios are the quickest.
        file = sighting.rows[0].assertion.scenario.path
        scenarios = sorted(self._passed, key=lambda each: (each.path != file, len(each.steps)))
        return not any(lookalike.fails(each, self._passed[each]) for each in scenarios)

    @cached_property
    def _passed(self) -> dict[Scenario, list[Assertion]]:
        passed: dict[Scenario, list[Assertion]] = {}
        for check, assertion in self._survey.passed:
            if check.built_in:
                passed.setdefault(assertion.scenario, []).append(assertion)
        return passed
