"""Arranges a report for its page, and decides how much detail there is room for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from quorumkit.reporting.causes import Symptom, causes
from quorumkit.reporting.grading import checks_of_profile, counts, verdict
from quorumkit.reporting.html._specification import Passage, passages
from quorumkit.reporting.model import (
    STATUSES,
    CheckReport,
    Claims,
    Report,
    RequirementReport,
    Verdict,
)

_MOST_CAUSES_IN_FULL = 20
_MOST_CHECKS_IN_FULL = 150
_ROOM_FOR_FAILURES = 400_000
_MOST_PICTURES = 12

_Named = tuple[str, CheckReport]


@dataclass(frozen=True, slots=True)
class Section:
    """One profile."""

    name: str
    claims: Claims | None
    verdict: Verdict
    checks: dict[str, CheckReport]
    requirements: dict[str, RequirementReport]
    specification: str

    def passages(self) -> Iterator[Passage]:
        return passages(self.specification, self.requirements)

    def checks_of(self, id: str) -> list[_Named]:
        """The worst first."""
        found = [(name, check) for name, check in self.checks.items() if id in check.requirements]
        return sorted(found, key=lambda entry: STATUSES.index(entry[1].status))

    def scenarios(self) -> Iterator[tuple[str, Iterator[_Named]]]:
        return groupby(self.checks.items(), lambda entry: _heading(entry[1]))

    def illustrated(self) -> list[_Named]:
        return [entry for entry in self.checks.items() if entry[1].figures][:_MOST_PICTURES]


class Contents:
    def __init__(self, report: Report) -> None:
        self.counts = counts(report.checks.values())
        self.sections = [_section(report, name) for name in _profiles(report)]
        self.causes = causes(report)
        self.causes_in_full = len(_fitting([g[0] for g in self.causes[:_MOST_CAUSES_IN_FULL]]))
        # One failure of each cause comes before a second of any.
        ranked = sorted((e for group in self.causes for e in enumerate(group)), key=lambda e: e[0])
        candidates = [symptom for _, symptom in ranked[:_MOST_CHECKS_IN_FULL]]
        self.checks_in_full = {symptom.name for symptom in _fitting(candidates)}


def _fitting(symptoms: Sequence[Symptom]) -> Sequence[Symptom]:
    room = _ROOM_FOR_FAILURES
    for index, symptom in enumerate(symptoms):
        room -= min(len(repr(symptom.failure)), _ROOM_FOR_FAILURES // 10)
        if room < 0:
            return symptoms[:index]
    return symptoms


def _profiles(report: Report) -> list[str]:
    """The claimed ones first."""
    return list(dict.fromkeys([*report.claims, *(c.profile for c in report.checks.values())]))


def _section(report: Report, name: str) -> Section:
    checks = checks_of_profile(report, name)
    return Section(
        name=name,
        claims=report.claims.get(name),
        verdict=verdict(report, checks),
        checks=checks,
        requirements={id: r for id, r in report.requirements.items() if r.profile == name},
        specification=report.specifications.get(name, ""),
    )


def _heading(check: CheckReport) -> str:
    return {"sweep": "Sweeps", "property": "Invariants"}.get(check.kind, check.scenario)
