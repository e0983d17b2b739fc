"""Compares a run with a baseline. Recorded failures are excused, and outdated entries are stale."""

from collections.abc import Iterator

from msgspec.structs import replace

from quorumkit._kit.corpus import Corpus
from quorumkit._kit.editions import DRAWS, NEWEST
from quorumkit._kit.gating.baseline_file import Baseline
from quorumkit._kit.gating.comparing import is_no_worse, new_answers, new_rows
from quorumkit._kit.report import wording
from quorumkit._kit.report.answers import UNSUPPORTED
from quorumkit._kit.report.grading import graded
from quorumkit._kit.report.model import STATUSES, CheckReport, Excuse, Report

EXCUSABLE = ("fail", "warn", "unsupported")
_MOST_NOTES = 10


def applied(baseline: Baseline, report: Report) -> Report:
    excuser = Excuser(baseline, report)
    stale = [*excuser.dropped_claims(), *excuser.vanished_checks()]
    checks = {}
    for name, check in report.checks.items():
        if why := excuser.staleness(name, check):
            stale.append(f"{name!r} {why}")
        checks[name] = excuser.excused(name, check)
    notes = [*report.notes, *excuser.remarks(checks)]
    if stale:
        notes.append("If that is as intended, run with --update-baseline.")
    return graded(replace(report, checks=checks, stale=stale, notes=notes))


def as_if_recorded(name: str, check: CheckReport) -> CheckReport:
    """The check as it will stand once `--update-baseline` has recorded it."""
    return _marked(check, "") if check.status in EXCUSABLE else check


def _marked(check: CheckReport, reason: str) -> CheckReport:
    status = check.status if check.status == "unsupported" else "known"
    return replace(check, status=status, baseline=Excuse(reason=reason))


def newer_edition(corpus: Corpus, report: Report) -> list[str]:
    """A note on what the newest edition adds to the pinned one, if they differ."""
    if corpus.edition == NEWEST:
        return []
    checks = sum(
        check.profile in report.claims
        and check.features <= {*report.claims[check.profile].features}
        for check in corpus.later
    )
    draws = DRAWS[NEWEST] - DRAWS[corpus.edition]
    adds = [wording.counted(checks, "check")] if checks else []
    adds += [f"{draws} scenarios to each invariant"] if draws else []
    return [
        f"The baseline pins edition {corpus.edition}. Edition {NEWEST} adds "
        f"{', and '.join(adds) or 'nothing for these claims'}; to move, run with "
        f"--edition {NEWEST} --update-baseline."
    ]


