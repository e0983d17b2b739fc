"""Reads stored reports, and writes a report in the format that its file name asks for."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from quorumkit._kit.errors import BadUsage, unknown
from quorumkit._kit.report.house import parts
from quorumkit._kit.report.model import FORMAT, Cause, Report

MAX_REPORT_BYTES = 256 * 2**20
_ONE_A_LINE = ("checks", "requirements", "specifications")
_encode = msgspec.json.Encoder().encode


def to_json(report: Report) -> str:
    """Writes one check a line, so that a diff of two reports shows the checks that changed."""
    document = msgspec.structs.asdict(report)
    # A certificate has the digest of a report from before these keys.
    if not report.not_run:
        del document["not_run"]
    if report.causes is None:
        del document["causes"]
    if report.house is None:
        del document["house"]
    # It is put together as bytes, since one emoji makes Python's text four times as large.
    members = (b'  "%b": %b' % (key.encode(), _member(key, part)) for key, part in document.items())
    return (b"{\n%b\n}\n" % b",\n".join(members)).decode()


def _member(key: str, value: Any) -> bytes:
    if key in _ONE_A_LINE and value:
        lines = (b"%b: %b" % (_encode(name), _one_line(part)) for name, part in value.items())
        return b"{\n    %b\n  }" % b",\n    ".join(lines)
    if key == "causes" and value:
        return b"[\n    %b\n  ]" % b",\n    ".join(map(_one_line, value))
    return _one_line(value)


def _one_line(value: Any) -> bytes:
    return msgspec.json.format(_encode(value), indent=0)


def read_report(path: Path) -> Report:
    """Raises `FileProblem` for a report that is damaged, or of a later format."""
    text = read_text(path, limit=MAX_REPORT_BYTES)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise FileProblem(path, error.lineno, f"is not a JSON report: {error.msg}") from None
    except (RecursionError, ValueError):
        raise FileProblem(path, None, "is not a report: a value is too deep or too long") from None
    return report_from(document, path)


def report_from(document: Any, path: Path) -> Report:
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int:
        raise FileProblem(path, None, "is not a quorumkit report: it has no `format` number")
    if version != FORMAT:
        cause = f"has the format {version}, and this kit reads format {FORMAT}; upgrade quorumkit"
        raise FileProblem(path, None, cause)
    try:
        # By way of JSON, which refuses half an emoji.
        report = msgspec.json.decode(msgspec.json.encode(document), type=Report)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise FileProblem(path, None, f"is a damaged report: {error}") from None
    for part in parts(report):
        _require_consistent(part, path)
    return report


def _require_consistent(report: Report, path: Path) -> None:
    for name, check in report.checks.items():
        ids = set(check.requirements).union(*(each.requirements for each in check.failures))
        for id in ids - report.requirements.keys():
            raise FileProblem(path, None, f"is a damaged report: {name!r} names no known {id!r}")
    for number, each in enumerate(report.causes or (), 1):
        if not _fits(each, report):
            problem = f"is a damaged report: cause {number} names what the report does not have"
            raise FileProblem(path, None, problem)


def _fits(cause: Cause, report: Report) -> bool:
    checks = report.checks
    return (
        bool(cause.failures)
        and all(
            name in checks and 0 <= n < len(checks[name].failures) for name, n in cause.failures
        )
        and {*cause.checks} <= checks.keys()
        and {*cause.requirements, *cause.consequences} <= report.requirements.keys()
    )


def write_whole(path: Path, text: str) -> None:
    """Writes the file atomically, and makes its folder if that is missing."""
    data = text.encode(errors="backslashreplace")
    with _writing(path):
        if _is_special(path):
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with _temporary_in(target.parent) as temporary:
            temporary.write_bytes(data)
            temporary.replace(target)


def require_writable(path: Path) -> None:
    """Raises `BadUsage` if `write_whole` would, so that this is known before a long run."""
    with _writing(path):
        if not _is_special(path):
            nearest = next(folder for folder in path.resolve().parents if folder.exists())
            with _temporary_in(nearest) as temporary:
                temporary.touch()


def remove(path: Path) -> None:
    """Removes the file that `write_whole` would replace. A link to it stays."""
    with _writing(path):
        path.resolve().unlink(missing_ok=True)


def _is_special(path: Path) -> bool:
    """Whether it is a pipe or a device, which must be written to and not replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadUsage(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def _temporary_in(folder: Path) -> Iterator[Path]:
    temporary = folder / f".quorumkit-{os.getpid()}.tmp"
    try:
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


# By name, so that a run imports only the renderers that it uses.
_RENDERERS = {
    ".json": "quorumkit._kit.report.storage:to_json",
    ".html": "quorumkit._kit.report.html:to_html",
    ".md": "quorumkit._kit.report.markdown:to_markdown",
    ".xml": "quorumkit._kit.report.junit:to_junit",
    ".svg": "quorumkit._kit.report.badge:to_badge",
}
MATRIX_RENDERERS = {
    ".html": "quorumkit._kit.report.html:matrix_to_html",
    ".md": "quorumkit._kit.report.matrix:matrix_to_markdown",
}


def check_destination(path: Path, renderers: Mapping[str, str] = _RENDERERS) -> None:
    """Raises `BadUsage` now for what would otherwise fail after a long run."""
    if path.suffix.lower() not in renderers:
        raise BadUsage(f"{path}: {unknown('ending of a report:', path.suffix, renderers)}")
    if path.is_dir():
        raise BadUsage(f"{path}: is a folder, and a report is a file")


def write_report(report: Report, path: Path) -> None:
    write(report, path, _RENDERERS)


def write(content: object, path: Path, renderers: Mapping[str, str]) -> None:
    check_destination(path, renderers)
    write_whole(path, resolve_name(renderers[path.suffix.lower()])(content))
