"""The vote manager: its roster, its proposals and the rules that decide them."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from quorumkit_reference.errors import Refusal
from quorumkit_reference.quorum._roster import Roster, Snapshot

# --- Operations ---


class Strategy(StrEnum):
    MAJORITY = "majority"
    SUPERMAJORITY = "supermajority"
    UNANIMOUS = "unanimous"
    THRESHOLD = "threshold"


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"


class Electorate(StrEnum):
    """Who votes: the roster at `propose` (QRM-8), or the current one (QRM-9)."""

    SNAPSHOT = "snapshot"
    LIVE = "live"


class Rejection(StrEnum):
    """When a proposal is rejected (QRM-12)."""

    UNREACHABLE = "unreachable"
    SYMMETRIC = "symmetric"


class Revote(StrEnum):
    """What a voter's opposite vote on the same proposal does (QRM-16)."""

    REFUSE = "refuse"
    VOID = "void"


# Python 3.11 is slow to look up a member of an enum, and every vote needs these.
_PENDING, _APPROVED, _REJECTED = Status
_MAJORITY, _SUPERMAJORITY, _UNANIMOUS, _THRESHOLD = Strategy


class View(Struct, frozen=True):
    """A proposal at one moment."""

    status: Status
    strategy: Strategy
    voters: int
    """The size of the electorate."""
    required: int
    in_favour: int
    against: int
    flagged: tuple[str, ...]
    """The voters caught voting both ways, in the order caught."""


class Receipt(Struct, frozen=True):
    """What became of a vote."""

    counted: bool
    view: View


class Report(Struct, frozen=True):
    """A proposal as told to a person (QRM-19, QRM-20)."""

    decision: str
    """`approved`, `rejected` or `blocked`."""
    reason: str | None
    threshold: str
    in_favour: int
    against: int
    tallied: int
    missing: tuple[str, ...]


class Ballot(Struct, frozen=True):
    voter: str
    vote: bool


class Record(Struct, frozen=True):
    """A decision and the votes that were counted for it."""

    id: str
    type: str
    strategy: Strategy
    decision: Status
    voters: int
    required: int
    votes: tuple[Ballot, ...]


class NotMember(Refusal):
    """Someone is not on the roster, or not in a proposal's electorate."""

    code = "not-member"


class UnknownStrategy(Refusal):
    """The strategy is none of the four."""

    code = "unknown-strategy"


class DuplicateProposal(Refusal):
    """The proposal's id was used before."""

    code = "duplicate-proposal"


class EmptyRoster(Refusal):
    """Nobody could ever vote on the proposal."""

    code = "empty-roster"


class UnknownProposal(Refusal):
    """No proposal has this id."""

    code = "unknown-proposal"


class AlreadyDecided(Refusal):
    """The proposal takes no more votes."""

    code = "already-decided"


class InvalidVote(Refusal):
    """The vote is not a boolean."""

    code = "invalid-vote"


class AlreadyVoted(Refusal):
    """The voter already has a vote on the proposal."""

    code = "already-voted"


class DecisionLog(Protocol):
    """What the manager needs of an `AuditLog`."""

    def records(self) -> Iterable[Record]: ...

    def append(self, records: list[Record], /) -> None: ...


class _Proposal(Struct):
    """One proposal. It keeps running totals, so that every vote takes the same time."""

    id: str
    type: str
    strategy: Strategy
    min_votes: int | None
    wait_for_all: bool
    electors: Snapshot | None
    """`None` for as long as the electorate is the current roster (QRM-9)."""
    votes: dict[str, bool] = {}
    in_favour: int = 0
    against: int = 0
    flagged: tuple[str, ...] = ()
    flagged_set: set[str] = set()
    status: Status = _PENDING

    def count(self, voter: str, vote: bool) -> None:
        self.votes[voter] = vote
        self.in_favour += vote
        self.against += not vote

    def withdraw(self, voter: str) -> None:
        vote = self.votes.pop(voter)
        self.in_favour -= vote
        self.against -= not vote

    def flag(self, voter: str) -> None:
        """A voter is flagged once, and stays so (QRM-16 to QRM-18)."""
        if voter not in self.flagged_set:
            self.flagged_set.add(voter)
            self.flagged += (voter,)


# --- Required votes ---


def _required(proposal: _Proposal, size: int) -> int:
    if not size:  # QRM-10
        return 1
    if proposal.strategy is _SUPERMAJORITY:  # QRM-2
        return 2 * size // 3 + 1
    if proposal.strategy is _UNANIMOUS:  # QRM-3
        return size
    if proposal.strategy is _THRESHOLD and proposal.min_votes is not None:  # QRM-4
        return min(max(proposal.min_votes, 1), size)
    return size // 2 + 1  # QRM-1


