"""A decision as block YAML, the same bytes each time (GAT-21, GAT-22)."""

import re
import sys

import yaml

from quorumkit_reference.gate import Decision
from quorumkit_reference.protocol.gate import result_of

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_NOT_TEXT_TO_SOME_READER = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


def render(decision: Decision, *, explain: bool) -> str:
    result = result_of(decision)
    if not explain:
        del result["gates"]
    return "".join(f"{key}:{_block(value)}\n" for key, value in result.items())


def _block(value: object) -> str:
    if isinstance(value, dict):
        return "".join(f"\n    {key}: {_scalar(item)}" for key, item in value.items())
    if isinstance(value, list):
        return "".join(f"\n    - {_scalar(item)}" for item in value) or " []"
    return f" {_scalar(value)}"


def _scalar(value: object) -> str:
    if not isinstance(value, str):
        return "null" if value is None else str(value).lower()
    if _WORD.fullmatch(value) and value.lower() not in _NOT_TEXT_TO_SOME_READER:
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=sys.maxsize).strip()
