"""The document that leads from each requirement of a profile to its checks, and back."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from quorumkit._kit.errors import BadUsage
from quorumkit._kit.report.gfm import code, document, literal, prose, specified, table
from quorumkit._kit.report.grading import checks_of_profile
from quorumkit._kit.report.house import parts
from quorumkit._kit.report.model import CheckReport, Report
from quorumkit._kit.report.storage import write_whole
from quorumkit._kit.report.wording import counted, standing

_Checks = Mapping[str, CheckReport]


def write_traceability(report: Report, folder: Path) -> None:
    """One `<profile>.md` for each profile of the report's corpus, claimed or not.

    A profile's house rules go into `<profile>-house-rules.md`.
    """
    for profile in sorted({requirement.profile for requirement in report.requirements.values()}):
        if not re.fullmatch(r"\w[\w.-]{0,99}", profile):
            raise BadUsage(f"the report has the profile {profile!r:.120}, which cannot name a file")
    for part in parts(report):
        for profile in sorted({requirement.profile for requirement in part.requirements.values()}):
            write_whole(folder / f"{profile.replace(' ', '-')}.md", traceability(part, profile))


def traceability(report: Report, profile: str) -> str:
    """One profile's document. A generated check that failed lists only what it found broken."""
    checks = checks_of_profile(report, profile)
    fixtures = {name: check for name, check in checks.items() if check.kind == "fixture"}
    generated = {name: check for name, check in checks.items() if check.kind != "fixture"}
    requirements = sum(r.profile == profile for r in report.requirements.values())
    return document(
        [
            f"# Traceability of {code(profile)}",
            f"{counted(requirements, 'requirement')}, {counted(len(fixtures), 'fixture check')} "
            f"and {counted(len(generated), 'generated check')}. "
            "`quorumkit render REPORT.json --traceability DIR` writes this file.",
            *_requirements(report, profile, checks),
            *_scenarios(fixtures),
            *_generated(generated),
        ]
    )


def _requirements(report: Report, profile: str, checks: _Checks) -> Iterator[str]:
    yield "## Requirements"
    for id, requirement in report.requirements.items():
        if requirement.profile == profile:
            yield f"### {literal(id)}"
            yield f"({requirement.level}) {specified(requirement.text)}"
            if requirement.house:
                yield f"Status in this run: {standing(requirement)}."
            yield (
                "\n".join(
                    f"- {literal(name)}" + ("" if check.kind == "fixture" else f" ({check.kind})")
                    for name, check in checks.items()
                    if id in check.requirements
                )
                or "No check tests this requirement."
            )


def _scenarios(fixtures: _Checks) -> Iterator[str]:
    if fixtures:
        yield "## Scenarios"
    for (title, file), names in groupby(fixtures, lambda name: _scenario_of(fixtures[name])):
        yield f"### {prose(title)}"
        yield f"In {code(file)}."
        yield table(
            ["#", "Check", "What it protects against", "Requirements"],
            ([str(number), *_cells(name, fixtures[name])] for number, name in enumerate(names, 1)),
        )


def _scenario_of(check: CheckReport) -> tuple[str, str]:
    """The scenario's file and title. Its line is left out, since any edit could change that."""
    return check.scenario, check.source.rpartition(":")[0]


def _generated(generated: _Checks) -> Iterator[str]:
    if generated:
        yield "## Generated checks"
        yield table(
            ["Kind", "Check", "What it protects against", "Requirements", "Bound"],
            ([c.kind, *_cells(name, c), prose(c.bound)] for name, c in generated.items()),
        )


def _cells(name: str, check: CheckReport) -> list[str]:
    return [literal(name), prose(check.protects), prose(", ".join(check.requirements))]
