"""Checks the five parts of a custom role's Markdown file (GAT-25)."""

import re
from pathlib import Path
from typing import NamedTuple

from quorumkit_reference.cli._listing import Listing, votes_in
from quorumkit_reference.textfile import FileProblem

_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_SECTION = re.compile(r"##? ")
_PROMPT, _EXAMPLE = "## Role Prompt", "## Example Vote"


class _Block(NamedTuple):
    heading: str
    fence_line: int
    lines: list[str]


def check_role_file(text: str, path: Path, name: str, group: str) -> None:
    """Raises `FileProblem` for the first part that is absent or wrong."""
    prose, blocks = _split(text)
    for label, value in (("Name", name), ("Group", group), ("Output Schema Version", "1")):
        _check_line(prose, path, f"**{label}:**", value)
    for heading in (_PROMPT, _EXAMPLE):
        if heading not in prose:
            raise FileProblem(path, None, f"the role file lacks the heading `{heading}`")
    examples = [block for block in blocks if block.heading == _EXAMPLE]
    if not examples or not "".join(examples[0].lines).strip():
        raise FileProblem(path, prose[_EXAMPLE], f"`{_EXAMPLE}` needs a fenced block with a vote")
    _check_example(examples[0], path)


def _split(text: str) -> tuple[dict[str, int], list[_Block]]:
    """The number of each line outside a fence, by its words; and the fenced blocks."""
    prose: dict[str, int] = {}
    blocks: list[_Block] = []
    heading = fence = ""
    for number, line in enumerate(text.split("\n"), 1):
        words = " ".join(line.split())
        if fence and words.startswith(fence) and not words.strip(fence):
            fence = ""
        elif fence:
            blocks[-1].lines.append(line)
        elif opening := _FENCE.match(line):
            fence = opening[1]
            blocks.append(_Block(heading, number, []))
        else:
            prose.setdefault(words, number)
            heading = words if _SECTION.match(words) else heading
    return prose, blocks


def _check_line(prose: dict[str, int], path: Path, label: str, value: str) -> None:
    wanted = " ".join([label, *value.split()])
    if wanted not in prose:
        line = next((number for words, number in prose.items() if words.startswith(label)), None)
        cause = "this line must be" if line else "the role file lacks the line"
        raise FileProblem(path, line, f"{cause} `{wanted}`")


def _check_example(block: _Block, path: Path) -> None:
    # The blank lines make the YAML's line numbers those of the file.
    listing = Listing("\n" * block.fence_line + "\n".join(block.lines), path, "votes")
    if len(votes_in(listing)) != 1:
        raise FileProblem(path, block.fence_line, "the example must be a list of just one vote")
