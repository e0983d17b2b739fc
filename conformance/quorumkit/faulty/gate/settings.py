"""Faults in reading the roster and the knobs."""

import unicodedata
from collections.abc import Callable
from typing import Any

from quorumkit.faulty.gate.correct import Arbiter
from quorumkit.plugin import FaultCatalogue, Result, Step
from quorumkit.profiles.gate.steps import DEFAULT_KNOBS, GROUPS, KNOBS

FAULTS = FaultCatalogue()


@FAULTS.breaking("GAT-1")
class TwelveRolesRefused(Arbiter):
    """The limit on the roster is exclusive."""

    def size_ok(self) -> bool:
        return len(self.roster) < 12


@FAULTS.breaking("GAT-1")
class ThreeRolesRefused(Arbiter):
    """A roster needs more roles than there are groups."""

    def size_ok(self) -> bool:
        return len(GROUPS) < len(self.roster) <= 12


@FAULTS.breaking("GAT-1")
class RosterUnlimited(Arbiter):
    """A roster may have any size."""

    def size_ok(self) -> bool:
        return True


@FAULTS.breaking("GAT-1")
class EmptyGroupAllowed(Arbiter):
    """A roster may lack a group."""

    def groups_ok(self) -> bool:
        return {entry["group"] for entry in self.roster} <= set(GROUPS)


@FAULTS.breaking("GAT-1")
class UnknownGroupAllowed(Arbiter):
    """A role in an unknown group is let through."""

    def groups_ok(self) -> bool:
        return {entry["group"] for entry in self.roster} >= set(GROUPS)


@FAULTS.breaking("GAT-1")
class LookAlikeAllowed(Arbiter):
    """Only names on the roster are compared, and not the default nine."""

    def is_look_alike(self, name: str) -> bool:
        return False


@FAULTS.breaking("GAT-1")
class NamesNormalised(Arbiter):
    """Names are trimmed and normalised before they are compared."""

    def names_differ(self) -> bool:
        names = {unicodedata.normalize("NFC", name).strip().lower() for name in self.names()}
        return len(names) == len(self.roster)


@FAULTS.breaking("GAT-5")
class SeatsCaseSensitive(Arbiter):
    """A name may repeat in another letter case."""

    def names_differ(self) -> bool:
        return len(set(self.names())) == len(self.roster)


@FAULTS.breaking("GAT-2")
class UnknownKnobIgnored(Arbiter):
    """A misspelt knob is passed over."""

    def knob_ok(self, knob: str, value: Any) -> bool:
        return knob not in KNOBS or super().knob_ok(knob, value)


@FAULTS.breaking("GAT-2")
class FalsyKnobUnset(Arbiter):
    """A knob that is null, zero or empty counts as left out."""

    def knob_ok(self, knob: str, value: Any) -> bool:
        return super().knob_ok(knob, value) or (knob in KNOBS and not value)


@FAULTS.breaking("GAT-2")
class HighCeilingAllowed(Arbiter):
    """The ceilings take all three levels."""

    def knob_ok(self, knob: str, value: Any) -> bool:
        return super().knob_ok(knob, value) or (knob.endswith("_ceiling") and value == "high")


@FAULTS.breaking("GAT-2")
class OneIsTrue(Arbiter):
    """The numbers 0 and 1 pass for booleans."""

    def knob_ok(self, knob: str, value: Any) -> bool:
        return value in KNOBS.get(knob, ())


@FAULTS.breaking("GAT-2")
class SwitchesFallToFalse(Arbiter):
    """With a gate, a boolean knob that is left out is false."""

    def settings(self) -> dict[str, Any]:
        zero = {"require_all_builders": False, "require_all_customers": False}
        return {**DEFAULT_KNOBS, **(zero if self.gate else {}), **self.gate}


@FAULTS.breaking("GAT-20", "GAT-2")
class KnobsLeak(Arbiter):
    """Overrides are written into the shared defaults."""

    def settings(self) -> dict[str, Any]:
        knobs: dict[str, Any] = self.process.setdefault("knobs", dict(DEFAULT_KNOBS))
        knobs.update(self.gate)
        return knobs


@FAULTS.breaking("GAT-1", "GAT-2")
class GateBeforeRoster(Arbiter):
    """The knobs are validated before the roster."""

    def validations(self) -> list[tuple[str, Callable[[], bool]]]:
        roster, gate, *rest = super().validations()
        return [gate, roster, *rest]


@FAULTS.breaking("GAT-2")
class KnobValuesFolded(Arbiter):
    """A knob's value is put in lower case."""

    def knob_ok(self, knob: str, value: Any) -> bool:
        return super().knob_ok(knob, value.lower() if isinstance(value, str) else value)


@FAULTS.breaking("GAT-2")
class EmptyGateRefused(Arbiter):
    """A gate must have a knob."""

    def op_verdict(self, step: Step) -> Result:
        return {"error": "invalid-gate"} if step.get("gate") == {} else super().op_verdict(step)
