"""One proposal and the rules that decide it. Every change makes a new value."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from quorumkit_reference.quorum._values import (
    Ballot,
    Record,
    Rejection,
    Report,
    Status,
    Strategy,
    View,
)


class Proposal(Struct, frozen=True):
    id: str
    type: str
    strategy: Strategy
    min_votes: int | None
    wait_for_all: bool
    electors: frozenset[str]
    votes: Mapping[str, bool] = {}
    flagged: tuple[str, ...] = ()
    status: Status = Status.PENDING


def with_vote(proposal: Proposal, voter: str, vote: bool) -> Proposal:
    return replace(proposal, votes={**proposal.votes, voter: vote})


def with_flag(proposal: Proposal, voter: str) -> Proposal:
    """The voter is flagged once, and is left with no vote (QRM-16, QRM-17)."""
    flagged = proposal.flagged if voter in proposal.flagged else (*proposal.flagged, voter)
    votes = {name: vote for name, vote in proposal.votes.items() if name != voter}
    return replace(proposal, votes=votes, flagged=flagged)


def with_electors(proposal: Proposal, electors: frozenset[str]) -> Proposal:
    """Whoever has left takes their vote with them (QRM-9), but not their flag (QRM-18)."""
    votes = {name: vote for name, vote in proposal.votes.items() if name in electors}
    return replace(proposal, electors=electors, votes=votes)


def judged(proposal: Proposal, rejection: Rejection) -> Proposal:
    view = view_of(proposal)
    left = view.voters - len(proposal.votes)
    if not view.voters or (proposal.wait_for_all and left):  # QRM-10, QRM-14
        return proposal
    if view.in_favour >= view.required:  # QRM-11
        return replace(proposal, status=Status.APPROVED)
    if _is_rejected(view, left, rejection):
        return replace(proposal, status=Status.REJECTED)
    return proposal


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


def _required(proposal: Proposal) -> int:
    size = len(proposal.electors)
    if not size:  # QRM-10
        return 1
    if proposal.strategy is Strategy.SUPERMAJORITY:  # QRM-2
        return 2 * size // 3 + 1
    if proposal.strategy is Strategy.UNANIMOUS:  # QRM-3
        return size
    if proposal.strategy is Strategy.THRESHOLD and proposal.min_votes is not None:  # QRM-4
        return min(max(proposal.min_votes, 1), size)
    return size // 2 + 1  # QRM-1


def view_of(proposal: Proposal) -> View:
    in_favour = sum(proposal.votes.values())
    return View(
        status=proposal.status,
        strategy=proposal.strategy,
        voters=len(proposal.electors),
        required=_required(proposal),
        in_favour=in_favour,
        against=len(proposal.votes) - in_favour,
        flagged=proposal.flagged,
    )


def report_of(proposal: Proposal) -> Report:
    """QRM-19 and QRM-20."""
    view = view_of(proposal)
    is_pending = view.status is Status.PENDING
    return Report(
        decision="blocked" if is_pending else str(view.status),
        reason="incomplete-participation" if is_pending else None,
        threshold=f"{view.strategy}, {view.required} of {view.voters} votes",
        in_favour=view.in_favour,
        against=view.against,
        tallied=view.in_favour + view.against,
        missing=tuple(sorted(proposal.electors.difference(proposal.votes))),
    )


def record_of(proposal: Proposal) -> Record:
    return Record(
        id=proposal.id,
        type=proposal.type,
        strategy=proposal.strategy,
        decision=proposal.status,
        voters=len(proposal.electors),
        required=_required(proposal),
        votes=tuple(Ballot(voter, vote) for voter, vote in proposal.votes.items()),
    )
