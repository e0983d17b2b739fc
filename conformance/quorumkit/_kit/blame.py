"""Names the requirements that a shrunk failure of a sweep breaks.

A sweep knows only that a result differs from the reference's, while each fixture cites what it
tests. So a failure is blamed on the requirements of the fixtures that resemble it and also fail.
A profile's own `blame` proposes an answer first, which stands unless such fixtures contradict it.
"""

import contextlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from quorumkit._kit.checks import Assertion, Check, Scenario
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.failures import FailedCase, proposed_blame
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import is_claimed
from quorumkit._kit.profile import Level
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.transports import Crash, Transport
from quorumkit._kit.values import JsonPath, Results, Steps, parts_of

_Trait: TypeAlias = tuple[object, ...]
"""One thing that a scenario has, such as an operation. Its first part says of which kind it is."""

# `reports/strength.md` measures the effect of these numbers.
_WEIGHTS: dict[object, float] = {"field": 3, "earlier refusal": 2}
_PENALTY_FOR_OTHER_TRAITS = 0.2
"""It is small, since all of a shrunk failure is needed, and much of a fixture is only set-up."""
_CLOSE_ENOUGH_TO_CONTRADICT = 0.75
"""As a share of the likeness of the nearest fixture. One further off may fail for another bug."""
_SHARPNESS = 20
"""How much more the vote of a fixture counts for being nearer."""
_LONGEST_FIXTURE = 200
"""In steps. Describing a longer one is slow, and it resembles no shrunk failure."""


class _Row(NamedTuple):
    check: Check
    assertion: Assertion


class Blame:
    """Blames the failures of one implementation in one profile."""

    def __init__(self, index: "FixtureIndex", transport: Transport | None) -> None:
        """With no transport, it takes every fixture to pass."""
        self._index = index
        self._judge = index.judge
        self._transport = transport

    def requirements(self, case: FailedCase, level: Level) -> list[str]:
        """The requirements of this level that the failure breaks, or none if there is no clue."""
        proposed = self.binding(proposed_blame(case, self._judge), level)
        # An adapter that hangs is not made to hang again.
        failing = () if case.crash and case.crash.kind == "hang" else self._failing
        failing = [index for index in failing if self._index.rows[index].check.level == level]
        cited = {id for index in failing for id in self._index.rows[index].check.requirements}
        if proposed and (not failing or cited.intersection(proposed)):
            return [id for id in proposed if id in cited] or proposed
        likeness = self._index.likeness(case, level)
        least = _CLOSE_ENOUGH_TO_CONTRADICT * max(likeness.values(), default=0) if proposed else 0
        near = {index: likeness[index] for index in failing if likeness.get(index, 0) > least}
        return self._index.vote(near) or proposed or self._index.vote(likeness)

    def binding(self, ids: Iterable[str], level: Level) -> list[str]:
        """Keeps those requirements that have this level and apply to this implementation."""
        known, claim = self._judge.suite.spec.requirements, self._judge.claim
        return [
            id
            for id in ids
            if known[id].level == level and is_claimed(claim, known[id].features, known[id].choices)
        ]

    @cached_property
    def _failing(self) -> Sequence[int]:
        """The rows that the implementation fails, as far as it gets without having to restart."""
        if self._transport is None:
            return ()
        scenarios = list(dict.fromkeys(row.assertion.scenario for row in self._index.rows))
        replies: dict[Scenario, Results | Crash] = {}
        with Session(self._transport) as session, contextlib.suppress(GaveUp):
            answers = session.run(self._judge.claim, [scenario.steps for scenario in scenarios])
            replies.update(zip(scenarios, answers, strict=False))
        return [
            index
            for index, (_, assertion) in enumerate(self._index.rows)
            if (reply := replies.get(assertion.scenario)) is not None
            and (isinstance(reply, Crash) or self._judge.assertion(assertion, reply).difference)
        ]


