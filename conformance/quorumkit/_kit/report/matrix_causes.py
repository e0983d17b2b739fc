"""The causes that a matrix shows, and which of them explain each requirement of a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quorumkit._kit.report.causes import Group, causes
from quorumkit._kit.report.display import shortened
from quorumkit._kit.report.excerpts import one_line
from quorumkit._kit.report.model import Report

_MOST_FOR_A_REQUIREMENT, _ALWAYS_SHOWN = 3, 20
_MOST_IN_FULL, _ROOM_IN_FULL = 60, 200_000
_LONGEST_BRIEF = 80


class Numbered(NamedTuple):
    """A cause, with its place among those of its report."""

    number: int
    group: Group

    @property
    def brief(self) -> str:
        like = self.group.cause.behaves_like
        said = f"behaves like: {like}" if like else one_line(self.group.lead.failure)
        return shortened(said, _LONGEST_BRIEF)


@dataclass(frozen=True, slots=True)
class Column:
    """One report, under the name that it has in the matrix."""

    name: str
    report: Report
    causes: list[Numbered]
    by_requirement: dict[str, list[Numbered]]
    """Those that break a requirement come before those that it only suffers from."""

    @classmethod
    def of(cls, name: str, report: Report) -> "Column":
        numbered = [Numbered(*each) for each in enumerate(causes(report), 1)]
        by_requirement: dict[str, list[Numbered]] = {}
        for cause in numbered:
            for id in _affected(cause.group):
                by_requirement.setdefault(id, []).append(cause)
        for id, own in by_requirement.items():
            own.sort(key=lambda cause: id not in cause.group.cause.requirements)
        return cls(name, report, numbered, by_requirement)

    def named_by(self, id: str) -> list[Numbered]:
        """The causes that this requirement's cell has room to name."""
        return self.by_requirement.get(id, [])[:_MOST_FOR_A_REQUIREMENT]

    def shown(self) -> list[Numbered]:
        """The gravest causes, and each other that a cell names."""
        named = {cause.number for id in self.by_requirement for cause in self.named_by(id)}
        return [
            cause for cause in self.causes if cause.number <= _ALWAYS_SHOWN or cause.number in named
        ]

    def requirements_of(self, cause: Numbered) -> tuple[list[str], list[str]]:
        """The requirements that the cause breaks, and the others that fail with it."""
        affected, broken = _affected(cause.group), cause.group.cause.requirements
        ids = [id for id in self.report.requirements if id in affected]
        return [id for id in ids if id in broken], [id for id in ids if id not in broken]


def _affected(group: Group) -> set[str]:
    ids = {*group.cause.requirements, *group.cause.consequences}
    for _, check, failure in group.symptoms:
        # A generated check lists what any of its failures breaks, whatever their causes.
        is_shared = check.kind != "fixture" and len(check.failures) > 1
        ids.update(failure.requirements if is_shared else check.requirements)
    return ids


def in_full(columns: Sequence[Column]) -> set[tuple[str, int]]:
    """The causes whose steps have room. Each report's first comes before any report's second."""
    ranked = sorted(
        ((column.name, cause) for column in columns for cause in column.shown()),
        key=lambda entry: entry[1].number,
    )
    chosen, room = set(), _ROOM_IN_FULL
    for name, cause in ranked[:_MOST_IN_FULL]:
        room -= min(len(repr(cause.group.lead.failure)), _ROOM_IN_FULL // 20)
        if room >= 0:
            chosen.add((name, cause.number))
    return chosen
