"""Exhaustive generators for the rules of boolean mode, by the size of the group."""

from collections.abc import Iterator
from itertools import product

from quorumkit.plugin import Context, Step, Steps
from quorumkit.profiles.sensor.operations import command, configure, reading
from quorumkit.profiles.sensor.settings import RELEASE_RULES, RULES

_LARGEST_GROUP = 100


def _vote(number: int, value: bool) -> Step:
    return reading(f"s{number}", value)


def _up_and_down(size: int) -> Steps:
    """Every count of true sources, on the way up and on the way down."""
    return [_vote(number, value) for value in (False, True, False) for number in range(size)]


def rule_pairs(context: Context) -> Iterator[Steps]:
    for size, rule, release_rule in product(
        range(1, 13 if context.deep else 6), RULES, RELEASE_RULES
    ):
        counts = {"rule_n": (size + 2) // 2, "release_n": max(size // 2, 1)}
        settings = configure(mode="boolean", rule=rule, release_rule=release_rule, **counts)
        yield [settings, *_up_and_down(size)]


def fractions(context: Context) -> Iterator[Steps]:
    parts = 16 if context.deep else 4
    for size, key, part in product((3, parts), ("settrigger", "setrelease"), range(parts + 1)):
        rule = "any" if key == "settrigger" else "all"
        fraction = command(key, **{key: part / parts})
        yield [configure(mode="boolean", rule=rule), fraction, *_up_and_down(size)]


def growing_groups(context: Context) -> Iterator[Steps]:
    """One group grows by a source at a time, since each message lists every source."""
    sizes = range(_LARGEST_GROUP)
    yield [configure(mode="boolean"), *(step for size in sizes for step in _across_half(size))]
    for rule, odd in (("all", False), ("any", True)):
        flips = (_vote(number, value) for number in sizes for value in (odd, not odd))
        yield [configure(mode="boolean", rule=rule), *flips]
    for count in range(1, _LARGEST_GROUP + 1) if context.deep else (9, 10, 33):
        votes = [_vote(number, True) for number in range(count)]
        yield [configure(mode="boolean", rule="atleastn", rule_n=count), *votes, _vote(0, False)]


def _across_half(number: int) -> Steps:
    """Adds a source, and shows the group just below half and at half or just above it."""
    if number % 2 == 0:
        return [_vote(number, False), _vote(number, True)]
    return [_vote(number, False), _vote(0, False), _vote(0, True)]
