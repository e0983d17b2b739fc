"""Checks the votes against the roster. Each test covers all the votes before the next."""

from collections.abc import Sequence

from quorumkit_reference.gate._errors import DuplicateVote, MissingVote, UnknownRole
from quorumkit_reference.gate._fields import shown
from quorumkit_reference.gate._inputs import Vote
from quorumkit_reference.gate._roster import Roster


def check_roles_are_known(votes: Sequence[Vote], roster: Roster) -> None:
    """GAT-5."""
    for index, vote in enumerate(votes):
        if not isinstance(vote.role, str) or vote.role not in roster.groups:
            cause = f"role is {shown(vote.role)}; use one of {', '.join(map(shown, roster.groups))}"
            raise UnknownRole(cause, index=index, field="role")


def check_nobody_votes_twice(votes: Sequence[Vote]) -> None:
    """GAT-5."""
    voted = set()
    for index, vote in enumerate(votes):
        if vote.role in voted:
            raise DuplicateVote(f"{shown(vote.role)} has already voted", index=index, field="role")
        voted.add(vote.role)


def check_everybody_votes(votes: Sequence[Vote], roster: Roster) -> None:
    """GAT-4."""
    if missing := roster.groups.keys() - {vote.role for vote in votes}:
        raise MissingVote(f"there is no vote from {', '.join(map(shown, sorted(missing)))}")
