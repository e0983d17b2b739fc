"""The renderer for each ending of a file name."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name

from quorumkit.errors import BadUsage, unknown
from quorumkit.reporting.model import Report
from quorumkit.reporting.storage import write_whole

# By name, so that a run imports only the renderers that it uses.
_RENDERERS = {
    ".json": "quorumkit.reporting.storage:to_json",
    ".html": "quorumkit.reporting.html:to_html",
    ".md": "quorumkit.reporting.markdown:to_markdown",
    ".xml": "quorumkit.reporting.junit:to_junit",
    ".svg": "quorumkit.reporting.badge:to_badge",
}
MATRIX_RENDERERS = {
    ".html": "quorumkit.reporting.html:matrix_to_html",
    ".md": "quorumkit.reporting.matrix:matrix_to_markdown",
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
