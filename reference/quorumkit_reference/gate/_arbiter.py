"""The thirteen steps."""

from collections.abc import Iterable, Sequence

from quorumkit_reference.gate import _attendance
from quorumkit_reference.gate._inputs import Knobs, Vote
from quorumkit_reference.gate._roster import Group, Roster
from quorumkit_reference.gate._values import (
    Ceiling,
    Confidence,
    Decision,
    Denominators,
    EmptyGroup,
    EvenMedian,
    Gates,
    MissingVotes,
    Rating,
    Stance,
    Verdict,
)

_GATES_TRACE = ("builder-gate", "customer-gate", "confidence-gate", "cost-gate", "complexity-gate")
_RANK: dict[str, int] = {
    level: rank for scale in (Confidence, Rating) for rank, level in enumerate(scale)
}
_HIGHEST_RATING = {Ceiling.LOW: Rating.GREEN, Ceiling.MEDIUM: Rating.YELLOW}
_DEFAULT_KNOBS = Knobs()


class Arbiter:
    """Decides for one roster. It keeps nothing from one decision to the next (GAT-20)."""

    def __init__(
        self,
        roster: Roster,
        *,
        knobs: Knobs = _DEFAULT_KNOBS,
        even_median: EvenMedian = EvenMedian.LOWER,
        empty_group: EmptyGroup = EmptyGroup.FAILS,
        missing_votes: MissingVotes = MissingVotes.REFUSE,
    ) -> None:
        self._roster = roster
        self._knobs = knobs
        self._even_median = EvenMedian(even_median)
        self._empty_group = EmptyGroup(empty_group)
        self._missing_votes = MissingVotes(missing_votes)

    def decide(self, votes: Iterable[Vote]) -> Decision:
        """Raises `UnknownRole`, `DuplicateVote` or `MissingVote`."""
        votes = tuple(votes)
        self._check(votes)
        abstentions = [vote for vote in votes if vote.verdict == Stance.ABSTAIN]
        counted = [vote for vote in votes if vote.verdict != Stance.ABSTAIN]
        excluded = tuple(vote.role for vote in abstentions if vote.confidence == Confidence.HIGH)
        denominators = self._denominators(excluded)
        if veto := self._veto(abstentions, counted):
            return Decision(Verdict.NEEDS_HUMAN_REVIEW, (veto,), excluded, denominators, None)
        builders = self._stances(counted, Group.BUILDERS)
        customers = self._stances(counted, Group.CUSTOMERS)
        gates = self._gates(builders, customers, counted)
        verdict = _verdict(gates, builders, customers)
        return Decision(verdict, (*_GATES_TRACE, str(verdict)), excluded, denominators, gates)

    def _check(self, votes: Sequence[Vote]) -> None:
        _attendance.check_roles_are_known(votes, self._roster)
        _attendance.check_nobody_votes_twice(votes)
        if self._missing_votes is MissingVotes.REFUSE:
            _attendance.check_everybody_votes(votes, self._roster)

    def _denominators(self, excluded: Sequence[str]) -> Denominators:
        """GAT-6."""
        seats = [group for name, group in self._roster.groups.items() if name not in excluded]
        return Denominators(
            seats.count(Group.BUILDERS),
            seats.count(Group.CUSTOMERS),
            seats.count(Group.ADVERSARIES),
        )

    def _veto(self, abstentions: Sequence[Vote], counted: Sequence[Vote]) -> str | None:
        if any(vote.confidence != Confidence.HIGH for vote in abstentions):  # GAT-7
            return "low-abstain-veto"
        if any(map(self._is_adversary_veto, counted)):
            return "adversary-veto"
        return None

    def _is_adversary_veto(self, vote: Vote) -> bool:
        """GAT-8."""
        return (
            vote.verdict == Stance.REJECT
            and self._roster.groups[vote.role] == Group.ADVERSARIES
            and _RANK[vote.confidence] >= _RANK[self._knobs.adversary_veto_confidence]
        )

    def _stances(self, counted: Sequence[Vote], group: Group) -> list[Stance]:
        return [vote.verdict for vote in counted if self._roster.groups[vote.role] == group]

    def _gates(self, builders: list[Stance], customers: list[Stance], counted: list[Vote]) -> Gates:
        knobs = self._knobs
        return Gates(
            self._group_passes(builders, knobs.require_all_builders),
            self._group_passes(customers, knobs.require_all_customers),
            self._is_confident([vote.confidence for vote in counted]),
            self._is_within([vote.cost for vote in counted], knobs.cost_ceiling),
            self._is_within([vote.complexity for vote in counted], knobs.complexity_ceiling),
        )

    def _group_passes(self, stances: list[Stance], require_all: bool) -> bool:
        """GAT-9 to GAT-11."""
        if not stances:
            return self._empty_group is EmptyGroup.PASSES
        approvals = stances.count(Stance.APPROVE)
        return approvals == len(stances) if require_all else 3 * approvals >= 2 * len(stances)

    def _is_confident(self, confidences: list[Confidence]) -> bool:
        """GAT-11, GAT-12 and GAT-15."""
        if not confidences:
            return False
        median = _median_rank(confidences, upper=self._even_median is EvenMedian.UPPER)
        return median >= _RANK[self._knobs.min_median_confidence]

    def _is_within(self, ratings: list[Rating], ceiling: Ceiling) -> bool:
        """GAT-11 and GAT-13 to GAT-15."""
        if not ratings:
            return True
        median = _median_rank(ratings, upper=self._even_median is not EvenMedian.LOWER)
        return median <= _RANK[_HIGHEST_RATING[ceiling]]


def _median_rank(levels: Sequence[str], *, upper: bool) -> int:
    ranks = sorted([_RANK[level] for level in levels])
    return ranks[len(ranks) // 2 if upper else (len(ranks) - 1) // 2]


def _verdict(gates: Gates, builders: list[Stance], customers: list[Stance]) -> Verdict:
    if all((gates.builders, gates.customers, gates.confidence, gates.cost, gates.complexity)):
        return Verdict.SHOULD_IMPLEMENT  # GAT-16
    if _most_reject(builders) and _most_reject(customers):
        return Verdict.SHOULD_NOT_IMPLEMENT  # GAT-17
    return Verdict.NEEDS_HUMAN_REVIEW  # GAT-18


def _most_reject(stances: list[Stance]) -> bool:
    return 2 * stances.count(Stance.REJECT) > len(stances)
