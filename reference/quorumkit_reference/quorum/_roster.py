"""Who is a member now, and who was at an earlier moment, without a copy for each moment."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from msgspec import Struct

_History = dict[str, list[int]]
"""The moments at which each name joined and left, in turn."""


class Snapshot(Struct, frozen=True):
    """The roster at one moment. Its history goes on growing, but only by later moments."""

    history: _History
    moment: int
    size: int

    def __contains__(self, name: str) -> bool:
        return bisect_right(self.history.get(name, ()), self.moment) % 2 == 1

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, self.history)


class Roster:
    def __init__(self, members: Iterable[str]) -> None:
        self._members = set(members)
        self._frozen: frozenset[str] | None = None
        self.now = _first_snapshot(self._members)

    def frozen(self) -> frozenset[str]:
        if self._frozen is None:
            self._frozen = frozenset(self._members)
        return self._frozen

    def join(self, member: str) -> None:
        if member not in self._members:
            self._members.add(member)
            self._note(member)

    def leave(self, member: str) -> None:
        self._members.remove(member)
        self._note(member)

    def _note(self, member: str) -> None:
        self._frozen = None
        history, moment = self.now.history, self.now.moment + 1
        if moment > len(self._members):
            # A new history forgets those who left. Earlier snapshots keep the old one.
            self.now = _first_snapshot(self._members)
        else:
            history.setdefault(member, []).append(moment)
            self.now = Snapshot(history, moment, len(self._members))


def _first_snapshot(members: Iterable[str]) -> Snapshot:
    history = {member: [0] for member in members}
    return Snapshot(history, 0, len(history))
