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
    judged,
    record_of,
    report_of,
    view_of,
    with_electors,
    with_flag,
    with_vote,
)
from quorumkit_reference.quorum._values import (
    Electorate,
    Receipt,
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
        self._members = frozenset(members)
        self._strategy = _known(strategy)
        self._electorate = Electorate(electorate)
        self._rejection = Rejection(rejection)
        self._revote = Revote(revote)
        self._audit = audit
        self._proposals: dict[str, Proposal] = {}
        self._pending: dict[str, Proposal] = {}
        self._recorded_earlier = {record.id for record in audit.records()} if audit else set()

    @property
    def members(self) -> frozenset[str]:
        return self._members

    def join(self, member: str) -> None:
        """Adds a member. Joining again changes nothing (QRM-6)."""
        self._change_roster(self._members | {member})

    def leave(self, member: str) -> None:
        """Removes a member (QRM-6)."""
        if member not in self._members:
            raise NotMember(f"{member!r} is not on the roster")
        self._change_roster(self._members - {member})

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
        if not self._members and self._electorate is Electorate.SNAPSHOT:  # QRM-8
            raise EmptyRoster("the roster is empty; add a member first")
        self._commit([Proposal(id, type, strategy, min_votes, wait_for_all, self._members)])
        return self.status(id)

    def vote(self, id: str, voter: str, vote: bool) -> Receipt:
        """Counts a vote, or flags a voter who votes both ways."""
        proposal = self._find(id)
        self._check_vote(proposal, voter, vote)
        if voter in proposal.votes or self._contradicts_another(proposal, voter, vote):
            self._commit([with_flag(proposal, voter)])
            return Receipt(False, self.status(id))
        self._commit([judged(with_vote(proposal, voter, vote), self._rejection)])
        return Receipt(True, self.status(id))

    def status(self, id: str) -> View:
        return view_of(self._find(id))

    def report(self, id: str) -> Report:
        return report_of(self._find(id))

    def _find(self, id: str) -> Proposal:
        if id not in self._proposals:  # QRM-13
            raise UnknownProposal(f"there is no proposal {id!r}")
        return self._proposals[id]

    def _check_vote(self, proposal: Proposal, voter: str, vote: bool) -> None:
        if proposal.status is not Status.PENDING:  # QRM-13
            raise AlreadyDecided(f"{proposal.id!r} is already {proposal.status}")
        if voter not in proposal.electors:  # QRM-7
            raise NotMember(f"{voter!r} is not in the electorate of {proposal.id!r}")
        if not isinstance(vote, bool):  # QRM-27
            raise InvalidVote(f"the vote {vote!r} is not a boolean")
        earlier = proposal.votes.get(voter)
        if earlier is vote or (earlier is not None and self._revote is Revote.REFUSE):
            raise AlreadyVoted(f"{voter!r} has already voted on {proposal.id!r}")  # QRM-15, QRM-16

    def _contradicts_another(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        """QRM-17 and QRM-18."""
        return any(
            other.type == proposal.type and other.votes.get(voter) is (not vote)
            for other in self._pending.values()
        )

    def _change_roster(self, members: frozenset[str]) -> None:
        if self._electorate is Electorate.LIVE:  # QRM-9
            moved = [with_electors(proposal, members) for proposal in self._pending.values()]
            self._commit([judged(proposal, self._rejection) for proposal in moved])
        self._members = members

    def _commit(self, changed: list[Proposal]) -> None:
        """Records come first, so that no decision is ever without one (QRM-21)."""
        decided = [proposal for proposal in changed if proposal.status is not Status.PENDING]
        if decided and self._audit:
            self._audit.append(map(record_of, decided))
        for proposal in changed:
            self._proposals[proposal.id] = self._pending[proposal.id] = proposal
        for proposal in decided:
            del self._pending[proposal.id]


def _known(strategy: Strategy) -> Strategy:
    try:
        return Strategy(strategy)
    except ValueError:
        raise UnknownStrategy(f"{strategy!r} is not one of {', '.join(Strategy)}") from None
