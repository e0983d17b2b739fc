"""Lays out a step as files in a fresh working directory."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from quorumkit.plugin import Step
from quorumkit.profiles.gate.command._names import renamed
from quorumkit.profiles.gate.command._yaml import dump
from quorumkit.profiles.gate.panels import vote
from quorumkit.profiles.gate.vocabulary import DEFAULT_ROLES

_SEED = "# An idea\n\nLet people export their reports.\n"
_SYNTAX_ERROR = "broken: [never closed\n"


@contextlib.contextmanager
def laid_out(step: Step) -> Iterator[tuple[Path, list[str]]]:
    """The directory, and the options that name its files."""
    files, options = _layout(renamed(step))
    with tempfile.TemporaryDirectory(prefix="quorumkit-gate-") as name:
        directory = Path(name).absolute()
        for path, text in files.items():
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_bytes(text.encode())
        yield directory, options


def _layout(step: Step) -> tuple[dict[str, str], list[str]]:
    roster, files = _roster(step)
    texts = {
        "votes.yaml": dump(step["votes"]),
        "roster.yaml": dump({"roster": roster}),
        # A command may refuse a gate file with no knob, and leaving it out means the same.
        **({"gate.yaml": dump({"gate": step["gate"]})} if step.get("gate") else {}),
        "seed.md": step.get("seed", _SEED),
    }
    options = []
    for name, text in texts.items():
        path = PurePosixPath(step.get("folder", ""), name)
        if step.get("omit") != path.stem:
            options += [f"--{path.stem}", str(path)]
        if step.get("delete") != path.stem:
            files[str(path)] = text + _SYNTAX_ERROR if step.get("garble") == path.stem else text
    return files, options


def _roster(step: Step) -> tuple[list[dict[str, str]], dict[str, str]]:
    """The entries with their paths, and the role files. Any damage is to the last of those."""
    entries = [dict(entry) for entry in step["roster"]]
    own = [entry for entry in entries if entry["name"] not in DEFAULT_ROLES]
    files = {}
    for seat, entry in enumerate(own, 1):
        # A folder each, since two entries may share a name.
        entry["path"] = f"roles/{seat}/{entry['name']}.md"
        is_last = seat == len(own)
        if not (is_last and step.get("delete") == "role"):
            lacking = step.get("role_file_lacks") if is_last else None
            files[entry["path"]] = _role_file(entry["name"], entry["group"], lacking)
    return entries, files


def _role_file(name: str, group: str, lacking: str | None) -> str:
    parts = {
        "name": f"**Name:** {name}\n",
        "group": f"**Group:** {group}\n",
        "version": "**Output Schema Version:** 1\n",
        "prompt": "\n## Role Prompt\n\nJudge the idea from where you stand.\n",
        "example": f"\n## Example Vote\n\n```yaml\n{dump([vote(name)])}```\n",
    }
    return "".join(text for part, text in parts.items() if part != lacking)
