"""Joins the reports of a run's shards into the report of the whole run."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.report.grading import graded
from quorumkit._kit.report.model import House, Report, Totals

_MUST_AGREE: dict[str, Callable[[Report], object]] = {
    "number of shards": lambda report: report.run.shard and report.run.shard[1],
    "kit version": lambda report: report.run.kit_version,
    "edition": lambda report: report.run.edition,
    "depth": lambda report: report.run.depth,
    "seed": lambda report: report.run.seed,
    "set of claims": lambda report: report.claims,
    "corpus": lambda report: report.run.corpus_digest,
    "set of house rules": lambda report: (
        report.house and (report.house.digest, report.house.specifications)
    ),
    "implementation": lambda report: report.implementation,
    "setting of --strict": lambda report: report.run.strict,
    "selection": lambda report: {
        name for name, check in report.checks.items() if check.reason == "not selected"
    },
    "command": lambda report: report.run.base_command,
}


def merged(shards: Sequence[tuple[Path, Report]]) -> Report:
    reports = _in_order(shards)
    first = reports[0]
    checks = dict(first.checks)
    for report in reports[1:]:
        for name, check in report.checks.items():
            if name in checks and check.reason != "other shard":
                checks[name] = check
    if any(check.reason == "other shard" for check in checks.values()):
        raise BadUsage("the shards do not fit together: some checks are in none of them")
    whole = replace(
        first,
        run=replace(first.run, shard=None, command=first.run.command[:-2]),
        interrupted=any(report.interrupted for report in reports),
        notes=list(dict.fromkeys(note for report in reports for note in report.notes)),
        stale=list(dict.fromkeys(why for report in reports for why in report.stale)),
        not_run=list(dict.fromkeys(why for report in reports for why in report.not_run)),
        totals=_sum([report.totals for report in reports]),
        house=_joined([report.house for report in reports if report.house]),
        causes=None
        if first.causes is None
        else [cause for report in reports for cause in report.causes or ()],
        checks=checks,
    )
    return graded(whole)


def _sum(totals: Sequence[Totals]) -> Totals:
    return Totals(
        scenarios=sum(each.scenarios for each in totals), steps=sum(each.steps for each in totals)
    )


def _joined(houses: Sequence[House]) -> House | None:
    if not houses:
        return None
    notes = list(dict.fromkeys(note for house in houses for note in house.notes))
    return replace(houses[0], notes=notes, totals=_sum([house.totals for house in houses]))


def _in_order(shards: Sequence[tuple[Path, Report]]) -> list[Report]:
    first_path, first = shards[0]
    by_index: dict[int, Report] = {}
    count = 0
    for path, report in shards:
        if report.run.shard is None:
            raise FileProblem(path, None, "is not a shard: it was run without --shard")
        for what, read in _MUST_AGREE.items():
            if read(report) != read(first):
                raise FileProblem(path, None, f"has another {what} than {first_path}")
        index, count = report.run.shard
        if by_index.setdefault(index, report) is not report:
            raise FileProblem(path, None, f"is the shard {index}/{count}, which was given before")
    for index in range(1, count + 1):
        if index not in by_index:
            raise BadUsage(f"the shard {index}/{count} is missing")
    return [by_index[index] for index in sorted(by_index)]
