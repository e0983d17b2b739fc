"""Mistakes of production code about names, text, sizes and time, in `quorum`."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from quorumkit.faulty.quorum.correct import Manager, Record
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import Choices, FaultCatalogue, Refused, Result, Step, Steps

FAULTS = FaultCatalogue()


def _names(count: int, prefix: str = "m") -> list[str]:
    return [f"{prefix}{index:04}" for index in range(count)]


def _init(members: Sequence[str] = ("a", "b", "c")) -> Step:
    return {"op": "init", "members": list(members)}


def _propose(proposal_id: str, type_: str = "t", **more: Any) -> Step:
    return {"op": "propose", "id": proposal_id, "type": type_, **more}


def _vote(proposal_id: str, voter: str, vote: bool = True) -> Step:
    return {"op": "vote", "id": proposal_id, "voter": voter, "vote": vote}


def _decided(*ids: str) -> list[Step]:
    """A roster of one, which approves each proposal in turn."""
    return [_init(["a"]), *(step for each in ids for step in (_propose(each), _vote(each, "a")))]


@FAULTS.breaking("QRM-18")
class StancesKeyedByJoinedVoterAndType(Manager):
    """A stance is looked up under `voter-type`, so two pairs can share a key."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init(["ops", "ops-db", "c"]),
        _propose("p", "db-deploy"),
        _propose("q", "deploy"),
        _vote("p", "ops"),
        _vote("q", "ops-db", False),
    ]

    def contradicts(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        return any(
            f"{name}-{other.type}" == f"{voter}-{proposal.type}" and cast != vote
            for other in self.pending()
            for name, cast in other.votes.items()
        )


@FAULTS.breaking("QRM-18")
class TypesMatchedWithLike(Manager):
    """Proposals of one type are found with `LIKE`, where an underscore matches any character."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init(),
        _propose("p", "code-review"),
        _propose("q", "code_review"),
        _vote("p", "a"),
        _vote("q", "a", False),
    ]

    def rivals(self, proposal: Proposal) -> list[Proposal]:
        pattern = re.compile(".".join(map(re.escape, proposal.type.split("_"))))
        others = (each for each in self.pending() if each is not proposal)
        return [other for other in others if pattern.fullmatch(other.type)]


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class LeaveDeletesVotesBySuffix(Manager):
    """A leave deletes the keys that match `*_member`, and so the votes of a longer name too."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init(["ann", "mary_ann", "c", "d"]),
        _propose("p"),
        _vote("p", "mary_ann"),
        {"op": "leave", "member": "ann"},
        {"op": "status", "id": "p"},
    ]

    def withdraw(self, member: str) -> None:
        for proposal in self.pending():
            for voter in list(proposal.votes):
                if f"{proposal.id}_{voter}".endswith(f"_{member}"):
                    del proposal.votes[voter]


@FAULTS.breaking("QRM-22", "QRM-23", "QRM-24")
class RecordNamesCutAtHundredCharacters(Manager):
    """A record is found by an archive entry's name, which holds 100 characters of its `id`."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        *_decided("p" * 100 + "1"),
        {"op": "audit_verify", "id": "p" * 100 + "2"},
    ]

    def stored(self, record_id: str) -> Record | None:
        return next((record for record in self.log if record.id[:100] == record_id[:100]), None)


@FAULTS.breaking("QRM-6")
class JoinComparesNumericNamesByValue(Manager):
    """`join` compares names loosely, so `007` and `7`, or `1e3` and `1000`, are one member."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_init(["7"]), {"op": "join", "member": "007"}]

    def loose(self, name: str) -> str | float:
        return float(name) if re.fullmatch("-?[0-9]+([eE]-?[0-9]+)?", name) else name

    def op_join(self, step: Step) -> Result:
        if self.loose(step["member"]) in map(self.loose, self.roster):
            return {"members": len(self.roster)}
        return super().op_join(step)


@FAULTS.breaking("QRM-21")
class DecisionSoughtInRecordName(Manager):
    """The listed decision is the first such word in the record's name, `id.decision.json`."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [*_decided("retry-rejected-jobs"), {"op": "audit_list"}]

    def entry(self, record: Record) -> Result:
        words = re.findall("approved|rejected", f"{record.id}.{record.decision}.json")
        return {**super().entry(record), "decision": words[0]}


@FAULTS.breaking("QRM-25", "QRM-21")
class NullWordsLostOnReload(Manager):
    """The log is reloaded from CSV, which drops a row whose `id` or `type` reads as no value."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init(["a"]),
        _propose("p", "null"),
        _vote("p", "a"),
        {"op": "restart"},
        {"op": "audit_list"},
    ]

    def op_restart(self, step: Step) -> Result:
        absent = {"NA", "NULL", "NaN", "None", "nan", "null"}
        self.log = [record for record in self.log if absent.isdisjoint((record.id, record.type))]
        return super().op_restart(step)


