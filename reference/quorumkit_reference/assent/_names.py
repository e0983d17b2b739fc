"""Finds the recipients and the items of some terms without a search through them all."""

from bisect import bisect_right
from collections.abc import Collection, Container, Sequence

from quorumkit_reference.assent._errors import NotRecipient, UnknownItem
from quorumkit_reference.assent._terms import Terms


class Names:
    def __init__(self, terms: Terms) -> None:
        self._id = terms.id
        self._recipients = frozenset(terms.recipients)
        self._positions = {item.id: position for position, item in enumerate(terms.items)}

    def require_recipient(self, name: str) -> None:
        """ASN-3."""
        if not _holds(self._recipients, name):
            raise NotRecipient(f"{name!r} is not a recipient of {self._id!r}")

    def require_item(self, name: str) -> None:
        """ASN-3."""
        if not _holds(self._positions, name):
            raise UnknownItem(f"{self._id!r} has no item {name!r}")

    def scope_of(self, items: Collection[str]) -> tuple[str, ...]:
        """Each of the items once, in the order of the terms."""
        for item in items:
            self.require_item(item)
        return tuple(sorted(set(items), key=self._positions.__getitem__))

    def is_in_scope(self, item: str, scope: Sequence[str]) -> bool:
        """The scope is not empty and comes from `scope_of`, so a binary search will do."""
        position = self._positions.__getitem__
        return scope[bisect_right(scope, position(item), key=position) - 1] == item


def _holds(names: Container[str], name: str) -> bool:
    try:
        return name in names
    except TypeError:  # A list or an object from JSON cannot be hashed, and names nothing.
        return False
