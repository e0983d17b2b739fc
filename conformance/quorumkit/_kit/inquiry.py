"""Explains what went wrong in one profile: each failure with its requirements, then the causes."""

from collections.abc import Mapping

from msgspec.structs import replace

from quorumkit._kit.blame import Blame
from quorumkit._kit.checks import Check
from quorumkit._kit.failures import Finding, Outcome, explained
from quorumkit._kit.report.model import Cause, CheckReport, Failure
from quorumkit._kit.survey import Survey
from quorumkit._kit.transports import Transport


class Inquiry:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._judge = survey.fixtures.judge
        self._blame = Blame(survey)
        self._findings: dict[str, list[Finding]] = {}

    def entry(self, check: Check, outcome: Outcome) -> CheckReport:
        """The check's entry with its failures. A generated check keeps one for each requirement."""
        entry, findings = outcome
        kept: dict[object, tuple[Finding, Failure]] = {}
        for place, finding in enumerate(findings):
            failure = self._failure(check, finding)
            key = place if finding.assertion else (not failure.results, *failure.requirements)
            kept.setdefault(key, (finding, failure))
        if not kept:
            return entry
        self._findings[check.name] = [finding for finding, _ in kept.values()]
        failures = [failure for _, failure in kept.values()]
        broken = dict.fromkeys(id for failure in failures for id in failure.requirements)
        return replace(entry, requirements=list(broken), failures=failures)

    def causes(
        self, entries: Mapping[str, CheckReport], transport: Transport | None
    ) -> list[Cause]:
        findings = {name: own for name, own in self._findings.items() if name in entries}
        if all(each.case.crash for own in findings.values() for each in own):
            return []
        from quorumkit._kit.causes.tracing import Tracer

        return Tracer(self.survey, transport).causes(entries, findings)

    def _failure(self, check: Check, finding: Finding) -> Failure:
        broken = [] if finding.assertion else self._blame.of(finding)
        failure = explained(finding.case, self._judge, broken or check.requirements)
        title = finding.assertion.scenario.title if finding.assertion else ""
        disguise, only_when = finding.condition or ("", "")
        return replace(
            failure,
            title=title,
            recurs=finding.recurs,
            after=finding.after or [],
            disguise=disguise,
            only_when=only_when,
        )
