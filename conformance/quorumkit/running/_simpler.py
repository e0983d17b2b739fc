"""Scenarios that are a little simpler than a given one. They need not be valid."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, count
from string import ascii_lowercase
from typing import Any

from quorumkit._json import JsonPath, Steps, replaced

_PLAIN = re.compile(r"[a-z][a-z0-9-]{0,23}|\$[a-z-]+")
_FEW = 8


def shorter(steps: Steps) -> Iterator[Steps]:
    yield from (steps[: 2**power] for power in range((len(steps) - 1).bit_length()))
    yield from filter(None, _without_runs(steps))


def without_identifiers(steps: Steps) -> Iterator[Steps]:
    """Takes a name out everywhere. Two at once keep a ratio, such as a tie, as it was."""
    names = list(dict.fromkeys(part for _, part in _parts(steps) if type(part) is str))
    listed = {part for path, part in _parts(steps) if type(part) is str and type(path[-1]) is int}
    keyed = {part for path, part in _parts(steps) if type(part) is str and len(path) > 2}
    names = [name for name in names if name in listed] or [name for name in names if name in keyed]
    for kept in _without_runs(names):
        yield _without(steps, set(names) - set(kept))
    ends = names if len(names) <= _FEW else names[: _FEW // 2] + names[-_FEW // 2 :]
    for size in (2, 3):
        yield from (_without(steps, set(group)) for group in combinations(ends, size))


def without_parts(steps: Steps) -> Iterator[Steps]:
    for path, part in _parts(steps):
        if type(part) is list:
            yield from (_with(steps, path, kept) for kept in _without_runs(part))
        elif isinstance(part, dict):
            for key in [key for key in part if key != "op"]:
                yield _with(steps, path, {k: v for k, v in part.items() if k != key})


def smaller_numbers(steps: Steps) -> Iterator[Steps]:
    numbers = [(path, part) for path, part in _parts(steps) if type(part) in (int, float)]
    # Lowering all the large ones together keeps their differences, as of a time and a deadline.
    for floor in sorted({part for _, part in numbers if type(part) is int and part > 0})[-_FEW:]:
        for target in _towards_zero(floor):
            lowered = steps
            for path, part in numbers:
                if type(part) is int and part >= floor:
                    lowered = _with(lowered, path, part - floor + target)
            yield lowered
    for path, part in numbers:
        yield from (_with(steps, path, target) for target in _towards_zero(part))


def plainer_text(steps: Steps) -> Iterator[Steps]:
    texts = dict.fromkeys(part for _, part in _parts(steps) if type(part) is str)
    names = (letter + (str(n) if n else "") for n in count() for letter in ascii_lowercase)
    plain = next(name for name in names if name not in texts)
    ops = {step.get("op") for step in steps}
    for text in texts:
        if not _PLAIN.fullmatch(text) and text not in ops:
            yield replaced(steps, {text: plain})


PASSES: Sequence[Callable[[Steps], Iterator[Steps]]] = (
    shorter,
    without_identifiers,
    without_parts,
    smaller_numbers,
    plainer_text,
)


def _without_runs(values: list[Any]) -> Iterator[list[Any]]:
    """Without everything, then without each half, each quarter and so on, then each pair."""
    size = len(values)
    while size:
        starts = range(len(values) - size, -1, -size if size > 2 else -1)
        yield from (values[:start] + values[start + size :] for start in starts)
        size = 2 if size == 3 else size // 2


def _towards_zero(number: float) -> Iterator[int]:
    whole = int(number)
    sign = -1 if number < 0 else 1
    targets = [
        0,
        1,
        *(whole - sign * (abs(whole) >> shift) for shift in (1, 2, 4, 8)),
        whole - sign,
    ]
    yield from (target for target in dict.fromkeys(targets) if abs(target) < abs(number))
    if whole != number:
        yield whole


def _parts(value: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, Any]]:
    """Everything inside a value, with its path."""
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key), part
            yield from _parts(part, (*path, key))


def _with(value: Any, path: JsonPath, part: Any) -> Any:
    if not path:
        return part
    copy = value.copy()
    copy[path[0]] = _with(value[path[0]], path[1:], part)
    return copy


def _without(value: Any, names: set[str]) -> Any:
    """Drops from every list the names, and the objects that have one as a value."""

    def mentions(element: Any) -> bool:
        parts = element.values() if isinstance(element, dict) else (element,)
        return any(type(part) is str and part in names for part in parts)

    if isinstance(value, dict):
        return {key: _without(part, names) for key, part in value.items()}
    if type(value) is list:
        return [_without(element, names) for element in value if not mentions(element)]
    return value
