"""Every small group in every state, and both sides of every required count."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from quorumkit.plugin import Context, Steps
from quorumkit.profiles.assent.operations import SILENT, STATES
from quorumkit.profiles.assent.steps import DECIDE, EXPIRE, opening, respond, terms_of

_ITEMS = ("i1", "i2", "i3", "i4")


def _rules(size: int) -> list[Any]:
    return ["all", "majority", *({"at_least": count} for count in range(1, size + 1))]


def _every_state(group: str, agreed: str) -> Iterator[Steps]:
    """The last recipient gives another state to each of four items, which saves scenarios."""
    openings = [
        opening(terms_of(group, _ITEMS, rule=rule, silence_agreed_by=list(agreed)))
        for rule in _rules(len(group))
    ]
    for others in product(STATES, repeat=len(group) - 1):
        answers = [
            respond(name, item, state)
            for item, last in zip(_ITEMS, STATES, strict=True)
            for name, state in zip(group, (*others, last), strict=True)
            if state != SILENT
        ]
        yield from ([start, *answers, DECIDE, EXPIRE, DECIDE] for start in openings)


def _groups(largest: int) -> list[str]:
    return ["dbfaec"[:size] for size in range(1, largest + 1)]


def states(context: Context) -> Iterator[Steps]:
    for group in _groups(6 if context.deep else 4):
        yield from _every_state(group, "")


def states_under_partial_agreement(context: Context) -> Iterator[Steps]:
    for group in _groups(4 if context.deep else 3)[1:]:
        for objector in group:
            yield from _every_state(group, group.replace(objector, ""))


def states_under_agreement(context: Context) -> Iterator[Steps]:
    for group in _groups(6 if context.deep else 4):
        yield from _every_state(group, group[::-1])


def required_counts(context: Context) -> Iterator[Steps]:
    names = [f"r{number}" for number in range(300 if context.deep else 100)]
    accepts = [respond(name, "i1") for name in names]
    for size in range(1, len(names) + 1):
        third = (size + 2) // 3
        for rule, count in ("all", size), ("majority", size // 2 + 1), ({"at_least": third}, third):
            start = opening(terms_of(names[:size], ["i1"], rule=rule))
            yield [start, *accepts[: count - 1], DECIDE, accepts[count - 1], DECIDE]
