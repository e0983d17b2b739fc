"""The sentences that all formats share, as plain text, which each format escapes for itself."""

import shlex
from collections.abc import Iterable

from quorumkit._kit.report.grading import counts, untested_musts
from quorumkit._kit.report.model import (
    REFERENCE_NAME,
    CheckReport,
    Claims,
    Report,
    RequirementReport,
    Status,
)

MEANINGS: dict[Status, str] = {
    "error": "the adapter crashed, hung or broke the protocol",
    "fail": "a MUST is not met",
    "known": "failed as the baseline says",
    "warn": "a SHOULD is not met",
    "unsupported": "some of it is not implemented or is omitted, and the rest passed",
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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def subject(report: Report) -> str:
    return f"{report.implementation.name} {report.implementation.version or ''}".strip()


def tally(checks: Iterable[CheckReport]) -> str:
    return ", ".join(f"{count:,} {status}" for status, count in counts(checks).items())


def choices(claims: Claims) -> list[str]:
    return [f"{name}={value}" for name, value in claims.choices.items()]


def edition(report: Report) -> int:
    return report.run.edition or 1


def command(report: Report) -> str:
    return shlex.join(report.run.command)


def standing(requirement: RequirementReport) -> str:
    return f"{requirement.status}, in part" if requirement.in_part else requirement.status


def why_verdict(report: Report) -> str:
    if report.verdict == "conforms":
        return "Every check of what it claims ran, and every MUST passed."
    if report.verdict == "partial":
        return f"Nothing failed, but {' and '.join(_gaps(report)) or 'not everything ran'}."
    musts = [r.status for r in report.requirements.values() if r.level == "MUST"]
    unmet = counted(musts.count("fail") + musts.count("known"), "MUST requirement")
    errors = counts(report.checks.values()).get("error")
    said = [f"It does not meet {unmet}."] if {"fail", "known"} & set(musts) else []
    said += [f"The adapter broke down in {counted(errors, 'check')}."] if errors else []
    return " ".join(said)


def _gaps(report: Report) -> list[str]:
    run, checks = report.run, report.checks.values()
    gaps = {
        "no profile is claimed": not report.claims,
        "some checks are unsupported": any(c.cases and c.cases.unsupported for c in checks),
        "only some checks were selected": any(c.reason == "not selected" for c in checks),
        "a check had no case to run": any(c.reason == "no cases" for c in checks),
        "a MUST has no check": untested_musts(report),
        "the kit could not run everything": report.not_run,
        "the built-in checks did not run": not run.built_in,
        "only the fixtures ran": run.depth == "fixtures",
        "this is one shard of a run": run.shard,
        "the run was interrupted": report.interrupted,
    }
    return [gap for gap, applies in gaps.items() if applies]


def caveats(report: Report) -> list[str]:
    """What a reader must know before trusting the statuses, the gravest first."""
    said = [INTERRUPTED] if report.interrupted else []
    if (report.run.transport, report.implementation.name) == ("in-process", REFERENCE_NAME):
        said.append(REFERENCE)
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


def outcome(check: CheckReport) -> str:
    """Why the check has its status, in one line."""
    said = check.failures[0].message if check.failures else check.reason or MEANINGS[check.status]
    if check.baseline:
        return f"in the baseline ({check.baseline.reason or 'no reason given'}): {said}"
    return said
