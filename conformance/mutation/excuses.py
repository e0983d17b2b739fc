"""Reads `excused.toml`: the code that is left out, and the mutants that nothing could show."""

from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec

from mutation.reference import Mutant

PATH = Path(__file__).with_name("excused.toml")
WORDING = (
    "They lie within the arguments of a `raise`, or the message of an `assert`. "
    "The protocol compares a refusal's code and never its words."
)


class LeftOut(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    reason: str
    places: list[str]


class Excuse(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    reason: str
    mutants: dict[str, list[str]]
    """The changes, by place."""

    def names(self) -> list[str]:
        return [f"{place}: {each}" for place, changes in self.mutants.items() for each in changes]


class Excuses(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Those of one profile."""

    left_out: list[LeftOut] = []
    excused: list[Excuse] = []

    def in_scope(self, mutants: Sequence[Mutant]) -> list[Mutant]:
        places = {place for each in self.left_out for place in each.places}
        return [mutant for mutant in mutants if mutant.place not in places]

    def lists(self, mutant: Mutant) -> bool:
        return any(str(mutant) in each.names() for each in self.excused)

    def reason_for(self, survivor: Mutant) -> str | None:
        listed = (each.reason for each in self.excused if str(survivor) in each.names())
        return next(listed, WORDING if survivor.is_in_message else None)

    def stale(self, mutants: Collection[Mutant], survivors: Collection[Mutant]) -> list[str]:
        """The entries for code that is gone, or for a mutant that is now killed."""
        places, names = {mutant.place for mutant in mutants}, set(map(str, survivors))
        gone = [place for each in self.left_out for place in each.places if place not in places]
        return gone + [name for each in self.excused for name in each.names() if name not in names]


def read_excuses(path: Path = PATH) -> dict[str, Excuses]:
    return msgspec.toml.decode(path.read_bytes(), type=dict[str, Excuses])
