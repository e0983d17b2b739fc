"""Reads the arbiter's files. Whatever it does not use is a warning; the rest, an error."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from quorumkit_reference.cli._listing import Listing, name_as_text, votes_in
from quorumkit_reference.cli._role_file import check_role_file
from quorumkit_reference.gate import DEFAULT_ROLES, Decision, InvalidPanel, Knobs, Roster, Vote
from quorumkit_reference.protocol.gate import arbiter_for, knobs_from, roster_from
from quorumkit_reference.textfile import FileProblem, read_text
from quorumkit_reference.yamlfile import Located, parse_yaml

MAX_BYTES = 2**20

_DEFAULT_NAMES = frozenset(role.name for role in DEFAULT_ROLES)


class PanelReader:
    def __init__(self, choices: Mapping[str, str]) -> None:
        self._choices = choices
        self.warnings: list[FileProblem] = []

    def decide(self, *, votes: Path, roster: Path, gate: Path | None) -> Decision:
        """Raises `FileProblem` for the first refusal, in the order of the specification."""
        panel = self._roster(roster)
        arbiter = arbiter_for(panel, self._knobs(gate) if gate else Knobs(), self._choices)
        listing = self._listing(votes, "votes")
        try:
            decision = arbiter.decide(votes_in(listing))
        except InvalidPanel as refusal:
            raise listing.problem(refusal, refusal.index) from None
        for entry in listing.entries:
            self._warn_of_others(votes, entry, Vote.__struct_fields__)
        return decision

    def _roster(self, path: Path) -> Roster:
        listing = self._listing(path, "roster")
        for entry in listing.entries:
            if isinstance(entry, Located):
                entry["name"] = name_as_text(entry.get("name"))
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
                check_role_file(_text(role_file), role_file, entry["name"], entry["group"])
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

    def _listing(self, path: Path, key: str) -> Listing:
        listing = Listing(_text(path), path, key)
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
    return read_text(path, limit=MAX_BYTES)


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
