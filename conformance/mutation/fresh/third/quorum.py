"""Mistakes of production code about names, text, sizes and time, in `quorum`."""

import math
import re
from dataclasses import replace
from typing import ClassVar

from quorumkit.faulty.quorum.correct import Manager, Record
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import Choices, FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()


def init(*members: str) -> Step:
    return {"op": "init", "members": list(members)}


def propose(proposal: str, kind: str = "release", **options: object) -> Step:
    return {"op": "propose", "id": proposal, "type": kind, **options}


def ballot(proposal: str, voter: str, *, aye: bool = True) -> Step:
    return {"op": "vote", "id": proposal, "voter": voter, "vote": aye}


def approved(count: int) -> list[Step]:
    """That many decisions, on a roster of `ada` alone."""
    return [step for i in range(count) for step in (propose(f"p{i}"), ballot(f"p{i}", "ada"))]


@FAULTS.breaking("QRM-18")
class StanceKeyJoinsTypeAndVoter(Manager):
    """Open votes are indexed by `<type>-<voter>`, so two different pairs can share a key."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        init("eu-ops", "ops", "ada"),
        propose("p1", "deploy"),
        propose("p2", "deploy-eu"),
        ballot("p1", "eu-ops"),
        ballot("p2", "ops", aye=False),
    ]

    def contradicts(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        stances = {
            (f"{other.type}-{elector}", stance)
            for other in self.pending()
            for elector, stance in other.votes.items()
        }
        return (f"{proposal.type}-{voter}", not vote) in stances


@FAULTS.breaking("QRM-22")
class RecordLookedUpWithLike(Manager):
    """A record is fetched with a case-sensitive `LIKE`, where `_` matches any character."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        init("ada"),
        propose("rfc-7"),
        propose("rfc_7"),
        ballot("rfc-7", "ada"),
        {"op": "audit_verify", "id": "rfc_7"},
    ]

    def op_audit_verify(self, step: Step) -> Result:
        pattern = step["id"].replace("_", ".")
        matches = (record.id for record in self.log if re.fullmatch(pattern, record.id))
        return super().op_audit_verify({**step, "id": next(matches, step["id"])})


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class LeaveDeletesVotesByKeySuffix(Manager):
    """A leave deletes the keys `*-<member>`, and so the votes of `mary-ann` when `ann` leaves."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        init("ann", "mary-ann", "bob", "cy"),
        propose("p1"),
        ballot("p1", "mary-ann"),
        {"op": "leave", "member": "ann"},
        {"op": "status", "id": "p1"},
    ]

    def withdraw(self, member: str) -> None:
        for proposal in self.pending():
            for voter in list(proposal.votes):
                if f"{proposal.id}-{voter}".endswith(f"-{member}"):
                    del proposal.votes[voter]


@FAULTS.breaking("QRM-21", "QRM-25")
class ReloadReadsDigitsAsNumbers(Manager):
    """The log's reader guesses the types of cells, so a restart turns the type `007` into `7`."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        init("ada"),
        propose("p1", "007"),
        ballot("p1", "ada"),
        {"op": "restart"},
        {"op": "audit_list"},
    ]

    def op_restart(self, step: Step) -> Result:
        for record in self.log:
            if record.type.isdigit():
                record.type = str(int(record.type))
        return super().op_restart(step)


