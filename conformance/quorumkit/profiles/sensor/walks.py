"""Seeded random walks that mix every feature that is claimed."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from quorumkit.plugin import Context, Step, Steps, Unspecified
from quorumkit.profiles.sensor import operations as op
from quorumkit.profiles.sensor import settings
from quorumkit.profiles.sensor.scope import classify

# The same few in every scenario, so that state which leaks between scenarios shows.
TOPICS = (
    "z",
    "b",
    "s10",
    "s2",
    "S2",
    "b ",
    "küche",
    "温度",
    "a/b",
    "a.b",
    "🌡",
    "\uff5e",
    "no",
    "7",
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
_DEEPER = 12


def numeric_walks(context: Context) -> Iterator[Steps]:
    return _walks(context, 220, lambda: Walk(context.random, context.features).steps(30))


def boolean_walks(context: Context) -> Iterator[Steps]:
    random, features = context.random, context.features
    return _walks(context, 120, lambda: Walk(random, features, boolean=True).steps(30))


def long_walks(context: Context) -> Iterator[Steps]:
    return _walks(context, 4, lambda: Walk(context.random, context.features).steps(300))


def crowds(context: Context) -> Iterator[Steps]:
    random = context.random
    for aggregation in settings.AGGREGATIONS * (_DEEPER if context.deep else 1):
        size = 130 if aggregation == "trimmedmean" else random.randint(20, 70)
        topics = [f"room/{number}" for number in range(size)]
        start = op.configure(aggregation=aggregation, trigger=0, quorum=size - 1)
        values = (random.randint(-(10**6), 10**6) / 8 for _ in range(size + 5))
        yield [start, *map(op.reading, topics + random.sample(topics, 5), values)]


def _walks(context: Context, count: int, make: Callable[[], Steps]) -> Iterator[Steps]:
    return (make() for _ in range(count * (_DEEPER if context.deep else 1)))


def specified(steps: Steps) -> Steps:
    """Without each step at which the scenario would become unspecified."""
    while True:
        try:
            classify(steps, {})
        except Unspecified as open_case:
            steps = steps[: open_case.step] + steps[open_case.step + 1 :]
        else:
            return steps


class Walk:
    """A node's settings, and steps whose values lie around its thresholds and its window."""

    def __init__(self, random: Random, features: frozenset[str], *, boolean: bool = False) -> None:
        self._random = random
        self._features = features
        self._boolean = boolean
        self._topics = random.sample(TOPICS, random.randint(1, 6))
        self._centre = random.choice(_CENTRES)
        self._decimals = random.random() < 0.15

    def steps(self, count: int, **fixed: Any) -> Steps:
        moves: list[Callable[[], Step]] = [self._reading] * 12
        moves += [self._refused, self._advance, lambda: op.command(self._any_case("query"))]
        if self._features & {"staleness", "heartbeat"}:
            moves += [self._advance] * 3
        if "commands" in self._features:
            moves += [self._switch, self._switch, self._threshold, self._threshold, self._remove]
        if {"commands", "staleness"} <= self._features:
            moves.append(self._window)
        if "persistence" in self._features:
            moves += [lambda: op.restart(self._random.choice(_DELAYS))] * 2
        start = op.configure(**self._settings() | fixed)
        return specified([start, *(move() for move in self._random.choices(moves, k=count))])

    def _settings(self) -> dict[str, Any]:
        known = [topic for topic in self._topics if topic == topic.strip()]
        options: dict[str, Any] = {
            "expected": [None, known[::-1], [*known[:1], "silent"]],
            "quorum": [None, 0, 1, 2, len(self._topics)],
            "on_quorum_loss": [None, "release", *settings.POLICIES],
            "emit_on_change": [None, True, False],
            **(_BOOLEAN_OPTIONS if self._boolean else self._numeric_options()),
        }
        for feature in self._features & _FEATURE_OPTIONS.keys():
            options |= _FEATURE_OPTIONS[feature]
        chosen = {name: self._random.choice(options[name]) for name in sorted(options)}
        return {name: value for name, value in chosen.items() if value not in (None, [])}

    def _numeric_options(self) -> dict[str, Any]:
        return {
            "aggregation": settings.AGGREGATIONS,
            "direction": settings.DIRECTIONS,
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
        return op.reading(
            self._random.choice(self._topics), payload, **self._random.choice(_EXTRAS)
        )

    def _refused(self) -> Step:
        if self._random.random() < 0.3:
            return op.reading(self._random.choice(_BAD_TOPICS), 1)
        return op.reading(self._random.choice(self._topics), self._random.choice(_UNREADABLE))

    def _advance(self) -> Step:
        return op.advance(self._random.choice(_DELAYS))

    def _switch(self) -> Step:
        name = self._random.choice(("disable", "disable", "enable", "enable", "enable", "reset"))
        return op.command(self._any_case(name), **self._random.choice(_EXTRAS))

    def _remove(self) -> Step:
        return op.remove(self._random.choice([*self._topics, "silent"]))

    def _threshold(self) -> Step:
        choice = self._random.choice
        name = choice(("settrigger", "setrelease"))
        if self._boolean:
            value = choice((self._any_case(choice(settings.RELEASE_RULES)), choice(_FRACTIONS)))
            keys = {name: value, f"{name}n": choice((0, 1, 2, "2", 3))}
        else:
            keys = {name: self._number() if self._random.random() < 0.9 else choice(_UNREADABLE)}
        return op.command(self._any_case(name), **keys)

    def _window(self) -> Step:
        return op.command(self._any_case("setstale"), **self._random.choice(_WINDOWS))


_FRACTIONS = (0, 0.25, "0.5", 0.625, 1, 1.5, -0.5, "abc")
_WINDOWS: tuple[dict[str, Any], ...] = (
    *({"setstale": ms} for ms in (0, 1, 500, "1000", 3000, -5, "abc")),
    *({"setstale": 1, "setstaleunits": units} for units in ("second", "Seconds", "minute")),
)
_BOOLEAN_OPTIONS: dict[str, Any] = {
    "mode": ["boolean"],
    "rule": [None, *settings.RULES],
    "rule_n": [None, 2, 3],
    "release_rule": [None, *settings.RELEASE_RULES],
    "release_n": [None, 2, 3],
    "true_values": [None, None, None, ["open", "on"]],
    "false_values": [None, None, None, ["zu", "off"]],
}
_FEATURE_OPTIONS: dict[str, dict[str, Any]] = {
    "staleness": {"stale_ms": [None, 500, 1000, 1000, 3000]},
    "heartbeat": {"heartbeat_ms": [None, None, 701, 2000]},
    "persistence": {"persist": [None, True, True, True]},
}
