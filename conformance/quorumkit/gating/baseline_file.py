"""The baseline file, format 1."""

from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from quorumkit._yaml import to_yaml
from quorumkit.errors import FileProblem, unknown
from quorumkit.reporting.model import Depth, Fingerprint
from quorumkit.reporting.storage import write_whole
from quorumkit_reference.yamlfile import Located, read_yaml

FORMAT = 1
_HEADER = """\
# Known failures and unsupported checks. Give any entry a `reason`: `--update-baseline` rewrites
# the file and keeps each reason, but no comment.
"""


class Entry(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    status: Literal["fail", "warn", "unsupported"] | None = None
    """`None`, in an entry that a person added, stands for any of the three."""
    reason: str | None = None
    depth: Depth = "standard"
    seed: int = 0
    unsupported: int | None = None
    cases: Fingerprint | None = None


class Claimed(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    features: list[str] = []
    choices: dict[str, str] = {}


class Baseline(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    claims: dict[str, Claimed] = {}
    checks: dict[str, Entry] = {}


_Part = TypeVar("_Part", Entry, Claimed)


def read_baseline(path: Path) -> Baseline:
    """Raises `FileProblem`."""
    if not path.exists():
        raise FileProblem(path, None, "there is no such baseline; write it with --update-baseline")
    document = read_yaml(path)
    if type(document) is Located and document.get("format", FORMAT) != FORMAT:
        cause = f"format {document['format']!r:.40} is not {FORMAT}; upgrade quorumkit"
        raise FileProblem(path, document.line_of("format"), cause)
    _require_keys(document, Baseline, path, 1)
    return Baseline(
        claims=_section(document, "claims", Claimed, path),
        checks=_section(document, "checks", Entry, path),
    )


def write_baseline(baseline: Baseline, path: Path) -> None:
    if path.suffix.lower() == ".json":
        write_whole(path, msgspec.json.format(msgspec.json.encode(baseline)).decode() + "\n")
    else:
        write_whole(path, _HEADER + to_yaml(baseline, compact=False))


def _section(document: Located, key: str, kind: type[_Part], path: Path) -> dict[str, _Part]:
    section = document.get(key) or Located()
    if type(section) is not Located:
        raise FileProblem(path, document.line_of(key), f"`{key}` must be a mapping")
    parts = {}
    for name, written in section.items():
        line = section.line_of(name)
        if written is not None:
            _require_keys(written, kind, path, line)
        try:
            parts[name] = msgspec.convert(dict(written or {}), kind)
        except msgspec.ValidationError as error:
            raise FileProblem(path, line, str(error)) from None
    return parts


def _require_keys(written: Any, kind: type[msgspec.Struct], path: Path, line: int) -> None:
    keys = kind.__struct_fields__
    if type(written) is not Located:
        raise FileProblem(path, line, f"expected a mapping, with any of the keys {', '.join(keys)}")
    for key in written:
        if key not in keys:
            raise FileProblem(path, written.line_of(key), unknown("key", key, keys))
