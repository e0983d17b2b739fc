"""Finds the written faults that behave like the implementation under test."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from quorumkit._kit.causes.sightings import Sighting, wrong_parts
from quorumkit._kit.checks import Assertion, Scenario
from quorumkit._kit.matching import Difference, select
from quorumkit._kit.profile import Fault, Shape
from quorumkit._kit.survey import Survey
from quorumkit._kit.traits import Trait
from quorumkit._kit.values import Results, Steps

_MOST_SEARCHES = 24
"""For how many sightings every fault is tried. Others meet only the faults found so far."""
_MOST_SIGHTINGS = 60
_MOST_EXCEPTIONS = 3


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

    def remedies(self, scenario: Scenario, assertions: Sequence[Assertion]) -> set[Trait] | None:
        """If it fails one of these rows: the errors that would make its answer right again."""
        judge, fixtures = self._judge, self._survey.fixtures
        results = self._results(scenario.steps)
        if results is None:
            return set()
        for each in () if results == self._survey.replies.get(scenario) else assertions:
            if judge.assertion(each, results).difference:
                step, expected = scenario.steps[each.step], fixtures.expected(scenario)[each.step]
                wrong = wrong_parts(step, expected, results[each.step], judge)
                return {fixtures.vocabulary.error(Difference(p, got, due)) for p, due, got in wrong}
        return None

    def _results(self, steps: Steps) -> Results | None:
        try:
            return self._engine(steps, self._judge.claim.choices)
        except Exception:  # Some faults are meant to crash.
            return None


class Likes(NamedTuple):
    """The written faults that bear on one sighting."""

    same_answer: frozenset[Lookalike] = frozenset()
    explaining: frozenset[Lookalike] = frozenset()
    """Those of them that also pass the fixtures that the implementation passes."""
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
        sightings = [each for each in sightings if each.is_built_in][:_MOST_SIGHTINGS]
        searches = 0
        for sighting in sightings:
            if not any(each.reproduces(sighting) for each in self._consistent()):
                for each in self._all:
                    if each not in self._is_consistent and each.reproduces(sighting):
                        self._is_consistent[each] = self._fits_what_passed(each, sightings)
                if (searches := searches + 1) == _MOST_SEARCHES:
                    return

    def likes(self, sighting: Sighting) -> Likes:
        consistent = list(self._consistent())
        tried = self._is_consistent if sighting.is_built_in else consistent
        same = frozenset(each for each in tried if each.reproduces(sighting))
        wrong = frozenset(each for each in consistent if each in same or each.goes_wrong(sighting))
        return Likes(same, same.intersection(consistent), wrong)

    def in_order(self, lookalikes: Container[Lookalike]) -> Iterator[Lookalike]:
        return (each for each in self._all if each in lookalikes)

    def _consistent(self) -> Iterator[Lookalike]:
        return (each for each, is_consistent in self._is_consistent.items() if is_consistent)

    def _fits_what_passed(self, lookalike: Lookalike, sightings: Sequence[Sighting]) -> bool:
        """Whether it passes the fixtures that passed, but for a few that a second bug may mend."""
        # A fault most often fails near its sightings, and short scenarios are the quickest.
        near = next(filter(lookalike.reproduces, sightings)).rows[0].assertion.scenario.path
        exceptions = 0
        for scenario in sorted(self._passed, key=lambda each: (each.path != near, len(each.steps))):
            if (remedies := lookalike.remedies(scenario, self._passed[scenario])) is not None:
                exceptions += 1
                if exceptions > _MOST_EXCEPTIONS or not any(
                    remedies & each.errors and not lookalike.goes_wrong(each) for each in sightings
                ):
                    return False
        return True

    @cached_property
    def _passed(self) -> dict[Scenario, list[Assertion]]:
        passed: dict[Scenario, list[Assertion]] = {}
        for check, assertion in self._survey.passed:
            if check.built_in:
                passed.setdefault(assertion.scenario, []).append(assertion)
        return passed
