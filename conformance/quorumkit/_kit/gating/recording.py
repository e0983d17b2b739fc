"""Records a run's failures in a baseline, and says what went into it."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from quorumkit._kit.gating.baseline import EXCUSABLE, Excuser
from quorumkit._kit.gating.baseline_file import Baseline, Claimed, Entry, Recording
from quorumkit._kit.report import wording
from quorumkit._kit.report.model import CheckReport, Report, RunSettings

_MOST_NAMED = 20


def updated(baseline: Baseline, report: Report) -> Baseline:
    """The baseline after this run. A check that did not run keeps its entry; a crash gets none."""
    excuser = Excuser(baseline, report)
    entries, recordings, claims = {}, {}, {}
    if not report.run.built_in:
        entries = {name: old for name, old in baseline.checks.items() if name not in report.checks}
        claims = dict(baseline.claims)
    for name, check in report.checks.items():
        old = baseline.checks.get(name)
        if check.status in EXCUSABLE:
            entries[name] = _entry(check, old or Entry(), report.run)
            if check.kind != "fixture":
                recordings[name] = _recording(check)
        elif old and check.reason != "not claimed" and not excuser.passes_as_listed(name, check):
            entries[name] = old
    recordings = baseline.recordings | recordings
    for profile, claim in report.claims.items():
        claims[profile] = Claimed(features=claim.features, choices=claim.choices)
    removed = baseline.checks.keys() - entries.keys()
    reasons = [
        replace(reason, covers=[each for each in reason.covers if each not in removed])
        for reason in baseline.reasons
    ]
    return Baseline(
        edition=wording.edition(report),
        claims=claims,
        reasons=[reason for reason in reasons if reason.covers],
        checks=entries,
        recordings={name: recordings[name] for name in entries if name in recordings},
    )


def account(old: Baseline, new: Baseline, report: Report) -> Iterator[str]:
    """Yields sentences on what the new baseline holds, and on how it differs from the old one."""
    statuses = Counter(entry.status or "listed by hand" for entry in new.checks.values())
    held = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
    added = [name for name in new.checks if name not in old.checks]
    changed = [
        name
        for name in new.checks
        if name in old.checks
        and (new.checks[name], new.recordings.get(name))
        != (old.checks[name], old.recordings.get(name))
    ]
    yield (
        f"It pins edition {new.edition} and excuses {wording.counted(len(new.checks), 'check')}"
        f"{held and f' ({held})'}: {len(added):,} added, {len(changed):,} recorded afresh, "
        f"{len(old.checks.keys() - new.checks.keys()):,} removed."
    )
    recorded = [
        (verb, name, report.checks[name])
        for verb, names in (("Added", added), ("Recorded afresh", changed))
        for name in names
    ]
    recorded.sort(key=lambda each: not _approves_wrongly(each[2]))
    for verb, name, check in recorded[:_MOST_NAMED]:
        what = f"{check.status}, a wrong approval" if _approves_wrongly(check) else check.status
        yield f"{verb}: {name} [{', '.join(check.requirements)}] ({what})"
    if rest := recorded[_MOST_NAMED:]:
        ids = dict.fromkeys(id for _, _, check in rest for id in check.requirements)
        yield f"And {len(rest):,} more, on {', '.join(ids)}."


def _approves_wrongly(check: CheckReport) -> bool:
    return any(failure.wrong_approval for failure in check.failures)


def _entry(check: CheckReport, old: Entry, run: RunSettings) -> Entry:
    assert check.cases and check.fingerprint and check.status in ("fail", "warn", "unsupported")
    entry = Entry(status=check.status, reason=old.reason, any_answer=old.any_answer)
    if check.kind == "fixture":
        return replace(entry, rows=check.fingerprint.rows)
    return replace(
        entry,
        depth=run.depth,
        seed=run.seed,
        failed=check.cases.failed or None,
        unsupported=check.cases.unsupported or None,
        kinds=check.fingerprint.kinds,
    )


def _recording(check: CheckReport) -> Recording:
    assert check.fingerprint
    population, answers = check.fingerprint.population, check.fingerprint.answers
    return Recording(digest=check.digests[0], population=population, answers=answers)
