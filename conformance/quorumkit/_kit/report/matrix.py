"""Several reports side by side, requirement by requirement."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from quorumkit._kit.report import wording
from quorumkit._kit.report.excerpts import one_line
from quorumkit._kit.report.gfm import code, document, literal, prose, specified, table
from quorumkit._kit.report.grading import checks_of_profile, verdict
from quorumkit._kit.report.house import built_in_part, house_part
from quorumkit._kit.report.matrix_causes import Column, Numbered, in_full
from quorumkit._kit.report.matrix_cells import Entry, cell, conditions
from quorumkit._kit.report.model import Claims, Report, RequirementReport, Verdict


class Row(NamedTuple):
    label: str
    entries: list[Entry]
    requirement: RequirementReport | None = None
    depends_on: Sequence[str] = ()

    @property
    def differs(self) -> bool:
        return len({entry.text for entry in self.entries}) > 1


class Summary(NamedTuple):
    """One implementation's row in the overview, with its verdict on each profile that it claims."""

    column: Column
    verdicts: dict[str, Verdict]
    house: Column | None
    """The house rules of its report."""


@dataclass(frozen=True, slots=True)
class Table:
    """One profile, with a column for each implementation that claims it."""

    columns: list[str]
    heads: list[str]
    """The same names, without what marks a column of house rules."""
    rows: list[Row]


@dataclass(frozen=True, slots=True)
class Matrix:
    columns: list[str]
    remarks: list[str]
    overview: list[Summary]
    profiles: dict[str, Table]
    in_full: set[tuple[str, int]]
    """The causes that are shown with their steps, by column and number."""

    @property
    def has_house(self) -> bool:
        return any(each.house for each in self.overview)

    def with_causes(self) -> list[Column]:
        """The columns that have causes, those of house rules last."""
        columns = [each.column for each in self.overview] + [each.house for each in self.overview]
        return [column for column in columns if column and column.causes]


_MOST_CHOICES_IN_A_ROW = 4
_OF_HOUSE = ": house rules"


def compare(named: Sequence[tuple[str, Report]]) -> Matrix:
    """Builds the matrix. A report's file name tells apart implementations with the same name."""
    names, reports = _columns(named), [built_in_part(report) for _, report in named]
    columns = list(map(Column.of, names, reports))
    ruled = [
        Column.of(name + _OF_HOUSE, house) if (house := house_part(report)) else None
        for name, (_, report) in zip(names, named, strict=True)
    ]
    houses = list(filter(None, ruled))
    return Matrix(
        columns=names,
        remarks=[*_remarks(names, reports), *_house_remarks(houses)],
        overview=[
            Summary(column, _verdicts(column.report), house)
            for column, house in zip(columns, ruled, strict=True)
        ],
        profiles={**_tables(columns, of_house=False), **_tables(houses, of_house=True)},
        in_full=in_full([*columns, *houses]),
    )


def _tables(columns: Sequence[Column], *, of_house: bool) -> dict[str, Table]:
    tables = {}
    for profile in sorted({profile for column in columns for profile in column.report.claims}):
        own = [column for column in columns if profile in column.report.claims]
        names = [column.name for column in own]
        heads = [name.removesuffix(_OF_HOUSE) for name in names] if of_house else names
        claims = [] if of_house else _claims([column.report.claims[profile] for column in own])
        tables[profile] = Table(names, heads, [*claims, *_statuses(own, profile)])
    return tables


def _house_remarks(houses: Sequence[Column]) -> Iterator[str]:
    reports = [house.report for house in houses]
    texts = {(id, each.text) for report in reports for id, each in report.requirements.items()}
    if _have_other_checks(reports) or len(texts) > len(dict(texts)):
        yield "The house rules or their checks differ, so one id may not mean the same in each."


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
    yield from dict.fromkeys(said for each in reports for said in wording.on_only_fixtures(each))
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


def _verdicts(report: Report) -> dict[str, Verdict]:
    return {
        name: verdict(report, checks_of_profile(report, name)) for name in sorted(report.claims)
    }


def _claims(claims: Sequence[Claims]) -> Iterator[Row]:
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


def _statuses(columns: Sequence[Column], profile: str) -> Iterator[Row]:
    sources = {
        id: column.report
        for column in columns
        for id, requirement in column.report.requirements.items()
        if requirement.profile == profile
    }
    for id, report in sources.items():
        requirement = report.requirements[id]
        entries = [cell(column, profile, id) for column in columns]
        yield Row(id, entries, requirement, conditions(report, requirement).in_words())


def matrix_to_markdown(matrix: Matrix) -> str:
    heads = ["Implementation", "Verdict", "Profiles", "Causes", "Scenarios"]
    heads += ["House rules"] if matrix.has_house else []
    blocks = [
        "# Implementations compared",
        "\n".join(f"- {prose(remark)}" for remark in matrix.remarks),
        table(heads, (_summary_cells(each)[: len(heads)] for each in matrix.overview)),
    ]
    for profile, own in matrix.profiles.items():
        heads = ["Requirement", *map(literal, own.heads), "Text"]
        cells = ([literal(row.label), *map(_cell, row.entries), _says(row)] for row in own.rows)
        blocks += [f"## {code(profile)}", table(heads, cells)]
    for column in matrix.with_causes():
        heads = ["Cause", "Breaks", "Clearest check", "What went wrong"]
        shown = column.shown()
        rest = len(column.causes) - len(shown)
        blocks += [
            f"## Causes in {literal(column.name)}",
            table(heads, map(_cause_cells, shown)),
            f"Its report has {wording.counted(rest, 'more cause')}." if rest else "",
        ]
    return document(blocks)


def _signed(mark: str | None, text: str) -> str:
    return f"{wording.SIGNS[mark]} {text}" if mark else text


def _summary_cells(summary: Summary) -> list[str]:
    column, report = summary.column, summary.column.report
    house = summary.house.report if summary.house else None
    profiles = (f"{literal(name)} {_signed(word, word)}" for name, word in summary.verdicts.items())
    return [
        literal(column.name),
        _signed(report.verdict, report.verdict),
        ", ".join(profiles) or "none",
        f"{len(column.causes):,}",
        f"{report.totals.scenarios:,}",
        _signed(house.verdict, house.verdict) if house else "none",
    ]


def _cell(entry: Entry) -> str:
    said = [literal(_signed(entry.mark, entry.text)), *map(prose, entry.notes)]
    if entry.causes:
        first, *others = entry.causes
        said.append(f"cause {first.number}: {literal(first.brief)}")
        said += [f"cause {cause.number}" for cause in others]
    if entry.more_causes:
        said.append(wording.counted(entry.more_causes, "more cause"))
    return "; ".join(said)


def _cause_cells(numbered: Numbered) -> list[str]:
    cause, lead = numbered.group.cause, numbered.group.lead
    wrong = literal(one_line(lead.failure))
    if nature := wording.nature(cause):
        wrong += f". {prose(nature)}"
    return [str(numbered.number), prose(", ".join(cause.requirements)), literal(lead.name), wrong]


def _says(row: Row) -> str:
    if row.requirement is None:
        return ""
    tag = prose("; ".join([row.requirement.level, *row.depends_on]))
    first, _, rest = " ".join(row.requirement.text.split()).partition(". ")
    return f"({tag}) {specified(first)}{'. …' if rest else ''}"
