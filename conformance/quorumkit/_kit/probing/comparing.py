"""Tests which of two sets of choices an implementation follows.

The two are compared on the scenarios that tell them apart, and only in the fields where they
differ. So a bug elsewhere in a result does not hide a choice.
"""

from collections.abc import Iterable, Iterator
from itertools import compress, islice, starmap, takewhile
from typing import NamedTuple

from quorumkit._kit.judge import Judge
from quorumkit._kit.matching import each_right_value
from quorumkit._kit.probing.witness import LONGEST_SCENARIO, Witness
from quorumkit._kit.transports.wire import NOT_IMPLEMENTED
from quorumkit._kit.values import ABSENT, Choices, Result, Results, Step, Steps

MOST_TESTS = 40


class Split(NamedTuple):
    """A step where no result is right under both of two sets of choices."""

    step: int
    ours: Result
    theirs: Result
    """What each of the two expects, in just the fields that set them apart."""


class Test(NamedTuple):
    """An implementation's answer to a scenario that tells two sets of choices apart."""

    steps: Steps
    results: Results
    split: Split
    """The first that is not answered as ours expects, or else the first. The steps end there."""
    our_misses: int
    their_misses: int
    """In how many fields of all the splits the answer is not as each of the two expects."""


class Comparer:
    def __init__(self, judge: Judge, witness: Witness) -> None:
        self._judge = judge
        self._witness = witness
        self._expectations: dict[tuple[int, tuple[str, ...]], tuple[Steps, Results | None]] = {}

    def tests(self, ours: Choices, theirs: Choices, scenarios: Iterable[Steps]) -> list[Test]:
        """The implementation's answers to the first of these scenarios that tell the two apart."""
        self._witness.next_question()
        telling = islice(self.telling(ours, theirs, scenarios), self._witness.affords(MOST_TESTS))
        return list(filter(None, starmap(self._test, telling)))

    def telling(
        self, ours: Choices, theirs: Choices, scenarios: Iterable[Steps]
    ) -> Iterator[tuple[Steps, list[Split]]]:
        """Yields those that are specified under both and tell them apart. It sends nothing."""
        for steps in (steps for steps in scenarios if len(steps) <= LONGEST_SCENARIO):
            one, other = self._expected(steps, ours), self._expected(steps, theirs)
            if one and other and one != other and (splits := list(self._splits(steps, one, other))):
                yield steps, splits

    def passes(self, choices: Choices, steps: Steps) -> bool:
        """Whether the implementation's answer to a scenario is right under these choices."""
        expected = self._expected(steps, choices)
        results = expected and self._witness.results(self._judge.claim, steps)
        return bool(
            expected and results and not self._judge.scenario(steps, expected, results).difference
        )

    def _test(self, steps: Steps, splits: list[Split]) -> Test | None:
        """Asks the implementation. Returns `None` if it answers none of the splits."""
        results = self._witness.results(self._judge.claim, steps) or []
        answered = len(list(takewhile(lambda each: each.get("error") != NOT_IMPLEMENTED, results)))
        splits = [split for split in splits if split.step < answered]
        if not splits:
            return None
        ours = [self._misses(steps[step], fields, results[step]) for step, fields, _ in splits]
        theirs = [self._misses(steps[step], fields, results[step]) for step, _, fields in splits]
        shown = next(compress(splits, ours), splits[0])
        end = shown.step + 1
        return Test(steps[:end], results[:end], shown, sum(ours), sum(theirs))

    def _splits(self, steps: Steps, ours: Results, theirs: Results) -> Iterator[Split]:
        for index, (step, one, other) in enumerate(zip(steps, ours, theirs, strict=True)):
            split = Split(index, {}, {})
            for key in ["error"] if "error" in one or "error" in other else one | other:
                mine, yours = {key: one.get(key, ABSENT)}, {key: other.get(key, ABSENT)}
                if all(self._misses(step, mine, right) for right in each_right_value(yours)):
                    split.ours.update(mine)
                    split.theirs.update(yours)
            if split.ours:
                yield split

    def _misses(self, step: Step, fields: Result, result: Result) -> int:
        """In how many of these fields the result is not as they say."""
        if fields == {"error": ABSENT}:
            return "error" in result
        judged = (self._judge.scenario([step], [{key: fields[key]}], [result]) for key in fields)
        misses = sum(bool(judgement.difference) for judgement in judged)
        # Of two wrong answers, one that at least agrees on whether to go ahead is the nearer.
        approves = self._judge.suite.profile.approves
        if misses and approves and approves(step, {**result, **fields}) != approves(step, result):
            return misses + 1
        return misses

    def _expected(self, steps: Steps, choices: Choices) -> Results | None:
        key = id(steps), tuple(choices.values())
        if key not in self._expectations:
            judge = self._judge.under(choices)
            expected = judge.expected_results(steps) if judge.level_of(steps) else None
            self._expectations[key] = steps, expected  # Holding the steps keeps their id unique.
        return self._expectations[key][1]
