"""The roster, the proposals, and the checks on each vote."""

from collections.abc import Iterable

from quorumkit_reference.quorum._audit import AuditLog
from quorumkit_reference.quorum._errors import (
    AlreadyDecided,
    AlreadyVoted,
    DuplicateProposal,
    EmptyRoster,
    InvalidVote,
    NotMember,
    UnknownProposal,
    UnknownStrategy,
)
from quorumkit_reference.quorum._proposal import (
    Proposal,
    record_of,
    report_of,
    view_of,
    view_with,
    view_without,
)
from quorumkit_reference.quorum._roster import Roster, Snapshot
from quorumkit_reference.quorum._values import (
    Electorate,
    Receipt,
    Record,
    Rejection,
    Report,
    Revote,
    Status,
    Strategy,
    View,
)


class VoteManager:
    """Collects votes in one process. Threads that share it need a lock.

    A call that raises, even because the audit log's store failed, has changed nothing.
    """

    def __init__(
        self,
        members: Iterable[str],
        *,
        strategy: Strategy = Strategy.MAJORITY,
        electorate: Electorate = Electorate.SNAPSHOT,
        rejection: Rejection = Rejection.UNREACHABLE,
        revote: Revote = Revote.REFUSE,
        audit: AuditLog | None = None,
    ) -> None:
        if isinstance(members, str):
            raise TypeError(f"members is the text {members!r}; pass a list of names")
        self._roster = Roster(members)
        self._strategy = _known(strategy)
        self._electorate = Electorate(electorate)
        self._rejection = Rejection(rejection)
        self._revote = Revote(revote)
        self._audit = audit
        self._proposals: dict[str, Proposal] = {}
        self._pending: dict[str, Proposal] = {}
        self._stances: dict[tuple[str, str, bool], int] = {}
        """How many pending proposals of a type have that vote from that voter (QRM-17)."""
        self._recorded_earlier = {record.id for record in audit.records()} if audit else set()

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
        affected = self._pending.values() if self._electorate is Electorate.LIVE else ()
        decided = []
        for proposal in affected:
            view = view_without(proposal, self._roster.now.size, member, self._rejection)
            if view.status is not Status.PENDING:
                votes = {name: vote for name, vote in proposal.votes.items() if name != member}
                decided.append(record_of(proposal, view, votes))
        self._record(decided)
        self._roster.leave(member)
        for proposal in affected:
            self._withdraw(proposal, member)
        for record in decided:
            self._close(self._pending[record.id], record.decision)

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
        if not self._roster.now.size and self._electorate is Electorate.SNAPSHOT:  # QRM-8
            raise EmptyRoster("the roster is empty; add a member first")
        electors = None if self._electorate is Electorate.LIVE else self._roster.now
        proposal = Proposal(id, type, strategy, min_votes, wait_for_all, electors)
        self._proposals[id] = self._pending[id] = proposal
        return self.status(id)

    def vote(self, id: str, voter: str, vote: bool) -> Receipt:
        """Counts a vote, or flags a voter who votes both ways."""
        proposal = self._find(id)
        self._check_vote(proposal, voter, vote)
        if voter in proposal.votes or (proposal.type, voter, not vote) in self._stances:
            self._withdraw(proposal, voter)  # QRM-16, QRM-17
            proposal.flag(voter)
            return Receipt(False, self.status(id))
        view = view_with(proposal, self._electors(proposal).size, vote, self._rejection)
        if view.status is Status.PENDING:
            self._count(proposal, voter, vote)
        else:
            self._record([record_of(proposal, view, {**proposal.votes, voter: vote})])
            self._count(proposal, voter, vote)
            self._close(proposal, view.status)
        return Receipt(True, view)

    def status(self, id: str) -> View:
        proposal = self._find(id)
        return view_of(proposal, self._electors(proposal).size)

    def report(self, id: str) -> Report:
        proposal = self._find(id)
        return report_of(proposal, self._electors(proposal))

    def _electors(self, proposal: Proposal) -> Snapshot:
        return proposal.electors or self._roster.now

    def _find(self, id: str) -> Proposal:
        if id not in self._proposals:  # QRM-13
            raise UnknownProposal(f"there is no proposal {id!r}")
        return self._proposals[id]

    def _check_vote(self, proposal: Proposal, voter: str, vote: bool) -> None:
        if proposal.status is not Status.PENDING:  # QRM-13
            raise AlreadyDecided(f"{proposal.id!r} is already {proposal.status}")
        if voter not in self._electors(proposal):  # QRM-7
            raise NotMember(f"{voter!r} is not in the electorate of {proposal.id!r}")
        if not isinstance(vote, bool):  # QRM-27
            raise InvalidVote(f"the vote {vote!r} is not a boolean")
        earlier = proposal.votes.get(voter)
        if earlier is vote or (earlier is not None and self._revote is Revote.REFUSE):
            raise AlreadyVoted(f"{voter!r} has already voted on {proposal.id!r}")  # QRM-15, QRM-16

    def _record(self, records: list[Record]) -> None:
        """It comes before any change, so that no decision is ever without a record (QRM-21)."""
        if records and self._audit:
            self._audit.append(records)

    def _count(self, proposal: Proposal, voter: str, vote: bool) -> None:
        proposal.count(voter, vote)
        stance = proposal.type, voter, vote
        self._stances[stance] = self._stances.get(stance, 0) + 1

    def _withdraw(self, proposal: Proposal, voter: str) -> None:
        if voter in proposal.votes:
            self._drop_stance(proposal, voter)
            proposal.withdraw(voter)

    def _close(self, proposal: Proposal, status: Status) -> None:
        """Its view is now final (QRM-13), and its votes contradict no others (QRM-18)."""
        proposal.status, proposal.electors = status, self._electors(proposal)
        del self._pending[proposal.id]
        for voter in proposal.votes:
            self._drop_stance(proposal, voter)

    def _drop_stance(self, proposal: Proposal, voter: str) -> None:
        stance = proposal.type, voter, proposal.votes[voter]
        if others := self._stances.pop(stance) - 1:
            self._stances[stance] = others


def _known(strategy: Strategy) -> Strategy:
    try:
        return Strategy(strategy)
    except ValueError:
        raise UnknownStrategy(f"{strategy!r} is not one of {', '.join(Strategy)}") from None
