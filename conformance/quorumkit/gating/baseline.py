"""Holds a run to a baseline: what is listed is excused, and what no longer holds is stale."""

from collections.abc import Iterator

from msgspec.structs import replace

from quorumkit.gating.baseline_file import Baseline, Claimed, Entry
from quorumkit.gating.fingerprints import has_new_failure
from quorumkit.reporting.grading import graded
from quorumkit.reporting.model import CheckReport, Excuse, Report, RunSettings


def applied(baseline: Baseline, report: Report) -> Report:
    checks = dict(report.checks)
    stale = list(_dropped_claims(baseline, report))
    notes = list(report.notes)
    for name, entry in baseline.checks.items():
        if name not in checks:
            stale += [f"{name!r} no longer exists"] if report.run.built_in else []
        elif why := staleness(entry, checks[name], report.run):
            stale.append(f"{name!r} {why}")
        else:
            checks[name] = excused(entry, checks[name])
            if checks[name].status in ("fail", "warn", "unsupported") and not checks[name].baseline:
                notes.append(f"{name!r} is in the baseline, but has a new failure")
    if stale:
        notes.append("If that is as intended, run with --update-baseline.")
    return graded(replace(report, checks=checks, stale=stale, notes=notes))


def excused(entry: Entry, check: CheckReport) -> CheckReport:
    """The check as `known` or baselined, if it went no worse than the entry says."""
    if check.status not in ("fail", "warn", "unsupported") or _is_worse(entry, check):
        return check
    status = check.status if check.status == "unsupported" else "known"
    return replace(check, status=status, baseline=Excuse(reason=entry.reason or ""))


def staleness(entry: Entry, check: CheckReport, run: RunSettings) -> str | None:
    if check.reason == "not claimed":
        return "is no longer claimed"
    ran_whole = check.kind == "fixture" or (entry.depth, entry.seed) == (run.depth, run.seed)
    return "now passes" if check.status == "pass" and ran_whole else None


def updated(baseline: Baseline, report: Report) -> Baseline:
    """What did not run whole keeps its entry, and an `error` never gets one."""
    entries = {}
    for name, check in report.checks.items():
        old = baseline.checks.get(name)
        if check.status in ("fail", "warn", "unsupported"):
            entries[name] = _entry(check, old.reason if old else None, report.run)
        elif old and not staleness(old, check, report.run):
            entries[name] = old
    claims = {
        profile: Claimed(features=claim.features, choices=claim.choices)
        for profile, claim in report.claims.items()
    }
    if report.run.built_in:
        return Baseline(claims=claims, checks=entries)
    unseen = {name: old for name, old in baseline.checks.items() if name not in report.checks}
    return Baseline(claims=baseline.claims | claims, checks=unseen | entries)


def _entry(check: CheckReport, reason: str | None, run: RunSettings) -> Entry:
    assert check.cases and check.status in ("fail", "warn", "unsupported")
    entry = Entry(status=check.status, reason=reason)
    if check.kind != "fixture":
        entry = replace(entry, depth=run.depth, seed=run.seed)
    elif check.cases.failed + check.cases.passed + check.cases.unsupported == 1:
        return entry
    return replace(entry, unsupported=check.cases.unsupported or None, cases=check.fingerprint)


def _is_worse(entry: Entry, check: CheckReport) -> bool:
    if entry.status and (entry.status == "unsupported") != (check.status == "unsupported"):
        return True
    if entry.cases is None or check.fingerprint is None or check.cases is None:
        return check.kind != "fixture" and check.status != "unsupported"
    same_cases = entry.cases.population == check.fingerprint.population
    judged_less = same_cases and check.cases.unsupported > (entry.unsupported or 0)
    return judged_less or has_new_failure(entry.cases, check.fingerprint)


def _dropped_claims(baseline: Baseline, report: Report) -> Iterator[str]:
    in_corpus = {requirement.profile for requirement in report.requirements.values()}
    for profile, before in baseline.claims.items():
        if now := report.claims.get(profile):
            for feature in before.features:
                if feature not in now.features:
                    yield f"the feature {profile}:{feature} is no longer claimed"
            for name, value in before.choices.items():
                if now.choices.get(name) != value:
                    yield f"the choice {profile}:{name}={value} is no longer claimed"
        elif report.run.built_in or profile in in_corpus:
            yield f"the profile {profile} is no longer claimed"
