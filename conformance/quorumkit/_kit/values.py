"""The JSON values that pass between the kit and an adapter."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, Final, TypeAlias, TypeGuard, TypeVar

Step: TypeAlias = dict[str, Any]
Steps: TypeAlias = list[Step]
Result: TypeAlias = dict[str, Any]
Results: TypeAlias = list[Result]
Choices: TypeAlias = Mapping[str, str]
JsonPath: TypeAlias = tuple[str | int, ...]

_Json = TypeVar("_Json")

LARGEST_INTEGER = 2**53
"""Every JSON reader holds the integers up to this one exactly."""


class _Absent(Enum):
    ABSENT = "absent"

    def __repr__(self) -> str:
        return "ABSENT"


ABSENT: Final = _Absent.ABSENT
"""Stands for a key that is not there, which is not the same as `null`."""


def replaced(value: Any, texts: Mapping[str, Any]) -> Any:
    """A copy in which each text that is a key of `texts` has become its value there."""
    copy: Any
    parts: Iterable[tuple[Any, Any]]
    if isinstance(value, dict):
        copy, parts = {**value}, value.items()
    elif type(value) is list:
        copy, parts = [*value], enumerate(value)
    else:
        return texts.get(value, value) if type(value) is str else value
    for key, part in parts:
        # Most parts are text that stays, and a call for each would take most of the time.
        if type(part) is not str:
            copy[key] = replaced(part, texts)
        elif part in texts:
            copy[key] = texts[part]
    return copy


def parts_of(value: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, Any]]:
    """Every value inside a JSON value, at any depth, with its path."""
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key), part
            yield from parts_of(part, (*path, key))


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


def without(mapping: Mapping[str, Any], key: str) -> dict[str, Any]:
    """A copy of a JSON object that lacks this key."""
    copy = dict(mapping)
    copy.pop(key, None)
    return copy


def without_names(value: Any, names: set[str]) -> Any:
    """A copy whose lists lack the names, and the objects that have one as a value."""
    if isinstance(value, dict):
        return {
            key: part if type(part) is str else without_names(part, names)
            for key, part in value.items()
        }
    if type(value) is list:
        return [without_names(each, names) for each in value if not _has_one_of(each, names)]
    return value


def _has_one_of(element: Any, names: set[str]) -> bool:
    for part in element.values() if isinstance(element, dict) else (element,):
        if type(part) is str and part in names:
            return True
    return False


def is_integer(value: object) -> TypeGuard[int]:
    """Whether every JSON reader takes the value for this integer. 2.0 and `true` are not one."""
    return type(value) is int and abs(value) <= LARGEST_INTEGER
