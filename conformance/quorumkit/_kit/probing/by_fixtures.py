"""Tests which of two sets of choices an implementation follows, with no reference to ask.

Nothing says what the other choices would answer to a fixture. So passing one proves nothing, and
only a failure counts: against the choices that the fixture names.
"""

from collections.abc import Iterable, Iterator, Sequence

from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.judge import Judge
from quorumkit._kit.matching import Difference
from quorumkit._kit.probing.comparing import MOST_TESTS, Split, Test
from quorumkit._kit.probing.witness import Witness
from quorumkit._kit.report.display import describe_path
from quorumkit._kit.values import ABSENT, Choices, Result, Steps


class FixtureComparer:
    """It answers the questions of `Comparer`."""

    def __init__(self, judge: Judge, checks: Sequence[Check], witness: Witness) -> None:
        self._judge = judge
        self._checks = checks
        self._witness = witness

    def tests(self, ours: Choices, theirs: Choices, scenarios: Iterable[Steps]) -> list[Test]:
        """The failures in these scenarios. There is none unless each side has a fixture."""
        self._witness.next_question()
        among = set(map(id, scenarios))
        own, other = self._only_of(ours, theirs, among), self._only_of(theirs, ours, among)
        if not (own and other):
            return []
        most = self._witness.affords(MOST_TESTS)
        return [
            *self._failures(own[:most], are_ours=True),
            *self._failures(other[:most], are_ours=False),
        ]

    def telling(self, ours: Choices, theirs: Choices, scenarios: Iterable[Steps]) -> list[Steps]:
        """Those that might have told the two apart, and that the implementation did not answer."""
        among = set(map(id, scenarios))
        own, other = self._only_of(ours, theirs, among), self._only_of(theirs, ours, among)
        asked = (each.scenario.steps for each in (*own, *other) if own and other)
        return [steps for steps in asked if not self._witness.results(self._judge.claim, steps)]

    def passes(self, choices: Choices, steps: Steps) -> bool:
        """Whether no fixture that ends with these steps fails under these choices."""
        rows = [each for each in self._of(choices) if each.scenario.steps[: each.step + 1] == steps]
        is_fixture = any(
            each.scenario.steps[: each.step + 1] == steps
            for each in self._of(self._judge.claim.choices)
        )
        return is_fixture and not any(self._failures(rows, are_ours=True))

    def _of(self, choices: Choices) -> list[Assertion]:
        checks = (check for check in self._checks if check.choices.items() <= choices.items())
        return [assertion for check in checks for assertion in check.assertions]

    def _only_of(self, ours: Choices, theirs: Choices, among: set[int]) -> list[Assertion]:
        shared = set(map(id, self._of(theirs)))
        rows = (each for each in self._of(ours) if id(each) not in shared)
        return [each for each in rows if id(each.scenario.steps) in among]

    def _failures(self, rows: Iterable[Assertion], *, are_ours: bool) -> Iterator[Test]:
        for row in rows:
            steps, end = row.scenario.steps, row.step + 1
            results = self._witness.results(self._judge.claim, steps)
            if results and (found := self._judge.assertion(row, results).difference):
                sides = (_expected(found), {}) if are_ours else ({}, _expected(found))
                split = Split(row.step, *sides)
                yield Test(steps[:end], results[:end], split, int(are_ours), int(not are_ours))


def _expected(difference: Difference) -> Result:
    if difference.path:
        return {describe_path(difference.path): difference.expected}
    return {"error": difference.expected.get("error", ABSENT)}
