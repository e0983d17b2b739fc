"""Measures one profile: its mutants, its written faults, and whether each check can fail."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from mutation.blame import namings
from mutation.cases import FalseAlarm, fixture_cases, generated_cases
from mutation.excuses import Excuses
from mutation.faults import Catch, catch, triples
from mutation.killing import Kill, attempt, first_kill
from mutation.mutants import mutants_of
from mutation.reference import FOLDER, Mutant, decision_files, load
from mutation.scores import (
    BlameScore,
    CauseScore,
    CauseScores,
    CheckScore,
    FaultScore,
    MutantScore,
    Score,
)
from mutation.witnesses import Suspects
from mutation.workers import mapped
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.report.model import Depth
from quorumkit._kit.suites import Suite
from quorumkit.plugin import Fault


class Measurement:
    def __init__(self, suite: Suite, excuses: Excuses, *, jobs: int) -> None:
        self._profile = profile = suite.profile
        self._excuses = excuses
        self._jobs = jobs
        self._corpus = load_corpus(suites={profile.name: suite})
        self._checks = [
            check
            for check in self._corpus.checks.values()
            if check.features.isdisjoint(profile.command_features)
        ]
        self._generated = mutants_of(profile.name)
        self._mutants = excuses.in_scope(self._generated)
        self._fixtures = fixture_cases(suite, self._checks)
        self._cases = self._fixtures + generated_cases(suite, self._checks, jobs)

    def score(self, *, stride: int) -> Score:
        self._require_no_false_alarm()
        kills = mapped(partial(first_kill, cases=self._cases), self._mutants, self._jobs)
        faults = self._profile.faults()
        by_fixtures = self._catches([[fault] for fault in faults], "fixtures")
        sample = self._catches([[fault] for fault in faults[::stride]], "standard")
        subtle = [
            [fault]
            for index, fault in enumerate(faults)
            if index % stride and not by_fixtures[index].is_rightly_named
        ]
        at_standard = sample + self._catches(subtle, "standard")
        threes = self._catches(triples(self._corpus), "fixtures")
        return Score(
            mutants=self._mutant_score(dict(zip(self._mutants, kills, strict=True))),
            faults_by_fixtures=FaultScore.of(by_fixtures),
            faults_at_standard=FaultScore.of(at_standard),
            stride=stride,
            escaped=[each.fault for each in at_standard if not each.is_rightly_named],
            causes=CauseScores(
                one_by_fixtures=CauseScore.of(by_fixtures, bugs=1),
                one_at_standard=CauseScore.of(sample, bugs=1),
                three_by_fixtures=CauseScore.of(threes, bugs=3),
            ),
            blame=BlameScore.of(
                namings(self._corpus.suites[self._profile.name], faults, self._jobs)
            ),
            checks=self._check_score(by_fixtures + at_standard, kills),
        )

    def _require_no_false_alarm(self) -> None:
        """The control: a copy with no change, loaded and judged just as a mutant is."""
        engine = load(self._profile.name, {})
        for case in self._cases:
            symptom, failed = attempt(case, engine)
            if failed:
                raise FalseAlarm(f"an unchanged copy fails {failed[0].name!r}: {symptom}")

    def _catches(self, engines: Sequence[Sequence[Fault]], depth: Depth) -> list[Catch]:
        return mapped(partial(catch, self._corpus, depth=depth), engines, self._jobs)

    def _mutant_score(self, kills: dict[Mutant, Kill | None]) -> MutantScore:
        killed = {
            mutant: kill for mutant, kill in kills.items() if kill and self._counts(mutant, kill)
        }
        reasons = {each: self._excuses.reason_for(each) for each in kills if each not in killed}
        files = decision_files(self._profile.name)
        return MutantScore(
            files=[path.relative_to(FOLDER).as_posix() for path in files],
            left_out=self._excuses.left_out,
            total=len(kills),
            killed=dict(sorted(Counter(kill.symptom for kill in killed.values()).items())),
            missed_by_fixtures=[str(each) for each in killed if not killed[each].is_by_fixture],
            excused=dict(Counter(filter(None, reasons.values())).most_common()),
            survived=[str(mutant) for mutant, reason in reasons.items() if not reason],
            stale=self._excuses.stale(self._generated, reasons),
        )

    def _counts(self, mutant: Mutant, kill: Kill) -> bool:
        """An excused mutant may be slow, and then only the machine decides whether it times out."""
        return kill.symptom != "time-out" or not self._excuses.lists(mutant)

    def _check_score(self, catches: list[Catch], kills: list[Kill | None]) -> CheckScore:
        proven = {name for each in catches for name in each.wrong_answers}
        rest = [check for check in self._checks if check.name not in proven]
        mutants = [
            mutant
            for mutant, kill in zip(self._mutants, kills, strict=True)
            if kill and kill.symptom == "wrong answer"
        ]
        suspects = Suspects(self._profile.faults(), mutants, self._fixtures)
        witnesses = mapped(partial(suspects.witness, cases=self._cases), rest, self._jobs)
        idle = [check.name for check, found in zip(rest, witnesses, strict=True) if not found]
        by_mutant = sum(witness.kind == "mutant" for witness in witnesses if witness)
        by_fault = len(self._checks) - by_mutant - len(idle)
        return CheckScore(by_fault=by_fault, by_mutant=by_mutant, idle=idle)
