"""Writes YAML that people edit, and that any reader takes the same way."""

import re
from typing import Any

import msgspec
import yaml


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        is_plain = re.fullmatch(r"[A-Za-z_$][ -~]*", text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def to_yaml(document: Any, *, compact: bool) -> str:
    """With `compact`, a list or mapping of plain values stands on one line."""
    return yaml.dump(
        msgspec.json.decode(msgspec.json.encode(document)),
        Dumper=_Dumper,
        default_flow_style=None if compact else False,
        sort_keys=False,
        allow_unicode=True,
        width=100,
    )
