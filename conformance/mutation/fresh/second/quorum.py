"""Mistakes of production code about names, text, sizes and time, in `quorum`."""

from collections.abc import Sequence
from typing import Any, ClassVar

from quorumkit.faulty.quorum.correct import Manager, Record
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import Choices, FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()


def _init(members: Sequence[str] = ("a", "b", "c")) -> Step:
    return {"op": "init", "members": list(members)}


def _propose(id_: str, type_: str = "t", **fields: Any) -> Step:
    return {"op": "propose", "id": id_, "type": type_, **fields}


def _vote(id_: str, voter: str, vote: bool = True) -> Step:
    return {"op": "vote", "id": id_, "voter": voter, "vote": vote}


def _join(member: str) -> Step:
    return {"op": "join", "member": member}


def _leave(member: str) -> Step:
    return {"op": "leave", "member": member}


@FAULTS.breaking("QRM-18")
class StanceKeyJoinsTypeAndVoter(Manager):
    """Opposite votes are found under the key `<type>_<voter>`, which two pairs can share."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init(["db_admin", "admin", "c"]),
        _propose("p", "deploy"),
        _propose("q", "deploy_db"),
        _vote("p", "db_admin"),
        _vote("q", "admin", False),
    ]

    def contradicts(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        key = f"{proposal.type}_{voter}"
        return any(
            f"{other.type}_{name}" == key and cast != vote
            for other in self.pending()
            if key.startswith(other.type)
            for name, cast in other.votes.items()
        )


@FAULTS.breaking("QRM-17", "QRM-16")
class FlaggedListIsSearchedAsText(Manager):
    """The flagged list is text searched for `<voter>,`, so a name that ends another is left out."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init(["joann", "ann", "c", "d", "e"]),
        _propose("p"),
        _propose("q"),
        _vote("p", "joann"),
        _vote("p", "ann"),
        _vote("q", "joann", False),
        _vote("q", "ann", False),
    ]

    def flag(self, proposal: Proposal, voter: str) -> None:
        if f"{voter}," not in "".join(f"{name}," for name in proposal.flagged):
            proposal.flagged.append(voter)


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class LeaveDeletesVotesByKeyPattern(Manager):
    """A leave deletes the vote keys that match `<member>-*`, other members' among them."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init(["ops", "ops-lead", "c", "d"]),
        _propose("p"),
        _vote("p", "ops-lead"),
        _leave("ops"),
        {"op": "status", "id": "p"},
    ]

    def withdraw(self, member: str) -> None:
        for proposal in self.pending():
            for voter in [name for name in proposal.votes if f"{name}-".startswith(f"{member}-")]:
                del proposal.votes[voter]


@FAULTS.breaking("QRM-22")
class RecordFileNameDropsCase(Manager):
    """A record is read from a file named after its id, on a file system that ignores case."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init(["a"]),
        _propose("rel"),
        _propose("REL", "u"),
        _vote("rel", "a"),
        {"op": "audit_verify", "id": "REL"},
    ]

    def stored(self, record_id: str) -> Record | None:
        return next((each for each in self.log if each.id.lower() == record_id.lower()), None)


@FAULTS.breaking("QRM-21")
class RecordedTypeIsCutAt100(Manager):
    """The audit table's column for the type holds 100 characters and drops the rest."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init(["a"]),
        _propose("p", "release-" * 13),
        _vote("p", "a"),
        {"op": "audit_list"},
    ]

    def entry(self, record: Record) -> Result:
        return {**super().entry(record), "type": record.type[:100]}


@FAULTS.breaking("QRM-17")
class DecidedIsSoughtInTheWholeRow(Manager):
    """Another proposal counts as decided when `approved` or `rejected` is anywhere in its row."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init(),
        _propose("p", "approved-vendors"),
        _propose("q", "approved-vendors"),
        _vote("p", "a"),
        _vote("q", "a", False),
    ]

    def rivals(self, proposal: Proposal) -> list[Proposal]:
        rows = ((each, f"{each.id} {each.type}") for each in super().rivals(proposal))
        return [each for each, row in rows if "approved" not in row and "rejected" not in row]


