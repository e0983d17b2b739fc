"""Tries every combination of a profile's choices, at the cost of only those that matter.

Ten choices have thousands of combinations, but one scenario reads few of them. So a function is
called again only with other values of the choices that it read.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import TypeAlias, TypeVar

from quorumkit._kit.values import Choices

Options: TypeAlias = Mapping[str, tuple[str, ...]]
"""Each choice with its values, the default first."""
_Outcome = TypeVar("_Outcome")

_FEW = 16
"""Up to this many combinations are all tried, each as a plain `dict`."""


def defaults(options: Options) -> dict[str, str]:
    return {name: values[0] for name, values in options.items()}


def combinations(options: Options) -> Iterator[dict[str, str]]:
    """Yields every combination, the defaults first."""
    return (dict(zip(options, values, strict=True)) for values in product(*options.values()))


def narrowed(options: Options, fixed: Choices) -> Options:
    """The options, with just one value for each fixed choice."""
    return {name: (fixed[name],) if name in fixed else values for name, values in options.items()}


def rivals(options: Options, choices: Choices, name: str) -> list[Choices]:
    """These choices, with each other value for one of them."""
    return [{**choices, name: value} for value in options[name] if value != choices[name]]


def branches(
    options: Options, evaluate: Callable[[Choices], _Outcome]
) -> Iterator[tuple[Choices, _Outcome]]:
    """Yields each outcome with the choices that led to it, the defaults first.

    Every combination agrees with exactly one branch, and has that branch's outcome.
    """
    if math.prod(map(len, options.values())) <= _FEW:
        yield from ((choices, evaluate(choices)) for choices in combinations(options))
        return
    waiting: list[dict[str, str]] = [{}]
    while waiting:
        given = waiting.pop()
        watched = _Watched(options, given)
        outcome = evaluate(watched)
        yield watched.read, outcome
        earlier: dict[str, str] = {}
        for name, value in watched.read.items():
            if name not in given:
                waiting += ({**earlier, name: other} for other in options[name][1:])
            earlier[name] = value


class _Watched(Mapping[str, str]):
    """The given choices, and the defaults of the others. It notes each one that is read."""

    def __init__(self, options: Options, given: Choices) -> None:
        self.read = dict(given)
        self._options = options

    def __getitem__(self, name: str) -> str:
        return self.read.setdefault(name, self._options[name][0])

    def __iter__(self) -> Iterator[str]:
        return iter(self._options)

    def __len__(self) -> int:
        return len(self._options)
