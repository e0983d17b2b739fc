"""Exhaustive generators: every short sequence of steps from a small alphabet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from quorumkit.plugin import Context, Step, Steps
from quorumkit.profiles.sensor.operations import (
    DISABLE,
    ENABLE,
    QUERY,
    RESET,
    advance,
    command,
    configure,
    reading,
    remove,
    restart,
)
from quorumkit.profiles.sensor.settings import AGGREGATIONS, POLICIES
from quorumkit.profiles.sensor.text import number_in, only_looks_numeric

_HIGH, _MIDDLE, _LOW = 70, 57, 10
_TEXTS_IN_A_SCENARIO = 8


def _every(
    starts: Iterable[Steps],
    alphabet: Sequence[Step],
    length: int,
    *,
    end: Sequence[Step] = (QUERY,),
) -> Iterator[Steps]:
    """Each step is judged, so the sequences of one length cover the shorter ones."""
    for start in starts:
        for middle in product(alphabet, repeat=length):
            yield [*start, *middle, *end]


def around_thresholds(context: Context) -> Iterator[Steps]:
    for (direction, sign), trigger in product((("above", 1), ("below", -1)), (0, 2)):
        alphabet = [reading("a", sign * (trigger + step)) for step in (-2.5, -2, -0.5, 0, 0.5)]
        releases = (None, 0, -2 * sign, sign) if trigger == 0 else (0,)
        starts = (
            [configure(direction=direction, trigger=sign * trigger, release=release)]
            for release in releases
        )
        yield from _every(starts, alphabet, 5 if context.deep else 3, end=())


def aggregates(context: Context) -> Iterator[Steps]:
    values, topics = ((-10, 0, 2.5, 9, 200), "abcde") if context.deep else ((-10, 9, 200), "abcd")
    for aggregation, chosen in product(AGGREGATIONS, product(values, repeat=len(topics))):
        yield [configure(aggregation=aggregation), *map(reading, topics, chosen)]


def number_texts(context: Context) -> Iterator[Steps]:
    steps = [configure(aggregation="max", emit_on_change=False)]
    for length in range(1, 6 if context.deep else 5):
        for text in map("".join, product("10.e+- ", repeat=length)):
            if number_in(text) is not None or not only_looks_numeric(text):
                steps.append(reading("a", text))
            if len(steps) > _TEXTS_IN_A_SCENARIO:
                yield steps
                steps = steps[:1]
    yield steps


def gathering_a_quorum(context: Context) -> Iterator[Steps]:
    alphabet = [reading(topic, value) for topic in "abc" for value in (40, 80)]
    starts = (
        [configure(trigger=60, quorum=quorum, expected=["c"], emit_on_change=quorum != 2)]
        for quorum in (1, 2, 3)
    )
    return _every(starts, alphabet, 5 if context.deep else 3, end=())


def losing_a_quorum(context: Context) -> Iterator[Steps]:
    first = [reading("a", _HIGH), reading("b", _HIGH)]
    alphabet = [*first, reading("b", _LOW), remove("a"), remove("b")]
    starts = (
        [configure(trigger=60, quorum=quorum, on_quorum_loss=policy), *first]
        for quorum, policy in product((0, 2), POLICIES)
    )
    return _every(starts, alphabet, 5 if context.deep else 3, end=())


def minorities(context: Context) -> Iterator[Steps]:
    alphabet = [reading(topic, value) for topic in "zbm" for value in (True, False)]
    start = [configure(mode="boolean", expected=["m"]), reading("y", True), reading("c", False)]
    return _every([start], alphabet, 5 if context.deep else 3, end=())


def switches(context: Context) -> Iterator[Steps]:
    alphabet = [reading("a", _HIGH), reading("a", _LOW), DISABLE, ENABLE, RESET, remove("a")]
    start = [configure(trigger=60, quorum=1, on_quorum_loss="release"), alphabet[0]]
    return _every([start], alphabet, 5 if context.deep else 3)


def moving_thresholds(context: Context) -> Iterator[Steps]:
    alphabet = [
        reading("a", _MIDDLE),
        *(command("settrigger", settrigger=value) for value in (50, 55, 80)),
        *(command("setrelease", setrelease=value) for value in (55, 60, 75)),
    ]
    starts = ([configure(trigger=60, release=value), reading("a", _HIGH)] for value in (55, 60))
    return _every(starts, alphabet, 5 if context.deep else 3, end=())


def ageing(context: Context) -> Iterator[Steps]:
    alphabet = [reading("z", _LOW), reading("b", 90), advance(1), advance(499), advance(500)]
    starts = (
        [configure(trigger=60, stale_ms=500, quorum=quorum, on_quorum_loss=policy), alphabet[0]]
        for quorum, policy in ((0, "release"), (2, "hold"))
    )
    return _every(starts, alphabet, 5 if context.deep else 3, end=(advance(1000),))


def moving_windows(context: Context) -> Iterator[Steps]:
    windows = [command("setstale", setstale=window) for window in (0, 500, 501, 1000)]
    start = [configure(stale_ms=1000), reading("z", _LOW), advance(500), reading("b", _HIGH)]
    alphabet = [*windows, advance(500), reading("z", _LOW)]
    return _every([start], alphabet, 5 if context.deep else 3, end=(advance(1000),))


def beats(context: Context) -> Iterator[Steps]:
    alphabet = [advance(1), advance(999), advance(2000), reading("a", _HIGH), QUERY]
    start = [configure(trigger=60, heartbeat_ms=1000)]
    return _every([start], alphabet, 5 if context.deep else 3, end=(advance(1000),))


def restarts(context: Context) -> Iterator[Steps]:
    alphabet = [reading("a", _MIDDLE), reading("b", _HIGH), restart(0), restart(500)]
    settings = {"trigger": 60, "release": 55, "quorum": 2, "on_quorum_loss": "release"}
    if "staleness" in context.features:
        alphabet.append(advance(500))
        settings["stale_ms"] = 1000
    if "commands" in context.features:
        alphabet.append(DISABLE)
    first = [reading("a", _HIGH), reading("b", _MIDDLE)]
    yield from _every(
        [[configure(persist=True, **settings), *first]], alphabet, 3 + 2 * context.deep
    )
    yield from _every([[configure(**settings), *first]], alphabet, 2 + 2 * context.deep)
