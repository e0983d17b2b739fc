"""What is measured of one profile, as `reports/strength.json` keeps it."""

from collections.abc import Sequence
from statistics import median
from typing import Literal, Self

from msgspec import Struct

from mutation.blame import Naming
from mutation.excuses import LeftOut
from mutation.faults import Catch


class MutantScore(Struct, frozen=True, kw_only=True):
    files: list[str]
    left_out: list[LeftOut]
    total: int
    killed: dict[str, int]
    """By the symptom of the first failure."""
    missed_by_fixtures: list[str]
    """Those that only a sweep or an invariant killed."""
    excused: dict[str, int]
    """By reason."""
    survived: list[str]
    stale: list[str]


class FaultScore(Struct, frozen=True, kw_only=True):
    total: int
    caught: int
    rightly_named: int
    median_named: float
    most_named: int

    @classmethod
    def of(cls, catches: Sequence[Catch]) -> Self:
        counts = [len(catch.named) for catch in catches if catch.named]
        return cls(
            total=len(catches),
            caught=len(counts),
            rightly_named=sum(catch.is_rightly_named for catch in catches),
            median_named=median(counts or [0]),
            most_named=max(counts, default=0),
        )


class CauseScore(Struct, frozen=True, kw_only=True):
    bugs: int
    """In each engine."""
    engines: int
    """Those with a failure."""
    one_for_each_bug: int
    too_many: int
    named_by_a_cause: int
    causes: int
    lookalikes: int
    wrong_lookalikes: int

    @classmethod
    def of(cls, catches: Sequence[Catch], bugs: int) -> Self:
        caught = [catch for catch in catches if catch.named]
        return cls(
            bugs=bugs,
            engines=len(caught),
            one_for_each_bug=sum(catch.causes == bugs for catch in caught),
            too_many=sum(catch.causes > bugs for catch in caught),
            named_by_a_cause=sum(catch.named_by_a_cause for catch in caught),
            causes=sum(catch.causes for catch in caught),
            lookalikes=sum(catch.lookalikes for catch in caught),
            wrong_lookalikes=sum(catch.wrong_lookalikes for catch in caught),
        )


class CauseScores(Struct, frozen=True, kw_only=True):
    one_by_fixtures: CauseScore
    one_at_standard: CauseScore
    three_by_fixtures: CauseScore


class BlameScore(Struct, frozen=True, kw_only=True):
    failures: int
    rightly_named: int
    rightly_named_if_no_fixture_fails: int
    requirements_named: int

    @classmethod
    def of(cls, namings: Sequence[Naming]) -> Self:
        return cls(
            failures=len(namings),
            rightly_named=sum(bool({*each.fault.breaks} & {*each.named}) for each in namings),
            rightly_named_if_no_fixture_fails=sum(
                bool({*each.fault.breaks} & {*each.named_if_no_fixture_fails}) for each in namings
            ),
            requirements_named=sum(len(each.named) for each in namings),
        )


class CheckScore(Struct, frozen=True, kw_only=True):
    by_fault: int
    by_mutant: int
    idle: list[str]
    """Those that nothing was seen to fail."""


class Score(Struct, frozen=True, kw_only=True):
    mutants: MutantScore
    faults_by_fixtures: FaultScore
    faults_at_standard: FaultScore
    stride: int
    """Every so many faults ran at standard depth, with all that the fixtures missed or misnamed."""
    escaped: list[str]
    """The faults that were missed or misnamed at standard depth too."""
    causes: CauseScores
    blame: BlameScore
    checks: CheckScore

    def problems(self) -> list[str]:
        return [
            *(f"survived: {name}" for name in self.mutants.survived),
            *(f"stale in excused.toml: {name}" for name in self.mutants.stale),
            *(f"fault missed or misnamed: {name}" for name in self.escaped),
            *(f"check that caught nothing: {name}" for name in self.checks.idle),
        ]


class Scores(Struct, frozen=True):
    format: Literal[1]
    profiles: dict[str, Score]
