"""Pictures of a scenario, as data. A profile makes them, a report stores them, a page draws them."""

from typing import TypeAlias

from msgspec import Struct


class Grid(Struct, frozen=True, kw_only=True, tag="grid"):
    title: str


class Chart(Struct, frozen=True, kw_only=True, tag="chart"):
    title: str


Figure: TypeAlias = Grid | Chart
