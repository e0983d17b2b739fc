"""Mistakes of production code about names, text, sizes and time, in `motion`."""

import html
import re
from dataclasses import replace
from typing import Any, ClassVar

from quorumkit.faulty.motion.correct import Body, Governor, Motion, Tally
from quorumkit.plugin import Choices, FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()


def _init(weights: dict[str, int], period: int = 3600, **rule: Any) -> Step:
    members = [{"voter": voter, "weight": str(weight)} for voter, weight in weights.items()]
    return {"op": "init", "members": members, "period": period, **rule}


def _propose(motion: str = "m1") -> Step:
    return {"op": "propose", "id": motion}


def _vote(voter: str, kind: str = "approve", motion: str = "m1") -> Step:
    return {"op": "vote", "id": motion, "voter": voter, "vote": kind}


def _status(motion: str = "m1") -> Step:
    return {"op": "status", "id": motion}


def _advance(seconds: int = 3600) -> Step:
    return {"op": "advance", "seconds": seconds}


def _reweigh(voter: str, weight: int) -> Step:
    return {"op": "reweigh", "voter": voter, "weight": str(weight)}


@FAULTS.breaking("MOT-2")
class VotesAreScannedByKeyPrefix(Governor):
    """Votes are summed over the keys that start with `id/`, which takes in those of `id/more`."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init({"ada": 5, "bo": 3}),
        _propose("budget"),
        _propose("budget/amendment"),
        _vote("ada", motion="budget/amendment"),
        _status("budget"),
    ]

    def tally(self, motion: Motion) -> Tally:
        tally = super().tally(motion)
        for other in self.motions.values():
            if other.id.startswith(f"{motion.id}/"):
                for voter, kind in other.votes.items():
                    tally = tally.plus(kind, self.weight(other, voter))
        return tally


@FAULTS.breaking("MOT-2", "MOT-8")
class EarlierVoteIsFoundWithLike(Governor):
    """The check for an earlier vote uses SQL's `LIKE`, where `_` and `%` in a name match others."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init({"ada.king": 5, "ada_king": 3}),
        _propose(),
        _vote("ada.king"),
        _vote("ada_king"),
    ]

    def has_voted(self, motion: Motion, voter: str) -> bool:
        pattern = re.sub("%+", ".*", re.escape(voter)).replace("_", ".")
        return any(re.fullmatch(pattern, earlier, re.DOTALL) for earlier in motion.votes)


@FAULTS.breaking("MOT-1", "MOT-2")
class HexVotersAreReadAsNumbers(Governor):
    """A voter that looks like an address is parsed as a number, which drops its leading zeros."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_init({"0x0a1f": 5}), _propose(), _vote("0xa1f"), _status()]

    def voter_key(self, voter: str) -> str:
        return hex(int(voter, 16)) if re.fullmatch("0x[0-9a-fA-F]+", voter) else voter


@FAULTS.breaking("MOT-6")
class IdLengthIsCountedInUtf16Units(Governor):
    """The limit of 128 characters on an id is counted in UTF-16 units, so an emoji counts twice."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init({"ada": 5}),
        _propose("\N{SEEDLING} Fund the community garden".ljust(128, ".")),
    ]

    def op_propose(self, step: Step) -> Result:
        self.id_units = len(step["id"].encode("utf-16-le")) // 2
        return super().op_propose(step)

    def takes_motions(self) -> bool:
        return self.id_units <= 128 and super().takes_motions()


@FAULTS.breaking("MOT-1", "MOT-2")
class MembersAreStoredEscapedForHtml(Governor):
    """Members' names are escaped for HTML when they are enrolled, and looked up unescaped."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init({"Marsh & Sons": 5, "bo": 3}),
        _propose(),
        _vote("Marsh & Sons"),
        _status(),
    ]

    def enrol(self, members: list[dict[str, str]]) -> dict[str, int]:
        weights = super().enrol(members)
        return {html.escape(voter, quote=False): weight for voter, weight in weights.items()}


@FAULTS.breaking("MOT-19")
class OnlyTheLatestCheckpointsAreKept(Governor):
    """A voter keeps 32 checkpoints of weight, and an older motion reads the oldest that is left."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init({"ada": 5, "bo": 3}),
        _propose(),
        *(_reweigh("ada", 10 + n) for n in range(32)),
        _vote("ada"),
        _status(),
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.checkpoints: dict[str, list[tuple[int, int]]] = {}

    def reweighed(self, voter: str, weight: int) -> Body:
        self.checkpoints.setdefault(voter, []).append((self.now, weight))
        return super().reweighed(voter, weight)

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        kept = self.checkpoints.get(voter, [])[-32:]
        if self.choices["snapshot"] == "propose" and len(kept) == 32:
            at, weight = kept[0]
            if at > motion.deadline - self.period:
                motion.body = replace(motion.body, weights={**motion.body.weights, voter: weight})
        super().record(motion, voter, kind)


