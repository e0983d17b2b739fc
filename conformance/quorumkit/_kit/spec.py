"""Reads the requirements of a specification from its Markdown.

A requirement is a list item that begins ``- **THR-18** (MUST; feature `validation`)``.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from msgspec import Struct

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text, skim_text
from quorumkit._kit.profile import Level
from quorumkit._kit.values import Choices

_BLOCKS = MarkdownIt("zero").enable(["list", "fence", "heading"]).disable("inline")
_START = re.compile(r"[-*+]\s+\*\*([A-Z][A-Z0-9]*-[0-9]+)\*\*(.*)")
_LOOK_ALIKE = re.compile(r"[^A-Za-z]*[A-Z][A-Z0-9]*-[0-9]+\W*\((MUST|SHOULD)")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_HEADING = re.compile(r"Profile\s+`([^`]*)`.*")
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_TAG = re.compile(r"\s*\((MUST|SHOULD)(;[^()]*)?\)(.*)", re.DOTALL)
_FEATURES = re.compile(r"features? (`[\w-]+`(, `[\w-]+`)*)")
_CHOICE = re.compile(r"choice `([\w-]+): ([\w-]+)`")


class Requirement(Struct, frozen=True):
    id: str
    level: Level
    text: str
    features: frozenset[str]
    choices: Choices
    line: int
    last_line: int


class Spec(Struct, frozen=True, dict=True):
    path: Path
    markdown: str

    @cached_property
    def requirements(self) -> Mapping[str, Requirement]:
        """They are read when first needed, since a rerun needs those of one profile only."""
        return requirements_in(self.markdown, self.path)

    @property
    def code_words(self) -> set[str]:
        """The words that it sets as code."""
        return set(re.findall(r"[\w-]{2,}", " ".join(re.findall(r"`([^`\n]+)`", self.markdown))))


def profile_name(markdown: str, path: Path) -> tuple[str, int]:
    """The name in the first heading, and its line. Raises `FileProblem`."""
    wanted = "the first heading must name the profile, as in: # Profile `my-name`"
    for opening, inline in pairwise(_BLOCKS.parse(markdown)):
        if opening.type == "heading_open" and opening.map:
            line = opening.map[0] + 1
            if not (found := _HEADING.fullmatch(inline.content)):
                raise FileProblem(path, line, wanted)
            if not _NAME.fullmatch(found[1]):
                cause = "a profile's name is lower-case words joined by hyphens"
                raise FileProblem(path, line, f"{cause}, not {found[1]!r:.80}")
            return found[1], line
    raise FileProblem(path, 1, wanted)


def declared_in(folder: Path) -> str | None:
    """The profile that the folder's `spec.md` names, if it has such a file with such a heading."""
    with suppress(FileProblem):
        return profile_name(skim_text(folder / "spec.md"), folder)[0]
    return None


def read_spec(path: Path) -> Spec:
    return Spec(path, read_text(path))


def requirements_in(markdown: str, path: Path) -> dict[str, Requirement]:
    """Raises `FileProblem`."""
    requirements: dict[str, Requirement] = {}
    for line, id, item in _items(markdown, path):
        if id in requirements:
            raise FileProblem(path, line, f"{id} repeats that on line {requirements[id].line}")
        requirements[id] = _requirement(id, item.rstrip(), path, line)
    if not requirements:
        raise FileProblem(path, 1, "no requirement found; write one as `- **ABC-1** (MUST) Text.`")
    return requirements


def _items(markdown: str, path: Path) -> Iterator[tuple[int, str, str]]:
    """Each requirement's line, its id and the rest of its list item."""
    lines = markdown.split("\n")
    starts = set()
    for token in _BLOCKS.parse(markdown):
        first, end = token.map or (0, 0)
        if token.type == "list_item_open" and (start := _START.match(lines[first])):
            starts.add(first)
            rest = (line.removeprefix("  ") for line in lines[first + 1 : end])
            yield first + 1, start[1], "\n".join([start[2], *rest])
        elif token.type == "inline":
            for index in range(first, end):
                if index not in starts and _LOOK_ALIKE.match(_COLOUR.sub("", lines[index])):
                    raise FileProblem(path, index + 1, _how_to_begin(lines[index]))


def _how_to_begin(line: str) -> str:
    unseen = next((each for each in line.partition("(")[0] if not each.isprintable()), None)
    cause = "a requirement must begin `- **ABC-1** (MUST)`"
    return f"{cause}, and this one has the character U+{ord(unseen):04X}" if unseen else cause


def _requirement(id: str, item: str, path: Path, line: int) -> Requirement:
    tag = _TAG.match(item)
    if not tag or not tag[3].strip():
        raise FileProblem(path, line, f"{id} must be followed by (MUST) or (SHOULD), and its text")
    features: set[str] = set()
    choices: dict[str, str] = {}
    for written in (tag[2] or "").split(";")[1:]:
        condition = " ".join(written.split())
        if named := _FEATURES.fullmatch(condition):
            features.update(named[1].replace("`", "").split(", "))
        elif chosen := _CHOICE.fullmatch(condition):
            choices[chosen[1]] = chosen[2]
        else:
            cause = f"{id} has the condition {condition!r}; write feature `a` or choice `b: c`"
            raise FileProblem(path, line, cause)
    level: Level = "MUST" if tag[1] == "MUST" else "SHOULD"
    last_line = line + item.count("\n")
    return Requirement(id, level, tag[3].strip(), frozenset(features), choices, line, last_line)
