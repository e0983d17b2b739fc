"""The sentences that all formats share, as plain text, which each format escapes for itself."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from quorumkit._kit.report.causes import causes, status_of
from quorumkit._kit.report.excerpts import one_line
from quorumkit._kit.report.grading import (
    checks_of_profile,
    counts,
    lacks_built_in,
    lacks_depth,
    only_fixtures,
    untested_musts,
)
from quorumkit._kit.report.model import (
    REFERENCE_NAME,
    Cause,
    CheckReport,
    Claims,
    Report,
    RequirementReport,
    Status,
)
from quorumkit._kit.report.rerun import shell_line

MEANINGS: dict[Status, str] = {
    "error": "the adapter crashed, hung or broke the protocol",
    "fail": "a MUST is not met",
    "known": "failed as the baseline says",
    "warn": "a SHOULD is not met",
    "unsupported": "it needs something that is not implemented or is omitted",
    "pass": "ran and passed",
    "skip": "did not run",
}
SIGNS = {
    **dict.fromkeys(("pass", "conforms"), "✓"),
    **dict.fromkeys(("fail", "fails"), "✗"),
    **dict.fromkeys(("unsupported", "partial"), "◐"),
    "error": "!",
    "known": "≈",
    "warn": "▲",
    "skip": "○",
}
"""A shape for each status and verdict, so that none is told by colour alone."""
INTERRUPTED = "The run was interrupted. This is only what had finished."
REFERENCE = (
    "No adapter was named, so this run tested the kit's own reference engine and none of your code."
)
HOUSE = "They are the team's own, and do not count towards the verdict."
_MOST_NAMED = 12


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    """The words as in a sentence, with a count in place of the end of a long list."""
    if len(words) > _MOST_NAMED + 1:
        words = [*words[:_MOST_NAMED], f"{len(words) - _MOST_NAMED:,} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def share(part: int, whole: int) -> str:
    """A percentage that is 0 or 100 only when it is exactly that."""
    percent = round(100 * part / whole)
    if percent in (0, 100) and part not in (0, whole):
        return "over 99%" if percent else "under 1%"
    return f"{percent}%"


def subject(report: Report) -> str:
    return f"{report.implementation.name} {report.implementation.version or ''}".strip()


def tally(checks: Iterable[CheckReport]) -> str:
    return ", ".join(f"{count:,} {status}" for status, count in counts(checks).items())


def choices(claims: Claims) -> list[str]:
    return [f"{name}={value}" for name, value in claims.choices.items()]


def edition(report: Report) -> int:
    return report.run.edition or 1


def effort(report: Report) -> str:
    run = report.run
    return f"explored for {run.explored}" if run.explored else f"depth {run.depth}"


def command(report: Report) -> str:
    return shell_line(report.run.command)


def standing(requirement: RequirementReport) -> str:
    return f"{requirement.status}, in part" if requirement.in_part else requirement.status


def heading(number: int, cause: Cause) -> str:
    return f"{'House cause' if cause.house else 'Cause'} {number}" + (
        f" breaks {listed(cause.requirements)}" if cause.requirements else ""
    )


def nature(cause: Cause) -> str:
    """What kind of bug a cause is, in a sentence or two, if that is known."""
    if cause.leaks:
        return "State leaks from one scenario into the next, or answers vary by chance."
    condition = cause.only_when and f"In generated scenarios it shows {cause.only_when}."
    likeness = cause.behaves_like and f"Behaves like: {cause.behaves_like}"
    return " ".join(filter(None, (condition, likeness)))


def as_a_consequence(ids: Sequence[str]) -> str:
    verb = "fails" if len(ids) == 1 else "fail"
    return f"{listed(ids)} {verb} only as a consequence." if ids else ""


def about(cause: Cause, report: Report) -> list[str]:
    """The sentences that follow a cause's heading."""
    following = [id for id in cause.consequences if report.requirements[id].consequence_of]
    return list(filter(None, (nature(cause), as_a_consequence(following))))