class Excuser:
    """Applies a baseline to one run. The report need not have the results of its checks yet."""

    def __init__(self, baseline: Baseline, report: Report) -> None:
        self._baseline = baseline
        self._report = report
        self._listed_statuses = {
            (check.profile, baseline.checks[name].status or "fail")
            for name, check in report.checks.items()
            if name in baseline.checks and not check.house
        }

    def excused(self, name: str, check: CheckReport) -> CheckReport:
        """Marks the check as a known failure, if the baseline has all of its failures."""
        if check.status not in EXCUSABLE or not self._has_its_failures(name, check):
            return check
        return _marked(check, self._reason(name, check))

    def staleness(self, name: str, check: CheckReport) -> str | None:
        """Says why the check's entry should be removed, if it should."""
        if name not in self._baseline.checks:
            return None
        if check.reason == "not claimed":
            return "is no longer claimed"
        passes = self.passes_as_listed(name, check) and not self._was_drawn_otherwise(name, check)
        return "now passes" if passes else None

    def passes_as_listed(self, name: str, check: CheckReport) -> bool:
        """Whether the check passes at the depth and seed at which its failure was recorded."""
        entry, run = self._baseline.checks[name], self._report.run
        same_effort = check.kind == "fixture" or (entry.depth, entry.seed) == (run.depth, run.seed)
        return check.status == "pass" and same_effort

    def vanished_checks(self) -> Iterator[str]:
        if self._has_whole_suite():
            for name in self._baseline.checks:
                if name not in self._report.checks:
                    yield f"{name!r} no longer exists"

    def dropped_claims(self) -> Iterator[str]:
        report = self._report
        in_corpus = {requirement.profile for requirement in report.requirements.values()}
        for profile, before in self._baseline.claims.items():
            if now := report.claims.get(profile):
                for feature in before.features:
                    if feature not in now.features:
                        yield f"the feature {profile}:{feature} is no longer claimed"
                for name, value in before.choices.items():
                    if now.choices.get(name) != value:
                        yield f"the choice {profile}:{name}={value} is no longer claimed"
            elif self._has_whole_suite() or profile in in_corpus:
                yield f"the profile {profile} is no longer claimed"

    def remarks(self, checks: dict[str, CheckReport]) -> Iterator[str]:
        """Yields notes on what was not excused, and on what was excused without exact answers."""
        baseline = self._baseline
        refused = [
            name
            for name in baseline.checks
            if name in checks and checks[name].status in EXCUSABLE and not checks[name].baseline
        ]
        for name in refused[:_MOST_NOTES]:
            yield f"{name!r} is in the baseline, but {self._what_is_new(name, checks[name])}"
        if refused[_MOST_NOTES:]:
            yield f"So it is with {wording.counted(len(refused) - _MOST_NOTES, 'more check')}."
        excused = {name: check for name, check in checks.items() if check.baseline}
        if unrecorded := sum(not self._is_recorded(name) for name in excused):
            yield (
                f"The baseline has no recorded answers for {wording.counted(unrecorded, 'check')} "
                "that it excuses, so a worse answer would go unseen. To record them, run with "
                "--update-baseline."
            )
        if by_kind := sum(self._has_other_cases(name, check) for name, check in excused.items()):
            yield (
                "The baseline was recorded at another depth or seed, or under other claims, so "
                f"{wording.counted(by_kind, 'check')} could be compared only by kind of failure."
            )
        names = {*checks, *baseline.checks, *baseline.claims, *self._report.requirements}
        for covered in (each for reason in baseline.reasons for each in reason.covers):
            if covered not in names and self._has_whole_suite():
                yield f"A reason covers {covered!r}, which is no check, requirement or profile."

    def _has_whole_suite(self) -> bool:
        return self._report.run.built_in and wording.edition(self._report) >= self._baseline.edition

    def _reason(self, name: str, check: CheckReport) -> str:
        entry = self._baseline.checks.get(name)
        if entry and entry.reason:
            return entry.reason
        for names in ([name], check.requirements, [check.profile]):
            for shared in self._baseline.reasons:
                if not set(names).isdisjoint(shared.covers):
                    return shared.reason
        return ""

    def _is_recorded(self, name: str) -> bool:
        entry = self._baseline.checks.get(name)
        return entry is not None and bool(entry.rows or name in self._baseline.recordings)

    def _has_other_cases(self, name: str, check: CheckReport) -> bool:
        recording, now = self._baseline.recordings.get(name), check.fingerprint
        return bool(recording and now and recording.population != now.population)

    def _what_is_new(self, name: str, check: CheckReport) -> str:
        recording, entry = self._baseline.recordings.get(name), self._baseline.checks[name]
        if recording and [recording.digest] != check.digests:
            return "it has other scenarios than when its failures were recorded"
        if entry.rows and check.fingerprint:
            for row in new_rows(entry.rows, check.fingerprint.rows):
                known = "; ".join(entry.rows.get(row, ["nothing for that row"]))
                return (
                    f"has a new failure: {'; '.join(check.fingerprint.rows[row])} (known: {known})"
                )
        return "has a new failure"

    def _was_drawn_otherwise(self, name: str, check: CheckReport) -> bool:
        """Whether the baseline saw this invariant on scenarios that cannot be drawn again.

        quorumkit 0.1.0 drew them with Hypothesis. A bug that it knew in a profile may now show in
        more of that profile's invariants, or in fewer. It cannot show as a graver status.
        """
        if check.kind != "property":
            return False
        if self._baseline.format == 1:
            as_grave = STATUSES[: STATUSES.index(check.status) + 1]
            return any((check.profile, status) in self._listed_statuses for status in as_grave)
        entry = self._baseline.checks.get(name)
        return entry is not None and entry.cases is not None

    def _has_its_failures(self, name: str, check: CheckReport) -> bool:
        if self._was_drawn_otherwise(name, check):
            return True
        entry, now = self._baseline.checks.get(name), check.fingerprint
        if entry is None:
            return False
        if now is None or not self._is_recorded(name):
            return is_no_worse(entry, check, written_by_the_kit=bool(self._baseline.claims))
        if entry.rows:
            return check.kind == "fixture" and all(
                entry.any_answer
                and [UNSUPPORTED] not in (now.rows[row], entry.rows.get(row, [UNSUPPORTED]))
                for row in new_rows(entry.rows, now.rows)
            )
        recording = self._baseline.recordings[name]
        if [recording.digest] != check.digests:
            return False
        if self._has_other_cases(name, check):
            return entry.allows(check.status) and set(now.kinds) <= set(entry.kinds)
        new = new_answers(recording.answers, now.answers)
        return all(entry.any_answer and answer.step == step_before for answer, step_before in new)