@FAULTS.breaking("MOT-20", choices={"snapshot": "close"})
class ChangeReachesOnePageOfOpenMotions(Governor):
    """A change is applied to the first page of the open motions alone, and a page holds 100."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init({"ada": 5, "bo": 3}),
        *(_propose(f"m{n}") for n in range(101)),
        _vote("ada", motion="m100"),
        _reweigh("ada", 7),
        _status("m100"),
    ]

    def change(self, body: Body) -> None:
        self.updated = 0
        super().change(body)

    def update(self, motion: Motion) -> None:
        self.updated += 1
        if self.updated <= 100:
            super().update(motion)


@FAULTS.breaking("MOT-4", choices={"revote": "replace"})
class BallotRevisionIsOneByte(Governor):
    """The ballot with the highest revision stands, and the revision wraps after 255."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init({"ada": 5, "bo": 3}),
        _propose(),
        *(_vote("ada", ("approve", "reject")[n % 2]) for n in range(257)),
        _status(),
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.revisions: dict[tuple[str, str], int] = {}

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        standing = self.revisions.get((motion.id, voter), -1)
        if (revision := (standing + 1) % 256) > standing:
            self.revisions[motion.id, voter] = revision
            super().record(motion, voter, kind)


@FAULTS.breaking("MOT-16", "MOT-21")
class VetoShareIsAnEighteenDigitDecimal(Governor):
    """The share of vetoes is divided out to 18 decimal places before it is compared."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _init({"ada": 67 * 10**22 - 1, "bo": 33 * 10**22 + 1}, veto=33),
        _propose(),
        _vote("ada"),
        _vote("bo", "veto"),
        _advance(),
        _status(),
    ]

    def exceeds_veto(self, vetoes: int, percent: int, cast: int) -> bool:
        return cast > 0 and vetoes * 10**18 // cast > percent * 10**16


@FAULTS.breaking("MOT-19", "MOT-21")
class ReweighTakesTheDifferenceIn64Bits(Governor):
    """The total moves by the difference of the two weights, cast to a signed 64-bit integer."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _init({"ada": 5 * 10**18, "bo": 10**18}, quorum=50),
        _reweigh("bo", 20 * 10**18),
        _propose(),
        _vote("ada"),
        _advance(),
        _status(),
    ]

    def reweighed(self, voter: str, weight: int) -> Body:
        difference = (weight - self.body.weights.get(voter, 0) + 2**63) % 2**64 - 2**63
        return replace(super().reweighed(voter, weight), total=self.body.total + difference)


@FAULTS.breaking("MOT-4", "MOT-1", choices={"revote": "replace"})
class RepeatedRequestIsTakenForARetry(Governor):
    """A vote equal to any earlier one counts as a retry, so a voter cannot change back."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _init({"ada": 5, "bo": 3}),
        _propose(),
        _vote("ada"),
        _vote("ada", "reject"),
        _vote("ada"),
        _status(),
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.handled: set[tuple[str, str, str]] = set()

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        if (motion.id, voter, kind) not in self.handled:
            self.handled.add((motion.id, voter, kind))
            super().record(motion, voter, kind)


@FAULTS.breaking("MOT-19")
class SnapshotIsReusedWhileTheTotalStands(Governor):
    """A motion reuses the last snapshot if the total, the size and the quorum are the same."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _init({"ada": 5, "bo": 3}),
        _propose(),
        _reweigh("ada", 2),
        _reweigh("bo", 6),
        _propose("m2"),
        _vote("ada", motion="m2"),
        _status("m2"),
    ]

    last: Body | None = None

    def snapshot(self) -> Body:
        if self.last is None or self.fingerprint(self.last) != self.fingerprint(self.body):
            self.last = self.body
        return self.last

    def fingerprint(self, body: Body) -> tuple[int, int, int]:
        return body.total, len(body.weights), body.quorum
