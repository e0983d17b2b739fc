"""What is proposed, to whom and under which rule, and the digest that binds answers to it."""

import hashlib
from collections.abc import Sequence
from enum import StrEnum

import msgspec
import rfc8785

from quorumkit_reference.assent._errors import InvalidTerms

# RFC 8785 writes numbers as doubles, so larger integers could share a digest.
_LARGEST = 2**53


class Rule(StrEnum):
    ALL = "all"
    MAJORITY = "majority"


class AtLeast(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The rule that a fixed number of recipients accept."""

    count: int = msgspec.field(name="at_least")


class Item(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    text: str


class Terms(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Everything that an answer agrees to. Invalid terms raise `InvalidTerms` (ASN-4)."""

    id: str
    version: int
    recipients: tuple[str, ...]
    items: tuple[Item, ...]
    rule: Rule | AtLeast
    expires: int
    """The last second on the proposal's clock in which it can be answered."""
    silence_agreed_by: tuple[str, ...]

    def __post_init__(self) -> None:
        _require_integer("version", self.version, 1, _LARGEST)
        _require_integer("expires", self.expires, 0, _LARGEST)
        _require_distinct("recipients", self.recipients)
        _require_distinct("items", [item.id for item in self.items])
        if isinstance(self.rule, AtLeast):
            _require_integer("at_least", self.rule.count, 1, len(self.recipients))
        if strangers := set(self.silence_agreed_by).difference(self.recipients):
            raise InvalidTerms(f"silence_agreed_by names {min(strangers)!r}, not a recipient")

    def digest(self) -> str:
        """ASN-1."""
        document = msgspec.to_builtins(self)
        # The library takes 2**53 itself only as a float.
        document.update(version=float(self.version), expires=float(self.expires))
        try:
            canonical = rfc8785.dumps(document)
        except rfc8785.CanonicalizationError as error:
            raise InvalidTerms(f"the terms have no canonical JSON: {error}") from error
        return "sha256:" + hashlib.sha256(canonical).hexdigest()


def _require_integer(field: str, value: int, lowest: int, highest: int) -> None:
    if type(value) is not int or not lowest <= value <= highest:
        raise InvalidTerms(f"{field} must be an integer from {lowest} to {highest}")


def _require_distinct(field: str, names: Sequence[str]) -> None:
    if not names:
        raise InvalidTerms(f"{field} must not be empty")
    if len(set(names)) != len(names):
        raise InvalidTerms(f"{field} must not repeat an identifier")
