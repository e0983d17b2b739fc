"""Writes JSON values as YAML that readers of version 1.1 and of version 1.2 understand alike."""

import re
import sys
from typing import Any

import msgspec
import yaml

_KEYWORDS = frozenset({"y", "yes", "n", "no", "true", "false", "on", "off", "null", "inf", "nan"})
"""Words that some reader takes for a boolean, a null or a number."""


class _ForPeople(yaml.SafeDumper):
    unquoted = r"[A-Za-z_$][ -~]*"

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)  # A list is indented under its key.

    def represent_text(self, text: str) -> yaml.ScalarNode:
        is_plain = re.fullmatch(self.unquoted, text) and text.lower() not in _KEYWORDS
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_plain else '"')


_ForPeople.add_representer(str, _ForPeople.represent_text)


class _ForPrograms(_ForPeople):
    # Emoji stay unquoted, since PyYAML would write them as escapes inside quotes.
    unquoted = "[A-Za-z][A-Za-z0-9_-]*|[\U0001f300-\U0001faff]+"


def yaml_for_people(document: Any, *, compact: bool) -> str:
    """YAML to edit. With `compact`, a list or mapping of plain values stands on one line."""
    return _dump(document, _ForPeople, default_flow_style=None if compact else False, width=100)


def yaml_for_programs(document: Any, *, indent: int = 2) -> str:
    """The simplest block YAML: each value is on one line, and in quotes unless it is one word."""
    return _dump(document, _ForPrograms, indent=indent, width=sys.maxsize)


def _dump(document: Any, dumper: type[yaml.SafeDumper], **style: Any) -> str:
    # The copy shares no parts, which would be written as anchors and aliases.
    copy = msgspec.json.decode(msgspec.json.encode(document))
    text: str = yaml.dump(copy, Dumper=dumper, sort_keys=False, allow_unicode=True, **style)
    return text
