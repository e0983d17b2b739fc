"""What changed between two reports."""

from collections.abc import Iterator
from typing import Literal, TypeAlias, get_args

from quorumkit.gating.fingerprints import has_new_failure
from quorumkit.reporting.model import CheckReport, Report
from quorumkit.reporting.values import printable

Change: TypeAlias = Literal["Broke", "Fixed", "New", "No longer run", "Changed"]

_BADNESS = {"pass": 0, "unsupported": 1, "warn": 2, "known": 2, "fail": 2, "error": 3}


def changes(old: Report, new: Report) -> dict[Change, list[str]]:
    """The check strings under each kind of change that occurs."""
    found: dict[Change, list[str]] = {change: [] for change in get_args(Change)}
    for name in {**new.checks, **old.checks}:
        if change := _change(_ran(old, name), _ran(new, name)):
            found[change].append(name)
    return {change: names for change, names in found.items() if names}


def change_lines(old: Report, new: Report) -> Iterator[str]:
    found = changes(old, new)
    for change, names in found.items():
        yield f"{change} ({len(names)})"
        for name in names:
            before, after = (report.checks.get(name) for report in (old, new))
            statuses = " -> ".join(check.status if check else "absent" for check in (before, after))
            ids = ", ".join(id for check in [after or before] if check for id in check.requirements)
            yield printable(f"  {name}  [{ids}]  {statuses}")
        yield ""
    if not found:
        yield "No check changed."
    for what in ("corpus_digest", "depth", "seed"):
        if getattr(old.run, what) != getattr(new.run, what):
            yield f"The two runs differ in their {what.replace('_', ' ')}."
    if old.claims != new.claims:
        yield "The two runs differ in their claims."
    yield f"Verdict: {old.verdict} -> {new.verdict}"


def _ran(report: Report, name: str) -> CheckReport | None:
    check = report.checks.get(name)
    return check if check and check.status != "skip" else None


def _change(before: CheckReport | None, after: CheckReport | None) -> Change | None:
    if before is None or after is None:
        return "New" if after else "No longer run" if before else None
    worsening = _BADNESS[after.status] - _BADNESS[before.status]
    if worsening > 0 or (worsening == 0 and _fails_more(before, after)):
        return "Broke"
    if before.status == after.status:
        return None
    return "Fixed" if after.status == "pass" else "Changed"


def _fails_more(before: CheckReport, after: CheckReport) -> bool:
    old, new = before.fingerprint, after.fingerprint
    return bool(old and new and old.population == new.population and has_new_failure(old, new))
