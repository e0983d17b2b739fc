"""Reads and replaces one part of a JSON value, which is never changed in place."""

from typing import Any, TypeVar

from quorumkit._kit.values import JsonPath

_Json = TypeVar("_Json")


def part_at(value: Any, path: JsonPath) -> Any:
    return part_at(value[path[0]], path[1:]) if path else value


def with_part(value: _Json, path: JsonPath, part: Any) -> _Json:
    """A copy with this part at the path, whose last key may be new."""
    copy: Any = part
    if path:
        copy = value.copy()  # type: ignore[attr-defined]
        copy[path[0]] = with_part(copy[path[0]], path[1:], part) if path[1:] else part
    changed: _Json = copy
    return changed
