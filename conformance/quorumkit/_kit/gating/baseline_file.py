"""The baseline file. Format 2 is written, and format 1 is read too."""

import re
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec.structs import replace

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.yaml_writer import yaml_for_people
from _quorumkit_common.yamlfile import Located, read_yaml
from quorumkit._kit.editions import DRAWS
from quorumkit._kit.errors import unknown
from quorumkit._kit.report.model import Depth, Fingerprint
from quorumkit._kit.report.storage import write_whole

FORMAT = 2
_HEADER = """\
# Known failures. A run is excused only for the wrong answers that are recorded here.
# To say why, give an entry a `reason`, or cover many with one under `reasons`:
#
#   reasons:
#     - reason: Our bylaws let the chair break a tie
#       covers: [ID, CHECK STRING, PROFILE]  # any number of each
#
# `--update-baseline` rewrites the file. It keeps each reason, but no comment.
"""
_BEFORE_RECORDINGS = "\n# For the kit to read: just which generated cases failed, and how.\n"


class _Part(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    pass


class Claimed(_Part, frozen=True, kw_only=True):
    features: list[str] = []
    choices: dict[str, str] = {}


class Reason(_Part, frozen=True, kw_only=True):
    reason: str
    covers: list[str]


class Entry(_Part, frozen=True, kw_only=True):
    status: Literal["fail", "warn", "unsupported"] | None = None
    """`None`, in an entry that a person added, stands for any of the three."""
    reason: str | None = None
    any_answer: bool = False
    """Set by a person, for wrong answers that differ from run to run. The cases must not."""
    rows: dict[str, list[str]] = {}
    """Of a fixture: the wrong answers in each row, by the row's digest."""
    depth: Depth = "standard"
    seed: int = 0
    failed: int | None = None
    unsupported: int | None = None
    kinds: list[str] = []
    cases: Fingerprint | None = None
    """All that format 1 recorded. It stays until the check is run and recorded afresh."""

    def allows(self, status: str) -> bool:
        """An entry for what is unsupported excuses no failure, and the other way round."""
        return not self.status or (self.status == "unsupported") == (status == "unsupported")


class Recording(_Part, frozen=True, kw_only=True):
    """The exact failures of a generated check. They are written at the end of the file."""

    digest: str
    population: str
    answers: str


class Baseline(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    edition: int = 1
    claims: dict[str, Claimed] = {}
    reasons: list[Reason] = []
    checks: dict[str, Entry] = {}
    recordings: dict[str, Recording] = {}


_Kind = TypeVar("_Kind", bound=_Part)


def read_baseline(path: Path) -> Baseline:
    """Reads a baseline of either format. Raises `FileProblem`."""
    if not path.exists():
        raise FileProblem(path, None, "there is no such baseline; write it with --update-baseline")
    document = read_yaml(path)
    for key, known in (("format", (1, FORMAT)), ("edition", tuple(DRAWS))):
        number = document.get(key, 1) if type(document) is Located else 1
        if type(number) is not int:
            cause = f"`{key}` must be a whole number, without quotes"
            raise FileProblem(path, document.line_of(key), cause)
        if number not in known:
            cause = f"{key} {number} is not one from 1 to {max(known)}; upgrade quorumkit"
            raise FileProblem(path, document.line_of(key), cause)
    _require_keys(document, Baseline, path, 1)
    reasons = document.get("reasons") or []
    if type(reasons) is not list:
        raise FileProblem(path, document.line_of("reasons"), "`reasons` must be a list")
    return Baseline(
        format=document.get("format", 1),
        edition=document.get("edition", 1),
        claims=_section(document, "claims", Claimed, path),
        reasons=[_part(each, Reason, path, document.line_of("reasons")) for each in reasons],
        checks=_section(document, "checks", Entry, path),
        recordings={
            name: replace(each, answers="".join(each.answers.split()))
            for name, each in _section(document, "recordings", Recording, path).items()
        },
    )


def write_baseline(baseline: Baseline, path: Path) -> None:
    document = {key: part for key, part in msgspec.structs.asdict(baseline).items() if part}
    if path.suffix.lower() == ".json":
        write_whole(path, msgspec.json.format(msgspec.json.encode(document)).decode() + "\n")
        return
    # The spaces let YAML fold a long value.
    recordings = {
        name: replace(each, answers=" ".join(re.findall(".{1,96}", each.answers)))
        for name, each in document.pop("recordings", {}).items()
    }
    text = _HEADER + yaml_for_people(document, compact=False)
    if recordings:
        text += _BEFORE_RECORDINGS + yaml_for_people({"recordings": recordings}, compact=False)
    write_whole(path, text)


def _section(document: Located, key: str, kind: type[_Kind], path: Path) -> dict[str, _Kind]:
    section = document.get(key) or Located()
    if type(section) is not Located:
        raise FileProblem(path, document.line_of(key), f"`{key}` must be a mapping")
    return {name: _part(each, kind, path, section.line_of(name)) for name, each in section.items()}


def _part(written: Any, kind: type[_Kind], path: Path, line: int) -> _Kind:
    if written is not None:
        _require_keys(written, kind, path, line)
    try:
        return msgspec.convert(dict(written or {}), kind)
    except msgspec.ValidationError as error:
        raise FileProblem(path, line, str(error)) from None


def _require_keys(written: Any, kind: type[msgspec.Struct], path: Path, line: int) -> None:
    keys = kind.__struct_fields__
    if type(written) is not Located:
        raise FileProblem(path, line, f"expected a mapping, with any of the keys {', '.join(keys)}")
    for key in written:
        if key not in keys:
            raise FileProblem(path, written.line_of(key), unknown("key", key, keys))