@FAULTS.breaking("QRM-22")
class StoredVoterCutAfterSigning(Manager):
    """The log keeps 64 characters of a voter, so a longer name no longer matches the signature."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        init("did-key-" + "5e" * 32),
        propose("p1"),
        ballot("p1", "did-key-" + "5e" * 32),
        {"op": "audit_verify", "id": "p1"},
    ]

    def sealed(self, record: Record) -> object:
        if record.seal is not None:
            record = replace(record, votes={who[:64]: vote for who, vote in record.votes.items()})
        return super().sealed(record)


@FAULTS.breaking("QRM-15")
class SeatNumbersOutgrowTheMask(Manager):
    """Seats are never reused, so after turnover two members share a bit of a 64-bit voted mask."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        init("ada", "bob"),
        *({"op": op, "member": f"temp{i}"} for i in range(62) for op in ("join", "leave")),
        {"op": "join", "member": "cy"},
        propose("p1"),
        ballot("p1", "ada"),
        ballot("p1", "cy"),
    ]

    def op_init(self, step: Step) -> Result:
        self.seats = {member: seat for seat, member in enumerate(step["members"])}
        return super().op_init(step)

    def op_join(self, step: Step) -> Result:
        self.seats.setdefault(step["member"], len(self.seats))
        return super().op_join(step)

    def cast(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        bit = self.seats[voter] % 64
        holder = next((who for who in proposal.votes if self.seats[who] % 64 == bit), voter)
        return super().cast(proposal, holder, vote)


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class RosterChangeJudgesOnePage(Manager):
    """A change of roster judges only the first page of 100 pending proposals again."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        init("ada", "bob"),
        *(propose(f"p{i}", f"t{i}") for i in range(101)),
        ballot("p100", "ada"),
        {"op": "leave", "member": "bob"},
        {"op": "status", "id": "p100"},
    ]

    def judge_again(self) -> None:
        for proposal in self.pending()[:100]:
            self.judge(proposal)


@FAULTS.breaking("QRM-25")
class RestartLoadsOneListing(Manager):
    """A restart loads one listing of the store, which holds at most 1,000 records."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        init("ada"),
        *approved(1001),
        {"op": "restart"},
        {"op": "audit_verify", "id": "p1000"},
    ]

    def op_restart(self, step: Step) -> Result:
        del self.log[1000:], self.chain[1000:]
        return super().op_restart(step)


@FAULTS.breaking("QRM-4")
class MinVotesNarrowedBeforeClamp(Manager):
    """`min_votes` is cast to a signed 32-bit integer before it is clamped."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        init("ada", "bob", "cy"),
        propose("p1", strategy="threshold", min_votes=2**53 - 1),
    ]

    def clamp(self, min_votes: int, n: int) -> int:
        return super().clamp((min_votes + 2**31) % 2**32 - 2**31, n)


@FAULTS.breaking("QRM-4")
class MinVotesKeptAsAShare(Manager):
    """`min_votes` is turned into a floating-point share and back, which can add one vote."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        init(*(f"m{i}" for i in range(25))),
        propose("p1", strategy="threshold", min_votes=7),
    ]

    def clamp(self, min_votes: int, n: int) -> int:
        share = super().clamp(min_votes, n) / n
        return math.ceil(share * n)


@FAULTS.breaking("QRM-19", choices={"electorate": "live"})
class ReportCachedByItsCounts(Manager):
    """A report is reused while the view is the same, though other electors may now be missing."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        init("ada", "bob", "cy"),
        propose("p1"),
        {"op": "report", "id": "p1"},
        {"op": "leave", "member": "cy"},
        {"op": "join", "member": "dee"},
        {"op": "report", "id": "p1"},
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.reports: dict[str, tuple[Result, Result]] = {}

    def op_report(self, step: Step) -> Result:
        view = self.op_status(step)
        if step["id"] not in self.reports or self.reports[step["id"]][0] != view:
            self.reports[step["id"]] = view, super().op_report(step)
        return self.reports[step["id"]][1]


@FAULTS.breaking("QRM-26")
class LogCheckResumesAtCheckpoint(Manager):
    """The log is verified from the last record that passed, so a later edit before it is missed."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        init("ada"),
        *approved(2),
        {"op": "audit_verify_log"},
        {"op": "tamper", "id": "p0", "edit": "flip-decision"},
        {"op": "audit_verify_log"},
    ]
    checkpoint = 0

    def op_audit_verify_log(self, step: Step) -> Result:
        links = [self.link(record) for record in self.log[self.checkpoint :]]
        valid = links == self.chain[self.checkpoint :]
        if valid:
            self.checkpoint = max(len(self.log) - 1, 0)
        return {"valid": valid}

    def op_restart(self, step: Step) -> Result:
        self.checkpoint = 0
        return super().op_restart(step)
