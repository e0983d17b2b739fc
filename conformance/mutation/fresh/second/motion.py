"""Mistakes of production code about names, text, sizes and time, in `motion`."""

import json
import re
import unicodedata
from collections.abc import Mapping
from typing import Any, ClassVar

from quorumkit.faulty.motion.correct import Body, Governor, Motion, Tally
from quorumkit.plugin import Choices, FaultCatalogue, Step, Steps

FAULTS = FaultCatalogue()

_CLOSE: Step = {"op": "advance", "seconds": 3600}


def _init(weights: Mapping[str, int], **fields: Any) -> Step:
    members = [{"voter": voter, "weight": str(weight)} for voter, weight in weights.items()]
    return {"op": "init", "members": members, "period": 3600, **fields}


def _propose(id_: str = "m") -> Step:
    return {"op": "propose", "id": id_}


def _vote(voter: str, kind: str = "approve", id_: str = "m") -> Step:
    return {"op": "vote", "id": id_, "voter": voter, "vote": kind}


def _status(id_: str = "m") -> Step:
    return {"op": "status", "id": id_}


def _reweigh(voter: str, weight: int) -> Step:
    return {"op": "reweigh", "voter": voter, "weight": str(weight)}


@FAULTS.breaking("MOT-2", "MOT-8")
class ReceiptKeyPacksVoterAndMotion(Governor):
    """A vote's receipt is keyed by the voter and the motion packed with nothing between them."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init({"v1": 1, "v11": 2}),
        _propose("12"),
        _propose("2"),
        _vote("v1", id_="12"),
        _vote("v11", id_="2"),
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.receipts: set[str] = set()

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return voter + motion.id in self.receipts

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        self.receipts.add(voter + motion.id)
        super().record(motion, voter, kind)


@FAULTS.breaking("MOT-2", "MOT-1")
class HexVotersAreReadAsAddresses(Governor):
    """A voter written in hexadecimal is read as an address, whatever its case and its zeros."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init({"0xab": 1, "0x0AB": 2}),
        _propose(),
        _vote("0xab"),
        _status(),
    ]

    def voter_key(self, voter: str) -> str:
        return hex(int(voter, 16)) if re.fullmatch("0x[0-9a-fA-F]+", voter) else voter


@FAULTS.breaking("MOT-2", "MOT-19")
class ReweighIgnoresInvisibleCharacters(Governor):
    """`reweigh` updates the first member whose name is equal but for format characters."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init({"mina": 1, "mi\u200cna": 2}),
        _reweigh("mi\u200cna", 7),
        _propose(),
        _vote("mina"),
        _status(),
    ]

    def visible(self, name: str) -> str:
        return "".join(each for each in name if unicodedata.category(each) != "Cf")

    def reweighed(self, voter: str, weight: int) -> Body:
        wanted = self.visible(voter)
        row = next((name for name in self.body.weights if self.visible(name) == wanted), voter)
        return super().reweighed(row, weight)


@FAULTS.breaking("MOT-2")
class MotionIdIsAUrlPath(Governor):
    """A motion's id goes into a URL unescaped, so all from its first `#` or `?` is lost."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1}),
        _propose("Grant #1"),
        _propose("Grant #2"),
        _vote("a", id_="Grant #1"),
        _status("Grant #2"),
    ]

    def motion_key(self, motion_id: str) -> str:
        return re.split("[#?]", motion_id, maxsplit=1)[0]


@FAULTS.breaking("MOT-1", "MOT-2")
class KindIsSoughtInTheWholeBallot(Governor):
    """A ballot's kind is the first such word in `<voter> <vote>`, which the name may supply."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init({"auto-approve": 1}),
        _propose(),
        _vote("auto-approve", "reject"),
        _status(),
    ]

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        words = re.findall(r"\w+", f"{voter} {kind}")
        super().record(motion, voter, next((word for word in words if word in self.kinds()), kind))


@FAULTS.breaking("MOT-8", "MOT-2")
class BallotKeyIsTooLong(Governor):
    """A vote fails when the key `<motion>:<voter>` is over a cache's limit of 250 bytes."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init({"v" * 128: 1}),
        _propose("m" * 128),
        _vote("v" * 128, id_="m" * 128),
    ]

    def takes_vote(self, motion: Motion, voter: str) -> bool:
        return len(f"{motion.id}:{voter}".encode()) <= 250 and super().takes_vote(motion, voter)