@FAULTS.breaking("QRM-7", "QRM-6")
class SeatsAreNeverReused(Manager):
    """The electorate is a mask of 128 seats, and the seat of a member who left is never reused."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init(),
        *(step for n in range(125) for step in (_join(f"g{n}"), _leave(f"g{n}"))),
        _join("late"),
        _propose("p"),
        _vote("p", "late"),
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.seats: dict[str, int] = {}

    def op_init(self, step: Step) -> Result:
        self.seats = {name: seat for seat, name in enumerate(step["members"])}
        return super().op_init(step)

    def op_join(self, step: Step) -> Result:
        self.seats.setdefault(step["member"], len(self.seats))
        return super().op_join(step)

    def may_vote(self, proposal: Proposal, voter: str) -> bool:
        return super().may_vote(proposal, voter) and self.seats[voter] < 128


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class OnlyOneBatchIsJudgedAgain(Manager):
    """A change of the roster judges only the first batch of 101 pending proposals again."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init(["a", "b"]),
        *(_propose(f"p{n}", f"t{n}") for n in range(102)),
        _vote("p101", "a"),
        _leave("b"),
        {"op": "status", "id": "p101"},
    ]

    def judge_again(self) -> None:
        for proposal in self.pending()[:101]:
            self.judge(proposal)


@FAULTS.breaking("QRM-26")
class OnlyTheLogsTailIsVerified(Manager):
    """Verifying the log checks its length and the links of its last 256 records."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init(["a"]),
        *(step for n in range(257) for step in (_propose(f"p{n}"), _vote(f"p{n}", "a"))),
        {"op": "tamper", "id": "p0", "edit": "flip-decision"},
        {"op": "audit_verify_log"},
    ]

    def op_audit_verify_log(self, step: Step) -> Result:
        tail = [self.link(record) for record in self.log[-256:]]
        return {"valid": len(self.log) == len(self.chain) and tail == self.chain[-256:]}


@FAULTS.breaking("QRM-4")
class HugeMinimumFailsToParse(Manager):
    """A `min_votes` that does not fit a signed 32-bit integer is taken as left out."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [_init(), _propose("p", strategy="threshold", min_votes=2**31)]

    def clamp(self, min_votes: int, n: int) -> int:
        return super().clamp(min_votes, n) if -(2**31) <= min_votes < 2**31 else self.majority(n)


@FAULTS.breaking("QRM-4")
class MinimumIsPackedBeforeItIsCapped(Manager):
    """`min_votes` is raised to 1 and packed into 16 bits before it is capped at the electorate."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [_init(), _propose("p", strategy="threshold", min_votes=2**32 + 1)]

    def clamp(self, min_votes: int, n: int) -> int:
        return super().clamp(max(1, min_votes) & 0xFFFF, n)


@FAULTS.breaking("QRM-19", choices={"electorate": "live"})
class MissingListIsCachedByCounts(Manager):
    """A report's missing voters are reused while the numbers of electors and votes are the same."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _init(),
        _propose("p"),
        {"op": "report", "id": "p"},
        _leave("c"),
        _join("d"),
        {"op": "report", "id": "p"},
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.absent: dict[tuple[str, int, int], list[str]] = {}

    def missing(self, proposal: Proposal) -> list[str]:
        key = (proposal.id, len(self.electorate(proposal)), len(proposal.votes))
        return list(self.absent.setdefault(key, super().missing(proposal)))


@FAULTS.breaking("QRM-22")
class UnknownRecordIsRemembered(Manager):
    """An id that had no record when it was first verified is remembered as having none."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _init(["a"]),
        _propose("p"),
        {"op": "audit_verify", "id": "p"},
        _vote("p", "a"),
        {"op": "audit_verify", "id": "p"},
    ]
    misses: frozenset[str] = frozenset()

    def op_audit_verify(self, step: Step) -> Result:
        if step["id"] in self.misses or self.stored(step["id"]) is None:
            self.misses |= {step["id"]}
            return {"valid": False, "invalid_votes": []}
        return super().op_audit_verify(step)

    def op_restart(self, step: Step) -> Result:
        self.misses = frozenset()
        return super().op_restart(step)


@FAULTS.breaking("QRM-4")
class ClampIsCachedByRunTogetherDigits(Manager):
    """The clamped minimum is cached for the process under `min_votes` and *n* run together."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [_init(), _propose("p", strategy="threshold", min_votes=11)]
    WITNESS: ClassVar[Steps] = [
        _init([f"m{n}" for n in range(13)]),
        _propose("p", strategy="threshold", min_votes=1),
    ]

    def clamp(self, min_votes: int, n: int) -> int:
        return int(self.process.setdefault(f"{min_votes}{n}", super().clamp(min_votes, n)))