class FixtureIndex:
    """A profile's fixtures, loaded when first used, and how much each resembles a failure."""

    def __init__(self, judge: Judge, edition: int) -> None:
        self.judge = judge
        self._edition = edition

    @cached_property
    def rows(self) -> list[_Row]:
        """The profile's claimed fixtures, whichever the user selected, so that shards agree."""
        suite, claim = self.judge.suite, self.judge.claim
        corpus = load_corpus(suites={claim.profile: suite}, edition=self._edition)
        return [
            _Row(check, assertion)
            for check in corpus.checks.values()
            if is_claimed(claim, check.features, check.choices)
            and check.features.isdisjoint(suite.profile.command_features)
            for assertion in check.assertions
            if assertion.step < _LONGEST_FIXTURE
        ]

    def vote(self, likeness: dict[int, float]) -> list[str]:
        """The requirement that these rows cite most, the nearer ones counting more."""
        votes: defaultdict[str, float] = defaultdict(float)
        for index, each in likeness.items():
            ids = self.rows[index].check.requirements
            for id in ids:
                votes[id] += math.exp(_SHARPNESS * each) / len(ids)
        return [max(votes, key=votes.__getitem__)] if votes else []

    def likeness(self, case: FailedCase, level: Level) -> dict[int, float]:
        """For each row that resembles the failure at all: how much, from 0 to 1."""
        own = {*self._traits_of(case.steps, case.expected or []), *self._symptoms(case)}
        weights = self._weights
        total = math.fsum(weights.get(trait, 0) for trait in own)
        likeness = {}
        for index, (row, traits) in enumerate(zip(self.rows, self._traits, strict=True)):
            shared = math.fsum(weights[trait] for trait in traits & own)
            if shared and row.check.level == level:
                others = math.fsum(weights[trait] for trait in traits - own)
                likeness[index] = shared / (total + _PENALTY_FOR_OTHER_TRAITS * others)
        return likeness

    @cached_property
    def _weights(self) -> dict[_Trait, float]:
        """The fewer fixtures have a trait, the more it says."""
        counts = Counter(trait for traits in self._traits for trait in traits)
        return {
            trait: _WEIGHTS.get(trait[0], 1) * math.log((len(self._traits) + 1) / count)
            for trait, count in counts.items()
        }

    @cached_property
    def _traits(self) -> list[set[_Trait]]:
        described = []
        for _, assertion in self.rows:
            steps = assertion.scenario.steps[: assertion.step + 1]
            paths = [assertion.at, *(path for path, _ in parts_of(assertion.expect))]
            fields = {("field", key) for path in paths for key in path if type(key) is str}
            expected = self.judge.expected_results(steps) if self.judge.level_of(steps) else []
            described.append({*fields, *self._traits_of(steps, expected)})
        return described

    def _traits_of(self, steps: Steps, expected: Results) -> Iterator[_Trait]:
        """The operations, keys and words of a scenario, its refusals, and its last result."""
        words = self._words
        yield "last", steps[-1]["op"]
        for step in steps:
            yield "op", step["op"]
            for path, part in parts_of(step):
                if (key := _last_key(path)) in words:
                    yield "key", step["op"], key
                if type(part) is str and part.lower() in words and key != "op":
                    yield "word", key, part.lower()
        yield from (("earlier refusal", each["error"]) for each in expected[:-1] if "error" in each)
        for path, part in parts_of(expected[-1:]):
            yield from self._result(path, part)

    def _symptoms(self, case: FailedCase) -> Iterator[_Trait]:
        """The field that differs, and its wrong value, which the fixtures of that value expect."""
        if case.difference:
            path, actual = case.difference.path, case.difference.actual
            if not path:
                path, actual = ("error",), case.results[-1].get("error")
            yield "field", _last_key(path)
            yield from self._result(path, actual)

    def _result(self, path: JsonPath, value: Any) -> Iterator[_Trait]:
        if type(value) is bool or (type(value) is str and value.lower() in self._words):
            yield "result", _last_key(path), value

    @cached_property
    def _words(self) -> set[str]:
        """The specification's own words, which it sets as code. Other text is just a name."""
        code = " ".join(re.findall(r"`([^`\n]+)`", self.judge.suite.spec.markdown))
        return set(re.findall(r"[\w-]{2,}", code.lower()))


def _last_key(path: JsonPath) -> str | None:
    return next((key for key in reversed(path) if type(key) is str), None)
