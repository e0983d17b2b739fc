"""Shows a failure's steps and values in limited room, without losing the input that matters.

What is short is shown whole. In what is long, only repetition is folded, so whatever breaks a
pattern stays. If that is still too much, the commonest parts go first, and a note says how many.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from quorumkit._kit.report.display import (
    ELLIPSIS,
    describe_path,
    is_matcher,
    printable,
    shortened,
    show,
)
from quorumkit._kit.report.model import Difference, Failure

ROOM = 12_000
"""The characters that one scenario may take, unless a format has less."""


class Step(NamedTuple):
    number: int
    op: str
    fields: list[tuple[str, str]]
    """Each name, with its value as JSON."""
    result: str | None


class Gap(NamedTuple):
    """Stands for the items at these places."""

    places: range
    alike: bool
    """They continue the pattern of the items around them."""

    def described(self, noun: str = "") -> str:
        nouns = f" {noun}{'s' * (len(self.places) > 1)}" if noun else ""
        return (
            f"{ELLIPSIS} {len(self.places):,} more{nouns} {'alike' if self.alike else 'left out'}"
        )


class Contrast(NamedTuple):
    expected: str
    actual: str
    where: str
    """For two long values, where they first differ."""


class _Limits(NamedTuple):
    whole: int
    """A value of up to this many characters is not folded."""
    text: int
    items: int


_EVER_TIGHTER = (
    _Limits(whole=600, text=400, items=200),
    _Limits(whole=100, text=100, items=60),
    _Limits(whole=60, text=40, items=24),
    _Limits(whole=30, text=24, items=8),
    _Limits(whole=30, text=16, items=4),
)
_MOST_STEPS_UNFOLDED = 30
_DEEPEST = 12
_LONGEST_PERIOD = 6
_FEW = 4
_MOST_NAMES = 12
"""An item with more names, such as a roster, singles out none of them."""
_NOTHING = {"$absent": True}
_NUMBER = re.compile(r"[1-9][0-9]{0,17}|0(?![0-9])")
_NUMBER_OR_DIGEST = re.compile(r"[0-9a-f]{16,}|[0-9][0-9.]*")
_REPETITION = re.compile(r"(.{1,12}?)\1{11,}", re.DOTALL)


def scenario(
    steps: Sequence[Mapping[str, Any]],
    results: Sequence[Any] = (),
    difference: Difference | None = None,
    room: int = ROOM,
) -> list[Step | Gap]:
    """The steps with their results, in about `room` characters."""
    # A step whose result is of another kind than its neighbours' is not like them.
    kinds = [_NUMBER_OR_DIGEST.sub("", show(result)) for result in results[: len(steps)]]
    texts = [show(step) + kind for step, kind in zip_longest(steps, kinds, fillvalue="")]
    last = steps[-1].values() if steps else ()
    named = _mentioned(difference) | {value for value in last if isinstance(value, str)}
    shown: list[Step | Gap] = []
    for limits in _EVER_TIGHTER:
        places: Sequence[int | Gap] = range(len(steps))
        if len(steps) > (_MOST_STEPS_UNFOLDED if limits is _EVER_TIGHTER[0] else _FEW):
            places = _chosen(steps, texts, named, set(), limits.items)
        folder = _Folder(limits, named)
        shown = [p if isinstance(p, Gap) else folder.step(p, steps, results) for p in places]
        if sum(map(_size, shown)) <= room:
            return shown
    share = room // len(shown)
    return [each if isinstance(each, Gap) else _squeezed(each, share) for each in shown]


def is_whole(shown: Sequence[Step | Gap], steps: Sequence[Mapping[str, Any]]) -> bool:
    """Whether `scenario` kept all of the input."""
    return all(
        isinstance(each, Step)
        and [text for _, text in each.fields]
        == [show(value) for key, value in steps[each.number - 1].items() if key != "op"]
        for each in shown
    )


def excerpt(value: Any, room: int, other: Any = None) -> str:
    """A value as one line of at most `room` characters, with the parts that `other` lacks."""
    text = show(value)
    for limits in _EVER_TIGHTER:
        if len(text) <= min(room, limits.whole):
            break
        text = _Folder(limits._replace(whole=min(room, limits.whole)), set()).value(value, other)
        if len(text) <= room:
            break
    return ends(text, room)


def contrast(difference: Difference, room: int = 2_000) -> Contrast:
    """The two values in `room` characters each."""
    expected, actual = difference.expected, difference.actual
    return Contrast(
        excerpt(expected, room, actual), excerpt(actual, room, expected), _where(expected, actual)
    )


def one_line(failure: Failure) -> str:
    """The failure's message, or for two long values, where they differ."""
    difference = failure.difference
    if difference and restates_difference(failure):
        place = f"{describe_path(difference.at)}: " if difference.at else ""
        if where := _where(difference.expected, difference.actual):
            return place + where
    return failure.message


