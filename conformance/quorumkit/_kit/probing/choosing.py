"""Searches for the choices that fit an implementation's answers best."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from quorumkit._kit.checks import Check
from quorumkit._kit.choices import rivals
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import Settings, is_claimed
from quorumkit._kit.probing.by_fixtures import FixtureComparer
from quorumkit._kit.probing.comparing import Comparer, Test
from quorumkit._kit.probing.witness import Witness
from quorumkit._kit.run_generated import context_for, swept
from quorumkit._kit.values import Choices, Steps

_FROM_EACH_SWEEP = 40
_ENOUGH_TESTS = 4
_MOST_ROUNDS = 4


class Finding(NamedTuple):
    """What is known about one choice."""

    value: str
    state: Literal["settled", "nearest", "unobservable", "unanswered"]
    tests: Mapping[str, Sequence[Test]]
    """For each other value, the tests that tell it from this one."""
    by_fixtures: bool = False
    """There was no reference to compare the values with."""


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
        self.comparer = (
            Comparer(judge, witness)
            if judge.suite.has_whole_reference
            else FixtureComparer(judge, self._checks, witness)
        )
        self._sampled: dict[tuple[str, ...], list[Steps]] = {}

    def nearest(self, start: Choices, *, with_sweeps: bool = False) -> Choices:
        """Changes one choice at a time, for as long as most of the tests speak for the change."""
        best = start
        for _ in range(_MOST_ROUNDS):
            before = best
            for name in self._options:
                for rival in rivals(self._options, best, name):
                    tests = self._tests(best, rival, name, with_sweeps=with_sweeps)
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
            if _any_miss(self._tests(nearest, undone, name, with_sweeps=False)):
                better[name] = own[name]
        in_sweeps = (self.comparer.tests(better, own, self._sweeps(each)) for each in (better, own))
        return None if better == own or any(map(_any_miss, in_sweeps)) else better

    def _finding(self, best: Choices, name: str) -> Finding:
        others = rivals(self._options, best, name)
        tests = {rival[name]: self._tests(best, rival, name, with_sweeps=True) for rival in others}
        by_fixtures = isinstance(self.comparer, FixtureComparer)
        if every := [test for each in tests.values() for test in each]:
            return Finding(
                best[name], "nearest" if _any_miss(every) else "settled", tests, by_fixtures
            )
        pool = self._fixtures_on(name) + self._sweeps(best)
        could_tell = any(any(self.comparer.telling(best, rival, pool)) for rival in others)
        return Finding(
            best[name], "unanswered" if could_tell else "unobservable", tests, by_fixtures
        )

    def _tests(self, ours: Choices, theirs: Choices, name: str, *, with_sweeps: bool) -> list[Test]:
        """The tests of one choice. Sweeps are slow to search, so they only add to too few."""
        tests = self.comparer.tests(ours, theirs, self._fixtures_on(name))
        if with_sweeps and len(tests) < _ENOUGH_TESTS:
            tests += self.comparer.tests(ours, theirs, self._sweeps(ours))
        return tests

    def _fixtures_on(self, choice: str) -> list[Steps]:
        """The scenarios that name the choice, first those that depend on fewest others."""
        checks = (check for check in self._checks if choice in check.choices)
        scenarios = dict.fromkeys(each.scenario for check in checks for each in check.assertions)
        ranked = sorted(scenarios, key=lambda each: (len(each.choices), len(each.steps)))
        return [scenario.steps for scenario in ranked]

    def _sweeps(self, choices: Choices) -> list[Steps]:
        """The first scenarios of each sweep that runs under these choices, the shortest first."""
        if not self._judge.suite.has_whole_reference:
            return []
        key = tuple(choices.values())
        if key not in self._sampled:
            judge = self._judge.under(choices)
            sweeps = [
                swept(check, judge, context_for(check, judge, Settings()))
                for check in self._checks
                if check.kind == "sweep" and is_claimed(judge.claim, check.features, check.choices)
            ]
            firsts = (steps for each in sweeps for _, steps in islice(each, _FROM_EACH_SWEEP))
            self._sampled[key] = sorted(firsts, key=len)
        return self._sampled[key]


def _any_miss(tests: Iterable[Test]) -> bool:
    return any(test.our_misses for test in tests)


def _lead_of_theirs(test: Test) -> int:
    return (test.their_misses < test.our_misses) - (test.their_misses > test.our_misses)
