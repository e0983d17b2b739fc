"""Panels on either side of what step 1 accepts."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from quorumkit.plugin import Context, Steps
from quorumkit.profiles.gate.panels import (
    DEFAULT_ROSTER,
    Vote,
    approvals,
    names_on,
    panel,
    roster_of,
    vote,
)
from quorumkit.profiles.gate.vocabulary import (
    COLOURS,
    DEFAULT_KNOBS,
    DEFAULT_ROLES,
    KNOBS,
    LEVELS,
    LONGEST_ARGUMENT,
    STANCES,
    VOTE_VALUES,
)

JUNK: tuple[Any, ...] = (None, "", 0, 1, 1.5, [], {}, "unknown")
"""Wrong for every knob, and for every field of a vote but `argument`."""
BAD_ARGUMENTS: tuple[Any, ...] = (None, "", [], ["x"], {}, "x" * (LONGEST_ARGUMENT + 1))


def rosters(context: Context) -> Iterator[Steps]:
    most = 20 if context.deep else 13
    for sizes in product(range(most + 1), repeat=3):
        if sum(sizes) <= most:
            roster = roster_of(*sizes)
            yield [panel(roster, approvals(roster))]
    for name in DEFAULT_ROLES:
        capitals = [name[:at] + name[at].upper() + name[at + 1 :] for at in range(len(name))]
        for other in (*capitals, name.upper(), name.upper() + "S", name.title()[:-1]):
            roster = [{**e, "name": other} if e["name"] == name else e for e in DEFAULT_ROSTER]
            yield [panel(roster, approvals(roster))]


def knobs(context: Context) -> Iterator[Steps]:
    votes = approvals(DEFAULT_ROSTER)
    for others in ({}, DEFAULT_KNOBS):
        for knob, values in KNOBS.items():
            for value in (*JUNK, *LEVELS, True, False, "LOW", " low", "med", [values[0]]):
                yield [panel(DEFAULT_ROSTER, votes, {**others, knob: value})]
            for misspelt in (knob.upper(), knob.replace("_", "-"), knob[:-1], knob + " "):
                yield [panel(DEFAULT_ROSTER, votes, {**others, misspelt: values[0]})]


def votes(context: Context) -> Iterator[Steps]:
    roster = roster_of(4, 4, 4) if context.deep else roster_of(1, 1, 1)
    everyone = approvals(roster)
    for (at, name), stance in product(enumerate(names_on(roster)), STANCES):
        for spoilt in malformed(vote(name, stance)):
            yield [panel(roster, [*everyone[:at], spoilt, *everyone[at + 1 :]])]
    lengths = range(1, 600) if context.deep else (70, 71, 93, 94, 140, 141, 255, 256, 279, 280, 281)
    for letter, length in product("xé語🙂", lengths):
        yield [panel(roster, [{**everyone[0], "argument": letter * length}, *everyone[1:]])]


def malformed(good: Vote) -> Iterator[Vote]:
    """The vote with one field missing or wrong."""
    for field in (*VOTE_VALUES, "argument"):
        yield {key: value for key, value in good.items() if key != field}
    for field, values in VOTE_VALUES.items():
        own = good[field]
        near = (own.upper(), own + " ", own[:-1], [own], True, LEVELS[0], COLOURS[0])
        yield from ({**good, field: value} for value in (*JUNK, *near) if value not in values)
    yield from ({**good, "argument": argument} for argument in BAD_ARGUMENTS)
