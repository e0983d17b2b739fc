"""Runs the checks of house rules, apart from all others.

They have an adapter and a count of crashes of their own. So whatever they do to the implementation,
it cannot reach a built-in check, nor the search for a built-in failure's cause.
"""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from quorumkit._kit.cases import skipped
from quorumkit._kit.checks import Check, Scenario
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.digests import corpus_digest, digests_of
from quorumkit._kit.inquiry import Inquiry
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import Plan, is_claimed
from quorumkit._kit.report.display import as_unicode
from quorumkit._kit.report.grading import graded
from quorumkit._kit.report.model import CheckReport, House, Report, RequirementReport, Totals
from quorumkit._kit.run_fixtures import run_fixtures
from quorumkit._kit.session import Session
from quorumkit._kit.survey import Fixtures, Survey
from quorumkit._kit.transports import Transport
from quorumkit._kit.values import Results


class _WithoutReference(Fixtures):
    def expected(self, scenario: Scenario) -> Results:
        """The reference knows nothing of house rules, so it is no witness to their failures."""
        return []


class HouseRun:
    def __init__(self, corpus: Corpus, judges: Mapping[str, Judge], transport: Transport) -> None:
        self.session = Session(transport)
        self._corpus = corpus
        self._judges = judges
        self._checks = [check for check in corpus.checks.values() if check.house]
        self.entries: dict[str, CheckReport] = {}
        self._digests = {
            check: digests_of(check, corpus.suites[check.profile], corpus.edition)
            for check in self._checks
            if check.profile in judges
        }

    def results(self, checks: Sequence[Check]) -> Iterator[tuple[str, CheckReport]]:
        for profile, judge in self._judges.items():
            if own := [check for check in checks if check.profile == profile]:
                inquiry = Inquiry(survey := Survey(_WithoutReference(judge, tuple)))
                for check, outcome in run_fixtures(own, self._digests, survey, self.session):
                    self.entries[check.name] = inquiry.entry(check, outcome)
                    yield check.name, self.entries[check.name]

    def added_to(self, report: Report, plan: Plan) -> Report:
        """The report on the built-in checks, with the house checks that have run so far."""
        if not self._corpus.house.specs:
            return report
        entries = {
            check.name: self.entries.get(check.name)
            or skipped(check, plan.skipped.get(check.name, "not reached"), report.run.depth)
            for check in self._checks
        }
        record = self.session.record
        gave_up = (
            f"Gave up on the rest of {name}: {why}" for name, why in record.abandoned.items()
        )
        house = House(
            verdict="partial",
            digest=corpus_digest(self._digests),
            totals=Totals(scenarios=record.scenarios, steps=record.steps),
            notes=list(map(as_unicode, [*sorted(set(record.notes)), *gave_up])),
            specifications={
                profile: "\n".join(spec.markdown for spec in specs)
                for profile, specs in self._corpus.house.specs.items()
            },
        )
        requirements = report.requirements | dict(self._requirements())
        return graded(
            replace(report, house=house, checks=report.checks | entries, requirements=requirements)
        )

    def _requirements(self) -> Iterator[tuple[str, RequirementReport]]:
        claims = {profile: judge.claim for profile, judge in self._judges.items()}
        tested = {
            id
            for check in self._checks
            if is_claimed(claims.get(check.profile), check.features, check.choices)
            for id in check.requirements
        }
        for profile, specs in self._corpus.house.specs.items():
            above = 0  # The report joins the files of one profile.
            for spec in specs:
                for id in spec.requirements:
                    rule = self._corpus.house.rules[profile][id]
                    binds = is_claimed(claims.get(profile), rule.features, rule.choices)
                    entry = RequirementReport(
                        status="skip",
                        checks=[],
                        profile=profile,
                        level=rule.level,
                        text=rule.text,
                        lines=(above + rule.line, above + rule.last_line),
                        untested=binds and id not in tested,
                        house=True,
                    )
                    yield id, entry
                above += spec.markdown.count("\n") + 1