def restates_difference(failure: Failure) -> bool:
    """Whether the message says no more than the expected and the actual value do."""
    return failure.difference is not None and ", got " in failure.message


def ends(text: str, room: int) -> str:
    """The text without as much of its middle as does not fit."""
    half = max(room - 1, 2) // 2
    return text if len(text) <= max(room, 3) else text[:half] + ELLIPSIS + text[-half:]


class _Folder(NamedTuple):
    limits: _Limits
    named: Set[str]
    """Names that the failure is about. An item that has one is kept."""

    def step(self, place: int, steps: Sequence[Mapping[str, Any]], results: Sequence[Any]) -> Step:
        step, result = steps[place], None
        if place < len(results):
            room = self.limits.whole if place == len(steps) - 1 else min(self.limits.whole, 160)
            result = _start_of(results[place], max(room, 60))
        fields = [(_name(key), self.value(value)) for key, value in step.items() if key != "op"]
        return Step(place + 1, _name(str(step.get("op"))), fields, result)

    def value(self, value: Any, other: Any = None, depth: int = 0) -> str:
        whole = show(value)
        if len(whole) <= self.limits.whole and not depth:
            return whole
        if isinstance(value, str):
            return self._text(value, other)
        if depth > _DEEPEST or is_matcher(value) or not isinstance(value, dict | list):
            return ends(whole, self.limits.text)
        is_list = isinstance(value, list)
        entries = dict(enumerate(value)) if isinstance(value, list) else value
        others = _entries(other) if type(other) is type(value) else {}
        keys = list(entries)
        differing = _differing(entries, others) if others else []
        pinned = {keys.index(key) for key in differing[:_FEW] if key in entries}
        items = list(value) if is_list else [[key, entries[key]] for key in keys]
        most = self.limits.items if is_list else max(self.limits.items, 12)
        parts = []
        for place in _chosen(items, list(map(show, items)), self.named, pinned, most):
            if isinstance(place, Gap):
                parts.append(place.described())
            else:
                key = keys[place]
                inner = self.value(entries[key], others.get(key), depth + 1)
                parts.append(inner if is_list else f"{self._text(str(key), None)}: {inner}")
        return f"[{', '.join(parts)}]" if is_list else f"{{{', '.join(parts)}}}"

    def _text(self, text: str, other: Any) -> str:
        room = self.limits.text
        if len(text) <= min(room, 100):
            return show(text)
        pieces = [text]
        if isinstance(other, str) and text != other:
            at = _first_differing(text, other)
            pieces = [text[:at], text[at:]]
        folded = "".join(
            ends(_REPETITION.sub(_folded_repetition, piece), room // len(pieces))
            for piece in pieces
        )
        return min(show(text), f"{show(folded)} ({len(text):,} characters)", key=len)


def _start_of(result: Any, room: int) -> str:
    """A result is only context, so once its repetition is folded, it may lose its end."""
    return shortened(_Folder(_EVER_TIGHTER[0]._replace(whole=room), set()).value(result), room)


def _folded_repetition(found: re.Match[str]) -> str:
    return f"{found[1] * 3}{ELLIPSIS}{found[1] * 3}"


def _name(text: str) -> str:
    return printable(ends(text, 60))


def _size(shown: Step | Gap) -> int:
    """About how many characters it takes, with the punctuation around its parts."""
    if isinstance(shown, Gap):
        return 35
    fields = sum(len(name) + len(text) + 6 for name, text in shown.fields)
    return 20 + len(shown.op) + fields + len(shown.result or "")


def _squeezed(step: Step, room: int) -> Step:
    share = max(room // (len(step.fields) + 1), 12)
    return step._replace(fields=[(name, ends(text, share)) for name, text in step.fields])


def _chosen(
    items: Sequence[Any], texts: Sequence[str], named: Set[str], pinned: Set[int], most: int
) -> list[int | Gap]:
    """The places of at most `most` items to show, in order, and gaps for the others."""
    if len(items) <= _FEW:
        return list(range(len(items)))
    patterns = [_NUMBER.sub("\0", text) for text in texts]
    inner, in_a_run = _runs(patterns, [list(map(int, _NUMBER.findall(text))) for text in texts])
    odd = [place for place in range(len(items)) if place not in in_a_run]
    # A name that an odd item repeats matters where it first came, too.
    names = (set(_strings(items[place])) for place in odd[-_FEW:])
    repeated = {name for own in names if len(own) <= _MOST_NAMES for name in own}
    wanted = {0, len(items) - 1, *pinned, *_places_of(named, items)}
    echoes = _places_of(repeated, items)
    kept = [p for p in range(len(items)) if p not in inner or p in wanted or p in echoes]
    if len(kept) > most:
        peers = _peers(items)
        kept.sort(key=lambda p: (p not in wanted, peers[p], p in in_a_run, -p))
    return list(_with_gaps(len(items), set(kept[:most]) | {0, len(items) - 1}, inner))


def _with_gaps(count: int, kept: Set[int], alike: Set[int]) -> Iterator[int | Gap]:
    for is_kept, group in groupby(range(count), kept.__contains__):
        places = list(group)
        if is_kept or (len(places) == 1 and places[0] in alike):
            yield from places
        else:
            yield Gap(range(places[0], places[-1] + 1), all(place in alike for place in places))


def _runs(patterns: Sequence[str], numbers: Sequence[list[int]]) -> tuple[set[int], set[int]]:
    """Finds the runs in which items, or rounds of a few items, differ only in serial numbers.

    Returns the places inside the runs, and those places together with the runs' ends.
    """

    def is_halfway(place: int, period: int) -> bool:
        before, after = place - period, place + period
        return (
            patterns[before] == patterns[place] == patterns[after]
            and inner.isdisjoint((before, place, after))
            and all(
                a + c == 2 * b
                for a, b, c in zip(numbers[before], numbers[place], numbers[after], strict=True)
            )
        )

    inner: set[int] = set()
    whole: set[int] = set()
    for period in range(1, _LONGEST_PERIOD + 1):
        halfway = {p: is_halfway(p, period) for p in range(period, len(patterns) - period)}
        for continues, group in groupby(halfway, halfway.__getitem__):
            places = list(group)
            if continues and len(places) >= max(3, period):
                inner.update(places)
                whole.update(range(places[0] - period, places[-1] + period + 1))
    return inner, whole


def _peers(items: Sequence[Any]) -> list[int]:
    """For each item, how many share its rarest trait. The odd one out has the fewest."""
    traits = [dict(_traits(item)) for item in items]
    counts: dict[str, Counter[str]] = {}
    for own in traits:
        for path, value in own.items():
            counts.setdefault(path, Counter())[value] += 1

    def sharing(path: str, value: str) -> int:
        count = counts[path]
        # Where most values occur once, as names do, the odd thing is a repeat.
        return len(items) if count[value] == 1 and len(count) > len(items) / 2 else count[value]

    return [min(sharing(*trait) for trait in own.items()) for own in traits]


def _traits(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    yield f"{path} kind", show(sorted(value)) if isinstance(value, dict) else type(value).__name__
    if isinstance(value, dict) and depth < 2:
        for key, part in value.items():
            yield from _traits(part, f"{path}.{key}", depth + 1)
    else:
        yield path, show(value)


def _places_of(names: Set[str], items: Sequence[Any]) -> set[int]:
    """Where the names occur. One that many items have singles out none."""
    places: dict[str, list[int]] = {}
    for place, item in enumerate(items if names else ()):
        for name in names & set(_strings(item)):
            places.setdefault(name, []).append(place)
    return {place for found in places.values() if len(found) <= _FEW for place in found}


def _strings(value: Any, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and depth < _DEEPEST:
        for part in _entries(value).values():
            yield from _strings(part, depth + 1)


def _mentioned(difference: Difference | None) -> set[str]:
    """The names in the difference's path, and the first few that only one of its values has."""
    if difference is None:
        return set()
    expected, actual = (
        dict.fromkeys(_strings(value)) for value in (difference.expected, difference.actual)
    )
    missing = [name for name in expected if name not in actual]
    extra = [name for name in actual if name not in expected]
    return {*_strings(difference.at), *missing[:_FEW], *extra[:_FEW]}


def _entries(value: dict[str, Any] | list[Any]) -> dict[Any, Any]:
    return value if isinstance(value, dict) else dict(enumerate(value))


def _differing(one: Mapping[Any, Any], other: Mapping[Any, Any]) -> list[Any]:
    """The keys with different values. Python takes `True` for 1, and the protocol does not."""
    pairs = ((key, one.get(key, _NOTHING), other.get(key, _NOTHING)) for key in {**one, **other})
    return [key for key, a, b in pairs if a != b or isinstance(a, bool) != isinstance(b, bool)]


def _first_differing(one: str, other: str) -> int:
    return next(at for at, (a, b) in enumerate(zip_longest(one, other)) if a != b)


def _where(expected: Any, actual: Any) -> str:
    """Says where two values first differ, if they are too long for that to be seen at once."""
    if type(expected) is not type(actual) or is_matcher(expected):
        return ""
    if min(len(show(expected)), len(show(actual))) <= 80:
        return ""
    if isinstance(expected, str) and expected != actual:
        at = _first_differing(expected, actual)
        place = f"character {at + 1:,}"
        wanted, got = (text[at : at + 12] or _NOTHING for text in (expected, actual))
    elif isinstance(expected, dict | list) and (
        keys := _differing(_entries(expected), _entries(actual))
    ):
        key = keys[0]
        place = f"element {key + 1:,}" if isinstance(expected, list) else _name(key)
        wanted, got = (_entries(value).get(key, _NOTHING) for value in (expected, actual))
    else:
        return ""
    if got == ELLIPSIS:
        return f"the actual value is cut at {place}, and is right until there"
    return f"first differs at {place}: expected {excerpt(wanted, 60)}, got {excerpt(got, 60)}"
