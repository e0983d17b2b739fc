"""Pictures of a scenario as data. A profile makes them, a report stores them, a page draws them."""

from typing import Literal, TypeAlias

from msgspec import Struct

__all__ = [
    "Band",
    "Bar",
    "Bars",
    "Cell",
    "Chart",
    "Figure",
    "Grid",
    "Line",
    "Row",
    "Segment",
    "Tone",
]

Tone: TypeAlias = Literal["yes", "no", "open", "plain"]


class Cell(Struct, frozen=True, kw_only=True, omit_defaults=True):
    text: str
    """What is expected. It says all that `tone` colours."""
    tone: Tone = "plain"
    actual: str | None = None
    """What the implementation gave, where that differs."""
    context: str = ""
    """What else holds there, when `text` and `actual` are about one detail."""


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True):
    label: str
    cells: list[Cell]
    total: bool = False
    """It sums up the rows above it."""


class Grid(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="grid"):
    title: str
    columns: list[str]
    rows: list[Row]
    agrees: bool = False
    """Nothing that it draws of the last step is wrong, so it cannot explain a failure."""


class Line(Struct, frozen=True, kw_only=True):
    label: str
    role: Literal["expected", "actual", "limit"]
    values: list[float | None]
    """A finite value for each moment, which holds until the next. `None` leaves a gap."""


class Band(Struct, frozen=True, kw_only=True):
    """Something that is on or off at each moment, drawn under the lines."""

    label: str
    role: Literal["expected", "actual"]
    values: list[bool]


class Chart(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="chart"):
    title: str
    moments: list[tuple[str, str]]
    """Each one's name and time, in order. They are drawn evenly spaced."""
    lines: list[Line]
    bands: list[Band]
    wrong_from: int | None = None
    """The first moment of the last step, if that step went wrong. It is marked to the end."""
    agrees: bool = False
    """Nothing that it draws of the last step is wrong, so it cannot explain a failure."""


class Segment(Struct, frozen=True, kw_only=True):
    size: float
    tone: Tone = "plain"
    label: str = ""
    """What its colour stands for, in the key."""


class Bar(Struct, frozen=True, kw_only=True, omit_defaults=True):
    label: str
    text: str
    """All that the bar shows, in exact numbers."""
    segments: list[Segment]
    """They are laid end to end, from 0."""
    mark: float | None = None
    """The place of a limit that the bar is held against."""
    is_actual: bool = False
    """It shows what the implementation gave, where that differs."""


class Bars(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="bars"):
    title: str
    whole: float
    """The length of the track on which each bar lies."""
    bars: list[Bar]
    whole_label: str = ""
    """What the track stands for, in the key."""
    outcome: Cell | None = None
    """What follows from the bars."""
    agrees: bool = False
    """Nothing that it draws of the last step is wrong, so it cannot explain a failure."""


Figure: TypeAlias = Grid | Chart | Bars
