"""What follows from the statuses of the checks: requirements, the verdict and the exit status."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from quorumkit._kit.report.causes import settled, status_of
from quorumkit._kit.report.house import parts
from quorumkit._kit.report.model import STATUSES, Cause, CheckReport, Report, Status, Verdict


def graded(report: Report) -> Report:
    """The report with its requirements, causes and verdict worked out afresh from its checks."""
    own, *house = map(_graded, parts(report))
    if report.house is None:
        return own
    (ruled,) = house
    rules = {
        id: replace(rule, profile=report.requirements[id].profile)
        for id, rule in ruled.requirements.items()
    }
    causes = [replace(cause, house=True) for cause in ruled.causes or ()]
    return replace(
        own,
        house=replace(report.house, verdict=ruled.verdict, causes=causes),
        checks=report.checks,
        requirements=own.requirements | rules,
    )


def _graded(report: Report) -> Report:
    checks_of: dict[str, dict[str, CheckReport]] = {id: {} for id in report.requirements}
    for name, check in report.checks.items():
        for id in check.requirements:
            checks_of[id][name] = check
    causes = None if report.causes is None else settled(report)
    requirements = {
        id: replace(
            report.requirements[id],
            status=worst(_status_for(id, check) for check in checks.values()),
            checks=list(checks),
            in_part=_ran_in_part(checks.values()),
            consequence_of=_suffers_from(id, causes or ()),
        )
        for id, checks in checks_of.items()
    }
    report = replace(report, requirements=requirements, causes=causes)
    return replace(report, verdict=verdict(report, report.checks))


def _status_for(id: str, check: CheckReport) -> Status:
    own = [status_of(check, failure) for failure in check.failures if id in failure.requirements]
    return worst(own) if own else check.status


def _suffers_from(id: str, causes: Sequence[Cause]) -> list[str]:
    if any(id in cause.requirements for cause in causes):
        return []
    broken = (each for cause in causes if id in cause.consequences for each in cause.requirements)
    return list(dict.fromkeys(broken))


def worst(statuses: Iterable[Status]) -> Status:
    return min(set(statuses), key=STATUSES.index, default="skip")


def counts(checks: Iterable[CheckReport]) -> dict[Status, int]:
    """How many checks have each status that occurs, the worst first."""
    counted = Counter(check.status for check in checks)
    return {status: counted[status] for status in STATUSES if counted[status]}


def checks_of_profile(report: Report, profile: str) -> dict[str, CheckReport]:
    return {name: check for name, check in report.checks.items() if check.profile == profile}


def verdict(report: Report, checks: Mapping[str, CheckReport]) -> Verdict:
    """The verdict on these checks, which are all of the report's or those of one profile."""
    claimed = [check for check in checks.values() if check.reason != "not claimed"]
    if any(map(_fails, claimed)):
        return "fails"
    run = report.run
    is_full = not (lacks_built_in(report) or lacks_depth(report) or run.shard or run.explored)
    has_gap = any(
        check.status == "unsupported"
        or (check.status == "skip" and check.built_in)
        or check.reason in ("not selected", "not reached")
        for check in claimed
    )
    omits = any(check.cases and check.cases.unsupported for check in claimed)
    profiles = {check.profile for check in claimed}
    untested = [
        id
        for id in untested_musts(report)
        if checks is report.checks or report.requirements[id].profile in profiles
    ]
    falls_short = has_gap or omits or untested or report.interrupted or report.not_run
    return "conforms" if claimed and is_full and not falls_short else "partial"


def only_fixtures(report: Report) -> list[str]:
    """The claimed profiles from folders that have no generated check."""
    generated = {check.profile for check in report.checks.values() if check.kind != "fixture"}
    return [name for name in report.run.specs if name not in generated]


def lacks_built_in(report: Report) -> bool:
    """Whether `--no-builtin` left out checks. A profile from a folder has all of its own."""
    run = report.run
    return not run.built_in and not (run.specs and report.claims.keys() <= set(run.specs))


def lacks_depth(report: Report) -> bool:
    """Whether the depth left out checks."""
    if report.run.depth != "fixtures":
        return False
    return not (report.claims and report.claims.keys() <= set(only_fixtures(report)))


def untested_musts(report: Report) -> list[str]:
    found = report.requirements.items()
    return [id for id, each in found if each.untested and each.level == "MUST"]


def exit_status(report: Report) -> int:
    blocked = any(blocks(check, strict=report.run.strict) for check in report.checks.values())
    return int(blocked or bool(report.stale or report.not_run))


def _fails(check: CheckReport) -> bool:
    return check.status in ("error", "fail") or (check.status == "known" and check.level == "MUST")


def blocks(check: CheckReport, *, strict: bool) -> bool:
    """Whether the check makes a run exit 1."""
    if check.status == "unsupported":
        return check.level == "MUST" and check.baseline is None
    return check.status in ("error", "fail") or (strict and check.status == "warn")


def _ran_in_part(checks: Iterable[CheckReport]) -> bool:
    claimed = [check for check in checks if check.reason != "not claimed"]
    ran = [check for check in claimed if check.status != "skip"]
    return bool(ran) and (len(ran) < len(claimed) or not all(check.whole for check in ran))
