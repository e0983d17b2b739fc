"""Several reports side by side, requirement by requirement."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, compress
from typing import NamedTuple

from quorumkit._kit.report import wording
from quorumkit._kit.report.gfm import code, document, literal, prose, specified, table
from quorumkit._kit.report.grading import checks_of_profile, verdict
from quorumkit._kit.report.model import Claims, Report, RequirementReport


class Entry(NamedTuple):
    """One cell: a status or a verdict if it has one, and its words."""

    text: str
    mark: str | None = None


class Row(NamedTuple):
    label: str
    entries: list[Entry]
    requirement: RequirementReport | None = None

    @property
    def differs(self) -> bool:
        return len(set(self.entries)) > 1


@dataclass(frozen=True, slots=True)
class Table:
    """One profile, with a column for each implementation that claims it."""

    columns: list[str]
    rows: list[Row]


@dataclass(frozen=True, slots=True)
class Matrix:
    columns: list[str]
    remarks: list[str]
    overview: list[Row]
    profiles: dict[str, Table]


_NOT_CLAIMED = Entry("not claimed")
_MOST_CHOICES_IN_A_ROW = 4


def compare(named: Sequence[tuple[str, Report]]) -> Matrix:
    """Builds the matrix. A report's file name tells apart implementations with the same name."""
    columns, reports = _columns(named), [report for _, report in named]
    profiles = sorted({profile for report in reports for profile in report.claims})
    overview = [Row("Verdict", [Entry(report.verdict, report.verdict) for report in reports])]
    overview += [Row(name, [_verdict(report, name) for report in reports]) for name in profiles]
    overview.append(Row("Scenarios", [Entry(f"{r.totals.scenarios:,}") for r in reports]))
    return Matrix(
        columns=columns,
        remarks=list(_remarks(columns, reports)),
        overview=overview,
        profiles={name: _table(columns, reports, name) for name in profiles},
    )


def _table(columns: Sequence[str], reports: Sequence[Report], profile: str) -> Table:
    claims = [profile in report.claims for report in reports]
    own = list(compress(reports, claims))
    return Table(
        list(compress(columns, claims)), [*_claims(own, profile), *_statuses(own, profile)]
    )


def _columns(named: Sequence[tuple[str, Report]]) -> list[str]:
    names = [wording.subject(report) for _, report in named]
    for suffixes in ([file for file, _ in named], range(1, len(named) + 1)):
        uses = Counter(names)
        names = [n if uses[n] == 1 else f"{n} ({s})" for n, s in zip(names, suffixes, strict=True)]
    return names


def _remarks(columns: Sequence[str], reports: Sequence[Report]) -> Iterator[str]:
    settings: dict[str, list[str]] = {
        "edition": [str(wording.edition(report)) for report in reports],
        "depth": [report.run.depth for report in reports],
        "seed": [str(report.run.seed) for report in reports],
    }
    if _have_other_checks(reports):
        settings["corpus"] = [report.run.corpus_digest for report in reports]
    for setting, values in settings.items():
        if len(set(values)) > 1:
            each = "; ".join(f"{c} has {v:.19}" for c, v in zip(columns, values, strict=True))
            yield f"The {setting} differs, so these did not face the same scenarios: {each}."
    for column, report in zip(columns, reports, strict=True):
        if report.interrupted:
            yield f"The run of {column} was interrupted."
        if report.run.overrides:
            yield f"The user overrode the claims of {column}: {', '.join(report.run.overrides)}."


def _have_other_checks(reports: Sequence[Report]) -> bool:
    """Whether two reports differ in the checks of a profile that both claim."""
    for one, other in combinations(reports, 2):
        if one.claims.keys() == other.claims.keys():
            if one.run.corpus_digest != other.run.corpus_digest:
                return True
            continue
        # Each digest covers its own claims, so here only the checks themselves can be compared.
        for profile in one.claims.keys() & other.claims.keys():
            ours, theirs = checks_of_profile(one, profile), checks_of_profile(other, profile)
            if ours.keys() != theirs.keys() or any(
                check.digests != theirs[name].digests
                for name, check in ours.items()
                if check.digests and theirs[name].digests
            ):
                return True
    return False


def _verdict(report: Report, profile: str) -> Entry:
    if profile not in report.claims:
        return _NOT_CLAIMED
    word = verdict(report, checks_of_profile(report, profile))
    return Entry(word, word)


def _claims(reports: Sequence[Report], profile: str) -> Iterator[Row]:
    claims = [report.claims[profile] for report in reports]
    lists = {
        "Features": [claim.features for claim in claims],
        **_choices(claims),
        "Omits": [claim.omits for claim in claims],
    }
    for label, each in lists.items():
        if any(each):
            yield Row(label, [Entry(", ".join(words) or "none") for words in each])


def _choices(claims: Sequence[Claims]) -> dict[str, list[list[str]]]:
    """A few choices share a row. Many would be unreadable there, so each gets its own."""
    names = dict.fromkeys(name for claim in claims for name in claim.choices)
    if len(names) <= _MOST_CHOICES_IN_A_ROW:
        return {"Choices": list(map(wording.choices, claims))}
    return {
        f"Choice {name}": [[each.choices.get(name, "none")] for each in claims] for name in names
    }


def _statuses(reports: Sequence[Report], profile: str) -> Iterator[Row]:
    requirements = {
        id: requirement
        for report in reports
        for id, requirement in report.requirements.items()
        if requirement.profile == profile
    }
    for id, requirement in requirements.items():
        yield Row(id, [_status(report, id) for report in reports], requirement)


def _status(report: Report, id: str) -> Entry:
    if id not in report.requirements:
        return Entry("not in its corpus")
    return Entry(wording.standing(report.requirements[id]), report.requirements[id].status)


def matrix_to_markdown(matrix: Matrix) -> str:
    columns = list(map(literal, matrix.columns))
    blocks = [
        "# Implementations compared",
        "\n".join(f"- {prose(remark)}" for remark in matrix.remarks),
        table(["", *columns], map(_cells, matrix.overview)),
    ]
    for profile, own in matrix.profiles.items():
        heads = ["Requirement", *map(literal, own.columns), "Text"]
        cells = ([*_cells(row), _says(row.requirement)] for row in own.rows)
        blocks += [f"## {code(profile)}", table(heads, cells)]
    return document(blocks)


def _cells(row: Row) -> list[str]:
    signed = (f"{wording.SIGNS[e.mark]} {e.text}" if e.mark else e.text for e in row.entries)
    return list(map(literal, (row.label, *signed)))


def _says(requirement: RequirementReport | None) -> str:
    if requirement is None:
        return ""
    first, _, rest = " ".join(requirement.text.split()).partition(". ")
    return f"({requirement.level}) {specified(first)}{'. …' if rest else ''}"
