"""Groups the failures of a report by their cause, the gravest first."""

from typing import NamedTuple

from quorumkit._kit.report.model import STATUSES, Cause, CheckReport, Failure, Report


class Symptom(NamedTuple):
    name: str
    check: CheckReport
    failure: Failure


class Group(NamedTuple):
    """A cause, with its failures. The clearest is first."""

    cause: Cause
    symptoms: list[Symptom]

    @property
    def lead(self) -> Symptom:
        return self.symptoms[0]


def causes(report: Report) -> list[Group]:
    """The report's causes, the gravest first."""
    if report.causes is None:
        return _by_requirement(report)
    return [
        Group(
            cause,
            [
                Symptom(name, report.checks[name], report.checks[name].failures[place])
                for name, place in cause.failures
            ],
        )
        for cause in report.causes
    ]


def _by_requirement(report: Report) -> list[Group]:
    symptoms = [
        Symptom(name, check, failure)
        for name, check in report.checks.items()
        for failure in check.failures
    ]
    groups: list[list[Symptom]] = []
    group_of: dict[tuple[str, str], list[Symptom]] = {}
    for symptom in sorted(symptoms, key=_gravity):
        _, check, failure = symptom
        # Wrong answers have one cause when they share a requirement, and crashes a message.
        signs = failure.requirements if failure.results else [failure.message]
        keys = [(check.status, sign) for sign in signs]
        group = next((group_of[key] for key in keys if key in group_of), None)
        if group is None:
            groups.append(group := [])
            group_of.update(dict.fromkeys(keys, group))
        group.append(symptom)
    return [
        Group(
            Cause(
                requirements=group[0].failure.requirements,
                checks=list(dict.fromkeys(each.name for each in group)),
                failures=[(name, check.failures.index(failure)) for name, check, failure in group],
            ),
            group,
        )
        for group in groups
    ]


def _gravity(symptom: Symptom) -> tuple[bool, bool, int, bool, int]:
    _, check, failure = symptom
    return (
        check.status not in ("error", "fail"),
        not failure.wrong_approval,
        STATUSES.index(check.status),
        check.kind != "fixture",
        len(str(failure.steps)),
    )


def remarks(failure: Failure) -> list[str]:
    """What else a reader should know about a failure, a sentence each."""
    said = [failure.hint] if failure.hint else []
    if failure.passes_with:
        choices = " and ".join(failure.passes_with)
        said.append(
            f"It would have passed with the choice {choices}, which fits its other answers too. "
            "If that is meant, declare it in `hello`; `quorumkit probe` shows the evidence."
        )
    if failure.after:
        said.append(
            "It passes alone, and fails after an earlier scenario: state leaks between them."
        )
    elif not failure.recurs:
        said.append("It did not recur in a fresh process: state leaks, or answers vary by chance.")
    return said
