"""The report as lines for a terminal. They always have colour, which the caller may strip."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from click import style, unstyle

from quorumkit._kit.report import excerpts, wording
from quorumkit._kit.report.causes import Symptom, causes, remarks
from quorumkit._kit.report.display import describe_path, printable, shortened
from quorumkit._kit.report.grading import checks_of_profile, verdict
from quorumkit._kit.report.house import parts
from quorumkit._kit.report.model import Cause, CheckReport, Difference, Failure, Report
from quorumkit._kit.report.rerun import rerun_command

_COLOURS = {
    **dict.fromkeys(("error", "fail", "fails"), "red"),
    **dict.fromkeys(("known", "warn", "unsupported", "partial"), "yellow"),
    **dict.fromkeys(("pass", "conforms"), "green"),
}
_MOST_ALIKE = 10


def render(
    report: Report, *, quiet: bool = False, verbose: bool = False, summary: bool = True
) -> Iterator[str]:
    """`quiet` leaves out the line for each check; `verbose` shows every failure in full."""
    own, *house = parts(report)
    for part in () if quiet else (own, *house):
        yield from _check_lines(part)
    for part in (own, *house):
        yield from _causes(part, verbose=verbose)
    if summary:
        yield from _summary(own, house)


def _causes(report: Report, *, verbose: bool) -> Iterator[str]:
    for number, (cause, symptoms) in enumerate(causes(report), 1):
        if verbose or symptoms[0].status != "known":
            yield from heading_lines(report, number, cause)
            for part in ([symptom] for symptom in symptoms) if verbose else [symptoms]:
                yield from cause_lines(report, part)


@cache
def painted(word: str, width: int = 0) -> str:
    return style(word, fg=_COLOURS.get(word), bold=True) + " " * (width - len(word))


def _check_lines(report: Report) -> Iterator[str]:
    for profile in report.claims:
        ran = {n: c for n, c in checks_of_profile(report, profile).items() if c.status != "skip"}
        if ran:
            width = max(len(check.status) for check in ran.values())
            yield style(printable(profile), bold=True)
            yield from (f"  {painted(c.status, width)}  {printable(n)}" for n, c in ran.items())
            yield ""


def heading_lines(report: Report, number: int, cause: Cause) -> Iterator[str]:
    yield style(printable(wording.heading(number, cause)), bold=True, underline=True)
    for sentence in wording.about(cause, report):
        yield from wrapped(sentence, indent=0)


def cause_lines(
    report: Report, group: Sequence[Symptom], room: int = excerpts.ROOM
) -> Iterator[str]:
    """The first failure of a group in full, and the others by name."""
    name, check, failure = group[0]
    label = " (a wrong approval)" if failure.wrong_approval else ""
    yield f"{painted(group[0].status)}{label}: {style(printable(name), bold=True)}"
    for id in failure.requirements:
        requirement = report.requirements[id]
        yield from wrapped(f"{id} ({requirement.level}) {requirement.text}")
    if check.builds_on:
        yield from wrapped(f"Builds on: {', '.join(check.builds_on)}")
    if check.protects:
        yield from wrapped(f"Protects against: {check.protects}")
    yield f"  {_origin(check, failure)}"
    yield from evidence(failure, room)
    if not excerpts.restates_difference(failure):
        yield from wrapped(failure.message)
    for remark in remarks(failure):
        yield from wrapped(remark)
    if failure.stderr:
        yield "  Its standard error ends:"
        yield from (f"    | {printable(line)}" for line in failure.stderr.split("\n")[-15:])
    yield f"  Run it alone: {printable(rerun_command(report, name))}"
    yield from _alike(group[1:])
    yield ""


def in_full(report: Report, symptom: Symptom, room: int = excerpts.ROOM) -> str:
    """One failure as printable lines, without colour."""
    return unstyle("\n".join(cause_lines(report, [symptom], room))).rstrip()


def _origin(check: CheckReport, failure: Failure) -> str:
    if check.kind == "fixture" or check.cases is None:
        return printable(f"Scenario: {failure.title} ({check.source})")
    cases = check.cases.total
    return f"{check.cases.failed:,} of {cases:,} generated scenarios failed. The smallest found:"


def evidence(failure: Failure, room: int = excerpts.ROOM) -> Iterator[str]:
    """The steps in about `room` characters, then the two values in a sixth of that each."""
    difference = failure.difference
    if failure.after:
        yield "    after a scenario of its own:"
        yield from step_lines(failure.after, [], room=room // 2)
        yield "    then:"
    share = room // 2 if failure.after else room
    yield from step_lines(failure.steps, failure.results, difference, share)
    if difference:
        expected, actual, where = excerpts.contrast(difference, room // 6)
        if difference.at:
            yield f"  at        {describe_path(difference.at)}"
        yield f"  expected  {style(expected, fg='green')}"
        yield f"  actual    {style(actual, fg='red')}"
        if where:
            yield f"            {where}"


def step_lines(
    steps: Sequence[Mapping[str, Any]],
    results: Sequence[Any],
    difference: Difference | None = None,
    room: int = excerpts.ROOM,
) -> Iterator[str]:
    """Numbered steps with what came back. What is repetitive in a long scenario is folded."""
    for step in excerpts.scenario(steps, results, difference, room):
        if isinstance(step, excerpts.Gap):
            yield f"       {step.described('step')}"
            continue
        fields = ", ".join(f'"{name}": {value}' for name, value in step.fields)
        yield f"  {step.number:>3}. {step.op}" + (f" {{{fields}}}" if fields else "")
        if step.result is not None:
            yield style(f"       -> {step.result}", dim=True)


def _alike(others: Sequence[Symptom]) -> Iterator[str]:
    if others:
        yield f"  {len(others)} more with the same cause (--verbose shows each in full):"
    for name, _, failure in others[:_MOST_ALIKE]:
        said = shortened(printable(excerpts.one_line(failure)), 120)
        detail = f": {said}" if failure.results else ""
        yield f"    {printable(name)}{style(detail, dim=True)}"
    if len(others) > _MOST_ALIKE:
        yield "    …"


def _profile_lines(report: Report, *, with_claims: bool) -> Iterator[str]:
    for profile, claims in report.claims.items():
        checks = checks_of_profile(report, profile)
        tally = wording.tally(checks.values())
        yield f"{printable(profile):<10} {painted(verdict(report, checks), 8)}  {tally}"
        details = (
            {
                "features": claims.features,
                "choices": wording.choices(claims),
                "omits": claims.omits,
            }
            if with_claims
            else {}
        )
        for status in ("error", "fail", "known", "warn", "unsupported"):
            details[status] = [
                f"{id} (a consequence)" if requirement.consequence_of else id
                for id, requirement in report.requirements.items()
                if requirement.profile == profile and requirement.status == status
            ]
        for label, words in details.items():
            if words:
                yield from wrapped(f"{label}: {', '.join(words)}", indent=11)


def house_lines(house: Report, built_in: Report) -> Iterator[str]:
    """The verdict on the house rules, and why."""
    yield f"House rules: {painted(house.verdict)}. {wording.HOUSE}"
    why = [] if house.verdict == "conforms" else [wording.why_house_verdict(house)]
    for sentence in (*why, *wording.house_caveats(house, built_in)):
        yield from wrapped(sentence)


def _summary(report: Report, house: Sequence[Report]) -> Iterator[str]:
    yield from _profile_lines(report, with_claims=True)
    yield ""
    for part in house:
        yield from _profile_lines(part, with_claims=False)
        yield from house_lines(part, report)
        yield ""
    yield from map(printable, wording.caveats(report))
    if report.verdict != "conforms":
        yield from wrapped(wording.why_verdict(report), indent=0)
    yield (
        f"{printable(wording.subject(report))}: {painted(report.verdict)} "
        f"({wording.counted(report.totals.scenarios, 'scenario')}, "
        f"edition {wording.edition(report)}, {wording.effort(report)}, seed {report.run.seed})"
    )


def wrapped(text: str, indent: int = 2) -> list[str]:
    return textwrap.wrap(
        printable(" ".join(text.split())),
        100,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + 2),
        break_on_hyphens=False,
        break_long_words=False,
    )