def why_verdict(report: Report) -> str:
    if report.verdict == "conforms":
        plain = listed(only_fixtures(report))
        limit = plain and f" For {plain}, there were only fixtures."
        return f"Every check of what it claims ran, and every MUST passed.{limit}"
    if report.verdict == "fails":
        return " ".join(_what_fails(report))
    failed = "No MUST" if any(check.failures for check in report.checks.values()) else "Nothing"
    return f"{failed} failed, but {listed(_gaps(report)) or 'not everything ran'}."


def on_only_fixtures(report: Report) -> list[str]:
    return [
        f"For {name} there were only fixtures: no generated scenario tested it."
        for name in only_fixtures(report)
    ]


def _what_fails(report: Report) -> Iterator[str]:
    unmet = _requirements_of(report, ("fail", "known"))
    musts = [id for id in unmet if report.requirements[id].level == "MUST"]
    following = [id for id in musts if report.requirements[id].consequence_of]
    if broken := [id for id in musts if id not in following]:
        yield f"It does not meet {listed(broken)}."
    if following:
        yield f"Only as a consequence, it also fails {listed(following)}."
    if errors := counts(report.checks.values()).get("error"):
        ids = listed(_requirements_of(report, ("error",)))
        yield f"The adapter broke down in {counted(errors, 'check')}{ids and f' of {ids}'}."
    if groups := causes(report):
        yield f"The failures have {counted(len(groups), 'cause')}."
    if unreached := _skipped(report, "not reached"):
        yield f"The run stopped before {counted(unreached, 'more check')}."


def _requirements_of(report: Report, statuses: Sequence[Status]) -> list[str]:
    """The requirements that fail with these statuses, in the order of the specifications."""
    ids: set[str] = set()
    for check in report.checks.values():
        if check.status in statuses and not check.failures:
            ids.update(check.requirements)
        for failure in check.failures:
            ids.update(failure.requirements if status_of(check, failure) in statuses else ())
    return [id for id in report.requirements if id in ids]


def _skipped(report: Report, reason: str) -> int:
    return sum(check.reason == reason for check in report.checks.values())


def _gaps(report: Report) -> list[str]:
    run = report.run
    unjudged, total = _unjudged_cases(report)
    unreached = _skipped(report, "not reached")
    gaps = {
        "no profile is claimed": not report.claims,
        f"{share(unjudged, total or 1)} of the cases could not be judged": unjudged,
        **dict.fromkeys(_selection(report), True),
        "a check had no case to run": _skipped(report, "no cases"),
        "a MUST has no check": untested_musts(report),
        "the kit could not run everything": report.not_run,
        "the built-in checks did not run": lacks_built_in(report),
        "a search cannot show that it conforms": run.explored,
        "only the fixtures ran": lacks_depth(report),
        "this is one shard of a run": run.shard,
        "the run was interrupted": report.interrupted,
        f"it stopped before {counted(unreached, 'more check')}": unreached,
    }
    return [gap for gap, applies in gaps.items() if applies]


def _selection(report: Report) -> list[str]:
    """Says how many checks the user selected, of those that the claims and the depth allow."""
    reasons = [
        check.reason
        for check in report.checks.values()
        if check.reason != "not claimed"
        and (check.kind == "fixture" or report.run.depth != "fixtures")
    ]
    selected = len(reasons) - reasons.count("not selected")
    said = f"the selection has only {selected:,} of {counted(len(reasons), 'check')}"
    return [said] if selected < len(reasons) else []


def _unjudged_cases(report: Report) -> tuple[int, int]:
    """How many cases were unsupported, and how many ran."""
    ran = [check.cases for check in report.checks.values() if check.cases]
    return sum(each.unsupported for each in ran), sum(each.total for each in ran)


def not_judged(report: Report) -> list[str]:
    """How much could not be judged, and what the implementation could not do."""
    unjudged, total = _unjudged_cases(report)
    if not unjudged:
        return []
    ran = [check.cases for check in report.checks.values() if check.cases]
    touched = sum(each.unsupported > 0 for each in ran)
    wholly = sum(each.unsupported == each.total for each in ran)
    amount = (
        f"Not judged: {unjudged:,} of {counted(total, 'case')} ({share(unjudged, total)}), "
        f"in {touched:,} of {counted(len(ran), 'check')}."
    )
    amount += f" In {counted(wholly, 'check')}, no case was judged." if wholly else ""
    return [amount, *(said for profile in report.claims for said in _unable(report, profile))]


