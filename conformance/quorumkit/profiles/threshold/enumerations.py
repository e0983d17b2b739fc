"""Every valid step of some shape, up to a bound. Steps share their lists, so each costs little."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from quorumkit.plugin import Context, Steps
from quorumkit.profiles.threshold.proposals import (
    EXPIRES,
    KINDS,
    OPEN,
    TYPES,
    UNSUPPORTED_TYPES,
    Votes,
    bare_majority,
    cast,
    every_tally,
    group,
    proposal,
    tally,
)

SMALL, SMALL_DEEP = 9, 16
MEDIUM, MEDIUM_DEEP = 100, 160
_LARGE = (127, 128, 255, 256, 257, 1000, 1025)
_LARGE_DEEP = (*_LARGE, 4097, 10_001)
_EPOCHS = (0, 9, 59, 99, 86_399, 2**15, 2**16, 2**24, 10**9, 1_767_225_600, 2**31, 2**32, 10**10)
_FAR_EPOCHS = (10**11, 253_402_300_799, 10**12, 10**13, 2**53 - 2)


def _small_tallies(
    context: Context, first: int = 1, stride: int = 1
) -> Iterator[tuple[int, Votes]]:
    for size in range(first, (SMALL_DEEP if context.deep else SMALL) + 1, stride):
        for votes in every_tally(size):
            yield size, votes


def _thresholds(size: int) -> list[dict[str, int]]:
    return [{}, *({"threshold": threshold} for threshold in range(1, size + 1))]


def tallies(context: Context) -> Iterator[Steps]:
    for votes in every_tally(SMALL_DEEP if context.deep else SMALL):
        yield [tally(votes)]
    for size in _LARGE_DEEP if context.deep else _LARGE:
        yield from ([tally(votes)] for votes in (cast(size, size), cast(size, 1, size - 2, 1)))
        yield [tally(cast(size, 0, 0, size))]


def states(type_: str, context: Context) -> Iterator[Steps]:
    """Every tally, quorum and expiry state of a type that takes no threshold."""
    for size, votes in _small_tallies(context):
        for now in (OPEN, EXPIRES, EXPIRES + 1):
            step = proposal(type_, group(size), votes, now=now)
            yield [step]
            yield from ([{**step, "quorum": quorum}] for quorum in range(size + 1))


def thresholds(types: Sequence[str], times: Sequence[int], context: Context) -> Iterator[Steps]:
    for size, votes in _small_tallies(context):
        for type_, now in product(types, times):
            step = proposal(type_, group(size), votes, now=now)
            yield from ([step | threshold] for threshold in _thresholds(size))


def thresholds_and_quorums(first_size: int, now: int, context: Context) -> Iterator[Steps]:
    """Every other size of group, so that the work falls into two sweeps."""
    for size, votes in _small_tallies(context, first_size, 2):
        for threshold in _thresholds(size):
            step = proposal("threshold", group(size), votes, now=now, **threshold)
            for quorum in range(size + 1):
                yield [{**step, "quorum": quorum}]


def _medium_sizes(context: Context) -> range:
    return range(1, (MEDIUM_DEEP if context.deep else MEDIUM) + 1)


def approval_bars(context: Context) -> Iterator[Steps]:
    for size in _medium_sizes(context):
        for bar in range(1, size + 1):
            for approve in (bar - 1, bar):
                yield [proposal("threshold", group(size), cast(size, approve), threshold=bar)]


def rejection_bars(context: Context) -> Iterator[Steps]:
    for size in _medium_sizes(context):
        for bar in range(1, size + 1):
            for reject in (size - bar, size - bar + 1):
                yield [proposal("threshold", group(size), cast(size, 0, reject), threshold=bar)]


def implied_bars(context: Context) -> Iterator[Steps]:
    for size in _medium_sizes(context):
        yield from _edges(size)


def large_groups(context: Context) -> Iterator[Steps]:
    for size in _LARGE_DEEP if context.deep else _LARGE:
        yield from _edges(size)
        for approve in (size - 2, size - 1):
            yield [proposal("threshold", group(size), cast(size, approve), threshold=size - 1)]


def _edges(size: int) -> Iterator[Steps]:
    """Both sides of each bar that follows from the size of the group, and of a full turnout."""
    members, most = group(size), bare_majority(size)
    for counts in ((size - 1,), (size,), (size - 1, 1), (size - 1, 0, 1), (0, 1), (0, 0, size - 1)):
        yield [proposal("consensus", members, cast(size, *counts))]
    for side in (most - 1, most):
        rest = size - side
        for counts in ((side,), (0, side), (side, rest), (0, side, rest)):
            yield [proposal("majority", members, cast(size, *counts))]
        for counts in ((side,), (0, rest)):
            yield [proposal("threshold", members, cast(size, *counts))]
        votes = cast(size, min(side, 1), 0, max(side - 1, 0))
        yield [proposal("threshold", members, votes, threshold=1, quorum=most)]


def orders(context: Context) -> Iterator[Steps]:
    members = group(5 if context.deep else 4)
    for turnout in range(2, len(members) + 1):
        for voters, kinds in product(
            permutations(members, turnout), product(KINDS, repeat=turnout)
        ):
            votes = [{"voter": v, "vote": kind} for v, kind in zip(voters, kinds, strict=True)]
            yield from ([proposal(type_, members, votes)] for type_ in TYPES)


def times(context: Context) -> Iterator[Steps]:
    """Each pair of times around the values at which clocks and integers change their form."""
    offsets = range(-3, 2) if context.deep else range(-1, 2)
    moments = sorted({max(0, epoch + by) for epoch in _EPOCHS + _FAR_EPOCHS for by in offsets})
    for expires, now in product(moments, repeat=2):
        for type_ in TYPES if abs(expires - now) <= 1 else ("majority",):
            yield [proposal(type_, group(3), [], expires=expires, now=now)]


def unsupported_types(context: Context) -> Iterator[Steps]:
    for size in range(1, 9 if context.deep else 5):
        for votes, type_, now in product(every_tally(size), UNSUPPORTED_TYPES, (OPEN, EXPIRES + 1)):
            step = proposal(type_, group(size), votes, now=now)
            yield from ([step], [{**step, "quorum": len(votes)}], [{**step, "threshold": size}])
