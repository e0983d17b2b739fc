"""The exhaustive sweeps of valid input. Each scenario is one step.

Those of the type `threshold` with no quorum and no expiry stand apart, so that an implementation
of only that much can pass them.
"""

from collections.abc import Callable, Iterable
from functools import partial

from quorumkit.plugin import Context, Steps, Sweep
from quorumkit.profiles.threshold import enumerations as every
from quorumkit.profiles.threshold.proposals import EXPIRES, OPEN, requirements

_SMALL = (every.SMALL, every.SMALL_DEEP)
_MEDIUM = (every.MEDIUM, every.MEDIUM_DEEP)
_EVERY_RULE = range(8, 17)


def _sweep(
    check: str,
    protects: str,
    numbers: Iterable[int],
    scenarios: Callable[[Context], Iterable[Steps]],
    bound: str,
    limits: tuple[object, object] = _SMALL,
) -> Sweep:
    """`bound` has a `{}` for the limit, of which there is one for each depth."""
    return Sweep(
        check=check,
        protects=protects,
        requirements=requirements(*numbers),
        scenarios=scenarios,
        bound=bound.format(limits[0]),
        deep_bound=bound.format(limits[1]),
        exhaustive=True,
    )


def _with_quorum(check: str, first_size: int, now: int) -> Sweep:
    return _sweep(
        check,
        "The threshold, the quorum and the time do not disturb one another",
        (*{OPEN: (), EXPIRES: (2,), EXPIRES + 1: (2, 3)}[now], 5, 6, 7, 14, 15, 16),
        partial(every.thresholds_and_quorums, first_size, now),
        "every tally, threshold and quorum, for every other size of group up to {}",
    )


SWEEPS = (
    _sweep(
        "every tally of a few votes is counted exactly",
        "No mix of votes is miscounted",
        (1,),
        every.tallies,
        "every tally of up to {} votes, and some long lists",
    ),
    _sweep(
        "every small consensus has the right outcome",
        "No mix of votes, quorum and time is mishandled",
        (2, 3, 5, 6, 7, 8, 9, 10),
        partial(every.states, "consensus"),
        "every tally, quorum and expiry state for up to {} participants",
    ),
    _sweep(
        "every small majority vote has the right outcome",
        "No mix of votes, quorum and time is mishandled",
        (2, 3, 5, 6, 7, 11, 12, 13),
        partial(every.states, "majority"),
        "every tally, quorum and expiry state for up to {} participants",
    ),
    _sweep(
        "every small open threshold without a quorum has the right outcome",
        "No mix of votes and threshold is mishandled",
        (14, 15, 16),
        partial(every.thresholds, ("threshold",), (OPEN,)),
        "every tally and threshold for up to {} participants",
    ),
    _sweep(
        "every small threshold without a quorum has the right outcome at and after expiry",
        "Expiry changes pending and nothing else",
        (2, 3, 14, 15, 16),
        partial(every.thresholds, ("threshold",), (EXPIRES, EXPIRES + 1)),
        "every tally and threshold for up to {} participants, in two seconds",
    ),
    _with_quorum("every threshold and quorum of a small odd group is right while open", 1, OPEN),
    _with_quorum("every threshold and quorum of a small even group is right while open", 2, OPEN),
    _with_quorum("every threshold and quorum of a small odd group is right at expiry", 1, EXPIRES),
    _with_quorum("every threshold and quorum of a small even group is right at expiry", 2, EXPIRES),
    _with_quorum(
        "every threshold and quorum of a small odd group is right after expiry", 1, EXPIRES + 1
    ),
    _with_quorum(
        "every threshold and quorum of a small even group is right after expiry", 2, EXPIRES + 1
    ),
    _sweep(
        "every small consensus and majority vote ignores every valid threshold",
        "The field reaches no part of the other rules",
        (8, 9, 10, 11, 12, 13, 15),
        partial(every.thresholds, ("consensus", "majority"), (OPEN,)),
        "every tally and threshold for up to {} participants",
    ),
    _sweep(
        "every threshold of every group size approves at exactly its count",
        "No size and threshold meet a rounding error or a cap",
        (14, 16),
        every.approval_bars,
        "both sides of every threshold for every group of up to {}",
        _MEDIUM,
    ),
    _sweep(
        "every threshold of every group size is rejected exactly when out of reach",
        "No size and threshold meet a rounding error or a cap",
        (16,),
        every.rejection_bars,
        "both sides of every threshold for every group of up to {}",
        _MEDIUM,
    ),
    _sweep(
        "every group size has its majority, its default threshold and its consensus in place",
        "No size meets a rounding error or a cap",
        (5, 6, 7, *_EVERY_RULE),
        every.implied_bars,
        "both sides of each bar for every group of up to {}",
        _MEDIUM,
    ),
    _sweep(
        "proposals of very large groups are decided at the same bars",
        "No counter overflows and no list is cut short",
        (5, 6, 7, *_EVERY_RULE),
        every.large_groups,
        "both sides of each bar for chosen groups of 127 to {}",
        ("1,025", "10,001"),
    ),
    _sweep(
        "every order of the votes of a small group gives the right outcome",
        "No scan stops early or pairs a vote with the wrong participant",
        (4, *_EVERY_RULE),
        every.orders,
        "every sequence of two or more votes from {} participants, under each type",
        (4, 5),
    ),
    _sweep(
        "every pair of notable times is compared exactly by an evaluation",
        "No time wraps, is rounded or is read in another unit",
        (2, 3),
        every.times,
        "every pair among {} seconds around each of 18 times from 0 to 2^53",
        (3, 5),
    ),
    _sweep(
        "every small ranked or allocation proposal is refused",
        "No shortcut decides before the type is looked at",
        (17,),
        every.unsupported_types,
        "every tally for up to {} participants, open and expired, with and without options",
        (4, 8),
    ),
)