@FAULTS.breaking("QRM-7", "QRM-15", "QRM-11")
class SeatsWrapAfterRosterChurn(Manager):
    """Seats in a 128-bit mask of who has voted are never reused, so a late joiner shares one."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init(),
        *({"op": op, "member": name} for name in _names(125) for op in ("join", "leave")),
        {"op": "join", "member": "d"},
        _propose("p"),
        _vote("p", "a"),
        _vote("p", "d"),
    ]

    def op_init(self, step: Step) -> Result:
        self.seats = {name: seat for seat, name in enumerate(step["members"])}
        return super().op_init(step)

    def op_join(self, step: Step) -> Result:
        self.seats.setdefault(step["member"], len(self.seats) % 128)
        return super().op_join(step)

    def cast(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        if any(self.seats[name] == self.seats[voter] for name in proposal.votes if name != voter):
            raise Refused("already-voted")
        return super().cast(proposal, voter, vote)


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class OnlyFirstPageJudgedAgain(Manager):
    """A change of the roster judges only the first page of 100 pending proposals again."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init(["a", "b"]),
        *map(_propose, _names(101, "p")),
        _vote("p0100", "a"),
        {"op": "leave", "member": "b"},
        {"op": "status", "id": "p0100"},
    ]

    def judge_again(self) -> None:
        for proposal in self.pending()[:100]:
            self.judge(proposal)


@FAULTS.breaking("QRM-26")
class OnlyNewestSegmentOfLogVerified(Manager):
    """The log is verified for its newest 256 records only."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        *_decided(*_names(257, "p")),
        {"op": "tamper", "id": "p0000", "edit": "flip-decision"},
        {"op": "audit_verify_log"},
    ]

    def op_audit_verify_log(self, step: Step) -> Result:
        return {"valid": [self.link(record) for record in self.log[-256:]] == self.chain[-256:]}


@FAULTS.breaking("QRM-23")
class ForgedVotesInSixtyFourBitMask(Manager):
    """Forged votes are marked in a 64-bit mask, so one in a later place goes unnoticed."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init(_names(65)),
        _propose("p", strategy="unanimous"),
        *(_vote("p", name) for name in _names(65)),
        {"op": "tamper", "id": "p", "edit": "flip-vote", "voter": "m0064"},
        {"op": "audit_verify", "id": "p"},
    ]

    def forged(self, record: Record) -> list[str]:
        return [voter for voter in super().forged(record) if list(record.votes).index(voter) < 64]


@FAULTS.breaking("QRM-4")
class MinVotesCastBeforeClamping(Manager):
    """`min_votes` is cast to a signed 32-bit integer before it is clamped."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [_init(), _propose("p", strategy="threshold", min_votes=2**31)]

    def clamp(self, min_votes: int, n: int) -> int:
        return super().clamp((min_votes + 2**31) % 2**32 - 2**31, n)


@FAULTS.breaking("QRM-19", choices={"electorate": "live"})
class MissingCachedByCounts(Manager):
    """`missing` is cached until a count changes, so it overlooks one voter replacing another."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _init(),
        _propose("p"),
        {"op": "report", "id": "p"},
        {"op": "leave", "member": "c"},
        {"op": "join", "member": "d"},
        {"op": "report", "id": "p"},
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.absent: dict[tuple[str, int, int], list[str]] = {}

    def missing(self, proposal: Proposal) -> list[str]:
        key = proposal.id, len(self.electorate(proposal)), len(proposal.votes)
        return self.absent.setdefault(key, super().missing(proposal))


@FAULTS.breaking("QRM-27")
class UsedIdsForgottenAfterManyDecisions(Manager):
    """A used `id` is remembered only while pending or among the last 128 decided."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [*_decided(*_names(129, "p")), _propose("p0000")]

    def is_used(self, proposal_id: str) -> bool:
        recent = any(record.id == proposal_id for record in self.log[-128:])
        return super().is_used(proposal_id) and (
            recent or self.proposals[proposal_id].status == "pending"
        )
