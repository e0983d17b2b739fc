"""What a cell of the matrix says: a requirement's status in one report, and why it has it."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.report import wording
from quorumkit._kit.report.matrix_causes import Column, Numbered
from quorumkit._kit.report.model import CheckReport, Claims, Report, RequirementReport, SkipReason
from quorumkit._kit.spec import requirements_in

_NOT_RUN: Mapping[SkipReason | None, str] = {
    "not claimed": "its checks need other features or choices",
    "not selected": "its checks were not selected",
    "other shard": "its checks are in another shard",
    "not reached": "the run stopped before its checks",
    "no cases": "its checks had no case to run",
    None: "its checks did not run",
}


class Entry(NamedTuple):
    """One cell: its words, a status or a verdict if it has one, and the reasons for that."""

    text: str
    mark: str | None = None
    notes: Sequence[str] = ()
    causes: Sequence[Numbered] = ()
    more_causes: int = 0


class Conditions(NamedTuple):
    """The features and choices that a requirement depends on."""

    features: list[str]
    choices: dict[str, str | None]
    """A value where the requirement holds only under it, and `None` where it covers each."""

    def in_words(self) -> list[str]:
        return [
            *(f"feature {name}" for name in self.features),
            *(
                f"choice {n}: {value}" if value else f"choice {n}"
                for n, value in self.choices.items()
            ),
        ]


def conditions(report: Report, requirement: RequirementReport) -> Conditions:
    """Those in the requirement's tag, and the choices that its text names."""
    first, last = requirement.lines
    lines = report.specifications.get(requirement.profile, "").split("\n")
    features, choices = _tag("\n".join(lines[first - 1 : last]))
    quoted = re.findall(r"`([\w-]+)(?:: [\w-]+)?`", requirement.text)
    named = [name for name in report.claims[requirement.profile].choices if name in quoted]
    return Conditions(features, {**choices, **{n: None for n in named if n not in choices}})


@functools.lru_cache(maxsize=1024)
def _tag(item: str) -> tuple[list[str], Mapping[str, str]]:
    try:
        requirement, *_ = requirements_in(item, Path()).values()
    except FileProblem:  # A later release may have written a tag that this one cannot read.
        return [], {}
    return sorted(requirement.features), requirement.choices


def cell(column: Column, profile: str, id: str) -> Entry:
    report = column.report
    requirement = report.requirements.get(id)
    if requirement is None or requirement.profile != profile:
        return Entry("not in its corpus")
    needs, claims = conditions(report, requirement), report.claims[profile]
    checks = [report.checks[name] for name in requirement.checks if name in report.checks]
    notes = list(_claimed(needs, claims))
    if requirement.consequence_of:
        notes.append(f"only as a consequence of {wording.listed(requirement.consequence_of)}")
    if requirement.status == "unsupported":
        notes.append(_why_unsupported(checks))
    elif requirement.status == "skip" and _binds(needs, claims):
        notes += _why_skipped(report, checks)
    causes = column.named_by(id)
    more = len(column.by_requirement.get(id, ())) - len(causes)
    return Entry(wording.standing(requirement), requirement.status, notes, causes, more)


def _claimed(needs: Conditions, claims: Claims) -> Iterator[str]:
    for name in needs.features:
        yield f"{'has' if name in claims.features else 'lacks'} the feature {name}"
    for name, needed in needs.choices.items():
        chosen = claims.choices.get(name, "none")
        yield f"chose {name}: {chosen}" + ("" if needed in (None, chosen) else f", not {needed}")


def _binds(needs: Conditions, claims: Claims) -> bool:
    return set(needs.features) <= set(claims.features) and all(
        needed in (None, claims.choices.get(name)) for name, needed in needs.choices.items()
    )


def _why_unsupported(checks: Sequence[CheckReport]) -> str:
    ran = [check.cases for check in checks if check.cases]
    unjudged, total = sum(each.unsupported for each in ran), sum(each.total for each in ran)
    lacking = {
        "answered not-implemented to": sorted({op for each in ran for op in each.not_implemented}),
        "omits": sorted({field for each in ran for field in each.omitted}),
    }
    why = "; ".join(
        f"it {verb} {wording.listed(names)}" for verb, names in lacking.items() if names
    )
    amount = f"{unjudged:,} of {wording.counted(total, 'case')} not judged"
    return f"{amount}: {why or wording.MEANINGS['unsupported']}"


def _why_skipped(report: Report, checks: Sequence[CheckReport]) -> list[str]:
    claimed = [check for check in checks if check.reason != "not claimed"]
    if not checks:
        return ["no check tests it"]
    if report.run.depth == "fixtures" and claimed and all(c.kind != "fixture" for c in claimed):
        return ["only generated checks test it, and only the fixtures ran"]
    return list(dict.fromkeys(_NOT_RUN[check.reason] for check in claimed or checks))
