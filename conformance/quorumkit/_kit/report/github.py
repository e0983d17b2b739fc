"""Annotations and a job summary for GitHub Actions."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from click import unstyle

from quorumkit._kit.report import excerpts, terminal, wording
from quorumkit._kit.report.causes import Group, causes
from quorumkit._kit.report.display import printable, shortened
from quorumkit._kit.report.grading import blocks
from quorumkit._kit.report.house import parts
from quorumkit._kit.report.markdown import to_markdown
from quorumkit._kit.report.model import CheckReport, Report
from quorumkit._kit.report.rerun import rerun_command

_MOST_OF_A_LEVEL = 10
"""GitHub shows no more for one step."""
_LONGEST_MESSAGE = 4_000
"""GitHub cuts a message at 4,096 characters."""
_ROOM_FOR_STEPS = 2_400
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


class _Annotation(NamedTuple):
    level: str
    title: str
    lines: Sequence[str]
    check: CheckReport | None = None


def publish(report: Report, environ: Mapping[str, str]) -> list[str]:
    """Adds to the job's summary, and returns the annotations to print."""
    if environ.get("GITHUB_ACTIONS") != "true":
        return []
    annotations = [*_add_summary(report, environ), *_annotations(report)]
    return [
        _command(annotation, environ.get("GITHUB_WORKSPACE"), report.run.specs)
        for level in ("error", "warning", "notice")
        for annotation in [a for a in annotations if a.level == level][:_MOST_OF_A_LEVEL]
    ]


def _add_summary(report: Report, environ: Mapping[str, str]) -> list[_Annotation]:
    """Writes the job's summary. Failing to is only a warning, and does not fail the run."""
    if path := environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("a", encoding="utf-8") as summary:
                summary.write(f"\n{to_markdown(report)}")
        except OSError as error:
            return [_Annotation("warning", "No job summary", [f"{path}: {error.strerror}"])]
    return []


def _annotations(report: Report) -> Iterator[_Annotation]:
    if report.interrupted:
        yield _Annotation("error", "Interrupted", [wording.INTERRUPTED])
    if report.not_run:
        yield _Annotation("error", "Not run", _first(report.not_run))
    if report.stale:
        yield _Annotation("error", "The baseline is stale", _first(report.stale))
    for part, prefix in zip(parts(report), ("", "House rules: "), strict=False):
        yield from (each._replace(title=prefix + each.title) for each in _failures(part))


def _failures(report: Report) -> Iterator[_Annotation]:
    for number, group in enumerate(causes(report), 1):
        yield _cause(report, number, group)
    unsupported = [
        name
        for name, check in report.checks.items()
        if check.status == "unsupported" and blocks(check, strict=report.run.strict)
    ]
    if unsupported:
        title = f"Unsupported: {wording.counted(len(unsupported), 'MUST check')}"
        yield _Annotation("error", title, [*wording.not_judged(report), *_first(unsupported)])


def _cause(report: Report, number: int, group: Group) -> _Annotation:
    cause, (name, check, failure) = group.cause, group.lead
    otherwise = "notice" if check.status == "known" else "warning"
    said = [f"{group.lead.status}: {name}", excerpts.one_line(failure)]
    said += [f"{wording.heading(number, cause)}.", *wording.about(cause, report)]
    lines = [shortened(printable(line), 300) for line in said]
    if others := len(cause.checks) - 1:
        lines.append(f"{wording.counted(others, 'more check')} with this cause.")
    lines.append(shortened(f"Run it alone: {rerun_command(report, name)}", 600))
    lines += map(unstyle, terminal.evidence(failure, _ROOM_FOR_STEPS))
    # These come last, since they are the least loss if the message is cut.
    ids = cause.requirements[:4]
    lines += [" ".join([f"{id}:", *report.requirements[id].text.split()]) for id in ids]
    level = "error" if blocks(check, strict=report.run.strict) else otherwise
    return _Annotation(level, f"{', '.join(ids)}: {name}", lines, check)


def _first(lines: Sequence[str], most: int = 10) -> list[str]:
    kept = [shortened(line, _LONGEST_MESSAGE // (most + 1)) for line in lines[:most]]
    return [*kept, *([f"… and {len(lines) - most:,} more"] if lines[most:] else [])]


def _command(annotation: _Annotation, workspace: str | None, specs: Sequence[str]) -> str:
    level, title, lines, check = annotation
    properties = {**_place(check, workspace, specs), "title": shortened(title, 200)}
    head = ",".join(f"{k}={printable(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    message = shortened("\n".join(map(printable, lines)), _LONGEST_MESSAGE)
    return f"::{level} {head}::{message.translate(_IN_MESSAGE)}"


def _place(
    check: CheckReport | None, workspace: str | None, specs: Sequence[str]
) -> dict[str, str]:
    """The file and line of a user's own check. Other checks are not in their repository."""
    if check is None or (check.built_in and check.profile not in specs):
        return {}
    file, _, line = check.source.rpartition(":")
    if file and workspace:
        file = _within(workspace, file)
    return {"file": file, "line": line} if file and line.isdecimal() else {}


def _within(workspace: str, file: str) -> str:
    """The path by which GitHub knows the file, or nothing for a file outside the workspace."""
    try:
        return Path(os.path.realpath(file)).relative_to(os.path.realpath(workspace)).as_posix()
    except ValueError:
        return ""
