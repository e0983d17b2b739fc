"""Mistakes in which terms are valid."""

from typing import Any

from quorumkit.faulty.assent.correct import Assent
from quorumkit.plugin import FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("ASN-4")
class ExtraKeysAllowed(Assent):
    """Terms and items may have keys of their own."""

    def has_keys(self, value: Any, keys: frozenset[str]) -> bool:
        return isinstance(value, dict) and value.keys() >= keys


@FAULTS.breaking("ASN-4")
class RepeatedNamesAllowed(Assent):
    """A recipient or an item may be listed twice."""

    def valid_names(self, names: Any) -> bool:
        return isinstance(names, list) and super().valid_names(
            [*{repr(n): n for n in names}.values()]
        )


@FAULTS.breaking("ASN-4")
class UnreachableCountAllowed(Assent):
    """`at_least` may be more than the number of recipients."""

    def valid_rule(self, rule: Any, size: int) -> bool:
        return super().valid_rule(rule, size + 1)


@FAULTS.breaking("ASN-4")
class BooleanIsAnInteger(Assent):
    """`true` passes for 1, as it does in Python."""

    def whole(self, number: Any, least: int) -> bool:
        return isinstance(number, int) and number >= least


@FAULTS.breaking("ASN-4")
class EmptyTextRefused(Assent):
    """An item's empty text is read as missing."""

    def valid_item(self, item: Any) -> bool:
        return super().valid_item(item) and bool(item["text"])


@FAULTS.breaking("ASN-4")
class StrangerAgreesToSilence(Assent):
    """`silence_agreed_by` may name anyone."""

    def valid_agreement(self, agreed: Any, recipients: list[str]) -> bool:
        return isinstance(agreed, list)


@FAULTS.breaking("ASN-4")
class RosterCapped(Assent):
    """Terms with more than 255 recipients or items are refused."""

    def valid_names(self, names: Any) -> bool:
        return super().valid_names(names) and len(names) <= 255


@FAULTS.breaking("ASN-4")
class MissingVersionDefaults(Assent):
    """Terms with no version are taken as the first."""

    def op_open(self, step: Step) -> Result:
        return super().op_open({"terms": {"version": 1, **step["terms"]}})


@FAULTS.breaking("ASN-4")
class EmptyRosterAllowed(Assent):
    """Terms may have no recipient or no item."""

    def valid_names(self, names: Any) -> bool:
        return names == [] or super().valid_names(names)


@FAULTS.breaking("ASN-4")
class NumbersPassForText(Assent):
    """An item's text may be a number."""

    def valid_item(self, item: Any) -> bool:
        return self.has_keys(item, frozenset(("id", "text"))) and item["text"] is not None


@FAULTS.breaking("ASN-4")
class RepeatsIgnoreCase(Assent):
    """Names that differ only in case are taken for repeats."""

    def valid_names(self, names: Any) -> bool:
        return super().valid_names(names) and super().valid_names([name.lower() for name in names])
