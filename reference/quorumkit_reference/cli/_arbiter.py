"""The arbiter's files and output. What it does not use in a file is a warning, not an error."""

import math
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from _quorumkit_common.yaml_writer import yaml_for_programs
from _quorumkit_common.yamlfile import Located, parse_yaml
from quorumkit_reference.gate import DEFAULT_ROLES, Decision, InvalidPanel, Knobs, Roster, Vote
from quorumkit_reference.protocol.gate import (
    arbiter_for,
    knobs_from,
    result_of,
    roster_from,
    vote_from,
)

_VARIATION_SELECTORS = dict.fromkeys((0xFE0E, 0xFE0F))


class _Listing:
    """The list in `text`, bare or under `key`. Raises `FileProblem` if there is none."""

    def __init__(self, text: str, path: Path, key: str) -> None:
        self.path = path
        self.document = entries = parse_yaml(text, path)
        self._text = text
        self._key = key
        self._line = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
        if isinstance(entries, Located):
            self._line = entries.line_of(key)
            entries = entries.get(key)
        if not isinstance(entries, list):
            cause = f"expected a list, bare or under the key `{key}`; start each entry with `- `"
            raise FileProblem(path, self._line, cause)
        self.entries: list[Any] = entries

    def problem(self, refusal: InvalidPanel, index: int | None) -> FileProblem:
        line = self._line if index is None else self._line_of(index, refusal.field)
        return FileProblem(self.path, line, f"{refusal.code}: {refusal}")

    def _line_of(self, index: int, field: str | None) -> int:
        entry = self.entries[index]
        if isinstance(entry, Located):
            return entry.line_of(field) if field else entry.line
        # Only a mapping remembers its line, so any other entry is looked up again.
        with suppress(yaml.YAMLError, KeyError):
            node: Any = yaml.compose(self._text, yaml.BaseLoader)
            if isinstance(node, yaml.MappingNode):
                node = {key.value: value for key, value in node.value}[self._key]
            return int(node.value[index].start_mark.line) + 1
        return self._line


def _votes_in(listing: _Listing) -> list[Vote]:
    votes = []
    for index, entry in enumerate(listing.entries):
        try:
            votes.append(vote_from(_as_meant(entry) if isinstance(entry, dict) else entry))
        except InvalidPanel as refusal:
            raise listing.problem(refusal, index) from None
    return votes


def _name_as_text(name: object) -> object:
    """A name of digits needs no quotes. Other numbers do, as `1.10` would lose its spelling."""
    return str(name) if type(name) is int else name


def _as_meant(entry: dict[str, Any]) -> dict[str, Any]:
    """Undoes what YAML and emoji keyboards do to a vote."""
    vote = {**entry, "role": _name_as_text(entry.get("role"))}
    if isinstance(vote.get("argument"), int | float):
        vote["argument"] = str(vote["argument"])
    for field in ("cost", "complexity"):
        if isinstance(vote.get(field), str):
            vote[field] = vote[field].translate(_VARIATION_SELECTORS)
    return vote


_MAX_BYTES = 2**20

_DEFAULT_NAMES = frozenset(role.name for role in DEFAULT_ROLES)


class PanelReader:
    """Reads the roster, the knobs and the votes, and gathers the warnings about them."""

    def __init__(self, choices: Mapping[str, str]) -> None:
        self._choices = choices
        self.warnings: list[FileProblem] = []

    def decide(self, *, votes: Path, roster: Path, gate: Path | None) -> Decision:
        """Raises `FileProblem` for the first refusal, in the order of the specification."""
        panel = self._roster(roster)
        arbiter = arbiter_for(panel, self._knobs(gate) if gate else Knobs(), self._choices)
        listing = self._listing(votes, "votes")
        try:
            decision = arbiter.decide(_votes_in(listing))
        except InvalidPanel as refusal:
            raise listing.problem(refusal, refusal.index) from None
        for entry in listing.entries:
            self._warn_of_others(votes, entry, Vote.__struct_fields__)
        return decision

    def _roster(self, path: Path) -> Roster:
        listing = self._listing(path, "roster")
        for entry in listing.entries:
            if isinstance(entry, Located):
                entry["name"] = _name_as_text(entry.get("name"))
        try:
            roster = roster_from(listing.entries)
        except InvalidPanel as refusal:
            raise listing.problem(refusal, refusal.index) from None
        for entry in listing.entries:
            if entry["name"] in _DEFAULT_NAMES:
                self._warn_of_others(path, entry, ("name", "group"))
            else:
                self._warn_of_others(path, entry, ("name", "group", "path"))
                role_file = _role_file_of(entry, path)
                _check_role_file(_text(role_file), role_file, entry["name"], entry["group"])
        return roster

    def _knobs(self, path: Path) -> Knobs:
        document = parse_yaml(_text(path), path)
        settings = _settings_in(document, path)
        self._warn_of_others(path, document, ("gate",))
        if not settings:
            self.warnings.append(FileProblem(path, settings.line, "no knob is set"))
        try:
            return knobs_from(settings)
        except InvalidPanel as refusal:
            line = settings.line_of(refusal.field or "")
            raise FileProblem(path, line, f"{refusal.code}: {refusal}") from None

    def _listing(self, path: Path, key: str) -> _Listing:
        listing = _Listing(_text(path), path, key)
        if isinstance(listing.document, Located):
            self._warn_of_others(path, listing.document, (key,))
        return listing

    def _warn_of_others(self, path: Path, mapping: Located, used: Collection[str]) -> None:
        self.warnings += [
            FileProblem(path, mapping.line_of(key), f"the key {key!r} is not used")
            for key in mapping
            if key not in used
        ]


