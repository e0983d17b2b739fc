"""One proposal and the rules that decide it."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from quorumkit_reference.quorum._roster import Snapshot
from quorumkit_reference.quorum._values import (
    Ballot,
    Record,
    Rejection,
    Report,
    Status,
    Strategy,
    View,
)


class Proposal(Struct):
    """It keeps running totals, so that a vote costs the same however many came before."""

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
    status: Status = Status.PENDING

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


def view_with(proposal: Proposal, voters: int, vote: bool, rejection: Rejection) -> View:
    """What one more vote would make of the proposal."""
    in_favour, against = proposal.in_favour + vote, proposal.against + (not vote)
    return _judged(proposal, voters, in_favour, against, rejection)


def view_without(proposal: Proposal, voters: int, leaver: str, rejection: Rejection) -> View:
    """What one of the voters would make of it by leaving, and taking their vote along (QRM-9)."""
    vote = proposal.votes.get(leaver)
    in_favour, against = proposal.in_favour - (vote is True), proposal.against - (vote is False)
    return _judged(proposal, voters - 1, in_favour, against, rejection)


def _judged(
    proposal: Proposal, voters: int, in_favour: int, against: int, rejection: Rejection
) -> View:
    view = _view(proposal, voters, in_favour, against)
    left = voters - in_favour - against
    if not voters or (proposal.wait_for_all and left):  # QRM-10, QRM-14
        return view
    if in_favour >= view.required:  # QRM-11
        return replace(view, status=Status.APPROVED)
    if _is_rejected(view, left, rejection):
        return replace(view, status=Status.REJECTED)
    return view


def _is_rejected(view: View, left: int, rejection: Rejection) -> bool:
    """QRM-12."""
    cannot_pass = view.in_favour + left < view.required
    if rejection is Rejection.UNREACHABLE:
        return cannot_pass
    return (
        view.against >= view.required
        or (view.strategy is Strategy.UNANIMOUS and view.against > 0)
        or (cannot_pass and view.against + left < view.required)
    )


def _required(proposal: Proposal, size: int) -> int:
    if not size:  # QRM-10
        return 1
    if proposal.strategy is Strategy.SUPERMAJORITY:  # QRM-2
        return 2 * size // 3 + 1
    if proposal.strategy is Strategy.UNANIMOUS:  # QRM-3
        return size
    if proposal.strategy is Strategy.THRESHOLD and proposal.min_votes is not None:  # QRM-4
        return min(max(proposal.min_votes, 1), size)
    return size // 2 + 1  # QRM-1


def view_of(proposal: Proposal, voters: int) -> View:
    return _view(proposal, voters, proposal.in_favour, proposal.against)


def _view(proposal: Proposal, voters: int, in_favour: int, against: int) -> View:
    return View(
        status=proposal.status,
        strategy=proposal.strategy,
        voters=voters,
        required=_required(proposal, voters),
        in_favour=in_favour,
        against=against,
        flagged=proposal.flagged,
    )


def report_of(proposal: Proposal, electors: Snapshot) -> Report:
    """QRM-19 and QRM-20."""
    view = view_of(proposal, electors.size)
    is_pending = view.status is Status.PENDING
    return Report(
        decision="blocked" if is_pending else str(view.status),
        reason="incomplete-participation" if is_pending else None,
        threshold=f"{view.strategy}, {view.required} of {view.voters} votes",
        in_favour=view.in_favour,
        against=view.against,
        tallied=view.in_favour + view.against,
        missing=tuple(sorted(name for name in electors if name not in proposal.votes)),
    )


def record_of(proposal: Proposal, view: View, votes: Mapping[str, bool]) -> Record:
    return Record(
        id=proposal.id,
        type=proposal.type,
        strategy=proposal.strategy,
        decision=view.status,
        voters=view.voters,
        required=view.required,
        votes=tuple(Ballot(voter, vote) for voter, vote in votes.items()),
    )
