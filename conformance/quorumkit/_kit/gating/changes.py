"""What changed between two reports."""

from collections.abc import Iterator
from typing import Literal, TypeAlias, get_args

from quorumkit._kit.gating.comparing import (
    fails_in_new_cases,
    has_other_answer,
    new_answers,
    new_rows,
)
from quorumkit._kit.report import wording
from quorumkit._kit.report.answers import UNSUPPORTED
from quorumkit._kit.report.display import printable
from quorumkit._kit.report.model import CheckReport, Report

Change: TypeAlias = Literal["Broke", "Fixed", "New", "No longer run", "Check changed", "Changed"]

_BADNESS = {"pass": 0, "unsupported": 1, "warn": 2, "known": 2, "fail": 2, "error": 3}


def changes(old: Report, new: Report) -> dict[Change, list[str]]:
    """Groups the check strings by how their status changed."""
    found: dict[Change, list[str]] = {change: [] for change in get_args(Change)}
    for name in {**new.checks, **old.checks}:
        if change := _change(_ran(old, name), _ran(new, name)):
            found[change].append(name)
    return {change: names for change, names in found.items() if names}


def change_lines(old: Report, new: Report) -> Iterator[str]:
    found = changes(old, new)
    ruled = {name for report in (old, new) for name, check in report.checks.items() if check.house}
    groups: dict[str, list[str]] = {
        f"{prefix}{change}": [name for name in names if (name in ruled) == bool(prefix)]
        for prefix in ("", "House rules: ")
        for change, names in found.items()
    }
    for heading, names in ((heading, names) for heading, names in groups.items() if names):
        yield f"{heading} ({len(names)})"
        for name in names:
            before, after = (report.checks.get(name) for report in (old, new))
            statuses = " -> ".join(check.status if check else "absent" for check in (before, after))
            ids = ", ".join(id for check in [after or before] if check for id in check.requirements)
            yield printable(f"  {name}  [{ids}]  {statuses}")
        yield ""
    if not found:
        yield "No check changed."
    differences = {
        "edition": wording.edition(old) != wording.edition(new),
        "version of the kit": old.run.kit_version != new.run.kit_version,
        "corpus digest": old.run.corpus_digest != new.run.corpus_digest,
        "depth": old.run.depth != new.run.depth,
        "seed": old.run.seed != new.run.seed,
        "claims": old.claims != new.claims,
    }
    yield from (f"The two runs differ in their {what}." for what, it in differences.items() if it)
    if old.house or new.house:
        verdicts = (report.house.verdict if report.house else "absent" for report in (old, new))
        yield f"House rules: {' -> '.join(verdicts)}"
    yield f"Verdict: {old.verdict} -> {new.verdict}"


def _ran(report: Report, name: str) -> CheckReport | None:
    check = report.checks.get(name)
    return check if check and check.status != "skip" else None


def _change(before: CheckReport | None, after: CheckReport | None) -> Change | None:
    if before is None or after is None:
        return "New" if after else "No longer run" if before else None
    if _is_another_check(before, after):
        # Rows that both have can still show that the implementation got worse.
        if before.digests and _has_worse_row(before, after):
            return "Broke"
        return None if before.status == after.status == "pass" else "Check changed"
    worsening = _BADNESS[after.status] - _BADNESS[before.status]
    if worsening > 0 or (worsening == 0 and _fails_more(before, after)):
        return "Broke"
    if before.status == after.status:
        return None
    return "Fixed" if after.status == "pass" else "Changed"


def _is_another_check(before: CheckReport, after: CheckReport) -> bool:
    """Whether the check itself has other scenarios or expectations under the same string."""
    if before.digests and after.digests:
        return set(before.digests) != set(after.digests)
    # quorumkit 0.1.0 stored no digests, and drew its invariants with Hypothesis.
    if before.kind == "property":
        return bool(before.digests or after.digests)
    return (
        before.kind == "fixture" and before.whole and _size(before) != _size(after) and after.whole
    )


def _size(check: CheckReport) -> int:
    return check.cases.passed + check.cases.failed + check.cases.unsupported if check.cases else 0


def _has_worse_row(before: CheckReport, after: CheckReport) -> bool:
    old, new = (check.fingerprint.rows if check.fingerprint else {} for check in (before, after))
    return any(
        row in before.digests and not (row in old and new[row] == [UNSUPPORTED])
        for row in new_rows(old, new)
    )


def _fails_more(before: CheckReport, after: CheckReport) -> bool:
    old, new = before.fingerprint, after.fingerprint
    if not old or not new or old.population != new.population:
        return False
    if not (before.digests and after.digests):
        return fails_in_new_cases(old, new) or has_other_answer(before, after)
    if after.kind == "fixture":
        return _has_worse_row(before, after)
    # A case that now gets further before it fails has only shown what was hidden.
    return any(
        not step_before or 0 < answer.step <= step_before
        for answer, step_before in new_answers(old.answers, new.answers)
    )
