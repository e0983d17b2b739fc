"""The renderer for each ending of a file name."""

from pathlib import Path
from pkgutil import resolve_name

from quorumkit.errors import BadUsage, unknown
from quorumkit.reporting.model import Report
from quorumkit.reporting.storage import write_whole

# By name, so that a run imports only the renderers that it uses.
_RENDERERS = {
    ".json": "quorumkit.reporting.storage:to_json",
}


def check_destination(path: Path) -> None:
    """Raises `BadUsage` now for what would otherwise fail after a long run."""
    if path.suffix.lower() not in _RENDERERS:
        raise BadUsage(f"{path}: {unknown('ending of a report:', path.suffix, _RENDERERS)}")
    if path.is_dir():
        raise BadUsage(f"{path}: is a folder, and a report is a file")


def write_report(report: Report, path: Path) -> None:
    check_destination(path)
    write_whole(path, resolve_name(_RENDERERS[path.suffix.lower()])(report))
