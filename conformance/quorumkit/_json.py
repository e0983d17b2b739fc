"""The JSON values that pass between the kit and an adapter."""

from collections.abc import Mapping
from enum import Enum
from typing import Any, Final, TypeAlias

Step: TypeAlias = dict[str, Any]
Steps: TypeAlias = list[Step]
Result: TypeAlias = dict[str, Any]
Results: TypeAlias = list[Result]
Choices: TypeAlias = Mapping[str, str]
JsonPath: TypeAlias = tuple[str | int, ...]


class _Absent(Enum):
    ABSENT = "absent"

    def __repr__(self) -> str:
        return "ABSENT"


ABSENT: Final = _Absent.ABSENT
"""Stands for a key that is not there, which is not the same as `null`."""


def replaced(value: Any, texts: Mapping[str, Any]) -> Any:
    """A copy in which each text that is a key of `texts` has become its value there."""
    if type(value) is str:
        return texts.get(value, value)
    if isinstance(value, dict):
        return {key: replaced(part, texts) for key, part in value.items()}
    if type(value) is list:
        return [replaced(part, texts) for part in value]
    return value