def _text(path: Path) -> str:
    return read_text(path, limit=_MAX_BYTES)


def _settings_in(document: object, path: Path) -> Located:
    """The mapping under `gate`. A knob in the wrong place would leave its default in force."""
    cause = "invalid-gate: no knob is under the key `gate`"
    if not isinstance(document, Located):
        raise FileProblem(path, 1, cause)
    for key in document:
        if key in Knobs.__struct_fields__:
            cause = f"invalid-gate: the knob {key} must be indented under the key `gate`"
            raise FileProblem(path, document.line_of(key), cause)
    settings = document.get("gate")
    if not isinstance(settings, Located):
        raise FileProblem(path, document.line_of("gate"), cause)
    return settings


def _role_file_of(entry: Located, roster: Path) -> Path:
    name, path = entry["name"], entry.get("path")
    if not isinstance(path, str):
        cause = f"{name!r} is not a default role, so it needs a `path` to its role file"
    elif Path(path).name != f"{name}.md":
        cause = f"the role file {path!r} must be named {name}.md"
    elif not os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises on too long a name)
        cause = f"the role file {path!r} does not exist"
    else:
        return Path(path)
    raise FileProblem(roster, entry.line_of("path"), f"invalid-roster: {cause}")


_SECTION = re.compile(r"##? ")
_PROMPT, _EXAMPLE = "## Role Prompt", "## Example Vote"


def _check_role_file(text: str, path: Path, name: str, group: str) -> None:
    """Raises `FileProblem` for the first of the five parts that is absent or wrong (GAT-25)."""
    from markdown_it import MarkdownIt

    # Only fences are parsed. The other parts are whole lines, wherever they stand outside one.
    tokens = MarkdownIt("zero").enable("fence").parse(text)
    fences = {each.map[0] + 1: each for each in tokens if each.type == "fence" and each.map}
    fenced = {index for each in fences.values() for index in range(*each.map or ())}
    prose = [
        (n + 1, " ".join(line.split()))
        for n, line in enumerate(text.split("\n"))
        if n not in fenced
    ]
    first_lines = {words: number for number, words in reversed(prose)}
    for label, value in (("Name", name), ("Group", group), ("Output Schema Version", "1")):
        _check_line(prose, path, f"**{label}:**", value)
    for heading in (_PROMPT, _EXAMPLE):
        if heading not in first_lines:
            raise FileProblem(path, None, f"the role file lacks the heading `{heading}`")
    start = first_lines[_EXAMPLE]
    end = next(
        (n for n, words in prose if n > start and _SECTION.match(words) and words != _EXAMPLE),
        math.inf,
    )
    line = next((number for number in fences if start < number < end), None)
    if line is None or not fences[line].content.strip():
        raise FileProblem(path, start, f"`{_EXAMPLE}` needs a fenced block with a vote")
    # The blank lines make the YAML's line numbers those of the file.
    if len(_votes_in(_Listing("\n" * line + fences[line].content, path, "votes"))) != 1:
        raise FileProblem(path, line, "the example must be a list of just one vote")


def _check_line(prose: list[tuple[int, str]], path: Path, label: str, value: str) -> None:
    wanted = " ".join([label, *value.split()])
    if all(words != wanted for _, words in prose):
        line = next((number for number, words in prose if words.startswith(label)), None)
        cause = "this line must be" if line else "the role file lacks the line"
        raise FileProblem(path, line, f"{cause} `{wanted}`")


def render(decision: Decision, *, explain: bool) -> str:
    """A decision as block YAML, in the same bytes each time (GAT-21, GAT-22)."""
    result = result_of(decision)
    if not explain:
        del result["gates"]
    return yaml_for_programs(result, indent=4)