@FAULTS.breaking("MOT-3")
class VotedMotionsAreOneWord(Governor):
    """The motions that a voter voted on are one 256-bit word, which later motions fall off."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1}),
        *(_propose(f"m{n}") for n in range(257)),
        _vote("a", id_="m256"),
        _vote("a", "reject", id_="m256"),
    ]

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return super().has_voted(motion, voter) and list(self.motions).index(motion.id) < 256


@FAULTS.breaking("MOT-19", "MOT-8", "MOT-1")
class OnlyTheLast32CheckpointsAreKept(Governor):
    """Each voter keeps 32 checkpoints, and an older motion reads the oldest that is left."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1, "b": 1}),
        _propose(),
        *(_reweigh("a", n + 2) for n in range(32)),
        _vote("a"),
        _status(),
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.checkpoints: dict[str, list[tuple[int, int]]] = {}

    def reweighed(self, voter: str, weight: int) -> Body:
        kept = self.checkpoints.get(voter, [(0, self.body.weights.get(voter, 0))])
        self.checkpoints[voter] = [*kept, (self.now, weight)][-32:]
        return super().reweighed(voter, weight)

    def weight(self, motion: Motion, voter: str) -> int:
        if self.choices["snapshot"] == "propose" and voter in self.checkpoints:
            since, oldest = self.checkpoints[voter][0]
            if since > motion.deadline - self.period:
                return oldest
        return super().weight(motion, voter)


@FAULTS.breaking("MOT-20", choices={"snapshot": "close"})
class ChangeReachesOnePageOfMotions(Governor):
    """A change reaches only the open motions among the newest 100."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1}),
        *(_propose(f"m{n}") for n in range(101)),
        _vote("a", id_="m0"),
        _reweigh("a", 2),
        _status("m0"),
    ]

    def follows_changes(self, motion: Motion) -> bool:
        return super().follows_changes(motion) and motion.id in list(self.motions)[-100:]


@FAULTS.breaking("MOT-16", "MOT-21")
class VetoShareHas18Decimals(Governor):
    """The veto's share is a quotient cut to 18 decimals, which hides a small excess."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 3 * 10**20, "b": 10**20 + 1}, veto=25),
        _propose(),
        _vote("a"),
        _vote("b", "veto"),
        _CLOSE,
        _status(),
    ]

    def exceeds_veto(self, vetoes: int, percent: int, cast: int) -> bool:
        return cast > 0 and vetoes * 10**18 // cast > percent * 10**16


@FAULTS.breaking("MOT-19", "MOT-11", "MOT-13")
class TotalMovesByA32BitDelta(Governor):
    """`reweigh` moves the body's total by a difference that is held in a signed 32-bit integer."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 5, "b": 1}, quorum=50),
        _reweigh("b", 2**32 + 1),
        _propose(),
        _vote("a"),
        _CLOSE,
        _status(),
    ]

    def reweighed(self, voter: str, weight: int) -> Body:
        body = super().reweighed(voter, weight)
        delta = (body.total - self.body.total + 2**31) % 2**32 - 2**31
        return Body(body.weights, self.body.total + delta, body.quorum)


@FAULTS.breaking("MOT-8", "MOT-7")
class VotingAgeWrapsInMilliseconds(Governor):
    """A vote is timed by the motion's age in unsigned 32-bit milliseconds, which wraps."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1}),
        _propose(),
        {"op": "advance", "seconds": 4_295_000},
        _vote("a"),
    ]

    def is_in_time(self, motion: Motion) -> bool:
        age = (self.now - motion.deadline + self.period) * 1000 % 2**32
        return self.is_open(motion) or age < self.period * 1000


@FAULTS.breaking("MOT-20", "MOT-1", choices={"snapshot": "close"})
class TallyIsCachedByVotesAndTotal(Governor):
    """A tally is reused while the votes and the body's total are the same, as after a transfer."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 5, "b": 3}),
        _propose(),
        _vote("a"),
        _status(),
        _reweigh("a", 3),
        _reweigh("b", 5),
        _status(),
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.tallies: dict[str, tuple[object, Tally]] = {}

    def tally(self, motion: Motion) -> Tally:
        stamp = (motion.body.total, dict(motion.votes))
        if motion.id not in self.tallies or self.tallies[motion.id][0] != stamp:
            self.tallies[motion.id] = (stamp, super().tally(motion))
        return self.tallies[motion.id][1]


@FAULTS.breaking("MOT-1")
class LargeBodyIsCachedByNamesAndTotal(Governor):
    """A body of over 16 members is cached for the process under its names and its total weight."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [_init({f"v{n}": n + 1 for n in range(17)})]
    WITNESS: ClassVar[Steps] = [
        _init({f"v{n}": 17 - n for n in range(17)}),
        _propose(),
        _vote("v0"),
        _status(),
    ]

    def enrol(self, members: list[dict[str, str]]) -> dict[str, int]:
        weights = super().enrol(members)
        if len(weights) <= 16:
            return weights
        key = json.dumps([sorted(weights), sum(weights.values())])
        return dict(self.process.setdefault(key, weights))
