"""Mistakes about who is present, and about the bar that they must reach."""

from dataclasses import replace

from quorumkit.faulty.motion.correct import Body, Governor, Motion, Tally
from quorumkit.plugin import Choices, FaultCatalogue

FAULTS = FaultCatalogue()


@FAULTS.breaking("MOT-10")
class AbstainersAbsent(Governor):
    """Abstentions are not present, though all that is cast should be."""

    def present(self, tally: Tally) -> int:
        return super().present(replace(tally, abstain=0))


@FAULTS.breaking("MOT-10")
class VetoersAbsent(Governor):
    """Vetoes are not present, though all that is cast should be."""

    def present(self, tally: Tally) -> int:
        return super().present(replace(tally, veto=0))


@FAULTS.breaking("MOT-10", choices={"quorum-counts": "approve-abstain"})
class PresentIsAllButRejections(Governor):
    """The weight present is all that is cast less the rejections, which leaves the vetoes in."""

    def present(self, tally: Tally) -> int:
        if self.choices["quorum-counts"] != "approve-abstain":
            return super().present(tally)
        return tally.cast - tally.reject


@FAULTS.breaking("MOT-10", choices={"quorum-counts": "approve"})
class AbstainersPresent(Governor):
    """Abstentions are present, though only approvals should be."""

    def present(self, tally: Tally) -> int:
        if self.choices["quorum-counts"] != "approve":
            return super().present(tally)
        return tally.approve + tally.abstain


@FAULTS.breaking("MOT-10", "MOT-4", choices={"revote": "replace"})
class ReplacedVotesStayPresent(Governor):
    """Turnout is a counter of its own, which a replacement raises again."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.repeated: dict[str, int] = {}
        self.surplus = 0

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        if voter in motion.votes:
            self.repeated[motion.id] = self.repeated.get(motion.id, 0) + self.weight(motion, voter)
        super().record(motion, voter, kind)

    def outcome(self, motion: Motion, tally: Tally) -> str:
        self.surplus = self.repeated.get(motion.id, 0)
        return super().outcome(motion, tally)

    def present(self, tally: Tally) -> int:
        return super().present(tally) + self.surplus


@FAULTS.breaking("MOT-11")
class QuorumShareMustBeExceeded(Governor):
    """A quorum that is met exactly is not met."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        return 100 * present > percent * total


@FAULTS.breaking("MOT-11")
class QuorumBarRoundedDown(Governor):
    """The bar is rounded down, though declared exact."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        return present >= percent * total // 100


@FAULTS.breaking("MOT-11")
class TurnoutRoundedToPercent(Governor):
    """Turnout is rounded to the nearest whole percent before it is compared."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        return total == 0 or (200 * present + total) // (2 * total) >= percent


@FAULTS.breaking("MOT-11", choices={"quorum-rounding": "down"})
class QuorumBarNotRounded(Governor):
    """The bar is exact, though declared rounded down."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        return 100 * present >= percent * total


@FAULTS.breaking("MOT-11", choices={"quorum-rounding": "down"})
class QuorumDividesFirst(Governor):
    """The total is divided by 100 before it is multiplied by the quorum."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        if self.choices["quorum-rounding"] != "down":
            return super().meets_share(present, percent, total)
        return present >= total // 100 * percent


@FAULTS.breaking("MOT-11", choices={"support-of": "total-less-abstain"})
class QuorumOfTotalLessAbstentions(Governor):
    """The quorum is a share of the base for support, not of the whole body."""

    def has_quorum(self, tally: Tally, body: Body) -> bool:
        if self.choices["support-of"] == "total-less-abstain":
            body = replace(body, total=self.base(tally, body))
        return super().has_quorum(tally, body)


@FAULTS.breaking("MOT-12")
class QuorumWeightMustBeExceeded(Governor):
    """A `quorum_weight` that is met exactly is not met."""

    def meets_weight(self, present: int, quorum_weight: int) -> bool:
        return present > quorum_weight


@FAULTS.breaking("MOT-12")
class QuorumWeightCappedAtTotal(Governor):
    """A `quorum_weight` above the weight of the body is lowered to it."""

    def has_quorum(self, tally: Tally, body: Body) -> bool:
        if self.quorum_weight is not None and self.present(tally) == body.total:
            return True
        return super().has_quorum(tally, body)


@FAULTS.breaking("MOT-12")
class QuorumWeightComparedAsText(Governor):
    """The weight present and `quorum_weight` are compared as text."""

    def meets_weight(self, present: int, quorum_weight: int) -> bool:
        return str(present) >= str(quorum_weight)


@FAULTS.breaking("MOT-10", "MOT-12", choices={"quorum-counts": "approve"})
class QuorumWeightCountsAllVotes(Governor):
    """All that is cast counts towards a `quorum_weight`, whatever counts towards a share."""

    def present(self, tally: Tally) -> int:
        return super().present(tally) if self.quorum_weight is None else tally.cast
