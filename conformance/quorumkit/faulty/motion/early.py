"""Mistakes about when an open motion is certain."""

from dataclasses import replace

from quorumkit.faulty.motion.correct import Body, Governor, Motion, Tally
from quorumkit.plugin import FaultCatalogue

FAULTS = FaultCatalogue()


@FAULTS.breaking("MOT-18", choices={"early": "certain"})
class LeadApprovesEarly(Governor):
    """An open motion is approved if it would pass as it stands."""

    def is_won(self, tally: Tally, body: Body, rest: int) -> bool:
        return self.passes(tally, body)


@FAULTS.breaking("MOT-18", choices={"early": "certain"})
class EarlyApprovalForgetsQuorum(Governor):
    """Early approval asks only what happens if all the rest opposes, which meets the quorum."""

    def is_won(self, tally: Tally, body: Body, rest: int) -> bool:
        return self.passes(tally.plus(self.strongest_opposition(), rest), body)


@FAULTS.breaking("MOT-18", choices={"early": "certain"})
class EarlyApprovalForgetsVeto(Governor):
    """Early approval supposes that the rest may reject, but not that it may veto."""

    def strongest_opposition(self) -> str:
        return "reject"


@FAULTS.breaking("MOT-18", choices={"early": "certain"})
class EarlyApprovalForgetsAbstentions(Governor):
    """Early approval supposes that those who abstained may yet oppose."""

    def is_won(self, tally: Tally, body: Body, rest: int) -> bool:
        opposed = replace(tally, abstain=0).plus(self.strongest_opposition(), rest + tally.abstain)
        return self.passes(tally, body) and self.passes(opposed, body)


@FAULTS.breaking("MOT-18", choices={"early": "certain"})
class EarlyApprovalAtTheBar(Governor):
    """A motion is approved early when the rest could still bring it exactly to the bar."""

    def is_won(self, tally: Tally, body: Body, rest: int) -> bool:
        worst_base = self.base(tally.plus("reject", rest), body)
        if self.veto is None and self.margin(tally.approve, worst_base) == 0:
            return self.passes(tally, body)
        return super().is_won(tally, body, rest)


@FAULTS.breaking("MOT-18", choices={"early": "certain", "support-bound": "at-least"})
class EarlyApprovalNeedsMore(Governor):
    """Early approval needs more than the bar, though the bar is enough on closing."""

    def is_won(self, tally: Tally, body: Body, rest: int) -> bool:
        worst_base = self.base(tally.plus("reject", rest), body)
        return self.margin(tally.approve, worst_base) > 0 and super().is_won(tally, body, rest)


@FAULTS.breaking("MOT-18", choices={"early": "certain"})
class EarlyApprovalNeedsApprovingVote(Governor):
    """Certainty is looked for only after an approval, though another vote can bring it about."""

    def is_won(self, tally: Tally, body: Body, rest: int) -> bool:
        return self.last_vote == "approve" and super().is_won(tally, body, rest)

    def early_outcome(self, motion: Motion, tally: Tally) -> str:
        self.last_vote = next(reversed(motion.votes.values()), None)
        return super().early_outcome(motion, tally)


@FAULTS.breaking("MOT-18", choices={"early": "certain", "quorum-counts": "approve"})
class RestIsAllNotPresent(Governor):
    """The weight yet to vote is taken to be all that does not count for the quorum."""

    def rest(self, motion: Motion, tally: Tally) -> int:
        return motion.body.total - self.present(tally)


@FAULTS.breaking("MOT-18", "MOT-19", choices={"early": "certain"})
class RestFromCurrentTotal(Governor):
    """The weight yet to vote is worked out from the current total."""

    def rest(self, motion: Motion, tally: Tally) -> int:
        return max(0, self.body.total - tally.cast)


@FAULTS.breaking("MOT-18", choices={"early": "certain", "revote": "replace"})
class EarlyDespiteReplacement(Governor):
    """A motion is decided early, though votes can still be replaced."""

    def votes_are_final(self) -> bool:
        return self.choices["snapshot"] == "propose"


@FAULTS.breaking("MOT-18", choices={"early": "certain", "snapshot": "close"})
class EarlyDespiteLiveWeights(Governor):
    """A motion is decided early, though weights can still change."""

    def votes_are_final(self) -> bool:
        return self.choices["revote"] == "refuse"


@FAULTS.breaking("MOT-18", choices={"early": "certain"})
class EarlyRejectionOnVetoSoFar(Governor):
    """An open motion is rejected if vetoed as it stands, though more votes could undo that."""

    def is_lost(self, tally: Tally, body: Body, rest: int) -> bool:
        return self.is_vetoed(tally, body) or super().is_lost(tally, body, rest)


@FAULTS.breaking("MOT-18", choices={"early": "certain", "support-bound": "at-least"})
class EarlyRejectionAtTheBar(Governor):
    """An open motion is rejected when it can at best reach the bar, which is enough."""

    def is_lost(self, tally: Tally, body: Body, rest: int) -> bool:
        best = tally.plus("approve", rest)
        is_tied_at_best = self.margin(best.approve, self.base(best, body)) == 0
        return is_tied_at_best or super().is_lost(tally, body, rest)


@FAULTS.breaking("MOT-18", choices={"early": "certain"})
class EarlyRejectionForgetsAbstentions(Governor):
    """Early rejection counts abstentions as opposition."""

    def is_lost(self, tally: Tally, body: Body, rest: int) -> bool:
        opposed = replace(tally, abstain=0).plus("reject", tally.abstain)
        return super().is_lost(opposed, body, rest) or super().is_lost(tally, body, rest)