def _known(strategy: Strategy) -> Strategy:
    try:
        return Strategy(strategy)
    except ValueError:
        raise UnknownStrategy(f"{strategy!r} is not one of {', '.join(Strategy)}") from None


class VoteManager:
    """Collects votes in one process. Threads that share it need a lock.

    A call that raises, even because the audit log's store failed, has changed nothing.
    """

    def __init__(
        self,
        members: Iterable[str],
        *,
        strategy: Strategy = _MAJORITY,
        electorate: Electorate = Electorate.SNAPSHOT,
        rejection: Rejection = Rejection.UNREACHABLE,
        revote: Revote = Revote.REFUSE,
        audit: DecisionLog | None = None,
    ) -> None:
        if isinstance(members, str):
            raise TypeError(f"members is the text {members!r}; pass a list of names")
        self._roster = Roster(members)
        self._strategy = _known(strategy)
        self._is_live = Electorate(electorate) is Electorate.LIVE
        self._is_symmetric = Rejection(rejection) is Rejection.SYMMETRIC
        self._revote = Revote(revote)
        self._audit = audit
        self._proposals: dict[str, _Proposal] = {}
        self._pending: dict[str, _Proposal] = {}
        self._stances: dict[tuple[str, str, bool], int] = {}
        """How many pending proposals of a type have that vote from that voter (QRM-17)."""
        self._recorded_earlier = {record.id for record in audit.records()} if audit else set()

    # --- Roster and electorate ---

    @property
    def members(self) -> frozenset[str]:
        return self._roster.frozen()

    @property
    def member_count(self) -> int:
        """The size of `members`, without the cost of building that set after a change."""
        return self._roster.now.size

    def join(self, member: str) -> None:
        """Adds a member. Joining again changes nothing (QRM-6)."""
        # Judging again (QRM-9) would decide nothing: `left` rises by 1, and `required` by 0 or 1.
        self._roster.join(member)

    def leave(self, member: str) -> None:
        """Removes a member (QRM-6), and judges a live electorate's proposals again (QRM-9)."""
        if member not in self._roster.now:
            raise NotMember(f"{member!r} is not on the roster")
        affected = self._pending.values() if self._is_live else ()
        decided = []
        for proposal in affected:
            view = self._view_without(proposal, member)
            if view.status is not _PENDING:
                votes = {name: vote for name, vote in proposal.votes.items() if name != member}
                decided.append(_record_of(proposal, view, votes))
        self._record(decided)
        self._roster.leave(member)
        for proposal in affected:
            self._withdraw(proposal, member)
        for record in decided:
            self._close(self._pending[record.id], record.decision)

    def _electors(self, proposal: _Proposal) -> Snapshot:
        return proposal.electors or self._roster.now

    def _view_without(self, proposal: _Proposal, leaver: str) -> View:
        """The proposal's view if this member left, and took their vote along (QRM-9)."""
        vote = proposal.votes.get(leaver)
        in_favour, against = proposal.in_favour - (vote is True), proposal.against - (vote is False)
        return self._judged(proposal, self._roster.now.size - 1, in_favour, against)

    # --- Deciding ---

    def propose(
        self,
        id: str,
        type: str,
        *,
        strategy: Strategy | None = None,
        min_votes: int | None = None,
        wait_for_all: bool = False,
    ) -> View:
        """Opens a proposal. Its id must be new, to the audit log too."""
        strategy = self._strategy if strategy is None else _known(strategy)  # QRM-5
        if id in self._proposals or id in self._recorded_earlier:  # QRM-27
            raise DuplicateProposal(f"the id {id!r} was used before; choose another")
        if not self._roster.now.size and not self._is_live:  # QRM-8
            raise EmptyRoster("the roster is empty; add a member first")
        electors = None if self._is_live else self._roster.now
        proposal = _Proposal(id, type, strategy, min_votes, wait_for_all, electors)
        self._proposals[id] = self._pending[id] = proposal
        return _view(proposal, self._roster.now.size, 0, 0)

    def vote(self, id: str, voter: str, vote: bool) -> Receipt:
        """Counts a vote, or flags a voter who votes both ways."""
        proposal = self._find(id)
        electors = self._electors(proposal)
        self._check_vote(proposal, electors, voter, vote)
        if voter in proposal.votes or (proposal.type, voter, not vote) in self._stances:
            self._withdraw(proposal, voter)  # QRM-16, QRM-17
            proposal.flag(voter)
            return Receipt(False, self.status(id))
        in_favour, against = proposal.in_favour + vote, proposal.against + (not vote)
        view = self._judged(proposal, electors.size, in_favour, against)
        if view.status is _PENDING:
            self._count(proposal, voter, vote)
        else:
            if self._audit:  # Otherwise nothing would read the record.
                self._record([_record_of(proposal, view, {**proposal.votes, voter: vote})])
            self._count(proposal, voter, vote)
            self._close(proposal, view.status)
        return Receipt(True, view)

    def status(self, id: str) -> View:
        proposal = self._find(id)
        return _view(proposal, self._electors(proposal).size, proposal.in_favour, proposal.against)

    def _judged(self, proposal: _Proposal, voters: int, in_favour: int, against: int) -> View:
        """The view that these counts would give, with the decision that follows from them."""
        view = _view(proposal, voters, in_favour, against)
        left = voters - in_favour - against
        if not voters or (proposal.wait_for_all and left):  # QRM-10, QRM-14
            return view
        if in_favour >= view.required:  # QRM-11
            return replace(view, status=_APPROVED)
        if self._is_rejected(view, left):
            return replace(view, status=_REJECTED)
        return view

    def _is_rejected(self, view: View, left: int) -> bool:
        """Whether the declared rule rejects, with `left` electors still to vote (QRM-12)."""
        cannot_pass = view.in_favour + left < view.required
        if not self._is_symmetric:
            return cannot_pass
        return (
            view.against >= view.required
            or (view.strategy is _UNANIMOUS and view.against > 0)
            or (cannot_pass and view.against + left < view.required)
        )

    def _close(self, proposal: _Proposal, status: Status) -> None:
        """Its view is now final (QRM-13), and its votes contradict no others (QRM-18)."""
        proposal.status, proposal.electors = status, self._electors(proposal)
        del self._pending[proposal.id]
        for voter in proposal.votes:
            self._drop_stance(proposal, voter)

    def _find(self, id: str) -> _Proposal:
        if id not in self._proposals:  # QRM-13
            raise UnknownProposal(f"there is no proposal {id!r}")
        return self._proposals[id]

    # --- Double votes ---

    def _count(self, proposal: _Proposal, voter: str, vote: bool) -> None:
        proposal.count(voter, vote)
        stance = proposal.type, voter, vote
        self._stances[stance] = self._stances.get(stance, 0) + 1

    def _withdraw(self, proposal: _Proposal, voter: str) -> None:
        if voter in proposal.votes:
            self._drop_stance(proposal, voter)
            proposal.withdraw(voter)

    def _drop_stance(self, proposal: _Proposal, voter: str) -> None:
        stance = proposal.type, voter, proposal.votes[voter]
        if others := self._stances.pop(stance) - 1:
            self._stances[stance] = others

    # --- Reports ---

    def report(self, id: str) -> Report:
        """The proposal as told to a person, with the missing electors (QRM-19, QRM-20)."""
        proposal, view = self._find(id), self.status(id)
        is_pending = view.status is _PENDING
        missing = (name for name in self._electors(proposal) if name not in proposal.votes)
        return Report(
            decision="blocked" if is_pending else str(view.status),
            reason="incomplete-participation" if is_pending else None,
            threshold=f"{view.strategy}, {view.required} of {view.voters} votes",
            in_favour=view.in_favour,
            against=view.against,
            tallied=view.in_favour + view.against,
            missing=tuple(sorted(missing)),
        )

    # --- Audit ---

    def _record(self, records: list[Record]) -> None:
        """Call this before any change, so that no decision is ever without a record (QRM-21)."""
        if records and self._audit:
            self._audit.append(records)

    # --- Input ---

    def _check_vote(self, proposal: _Proposal, electors: Snapshot, voter: str, vote: bool) -> None:
        if proposal.status is not _PENDING:  # QRM-13
            raise AlreadyDecided(f"{proposal.id!r} is already {proposal.status}")
        if voter not in electors:  # QRM-7
            raise NotMember(f"{voter!r} is not in the electorate of {proposal.id!r}")
        if not isinstance(vote, bool):  # QRM-27
            raise InvalidVote(f"the vote {vote!r} is not a boolean")
        earlier = proposal.votes.get(voter)
        if earlier is vote or (earlier is not None and self._revote is Revote.REFUSE):
            raise AlreadyVoted(f"{voter!r} has already voted on {proposal.id!r}")  # QRM-15, QRM-16


def _view(proposal: _Proposal, voters: int, in_favour: int, against: int) -> View:
    return View(
        status=proposal.status,
        strategy=proposal.strategy,
        voters=voters,
        required=_required(proposal, voters),
        in_favour=in_favour,
        against=against,
        flagged=proposal.flagged,
    )


def _record_of(proposal: _Proposal, view: View, votes: Mapping[str, bool]) -> Record:
    return Record(
        id=proposal.id,
        type=proposal.type,
        strategy=proposal.strategy,
        decision=view.status,
        voters=view.voters,
        required=view.required,
        votes=tuple(Ballot(voter, vote) for voter, vote in votes.items()),
    )
