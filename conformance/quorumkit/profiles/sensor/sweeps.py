"""The sweeps and walks of `sensor`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from quorumkit.plugin import Context, Step, Steps, Unspecified, sweep, walk
from quorumkit.profiles.sensor.scope import classify, number_in, only_looks_numeric
from quorumkit.profiles.sensor.steps import (
    AGGREGATIONS,
    DIRECTIONS,
    DISABLE,
    ENABLE,
    POLICIES,
    QUERY,
    RELEASE_RULES,
    RESET,
    RULES,
    advance,
    command,
    configure,
    reading,
    remove,
    restart,
)

_HIGH, _MIDDLE, _LOW = 70, 57, 10
_TEXTS_IN_A_SCENARIO = 8
_LARGEST_GROUP = 100
_PAST_A_BATCH = 130
"""Every event lists every source, so a reply grows with the square of this."""
_HARD_TO_STORE: Sequence[Any] = (
    *("2026-01-02T03:04:05Z", "2026-01-02T03:04:05.6+01:00", "2026-01-02", "007", "1e3", "true"),
    *("null", '{"a": 1}', "", " a\n", "😀", "x" * 300, 0, 0.1, 2**53 - 1, False, None, [], {}),
)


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


@sweep(
    "every short run of readings around the trigger and the release value",
    protects="Misjudging a threshold from some state, in one direction, or at 0",
    covers="SEN-16, SEN-17, SEN-18",
    bound="{} readings of 5 values, with a release value that is good, null, equal or wrong",
    sizes=(3, 5),
)
def around_thresholds(context: Context, length: int) -> Iterator[Steps]:
    for (direction, sign), trigger in product((("above", 1), ("below", -1)), (0, 2)):
        alphabet = [reading("a", sign * (trigger + step)) for step in (-2.5, -2, -0.5, 0, 0.5)]
        releases = (None, 0, -2 * sign, sign) if trigger == 0 else (0,)
        starts = (
            [configure(direction=direction, trigger=sign * trigger, release=release)]
            for release in releases
        )
        yield from _every(starts, alphabet, length, end=())


@sweep(
    "every small set of readings under each aggregation",
    protects="Aggregating repeated, negative or many-digit values wrongly in some order",
    covers="SEN-12, SEN-13",
    bound="every assignment of 3 values to 4 sources",
    deep_bound="every assignment of 5 values to 5 sources",
)
def aggregates(context: Context) -> Iterator[Steps]:
    values, topics = ((-10, 0, 2.5, 9, 200), "abcde") if context.deep else ((-10, 9, 200), "abcd")
    for aggregation, chosen in product(AGGREGATIONS, product(values, repeat=len(topics))):
        yield [configure(aggregation=aggregation), *map(reading, topics, chosen)]


@sweep(
    "every short text of digits, signs, points and exponents as a reading",
    protects="A number pattern that is narrower or wider than specified",
    covers="SEN-8, SEN-9",
    bound="up to {} of the characters 1, 0, point, e, plus, minus and space",
    sizes=(4, 5),
)
def number_texts(context: Context, longest: int) -> Iterator[Steps]:
    steps = [configure(aggregation="max", emit_on_change=False)]
    for length in range(1, longest + 1):
        for text in map("".join, product("10.e+- ", repeat=length)):
            if number_in(text) is not None or not only_looks_numeric(text):
                steps.append(reading("a", text))
            if len(steps) > _TEXTS_IN_A_SCENARIO:
                yield steps
                steps = steps[:1]
    yield steps


@sweep(
    "every short run of readings from three sources towards a quorum",
    protects="Leaving `waiting` at the wrong time, or wrong events, in some order of readings",
    covers="SEN-11, SEN-14, SEN-15, SEN-16",
    bound="{} high or low readings, with quorums of 1 to 3",
    sizes=(3, 5),
)
def gathering_a_quorum(context: Context, length: int) -> Iterator[Steps]:
    alphabet = [reading(topic, value) for topic in "abc" for value in (40, 80)]
    starts = (
        [configure(trigger=60, quorum=quorum, expected=["c"], emit_on_change=quorum != 2)]
        for quorum in (1, 2, 3)
    )
    return _every(starts, alphabet, length, end=())


@sweep(
    "every short run of removals and readings under each quorum policy",
    protects="Mishandling a quorum that is lost or regained in some state",
    covers="SEN-14, SEN-15, SEN-27",
    bound="{} steps on a triggered node of two sources, with quorums of 0 and 2",
    sizes=(3, 5),
    features=("commands",),
)
def losing_a_quorum(context: Context, length: int) -> Iterator[Steps]:
    first = [reading("a", _HIGH), reading("b", _HIGH)]
    alphabet = [*first, reading("b", _LOW), remove("a"), remove("b")]
    starts = (
        [configure(trigger=60, quorum=quorum, on_quorum_loss=policy), *first]
        for quorum, policy in product((0, 2), POLICIES)
    )
    return _every(starts, alphabet, length, end=())


@sweep(
    "every pair of trigger rule and release rule over small boolean groups",
    protects="A pair of trigger and release rules that fails at some count of true sources",
    covers="SEN-20, SEN-21, SEN-22",
    bound="groups of 1 to {}, counted up and down",
    sizes=(5, 12),
    features=("boolean",),
)
def rule_pairs(context: Context, most: int) -> Iterator[Steps]:
    for size, rule, release_rule in product(range(1, most + 1), RULES, RELEASE_RULES):
        counts = {"rule_n": (size + 2) // 2, "release_n": max(size // 2, 1)}
        settings = configure(mode="boolean", rule=rule, release_rule=release_rule, **counts)
        yield [settings, *_up_and_down(size)]


def _up_and_down(size: int) -> Steps:
    """Every count of true sources, on the way up and on the way down."""
    return [_vote(number, value) for value in (False, True, False) for number in range(size)]


def _vote(number: int, value: bool) -> Step:
    return reading(f"s{number}", value)


@sweep(
    "both sides of each boolean rule for groups of up to 100 sources",
    protects="A rule that rounds wrongly at some group size, or stops counting",
    covers="SEN-21, SEN-22",
    bound="any, majority and all at each size to 100; atleastn with counts of 9, 10 and 33",
    deep_bound="any, majority and all at each size to 100; atleastn with counts of 1 to 100",
    features=("boolean",),
)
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


@sweep(
    "every simple fraction as a trigger rule and as a release rule",
    protects="Misjudging an aggregate that equals a trigger or release fraction, 0 and 1 too",
    covers="SEN-29",
    bound="each multiple of 1/4, over groups of 3 and 4 counted up and down",
    deep_bound="each multiple of 1/16, over groups of 3 and 16 counted up and down",
    features=("boolean", "commands"),
)
def fractions(context: Context) -> Iterator[Steps]:
    parts = 16 if context.deep else 4
    for size, key, part in product((3, parts), ("settrigger", "setrelease"), range(parts + 1)):
        rule = "any" if key == "settrigger" else "all"
        fraction = command(key, **{key: part / parts})
        yield [configure(mode="boolean", rule=rule), fraction, *_up_and_down(size)]


@sweep(
    "every short run of boolean readings that moves a minority",
    protects="Missing a change of the minority, or reporting one that did not happen",
    covers="SEN-23",
    bound="{} readings from three sources that join a tied pair",
    sizes=(3, 5),
    features=("boolean",),
)
def minorities(context: Context, length: int) -> Iterator[Steps]:
    alphabet = [reading(topic, value) for topic in "zbm" for value in (True, False)]
    start = [configure(mode="boolean", expected=["m"]), reading("y", True), reading("c", False)]
    return _every([start], alphabet, length, end=())


@sweep(
    "every short run of disable, enable, reset, remove and readings",
    protects="Mishandling a command in some state, or after some other command",
    covers="SEN-24 to SEN-27",
    bound="{} steps of 6 kinds on a triggered node",
    sizes=(3, 5),
    features=("commands",),
)
def switches(context: Context, length: int) -> Iterator[Steps]:
    alphabet = [reading("a", _HIGH), reading("a", _LOW), DISABLE, ENABLE, RESET, remove("a")]
    start = [configure(trigger=60, quorum=1, on_quorum_loss="release"), alphabet[0]]
    return _every([start], alphabet, length)


@sweep(
    "every short run of settrigger and setrelease",
    protects="Letting the trigger and the release value cross after some run of commands",
    covers="SEN-18, SEN-28",
    bound="{} steps of 7 kinds, with and without a configured release value",
    sizes=(3, 5),
    features=("commands",),
)
def moving_thresholds(context: Context, length: int) -> Iterator[Steps]:
    alphabet = [
        reading("a", _MIDDLE),
        *(command("settrigger", settrigger=value) for value in (50, 55, 80)),
        *(command("setrelease", setrelease=value) for value in (55, 60, 75)),
    ]
    starts = ([configure(trigger=60, release=value), reading("a", _HIGH)] for value in (55, 60))
    return _every(starts, alphabet, length, end=())


@sweep(
    "every short run of readings and waits around the stale window",
    protects="Sources that turn stale at the wrong time, alone or together, or never recover",
    covers="SEN-11, SEN-15, SEN-30",
    bound="{} steps of 5 kinds over two sources, under each quorum policy",
    sizes=(3, 5),
    features=("staleness",),
)
def ageing(context: Context, length: int) -> Iterator[Steps]:
    alphabet = [reading("z", _LOW), reading("b", 90), advance(1), advance(499), advance(500)]
    starts = (
        [configure(trigger=60, stale_ms=500, quorum=quorum, on_quorum_loss=policy), alphabet[0]]
        for quorum, policy in ((0, "release"), (2, "hold"))
    )
    return _every(starts, alphabet, length, end=(advance(1000),))


@sweep(
    "every short run of setstale, waits and readings",
    protects="A new window that fails to mark sources stale or fresh, or to move their timers",
    covers="SEN-31",
    bound="{} steps of 6 kinds over two sources of different ages",
    sizes=(3, 5),
    features=("staleness", "commands"),
)
def moving_windows(context: Context, length: int) -> Iterator[Steps]:
    windows = [command("setstale", setstale=window) for window in (0, 500, 501, 1000)]
    start = [configure(stale_ms=1000), reading("z", _LOW), advance(500), reading("b", _HIGH)]
    alphabet = [*windows, advance(500), reading("z", _LOW)]
    return _every([start], alphabet, length, end=(advance(1000),))


@sweep(
    "every short run of waits and inputs around the heartbeat",
    protects="A heartbeat that comes at the wrong time, or copies the wrong message",
    covers="SEN-5, SEN-32",
    bound="{} steps of 5 kinds",
    sizes=(3, 5),
    features=("heartbeat",),
)
def beats(context: Context, length: int) -> Iterator[Steps]:
    alphabet = [advance(1), advance(999), advance(2000), reading("a", _HIGH), QUERY]
    start = [configure(trigger=60, heartbeat_ms=1000)]
    return _every([start], alphabet, length, end=(advance(1000),))


@sweep(
    "every short run of restarts, readings and waits",
    protects="Coming back wrongly from a restart in some state, or from several restarts",
    covers="SEN-33, SEN-34, SEN-35",
    bound="{} steps of up to 6 kinds with persist, and one fewer without",
    sizes=(3, 5),
    features=("persistence",),
)
def restarts(context: Context, length: int) -> Iterator[Steps]:
    alphabet = [reading("a", _MIDDLE), reading("b", _HIGH), restart(0), restart(500)]
    settings = {"trigger": 60, "release": 55, "quorum": 2, "on_quorum_loss": "release"}
    if "staleness" in context.features:
        alphabet.append(advance(500))
        settings["stale_ms"] = 1000
    if "commands" in context.features:
        alphabet.append(DISABLE)
    first = [reading("a", _HIGH), reading("b", _MIDDLE)]
    yield from _every([[configure(persist=True, **settings), *first]], alphabet, length)
    yield from _every([[configure(**settings), *first]], alphabet, length - 1)


@sweep(
    "an outlier that an aggregate leaves out has no effect on it",
    protects="Adding up every value and then taking away the extremes, which loses the others",
    covers="SEN-12, SEN-13",
    bound="a median and a trimmed mean of 3 and 4 values, with one outlier of 4 sizes on each side",
)
def dropped_outliers(context: Context) -> Iterator[Steps]:
    outliers = [sign * size for size in (2**32, 2**53, 3.4e38, 1e300) for sign in (1, -1)]
    for aggregation, outlier in product(("median", "trimmedmean"), outliers):
        readings = (reading(f"s{n}", value) for n, value in enumerate((20.5, 21.1, outlier, 22.7)))
        yield [configure(aggregation=aggregation), *readings]


@sweep(
    "a large group that turns stale at one instant is marked as a whole",
    protects="A timer that marks one batch of sources at a time",
    covers="SEN-30",
    bound=f"{_PAST_A_BATCH} sources that reported at the same time",
    features=("staleness",),
)
def stale_together(context: Context) -> Iterator[Steps]:
    readings = (reading(f"s{number}", 1) for number in range(_PAST_A_BATCH))
    yield [configure(stale_ms=1000), *readings, advance(1000)]


@sweep(
    "the saved last reading comes back with each of its keys as it was",
    protects="Storage that turns text into a date or a number, or loses an empty value",
    covers="SEN-5, SEN-34",
    bound="one reading whose other keys have values that a store tends to change",
    features=("persistence", "heartbeat"),
)
def saved_keys(context: Context) -> Iterator[Steps]:
    keys = {f"key{number}": value for number, value in enumerate(_HARD_TO_STORE)}
    start = configure(persist=True, heartbeat_ms=1000)
    yield [start, reading("s1", 20, nested={**keys}, **keys), restart(0), advance(1000)]


@walk(
    "random lives of a numeric sensor node",
    protects="Mishandling readings, commands, time and restarts when they come together",
    covers="SEN-1 to SEN-9, SEN-11 to SEN-18",
    bound="{:,} walks of up to 30 steps over up to 6 sources",
    counts=(220, 2640),
)
def numeric_walk(context: Context) -> Steps:
    return _Walk(context.random, context.features).steps(30)


@walk(
    "random lives of a boolean sensor node",
    protects="Rules or minorities that go wrong after commands, waits or restarts",
    covers="SEN-1 to SEN-8, SEN-11, SEN-14, SEN-15, SEN-20 to SEN-23",
    bound="{:,} walks of up to 30 steps over up to 6 sources",
    counts=(120, 1440),
    features=("boolean",),
)
def boolean_walk(context: Context) -> Steps:
    return _Walk(context.random, context.features, boolean=True).steps(30)


@walk(
    "long random lives of a sensor node",
    protects="A value that drifts, or a buffer or counter that fills up, in a long run",
    covers="SEN-1 to SEN-9, SEN-11 to SEN-18",
    bound="{} walks of up to 300 steps",
    counts=(4, 48),
)
def long_walk(context: Context) -> Steps:
    return _Walk(context.random, context.features).steps(300)


@sweep(
    "random readings from a crowd of sources",
    protects="An aggregation that goes wrong for many sources with many-digit values",
    covers="SEN-12, SEN-13, SEN-14",
    bound="{} groups of 20 to 130 sources",
    sizes=(5, 60),
    exhaustive=False,
)
def crowds(context: Context, groups: int) -> Iterator[Steps]:
    random = context.random
    for aggregation in AGGREGATIONS * (groups // len(AGGREGATIONS)):
        size = 130 if aggregation == "trimmedmean" else random.randint(20, 70)
        topics = [f"room/{number}" for number in range(size)]
        start = configure(aggregation=aggregation, trigger=0, quorum=size - 1)
        values = (random.randint(-(10**6), 10**6) / 8 for _ in range(size + 5))
        yield [start, *map(reading, topics + random.sample(topics, 5), values)]


# Every scenario takes its topics from these few, so that state which leaks between them shows.
_TOPICS = (
    *("z", "b", "s10", "s2", "S2", "b ", "küche"),
    *("温度", "a/b", "a.b", "🌡", "\uff5e", "no", "7"),
)
_CENTRES = (0, 0, 60, -5, 2.5, 100, 1_000_000, -(2**29))
_OFFSETS = (-40, -3, -2, -1, -1 / 1024, 0, 0, 0.25, 1, 2, 3, 95)
_UNREADABLE = ("abc", "unavailable", "NaN", "12abc", "21,5", "1_000", " query", "reset ", "1e")
_BAD_TOPICS = ("", "  ", 5, None)
_TRUTHS = (True, False, True, False, 1, 0, "on", " OFF", "Yes", "no", "open", "zu")
_EXTRAS: tuple[dict[str, Any], ...] = (
    *({},) * 8,
    {"unit": "°C", "meta": {"tags": [1, None]}},
    {"aggregate": "mine", "ignored": True, "source": "mqtt"},
)
_DELAYS = (0, 1, 250, 499, 500, 500, 999, 1000, 2500)
_FRACTIONS = (0, 0.25, "0.5", 0.625, 1, 1.5, -0.5, "abc")
_WINDOWS: tuple[dict[str, Any], ...] = (
    *({"setstale": ms} for ms in (0, 1, 500, "1000", 3000, -5, "abc")),
    *({"setstale": 1, "setstaleunits": units} for units in ("second", "Seconds", "minute")),
)
_BOOLEAN_OPTIONS: dict[str, Any] = {
    "mode": ["boolean"],
    "rule": [None, *RULES],
    "rule_n": [None, 2, 3],
    "release_rule": [None, *RELEASE_RULES],
    "release_n": [None, 2, 3],
    "true_values": [None, None, None, ["open", "on"]],
    "false_values": [None, None, None, ["zu", "off"]],
}
_FEATURE_OPTIONS: dict[str, dict[str, Any]] = {
    "staleness": {"stale_ms": [None, 500, 1000, 1000, 3000]},
    "heartbeat": {"heartbeat_ms": [None, None, 701, 2000]},
    "persistence": {"persist": [None, True, True, True]},
}


class _Walk:
    """Draws a node's settings, and steps whose values lie around its thresholds and its window."""

    def __init__(self, random: Random, features: frozenset[str], *, boolean: bool = False) -> None:
        self._random = random
        self._features = features
        self._boolean = boolean
        self._topics = random.sample(_TOPICS, random.randint(1, 6))
        self._centre = random.choice(_CENTRES)
        self._decimals = random.random() < 0.15

    def steps(self, count: int) -> Steps:
        moves: list[Callable[[], Step]] = [self._reading] * 12
        moves += [self._refused, self._advance, lambda: command(self._any_case("query"))]
        if self._features & {"staleness", "heartbeat"}:
            moves += [self._advance] * 3
        if "commands" in self._features:
            moves += [self._switch, self._switch, self._threshold, self._threshold, self._remove]
        if {"commands", "staleness"} <= self._features:
            moves.append(self._window)
        if "persistence" in self._features:
            moves += [lambda: restart(self._random.choice(_DELAYS))] * 2
        start = configure(**self._settings())
        return _specified([start, *(move() for move in self._random.choices(moves, k=count))])

    def _settings(self) -> dict[str, Any]:
        known = [topic for topic in self._topics if topic == topic.strip()]
        options: dict[str, Any] = {
            "expected": [None, known[::-1], [*known[:1], "silent"]],
            "quorum": [None, 0, 1, 2, len(self._topics)],
            "on_quorum_loss": [None, "release", *POLICIES],
            "emit_on_change": [None, True, False],
            **(_BOOLEAN_OPTIONS if self._boolean else self._numeric_options()),
        }
        for feature in self._features & _FEATURE_OPTIONS.keys():
            options |= _FEATURE_OPTIONS[feature]
        chosen = {name: self._random.choice(options[name]) for name in sorted(options)}
        return {name: value for name, value in chosen.items() if value not in (None, [])}

    def _numeric_options(self) -> dict[str, Any]:
        return {
            "aggregation": AGGREGATIONS,
            "direction": DIRECTIONS,
            "trigger": [None, *[self._centre] * 7],
            "release": [None, *(self._centre + offset for offset in (-2, -1, 0, 1, 2))],
        }

    def _any_case(self, word: str) -> str:
        return self._random.choice((word, word, word, word.upper(), word.title()))

    def _number(self) -> float | str:
        number = self._centre + self._random.choice(_OFFSETS)
        if self._decimals:
            number = round(number + self._random.randint(1, 99) / 100, 2)
        text = self._random.choice(("", "", "", "", "{}", " {:+}\n", "{}E0"))
        return text.format(number) if text else number

    def _reading(self) -> Step:
        payload = self._random.choice(_TRUTHS) if self._boolean else self._number()
        return reading(self._random.choice(self._topics), payload, **self._random.choice(_EXTRAS))

    def _refused(self) -> Step:
        if self._random.random() < 0.3:
            return reading(self._random.choice(_BAD_TOPICS), 1)
        return reading(self._random.choice(self._topics), self._random.choice(_UNREADABLE))

    def _advance(self) -> Step:
        return advance(self._random.choice(_DELAYS))

    def _switch(self) -> Step:
        name = self._random.choice(("disable", "disable", "enable", "enable", "enable", "reset"))
        return command(self._any_case(name), **self._random.choice(_EXTRAS))

    def _remove(self) -> Step:
        return remove(self._random.choice([*self._topics, "silent"]))

    def _threshold(self) -> Step:
        choice = self._random.choice
        name = choice(("settrigger", "setrelease"))
        if self._boolean:
            value = choice((self._any_case(choice(RELEASE_RULES)), choice(_FRACTIONS)))
            keys = {name: value, f"{name}n": choice((0, 1, 2, "2", 3))}
        else:
            keys = {name: self._number() if self._random.random() < 0.9 else choice(_UNREADABLE)}
        return command(self._any_case(name), **keys)

    def _window(self) -> Step:
        return command(self._any_case("setstale"), **self._random.choice(_WINDOWS))


def _specified(steps: Steps) -> Steps:
    """Leaves out each step at which the scenario would become unspecified."""
    while True:
        try:
            classify(steps, {})
        except Unspecified as error:
            steps = steps[: error.step] + steps[error.step + 1 :]
        else:
            return steps
