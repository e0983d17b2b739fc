"""Estimates how likely it is that two sightings show the same bug."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from quorumkit._kit.causes.lookalikes import Catalogue
from quorumkit._kit.causes.sightings import Sighting, wording_of
from quorumkit._kit.checks import Scenario
from quorumkit._kit.survey import LONGEST_FIXTURE, Survey
from quorumkit._kit.traits import Trait

_T = TypeVar("_T")


class Signs(NamedTuple):
    """What speaks for one bug behind two sightings, or against it. Most run from 0 to 1."""

    share_a_requirement: float
    are_blamed_alike: float
    are_described_alike: float
    give_the_same_answers: float
    err_the_same_way: float
    share_suspect_circumstances: float
    """Each circumstance counts by the share of the fixtures with it that fail."""
    passing_in_their_circumstances: float
    """The logarithm of how many fixtures pass although they have all that the two share."""
    passing_with_their_wording_too: float
    are_reproduced_by_the_same_faults: float
    a_fault_explains_one_and_fails_the_other: float
    a_fault_explains_just_one: float
    two_faults_explain_one_each: float


# A logistic regression on pairs of sightings from engines with three faults gave these.
# `reports/strength.md` measures their effect.
_WEIGHTS = Signs(
    share_a_requirement=0.8,
    are_blamed_alike=1.2,
    are_described_alike=3.0,
    give_the_same_answers=1.2,
    err_the_same_way=0.9,
    share_suspect_circumstances=2.6,
    passing_in_their_circumstances=-0.3,
    passing_with_their_wording_too=-0.4,
    are_reproduced_by_the_same_faults=2.2,
    a_fault_explains_one_and_fails_the_other=1.7,
    a_fault_explains_just_one=-0.6,
    two_faults_explain_one_each=-6.0,
)
_LOG_ODDS_WITH_NO_SIGN = -1.8


class Likeness:
    def __init__(self, survey: Survey, catalogue: Catalogue) -> None:
        self._survey = survey
        self.likes = cache(catalogue.likes)

    def of(self, one: Sighting, other: Sighting) -> float:
        signs = self.signs(one, other)
        odds = math.fsum(weight * sign for weight, sign in zip(_WEIGHTS, signs, strict=True))
        return 1 / (1 + math.exp(-odds - _LOG_ODDS_WITH_NO_SIGN))

    def share_that_fails(self, requirement: str) -> float:
        return math.sqrt(self._spectrum.suspicion.get(("requirement", requirement), 0))

    def signs(self, a: Sighting, b: Sighting) -> Signs:
        spectrum, ours, theirs = self._spectrum, self.likes(a), self.likes(b)
        linked = bool(ours.explaining & theirs.also_wrong or theirs.explaining & ours.also_wrong)
        explained = 0 if linked else bool(ours.explaining) + bool(theirs.explaining)
        passing = spectrum.passing_with(a.circumstances & b.circumstances)
        return Signs(
            share_a_requirement=not (a.cited | a.blamed).isdisjoint(b.cited | b.blamed),
            are_blamed_alike=_overlap(a.blamed, b.blamed),
            are_described_alike=_shared(a.wording, b.wording, spectrum.rarity),
            give_the_same_answers=_overlap(a.answers, b.answers),
            err_the_same_way=_shared(a.errors, b.errors),
            share_suspect_circumstances=_shared(
                a.circumstances, b.circumstances, spectrum.suspicion
            ),
            passing_in_their_circumstances=math.log1p(passing.bit_count()),
            passing_with_their_wording_too=math.log1p(
                (passing & spectrum.passing_with(a.wording & b.wording)).bit_count()
            ),
            are_reproduced_by_the_same_faults=_shared(ours.same_answer, theirs.same_answer),
            a_fault_explains_one_and_fails_the_other=linked,
            a_fault_explains_just_one=explained > 0,
            two_faults_explain_one_each=explained == 2,
        )

    @cached_property
    def _spectrum(self) -> "_Spectrum":
        return _Spectrum(self._survey)


class _Spectrum:
    """Which checked steps have each trait, and which passed. A set of steps is a bit mask."""

    def __init__(self, survey: Survey) -> None:
        fixtures = survey.fixtures
        traits: defaultdict[tuple[Scenario, int], set[Trait]] = defaultdict(set)
        for row in (*survey.failed, *survey.passed):
            scenario, step = row.assertion.scenario, row.assertion.step
            own = traits[scenario, step]
            if not own and len(scenario.steps) <= LONGEST_FIXTURE:
                own |= fixtures.terms(row.assertion)
                own |= fixtures.vocabulary.sizes(scenario.steps[: step + 1])
            own.update(wording_of(row), (("requirement", id) for id in row.check.requirements))
        failed = len({(each.scenario, each.step) for _, each in survey.failed})
        self._passed = (1 << len(traits)) - (1 << failed)
        self._having: defaultdict[Trait, int] = defaultdict(int)
        for place, own in enumerate(traits.values()):
            for trait in own:
                self._having[trait] |= 1 << place
        counts = {trait: mask.bit_count() for trait, mask in self._having.items()}
        self.rarity = {trait: math.log((len(traits) + 1) / n) for trait, n in counts.items()}
        self.suspicion = {
            trait: ((self._having[trait] & ~self._passed).bit_count() / (count + 1)) ** 2
            for trait, count in counts.items()
        }

    def passing_with(self, traits: Iterable[Trait]) -> int:
        mask = self._passed
        for trait in traits:
            mask &= self._having.get(trait, mask)
        return mask


def _overlap(one: Set[object], other: Set[object]) -> float:
    """The share of the smaller set that the larger one has too."""
    return len(one & other) / min(len(one), len(other)) if one and other else 0


def _shared(one: Set[_T], other: Set[_T], weights: Mapping[_T, float] | None = None) -> float:
    """The share of all their elements that both sets have."""

    def size(elements: Set[_T]) -> float:
        return math.fsum(filter(None, map(weights.get, elements))) if weights else len(elements)

    both = size(one & other)
    return both and both / size(one | other)
