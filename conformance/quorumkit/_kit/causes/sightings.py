"""A sighting is the first wrong answer behind a failure. What goes wrong later follows from it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from quorumkit._kit.failures import FailedCase, proposed_blame
from quorumkit._kit.judge import Judge
from quorumkit._kit.matching import Difference, differences
from quorumkit._kit.survey import LONGEST_FIXTURE, Row, Survey
from quorumkit._kit.traits import Trait, Vocabulary, last_key
from quorumkit._kit.transports import Crash
from quorumkit._kit.values import Result, Results, Step, Steps

_SHARE_OF_A_CONSTANT_ERROR = 0.5
_FEWEST_OF_A_CONSTANT_ERROR = 10
_SAMPLE_FOR_CONSTANT_ERRORS = 40


@dataclass(frozen=True, eq=False)
class Sighting:
    case: FailedCase
    """It ends with the first step that went wrong."""
    wrong: Sequence[Difference]
    """The wrong parts of that step's result."""
    rows: Sequence[Row]
    """The fixtures that fail because of it. There is none for a generated scenario."""
    cited: frozenset[str]
    """The requirements of the checks that fail."""
    blamed: frozenset[str]
    """The requirements that the profile proposes."""
    vocabulary: Vocabulary

    @property
    def is_built_in(self) -> bool:
        return any(row.check.built_in for row in self.rows)

    @cached_property
    def circumstances(self) -> set[Trait]:
        """What the scenario is like, and what it is meant to test."""
        steps = self.case.steps[-LONGEST_FIXTURE:]
        expected = (self.case.expected or [])[-LONGEST_FIXTURE:]
        traits = self.vocabulary.terms(steps, expected) | self.vocabulary.sizes(steps)
        return traits | {("requirement", id) for id in self.cited}

    @cached_property
    def wording(self) -> set[Trait]:
        return set().union(*map(wording_of, self.rows))

    @cached_property
    def answers(self) -> set[Trait]:
        """Each wrong field with its value."""
        return {(last_key(path), repr(actual)[:200]) for path, _, actual in self.wrong}

    @cached_property
    def errors(self) -> set[Trait]:
        return set(map(self.vocabulary.error, self.wrong))


def wording_of(row: Row) -> set[Trait]:
    """The stems of the words with which a fixture is described."""
    text = f"{row.check.name} {row.check.protects} {row.assertion.scenario.title}"
    return {("said", word[:5]) for word in re.findall(r"[a-z_]{3,}", text.lower())}


def wrong_parts(step: Step, expected: Result, result: Result, judge: Judge) -> list[Difference]:
    """Every part of a result that is not as expected. A wrong refusal is just one."""
    if not judge.scenario([step], [expected], [result]).difference:
        return []
    if "error" in expected or "error" in result:
        return [Difference(("error",), expected.get("error"), result.get("error"))]
    shown = {key: part for key, part in expected.items() if key not in judge.claim.omits}
    return list(differences(shown, result, judge.suite.profile.operations[step["op"]].result))


def _as_refusal(difference: Difference, result: Result) -> Difference:
    """A fixture's difference in the form that `wrong_parts` gives to a wrong refusal."""
    is_whole = not difference.path and isinstance(difference.expected, dict)
    expected = difference.expected.get("error") if is_whole else None
    if expected is None and "error" not in result:
        return difference
    return Difference(("error",), expected, result.get("error"))


class Sighter:
    """Finds the sightings of one implementation in one profile."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._fixtures = survey.fixtures
        self._judge = survey.fixtures.judge

    def in_fixtures(self, rows: Iterable[Row]) -> list[Sighting]:
        """One sighting for all the rows that go back to the same step of the same scenario."""
        found: dict[object, tuple[FailedCase, Sequence[Difference], list[Row]]] = {}
        rows = list(rows)
        first_of = {
            each.scenario: each for _, each in sorted(rows, key=lambda row: -row.assertion.step)
        }
        for row in rows:
            scenario = row.assertion.scenario
            reply = self._survey.replies[scenario]
            if not isinstance(reply, Crash):
                # With no reference, the first wrong answer that is known is that of a fixture.
                first = first_of[scenario]
                follows = not self._judge.has_reference and first.step < row.assertion.step
                judged = self._judge.assertion(first if follows else row.assertion, reply)
                case = FailedCase.of(
                    scenario.steps, self._fixtures.expected(scenario), reply, judged
                )
                case, wrong = self._origin(case)
                key = scenario, len(case.steps), wrong[0].path
                found.setdefault(key, (case, wrong, []))[2].append(row)
        return [
            self._sighting(case, wrong, rows, (id for r in rows for id in r.check.requirements))
            for case, wrong, rows in found.values()
        ]

    def in_generated(self, case: FailedCase, cited: Iterable[str]) -> Sighting:
        return self._sighting(*self._origin(case), (), cited)

    def _sighting(
        self, case: FailedCase, wrong: Sequence[Difference], rows: Sequence[Row], ids: Iterable[str]
    ) -> Sighting:
        blamed = frozenset(proposed_blame(case, self._judge))
        return Sighting(case, wrong, rows, frozenset(ids), blamed, self._fixtures.vocabulary)

    def _origin(self, case: FailedCase) -> tuple[FailedCase, Sequence[Difference]]:
        """Cuts a case at its first step that differs from the reference."""
        own = [case.difference] if case.difference else []
        if own and not case.expected:
            return case, [_as_refusal(own[0], case.results[-1])]
        constant = self._constant_errors - {last_key(each.path) for each in own}
        for index, wrong in self._wrong_steps(case.steps, case.expected or [], case.results):
            if wrong := [each for each in wrong if last_key(each.path) not in constant]:
                end = index + 1
                cut = FailedCase(
                    steps=case.steps[:end],
                    results=case.results[:end],
                    expected=case.expected and case.expected[:end],
                    difference=wrong[0],
                )
                return cut, wrong
        return case, own

    def _wrong_steps(
        self, steps: Steps, expected: Results, results: Results
    ) -> Iterator[tuple[int, list[Difference]]]:
        for index, each in enumerate(zip(steps, expected, results, strict=False)):
            if wrong := wrong_parts(*each, self._judge):
                yield index, wrong

    @cached_property
    def _constant_errors(self) -> set[str | None]:
        """The fields that are wrong even in most scenarios whose checks pass.

        Such a bug comes first nearly everywhere, and would hide all the others.
        """
        failed = {row.assertion.scenario for row in self._survey.failed}
        sample = [
            (scenario, reply)
            for scenario, reply in self._survey.replies.items()
            if scenario not in failed and not isinstance(reply, Crash)
        ]
        sample.sort(key=lambda each: (each[0].path, each[0].step_lines[0], len(each[0].steps)))
        sample = sample[:: len(sample) // _SAMPLE_FOR_CONSTANT_ERRORS + 1]
        counts: Counter[str | None] = Counter()
        for scenario, reply in sample:
            found = self._wrong_steps(scenario.steps, self._fixtures.expected(scenario), reply)
            counts.update({last_key(each.path) for _, wrong in found for each in wrong})
        least = max(_SHARE_OF_A_CONSTANT_ERROR * len(sample), _FEWEST_OF_A_CONSTANT_ERROR)
        return {field for field, count in counts.items() if count >= least} - {"error"}
