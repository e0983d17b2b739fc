"""A YAML list in a file, which knows where a refused entry stands."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from quorumkit_reference.gate import InvalidPanel, Vote
from quorumkit_reference.protocol.gate import vote_from
from quorumkit_reference.yamlfile import FileProblem, Located, parse_yaml

_VARIATION_SELECTORS = dict.fromkeys((0xFE0E, 0xFE0F))


class Listing:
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


def votes_in(listing: Listing) -> list[Vote]:
    votes = []
    for index, entry in enumerate(listing.entries):
        try:
            votes.append(vote_from(_as_meant(entry) if isinstance(entry, dict) else entry))
        except InvalidPanel as refusal:
            raise listing.problem(refusal, index) from None
    return votes


def name_as_text(name: object) -> object:
    """A name of digits needs no quotes. Other numbers do, as `1.10` would lose its spelling."""
    return str(name) if type(name) is int else name


def _as_meant(entry: dict[str, Any]) -> dict[str, Any]:
    """Undoes what YAML and emoji keyboards do to a vote."""
    vote = {**entry, "role": name_as_text(entry.get("role"))}
    if isinstance(vote.get("argument"), int | float):
        vote["argument"] = str(vote["argument"])
    for field in ("cost", "complexity"):
        if isinstance(vote.get(field), str):
            vote[field] = vote[field].translate(_VARIATION_SELECTORS)
    return vote
