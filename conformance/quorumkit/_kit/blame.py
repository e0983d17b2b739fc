"""Names the requirements that a shrunk failure of a sweep breaks.

A sweep knows only that a result differs from the reference's, while each fixture cites what it
tests. So a failure is blamed on the requirements of the fixtures that resemble it and also fail.
A profile's own `blame` proposes an answer first, which stands unless such fixtures contradict it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from quorumkit._kit.failures import FailedCase, Finding, proposed_blame
from quorumkit._kit.plan import is_claimed
from quorumkit._kit.profile import Level
from quorumkit._kit.survey import LONGEST_FIXTURE, Fixtures, Row, Survey
from quorumkit._kit.traits import Trait
from quorumkit._kit.values import parts_of

# `reports/strength.md` measures the effect of these numbers.
_WEIGHTS: dict[object, float] = {"field": 3, "earlier refusal": 2}
_PENALTY_FOR_OTHER_TRAITS = 0.2
"""It is small, since all of a shrunk failure is needed, and much of a fixture is only set-up."""
_CLOSE_ENOUGH_TO_CONTRADICT = 0.75
"""As a share of the likeness of the nearest fixture. One further off may fail for another bug."""
_SHARPNESS = 20
"""How much more the vote of a fixture counts for being nearer."""


class Blame:
    """Blames the failures of one implementation in one profile."""

    def __init__(self, survey: Survey, index: "FixtureIndex | None" = None) -> None:
        self._survey = survey
        self._index = index or FixtureIndex(survey.fixtures)
        self._judge = survey.fixtures.judge

    def of(self, finding: Finding) -> list[str]:
        """The requirements that a generated failure breaks, or none if there is no clue."""
        case, level = finding.case, finding.level
        repeatability = self._judge.suite.profile.repeatability
        if not finding.recurs and not case.crash and repeatability:
            return self._binding(repeatability, level)
        kind = finding.condition and finding.condition.kind
        indifference = self._judge.suite.profile.indifference
        if kind and (stated := self._binding(indifference.get(kind, ()), level)):
            return stated
        if case.requirements:
            return self._binding(case.requirements, level)
        return self.requirements(case, level)

    def requirements(self, case: FailedCase, level: Level) -> list[str]:
        proposed = self._binding(proposed_blame(case, self._judge), level)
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

    def _binding(self, ids: Iterable[str], level: Level) -> list[str]:
        """Keeps those requirements that have this level and apply to this implementation."""
        known, claim = self._judge.suite.spec.requirements, self._judge.claim
        return [
            id
            for id in ids
            if known[id].level == level and is_claimed(claim, known[id].features, known[id].choices)
        ]

    @cached_property
    def _failing(self) -> Sequence[int]:
        """The places of the rows that the implementation fails."""
        failed = {id(row.assertion) for row in self._survey.failed}
        return [place for place, row in enumerate(self._index.rows) if id(row.assertion) in failed]


class FixtureIndex:
    """How much each built-in fixture resembles a failure."""

    def __init__(self, fixtures: Fixtures) -> None:
        self._fixtures = fixtures

    @cached_property
    def rows(self) -> list[Row]:
        commands = self._fixtures.judge.suite.profile.command_features
        return [
            row
            for row in self._fixtures.rows
            if row.check.built_in
            and row.check.features.isdisjoint(commands)
            and row.assertion.step < LONGEST_FIXTURE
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
        vocabulary = self._fixtures.vocabulary
        own = vocabulary.terms(case.steps, case.expected or []).union(vocabulary.symptoms(case))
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
    def _weights(self) -> dict[Trait, float]:
        """The fewer fixtures have a trait, the more it says."""
        counts = Counter(trait for traits in self._traits for trait in traits)
        return {
            trait: _WEIGHTS.get(trait[0], 1) * math.log((len(self._traits) + 1) / count)
            for trait, count in counts.items()
        }

    @cached_property
    def _traits(self) -> list[set[Trait]]:
        described = []
        for _, assertion in self.rows:
            paths = [assertion.at, *(path for path, _ in parts_of(assertion.expect))]
            fields = {("field", key) for path in paths for key in path if type(key) is str}
            described.append(self._fixtures.terms(assertion).union(fields))
        return described
