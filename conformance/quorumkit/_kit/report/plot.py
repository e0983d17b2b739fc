"""Where each part of a chart, or of a set of bars, goes in its picture."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from quorumkit.figures import Band, Bars, Chart, Line

_WIDTH, _LEFT, _RIGHT = 640, 64, 632
_TOP, _BOTTOM = 14, 134
_BAND_PITCH = 32
_LABEL_WIDTH, _LABEL_HEIGHT = 56, 13


class Label(NamedTuple):
    at: float
    text: str
    detail: str = ""


class Trace(NamedTuple):
    line: Line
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
    moments: list[Label]
    height: int
    width: int = _WIDTH
    left: int = _LEFT
    right: int = _RIGHT


def plot(chart: Chart) -> Plot:
    pitch = (_RIGHT - _LEFT) / max(len(chart.moments), 1)
    # The limits come first, so that they keep their labels where there is no room for all.
    limits = [v for line in chart.lines if line.role == "limit" for v in _drawn(line.values)]
    every = [value for line in chart.lines for value in _drawn(line.values)] or [0.0]
    height_of = _scale(min(every), max(every))
    lanes = [
        Lane(band, y := _BOTTOM + _BAND_PITCH * number + 6, _runs(band.values, pitch, y))
        for number, band in enumerate(chart.bands, 1)
    ]
    return Plot(
        traces=[Trace(line, _stairs(line.values, pitch, height_of)) for line in chart.lines],
        lanes=lanes,
        levels=_levels([*limits, max(every), min(every), *every], height_of),
        moments=list(_moments(chart.moments, pitch)),
        height=_BOTTOM + _BAND_PITCH * len(lanes) + 48,
    )


def bar_scale(bars: Bars) -> Callable[[float], float]:
    """Turns a size into a percentage of the width, which the longest bar or furthest mark fills."""
    ends = [sum(segment.size for segment in bar.segments) for bar in bars.bars]
    width = max(_drawn([0, bars.whole, *ends, *(bar.mark for bar in bars.bars)])) or 1
    return lambda size: round(100 * min(max(size / width, 0), 1), 2)


def _drawn(values: Sequence[float | None]) -> list[float]:
    return [value for value in values if value is not None and math.isfinite(value)]


def _scale(low: float, high: float) -> Callable[[float], float]:
    span = high / 2 - low / 2  # Halves cannot overflow.

    def height_of(value: float) -> float:
        share = (value / 2 - low / 2) / span if span else 0.5
        return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)

    return height_of


def _x(index: float, pitch: float) -> float:
    return round(_LEFT + index * pitch, 1)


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
            kept.append(Label(height_of(value), _numeral(value)))
    return kept


def _numeral(value: float) -> str:
    """Writes a number with as many digits as fit in the margin."""
    return text if len(text := f"{value:.7g}") <= 8 else f"{value:.3g}"


def _moments(moments: Sequence[tuple[str, str]], pitch: float) -> Iterator[Label]:
    """Labels as many moments as fit, from the last back. A time shows only where it changes."""
    stride = math.ceil(_LABEL_WIDTH / pitch)
    previous = None
    for index in range((len(moments) - 1) % stride, len(moments), stride):
        name, time = moments[index]
        yield Label(_x(index + 0.5, pitch), name, "" if time == previous else time)
        previous = time
