"""Where each part of a chart, or of a set of bars, goes in its picture.

Heights are in pixels. Places from left to right are in percent, so that a picture fits any width.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

from quorumkit.figures import Band, Bar, Bars, Chart, Line, Tone

_TOP, _BOTTOM = 26, 146
_BAND_PITCH = 32
_LETTER_WIDTH, _LABEL_HEIGHT = 7.7, 13
_MOMENT_LETTERS = 9
_LEAST_WIDTHS = {"narrow": 270, "roomy": 540}
"""Of a figure, under each of the two layouts in `figures.css`."""
_HAIRLINE = 0.01


class Label(NamedTuple):
    at: float
    text: str
    detail: str = ""
    is_wrong: bool = False


class Trace(NamedTuple):
    line: Line
    style: str
    path: str


class Lane(NamedTuple):
    band: Band
    y: float
    path: str


@dataclass(frozen=True, slots=True)
class Plot:
    traces: list[Trace]
    lanes: list[Lane]
    levels: list[Label]
    moments: dict[str, list[Label]]
    """The labels that fit in each layout."""
    wrong_from: float | None
    margin: int
    """The width of the levels' labels, in pixels."""
    height: int
    numeral: Callable[[float], str]


def plot(chart: Chart) -> Plot:
    pitch = 100 / max(len(chart.moments), 1)
    # The limits and the last values come first, to keep their labels where not all have room.
    lines = sorted(chart.lines, key=lambda line: line.role != "limit")
    last = _drawn([value for line in lines for value in line.values[-1:]])
    every = _drawn([value for line in lines for value in line.values])
    height_of = _scale(min(every, default=0), max(every, default=0))
    levels = _levels([*last, *sorted(every)[-1:], *sorted(every)[:1], *every], height_of)
    margin = math.ceil(_LETTER_WIDTH * max((len(level.text) for level in levels), default=0)) + 8
    lanes = [
        Lane(band, y := _BOTTOM + _BAND_PITCH * number + 6, _runs(band.values, pitch, y))
        for number, band in enumerate(chart.bands, 1)
    ]
    traces = [
        Trace(line, f"{line.role} n{number}", path)
        for number, line in enumerate(chart.lines, 1)
        if (path := _stairs(line.values, pitch, height_of))
    ]
    return Plot(
        # A limit is thin, so it is drawn last, where a value that sits on it does not hide it.
        traces=sorted(traces, key=lambda trace: trace.line.role == "limit"),
        lanes=lanes,
        levels=levels,
        moments={
            layout: list(_moments(chart, max(width - margin, 1)))
            for layout, width in _LEAST_WIDTHS.items()
        },
        wrong_from=None if chart.wrong_from is None else _x(chart.wrong_from, pitch),
        margin=margin,
        height=_BOTTOM + _BAND_PITCH * len(lanes) + 48,
        numeral=_exact,
    )


class Piece(NamedTuple):
    start: float
    width: float
    tone: Tone


@dataclass(frozen=True, slots=True)
class BarScale:
    """Turns sizes into percentages of the width, which the longest bar or furthest mark fills."""

    longest: float
    key: dict[str, Tone]

    def percent(self, size: float) -> float:
        return round(100 * min(max(size / self.longest, 0), 1), 2) if math.isfinite(size) else 0

    def pieces(self, bar: Bar) -> list[Piece]:
        """The smallest come last and keep a hairline, so that each can be seen."""
        starts = accumulate((segment.size for segment in bar.segments), initial=0.0)
        pieces = [
            Piece(self.percent(start), max(self.percent(segment.size), _HAIRLINE), segment.tone)
            for start, segment in zip(starts, bar.segments, strict=False)
            if segment.size > 0
        ]
        return sorted(pieces, key=lambda piece: -piece.width)


def bar_scale(bars: Bars) -> BarScale:
    ends = [sum(segment.size for segment in bar.segments) for bar in bars.bars]
    longest = max(_drawn([0, bars.whole, *ends, *(bar.mark for bar in bars.bars)])) or 1
    segments = (segment for bar in bars.bars for segment in bar.segments)
    return BarScale(longest, {each.label: each.tone for each in segments if each.label})


def _drawn(values: Sequence[float | None]) -> list[float]:
    return [value for value in values if value is not None and math.isfinite(value)]


def _scale(low: float, high: float) -> Callable[[float], float]:
    # The span of two huge values overflows unless they are halved, which would lose a tiny one.
    factor = 1 if math.isfinite(high - low) else 0.5
    span = high * factor - low * factor

    def height_of(value: float) -> float:
        share = (value * factor - low * factor) / span if span else 0.5
        return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)

    return height_of


def _x(index: float, pitch: float) -> float:
    return round(index * pitch, 2)


def _stairs(values: Sequence[float | None], pitch: float, y: Callable[[float], float]) -> str:
    path, joined = "", False
    for index, value in enumerate(values):
        drawn = _drawn([value])
        if drawn:
            path += f"V{y(drawn[0])}" if joined else f"M{_x(index, pitch)} {y(drawn[0])}"
            path += f"H{_x(index + 1, pitch)}"
        joined = bool(drawn)
    return path


def _runs(values: Sequence[bool], pitch: float, y: float) -> str:
    path, start = "", 0
    for on, run in groupby(values):
        end = start + len(list(run))
        path += f"M{_x(start, pitch)} {y}H{_x(end, pitch)}" if on else ""
        start = end
    return path


def _levels(values: Sequence[float], height_of: Callable[[float], float]) -> list[Label]:
    kept: list[Label] = []
    for value in values:
        if all(abs(height_of(value) - label.at) >= _LABEL_HEIGHT for label in kept):
            kept.append(Label(height_of(value), _numeral(value, height_of)))
    return kept


def _numeral(value: float, height_of: Callable[[float], float]) -> str:
    """Rounds a long number no further than to one that lies on the same line, and says so."""
    exact = _exact(value)
    for digits in range(4, len(exact) - 6):
        rounded = float(f"{value:.{digits}g}")
        if rounded != value and height_of(rounded) == height_of(value):
            return min(exact, f"≈{_exact(rounded)}", key=len)
    return exact


def _exact(value: float) -> str:
    return repr(value).removesuffix(".0")


def _moments(chart: Chart, width: int) -> Iterator[Label]:
    """Labels as many moments as fit in this many pixels, from the last back."""
    has_times = len({time for _, time in chart.moments}) > 1
    half, free = 50 * _MOMENT_LETTERS * _LETTER_WIDTH / width, 100.0
    for index, (name, time) in reversed(list(enumerate(chart.moments))):
        middle = 100 * (index + 0.5) / len(chart.moments)
        if index == len(chart.moments) - 1 or half <= middle <= free - half:
            at = min(middle, 100 - half)
            detail = time if has_times and len(time) <= _MOMENT_LETTERS else ""
            is_wrong = chart.wrong_from is not None and index >= chart.wrong_from
            yield Label(round(at, 2), name, detail, is_wrong)
            free = at - half
