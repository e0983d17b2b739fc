"""Builds votes, rosters and steps. The parts are shared, so nothing may change them."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from quorumkit.plugin import Step
from quorumkit.profiles.gate.vocabulary import APPROVE, DEFAULT_ROLES, GROUPS

Vote: TypeAlias = dict[str, Any]
Roster: TypeAlias = list[dict[str, str]]

DEFAULT_ROSTER = [{"name": name, "group": group} for name, group in DEFAULT_ROLES.items()]


@functools.lru_cache(maxsize=4096)
def vote(
    role: str,
    verdict: str = APPROVE,
    confidence: str = "high",
    cost: str = "🟢",
    complexity: str = "🟢",
) -> Vote:
    """By default, a vote that no gate could object to."""
    return {
        "role": role,
        "verdict": verdict,
        "confidence": confidence,
        "cost": cost,
        "complexity": complexity,
        "argument": "x",
    }


@functools.cache
def roles(group: str, count: int) -> tuple[str, ...]:
    """The group's default roles, and then numbered ones."""
    defaults = [name for name, its_group in DEFAULT_ROLES.items() if its_group == group]
    return (*defaults, *(f"{group[0]}{number}" for number in range(4, count + 1)))[:count]


@functools.cache
def roster_of(builders: int, customers: int, adversaries: int) -> Roster:
    sizes = zip(GROUPS, (builders, customers, adversaries), strict=True)
    return [{"name": name, "group": group} for group, size in sizes for name in roles(group, size)]


def names_on(roster: Roster) -> list[str]:
    return [entry["name"] for entry in roster]


def approvals(roster: Roster) -> list[Vote]:
    return [vote(entry["name"]) for entry in roster]


def panel(roster: Roster, votes: Iterable[Any], gate: Mapping[str, Any] | None = None) -> Step:
    step = {"op": "verdict", "votes": list(votes), "roster": roster}
    return {**step, "gate": gate} if gate else step


def tallies(total: int, values: Sequence[str]) -> Iterator[list[str]]:
    """Each way to share `total` votes among the values, as a list of `total` values."""
    first, *others = values
    for count in range(total, -1, -1) if others else (total,):
        for rest in tallies(total - count, others) if others else ([],):
            yield [first] * count + rest


def mixed(values: list[Any], turn: int = 0) -> list[Any]:
    """The same values, out of order. Each turn gives another order."""
    dealt = values[1::2] + values[::2][::-1]
    cut = turn % len(dealt) if dealt else 0
    return dealt[cut:] + dealt[:cut]
