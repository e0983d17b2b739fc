"""Finds the choices that fit an implementation's answers best.

Two sets of choices are compared on the scenarios that tell them apart, and only in the fields where
they differ. So a bug elsewhere in a result does not hide a choice.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, islice, starmap, takewhile
from typing import Literal, NamedTuple

from msgspec.structs import replace

from quorumkit._kit.checks import Check
from quorumkit._kit.judge import Judge
from quorumkit._kit.matching import each_right_value
from quorumkit._kit.plan import Settings, is_claimed
from quorumkit._kit.probing.witness import Witness
from quorumkit._kit.run_generated import context_for, swept
from quorumkit._kit.transports import Crash
from quorumkit._kit.transports.wire import NOT_IMPLEMENTED
from quorumkit._kit.values import ABSENT, Choices, Result, Results, Steps

_LONGEST = 40
"""In steps. A longer scenario is slow, and shows nothing about a choice that a short one cannot."""
_MOST_TESTS = 40
_MOST_COSTLY_TESTS = 6
_FROM_EACH_SWEEP = 40
_MOST_ROUNDS = 4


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


class Finding(NamedTuple):
    """What is known about one choice."""

    value: str
    state: Literal["settled", "nearest", "unobservable", "unanswered"]
    tests: Mapping[str, Sequence[Test]]
    """For each other value, the tests that tell it from this one."""


class Chooser:
    """Questions an implementation about its choices in one profile, within the judge's features."""

    def __init__(self, judge: Judge, checks: Iterable[Check], witness: Witness) -> None:
        self._judge = judge
        self._options = judge.suite.profile.choices
        self._checks = [
            check
            for check in checks
            if check.profile == judge.claim.profile and check.features <= judge.claim.features
        ]
        self._witness = witness
        self._expectations: dict[tuple[int, tuple[str, ...]], tuple[Steps, Results | None]] = {}
        self._sampled: dict[tuple[str, ...], list[Steps]] = {}

    def nearest(self, start: Choices, *, with_sweeps: bool = False) -> Choices:
        """Changes one choice at a time, for as long as most of the tests speak for the change."""
        best = start
        for _ in range(_MOST_ROUNDS):
            before = best
            for name in self._options:
                for rival in self._rivals(best, name):
                    tests = self._tests_of_one(best, rival, name, with_sweeps=with_sweeps)
                    if sum(map(_lead_of_theirs, tests)) > 0:
                        best = rival
            if best == before:
                break
        return best

    def findings(self, start: Choices) -> dict[str, Finding]:
        best = self.nearest(self.nearest(start), with_sweeps=True)
        return {name: self._finding(best, name) for name in self._options}

    def better_than(self, own: Choices) -> Choices | None:
        """Other choices that the implementation follows wherever they differ from these."""
        better = dict(nearest := self.nearest(own))
        for name in (name for name in own if nearest[name] != own[name]):
            undone = {**nearest, name: own[name]}
            if _any_miss(self._tests(nearest, undone, self._fixtures_on(name))):
                better[name] = own[name]
        if better == own or any(
            _any_miss(self._tests(better, own, self._sweeps(each))) for each in (better, own)
        ):
            return None
        return better

    def passes(self, choices: Choices, steps: Steps) -> bool:
        """Whether the implementation's answer to a scenario is right under these choices."""
        expected = self._expected(steps, choices)
        reply = self._witness.reply(self._judge.claim, steps)
        if expected is None or reply is None or isinstance(reply, Crash):
            return False
        return not self._judge.scenario(steps, expected, reply).difference

    def _finding(self, best: Choices, name: str) -> Finding:
        rivals = self._rivals(best, name)
        tests = {rival[name]: self._tests_of_one(best, rival, name) for rival in rivals}
        if every := [test for each in tests.values() for test in each]:
            return Finding(best[name], "nearest" if _any_miss(every) else "settled", tests)
        pool = self._fixtures_on(name) + self._sweeps(best)
        could_tell = any(any(self._telling(best, rival, pool)) for rival in rivals)
        return Finding(best[name], "unanswered" if could_tell else "unobservable", tests)

    def _tests_of_one(
        self, ours: Choices, theirs: Choices, name: str, *, with_sweeps: bool = True
    ) -> list[Test]:
        """The tests of one choice. Sweeps are slow to search, so fixtures come first."""
        tests = self._tests(ours, theirs, self._fixtures_on(name))
        return self._tests(ours, theirs, self._sweeps(ours)) if with_sweeps and not tests else tests

    def _fixtures_on(self, choice: str) -> list[Steps]:
        """The scenarios that name the choice, first those that depend on fewest others."""
        checks = (check for check in self._checks if choice in check.choices)
        scenarios = dict.fromkeys(each.scenario for check in checks for each in check.assertions)
        ranked = sorted(scenarios, key=lambda each: (len(each.choices), len(each.steps)))
        return [scenario.steps for scenario in ranked]

    def _sweeps(self, choices: Choices) -> list[Steps]:
        """The first scenarios of each sweep that runs under these choices."""
        key = tuple(choices.values())
        if key not in self._sampled:
            judge = self._under(choices)
            scenarios = [
                steps
                for check in self._checks
                if check.kind == "sweep" and is_claimed(judge.claim, check.features, check.choices)
                for _, steps in islice(
                    swept(check, judge, context_for(check, judge, Settings())), _FROM_EACH_SWEEP
                )
            ]
            self._sampled[key] = sorted(scenarios, key=len)
        return self._sampled[key]

    def _rivals(self, choices: Choices, name: str) -> list[Choices]:
        return [{**choices, name: value} for value in self._options[name] if value != choices[name]]

    def _tests(self, ours: Choices, theirs: Choices, scenarios: Iterable[Steps]) -> list[Test]:
        self._witness.next_question()
        most = _MOST_COSTLY_TESTS if self._witness.transport.traits.sample else _MOST_TESTS
        telling = islice(self._telling(ours, theirs, scenarios), most)
        return list(filter(None, starmap(self._test, telling)))

    def _telling(
        self, ours: Choices, theirs: Choices, scenarios: Iterable[Steps]
    ) -> Iterator[tuple[Steps, list[Split]]]:
        """Yields those that are specified under both and tell them apart."""
        for steps in (steps for steps in scenarios if len(steps) <= _LONGEST):
            one, other = self._expected(steps, ours), self._expected(steps, theirs)
            if one and other and one != other and (splits := list(self._splits(steps, one, other))):
                yield steps, splits

    def _test(self, steps: Steps, splits: list[Split]) -> Test | None:
        """Asks the implementation. Returns `None` if it answers none of the splits."""
        reply = self._witness.reply(self._judge.claim, steps)
        if reply is None or isinstance(reply, Crash):
            return None
        answered = len(list(takewhile(lambda each: each.get("error") != NOT_IMPLEMENTED, reply)))
        splits = [split for split in splits if split.step < answered]
        if not splits:
            return None
        ours = [self._misses(steps[step], fields, reply[step]) for step, fields, _ in splits]
        theirs = [self._misses(steps[step], fields, reply[step]) for step, _, fields in splits]
        shown = next(compress(splits, ours), splits[0])
        return Test(steps[: shown.step + 1], reply[: shown.step + 1], shown, sum(ours), sum(theirs))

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

    def _misses(self, step: Result, fields: Result, result: Result) -> int:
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
            judge = self._under(choices)
            expected = judge.expected_results(steps) if judge.level_of(steps) else None
            self._expectations[key] = steps, expected  # Holding the steps keeps their id unique.
        return self._expectations[key][1]

    def _under(self, choices: Choices) -> Judge:
        return replace(self._judge, claim=replace(self._judge.claim, choices=choices))


def _any_miss(tests: Iterable[Test]) -> bool:
    return any(test.our_misses for test in tests)


def _lead_of_theirs(test: Test) -> int:
    return (test.their_misses < test.our_misses) - (test.their_misses > test.our_misses)