def _unable(report: Report, profile: str) -> Iterator[str]:
    operations: Counter[str] = Counter()
    fields: Counter[str] = Counter()
    for check in checks_of_profile(report, profile).values():
        if check.cases:
            operations.update(check.cases.not_implemented)
            fields.update(check.cases.omitted)
    if operations:
        yield f"In {profile}, {_not_implemented(_with_cases(operations))}."
    # An older report has no counts.
    if omitted := _with_cases(fields) or report.claims[profile].omits:
        yield f"In {profile}, it omits {listed(omitted)}."


def _not_implemented(operations: Sequence[str]) -> str:
    noun = "operation" if len(operations) == 1 else "operations"
    return f"it answered not-implemented to the {noun} {listed(operations)}"


def _with_cases(counted_cases: Mapping[str, int]) -> list[str]:
    most_first = sorted(counted_cases.items(), key=lambda entry: (-entry[1], entry[0]))
    return [f"{name} ({counted(count, 'case')})" for name, count in most_first]


def caveats(report: Report) -> list[str]:
    """What a reader must know before trusting the statuses, the gravest first."""
    said = [INTERRUPTED] if report.interrupted else []
    if (report.run.transport, report.implementation.name) == ("in-process", REFERENCE_NAME):
        said.append(REFERENCE)
    said += not_judged(report)
    said += [f"Not run: {sentence}" for sentence in report.not_run]
    if untested := untested_musts(report):
        said.append(f"No check tests the MUST of {', '.join(untested)}.")
    said += [
        f"{name!r} had no case to run under these claims."
        for name, check in report.checks.items()
        if check.reason == "no cases"
    ]
    said += [f"The baseline is stale: {sentence}" for sentence in report.stale]
    if report.run.overrides:
        said.append(f"The user overrode the adapter's claims: {', '.join(report.run.overrides)}")
    return said + report.notes


def house_caveats(house: Report, built_in: Report) -> list[str]:
    """The caveats of a report's house part, without those that its built-in part has too."""
    shared = caveats(built_in)
    return [caveat for caveat in caveats(house) if caveat not in shared]


def why_house_verdict(house: Report) -> str:
    if house.verdict == "conforms":
        return "Every check of them that applies ran, and every MUST passed."
    is_idle = all(check.reason == "not claimed" for check in house.checks.values())
    if is_idle and not untested_musts(house):
        return "No check of them applies to what it claims."
    return why_verdict(house)


def cases(check: CheckReport) -> str:
    """How many cases ran and how they ended, or nothing for a check that did not run."""
    if check.cases is None:
        return ""
    ended = {
        "failed": check.cases.failed,
        "unsupported": check.cases.unsupported,
        "passed": check.cases.passed,
    }
    parts = ", ".join(f"{count:,} {how}" for how, count in ended.items() if count)
    rest = "" if check.whole else "; the rest did not run"
    return f"{counted(sum(ended.values()), 'case')}: {parts}{rest}"


def lacks(check: CheckReport) -> str:
    """What kept cases of the check from being judged, as far as the report tells."""
    if check.cases is None:
        return ""
    operations, fields = list(check.cases.not_implemented), list(check.cases.omitted)
    said = [_not_implemented(operations)] if operations else []
    return "; ".join([*said, f"it omits {listed(fields)}"] if fields else said)


def outcome(check: CheckReport) -> str:
    """Why the check has its status, in one line."""
    said = check.reason or MEANINGS[check.status]
    if check.failures:
        said = one_line(check.failures[0])
    elif check.cases and check.cases.unsupported:
        passed, total = check.cases.passed, check.cases.total
        judged = f"{passed:,} of {total:,} cases passed, and the rest were not judged"
        said = f"{judged if passed else 'no case was judged'}: {lacks(check) or said}"
    if check.baseline:
        return f"in the baseline ({check.baseline.reason or 'no reason given'}): {said}"
    return said
