"""The invariants of the profile, and the scenarios that they start from."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from quorumkit.plugin import Context, Invariant, Step, Steps
from quorumkit.profiles.sensor import laws
from quorumkit.profiles.sensor.operations import QUERY, advance, configure, reading
from quorumkit.profiles.sensor.settings import AGGREGATIONS, POLICIES

_VALUES = (70, 10, 60, 55, 57, 130)
_JUNK: tuple[Any, ...] = ("", None, True, False, [], [5], {}, " ", "Infinity", "1e999", "0x10")


def _drawn(
    *more: Step, values: Sequence[Any] = _VALUES, topics: str = "abc", **fixed: Any
) -> Callable[[Context], Steps]:
    """Twelve steps on a node with a gap from 55 to 60. Steps in `more` make up about a third."""

    def scenario(context: Context) -> Steps:
        choice = context.random.choice
        readings = [reading(topic, value) for value, topic in product(values, topics)]
        alphabet = [*more * (len(readings) // 2 // max(len(more), 1)), *readings]
        quorum, policy = choice(list(product((0, 1, 2), POLICIES)))
        start = configure(trigger=60, release=55, quorum=quorum, on_quorum_loss=policy, **fixed)
        return [start, *(choice(alphabet) for _ in range(12))]

    return scenario


def _ending_with_a_reading(context: Context) -> Steps:
    ageing: dict[str, Any] = {"stale_ms": 1000} if "staleness" in context.features else {}
    return [*_drawn(advance(600), persist=True, **ageing)(context), reading("a", 70)]


def _one_reading_each(context: Context) -> Steps:
    random = context.random
    values = [random.randint(-400, 400) / 4 for _ in range(random.randint(3, 7))]
    return [configure(aggregation=random.choice(AGGREGATIONS)), *map(reading, "abcdefg", values)]


INVARIANTS = (
    Invariant(
        check="triggered and released take turns",
        protects="What is wired to Trigger is never started twice, or stopped while it is off",
        requirements=("SEN-16", "SEN-17"),
        scenario=_drawn(topics="ab"),
        verify=laws.latch_alternates,
    ),
    Invariant(
        check="below is the mirror image of above",
        protects="Neither direction has a boundary of its own",
        requirements=("SEN-16", "SEN-17"),
        scenario=_drawn(topics="a"),
        verify=laws.directions_mirror,
    ),
    Invariant(
        check="the order in which sources report does not change the aggregate",
        protects="The values are sorted, and none is weighted by its arrival",
        requirements=("SEN-12", "SEN-13"),
        scenario=_one_reading_each,
        verify=laws.order_is_irrelevant,
    ),
    Invariant(
        check="leaving out the queries changes no other event",
        protects="Polling a node does not steer it",
        requirements=("SEN-7",),
        scenario=_drawn(QUERY),
        verify=laws.queries_are_harmless,
    ),
    Invariant(
        check="leaving out the unreadable payloads changes no other event",
        protects="A refused reading leaves no trace",
        requirements=("SEN-8",),
        scenario=_drawn(reading("a", "abc"), reading("d", "abc")),
        verify=laws.refusals_are_harmless,
    ),
    Invariant(
        check="no reading moves the latch of a disabled node",
        protects="Disabled means that nothing is started or stopped",
        requirements=("SEN-25",),
        features=("commands",),
        scenario=_drawn(topics="ab"),
        verify=laws.disabled_is_still,
    ),
    Invariant(
        check="the same readings give the same events after a reset",
        protects="Nothing of the sources, the state or the quorum outlives a reset",
        requirements=("SEN-26",),
        features=("commands",),
        scenario=_drawn(),
        verify=laws.reset_is_a_new_start,
    ),
    Invariant(
        check="splitting a wait in two changes no event",
        protects="Sources turn stale at their own instants, and not when the clock is next read",
        requirements=("SEN-30",),
        features=("staleness",),
        scenario=_drawn(advance(300), advance(1400), stale_ms=1000),
        verify=laws.time_can_be_split,
    ),
    Invariant(
        check="a restart with persist never moves the latch",
        protects="A redeploy neither starts nor stops anything",
        requirements=("SEN-34", "SEN-35"),
        features=("persistence",),
        scenario=_ending_with_a_reading,
        verify=laws.restart_keeps_the_latch,
    ),
    Invariant(
        check="giving sources built-in names changes no event",
        protects="A topic is a name, and never a property of the store",
        requirements=("SEN-19",),
        scenario=_drawn(topics="abcde"),
        verify=laws.names_are_opaque,
    ),
    Invariant(
        check="a payload that only looks like a number is treated like any unreadable text",
        protects="The language's own coercion never makes a reading",
        requirements=("SEN-10",),
        scenario=_drawn(values=(*_JUNK, 70, 10), topics="ab"),
        verify=laws.junk_is_unreadable,
    ),
)
