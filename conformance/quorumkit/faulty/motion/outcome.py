"""Mistakes about support, the veto, and how the conditions combine."""

from dataclasses import replace

from quorumkit.faulty.motion.correct import Body, Governor, Motion, Tally
from quorumkit.plugin import FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("MOT-13")
class AbstentionsOppose(Governor):
    """Abstentions are part of the decisive base."""

    def base(self, tally: Tally, body: Body) -> int:
        return super().base(replace(tally, reject=tally.reject + tally.abstain), body)


@FAULTS.breaking("MOT-13")
class VetoesDoNotOppose(Governor):
    """Vetoes are left out of the decisive base."""

    def base(self, tally: Tally, body: Body) -> int:
        return super().base(replace(tally, veto=0), body)


@FAULTS.breaking("MOT-13", choices={"support-of": "total"})
class BaseIsTurnout(Governor):
    """Support is measured against the weight cast, not the whole body."""

    def base(self, tally: Tally, body: Body) -> int:
        if self.choices["support-of"] != "total":
            return super().base(tally, body)
        return tally.cast


@FAULTS.breaking("MOT-13", choices={"support-of": "total"})
class AbstentionsLeaveTotal(Governor):
    """Abstentions are taken off the total."""

    def base(self, tally: Tally, body: Body) -> int:
        if self.choices["support-of"] != "total":
            return super().base(tally, body)
        return body.total - tally.abstain


@FAULTS.breaking("MOT-13", choices={"support-of": "total-less-abstain"})
class AbstentionsStayInTotal(Governor):
    """Abstentions are not taken off the total."""

    def base(self, tally: Tally, body: Body) -> int:
        if self.choices["support-of"] != "total-less-abstain":
            return super().base(tally, body)
        return body.total


@FAULTS.breaking("MOT-14")
class TiePasses(Governor):
    """Support exactly at the bar is enough, though it must be more."""

    def has_support(self, tally: Tally, body: Body) -> bool:
        return self.margin(tally.approve, self.base(tally, body)) >= 0


@FAULTS.breaking("MOT-14", choices={"support-bound": "at-least"})
class TieFails(Governor):
    """Support exactly at the bar is not enough, though declared so."""

    def has_support(self, tally: Tally, body: Body) -> bool:
        return self.margin(tally.approve, self.base(tally, body)) > 0


@FAULTS.breaking("MOT-14", choices={"support-bound": "at-least"})
class SupportBarRoundedDown(Governor):
    """The bar for support is rounded down to a whole weight."""

    def margin(self, approve: int, base: int) -> float:
        return approve - self.support * base // 100


@FAULTS.breaking("MOT-14")
class SupportBarRoundedUp(Governor):
    """The bar for support is rounded up to a whole weight, and must still be exceeded."""

    def margin(self, approve: int, base: int) -> float:
        return approve - (self.support * base + 99) // 100


@FAULTS.breaking("MOT-14")
class SupportCutToMillionths(Governor):
    """The share of approvals is cut to millionths, so a narrow lead in a heavy body is a tie."""

    def margin(self, approve: int, base: int) -> float:
        return approve * 10**6 // (base or 1) - self.support * 10**4


@FAULTS.breaking("MOT-14")
class SupportOutlivesTheScenario(Governor):
    """Without `support` in `init`, that of an earlier scenario holds."""

    def op_init(self, step: Step) -> Result:
        self.support = self.process["support"] = step.get(
            "support", self.process.get("support", 50)
        )
        return super().op_init(step)


@FAULTS.breaking("MOT-15", choices={"support-bound": "at-least"})
class EmptyBasePasses(Governor):
    """No approval is needed, so a motion with an empty base passes."""

    def has_approval(self, tally: Tally, body: Body) -> bool:
        return True


@FAULTS.breaking("MOT-15", choices={"support-bound": "at-least"})
class AllAbstainingPasses(Governor):
    """The guard against an empty base asks only that some weight was cast."""

    def has_approval(self, tally: Tally, body: Body) -> bool:
        return tally.cast > 0


@FAULTS.breaking("MOT-15", choices={"support-bound": "at-least"})
class EmptyBodyPasses(Governor):
    """A body without weight passes every motion, since 0 is at least any share of 0."""

    def has_approval(self, tally: Tally, body: Body) -> bool:
        return body.total == 0 or super().has_approval(tally, body)


@FAULTS.breaking("MOT-15", choices={"support-bound": "at-least"})
class WeightlessApprovalCounts(Governor):
    """The guard against an empty base asks for an approving voter, not for approving weight."""

    def outcome(self, motion: Motion, tally: Tally) -> str:
        self.someone_approves = "approve" in motion.votes.values()
        return super().outcome(motion, tally)

    def has_approval(self, tally: Tally, body: Body) -> bool:
        return self.someone_approves


@FAULTS.breaking("MOT-16")
class VetoAtTheBar(Governor):
    """Vetoes exactly at their share are enough."""

    def exceeds_veto(self, vetoes: int, percent: int, cast: int) -> bool:
        return 100 * vetoes >= percent * cast


@FAULTS.breaking("MOT-16")
class VetoShareOfTotal(Governor):
    """Vetoes are measured against the whole body."""

    def is_vetoed(self, tally: Tally, body: Body) -> bool:
        return self.veto is not None and self.exceeds_veto(tally.veto, self.veto, body.total)


@FAULTS.breaking("MOT-16")
class VetoShareLeavesOutAbstentions(Governor):
    """Vetoes are measured against the weight cast less the abstentions."""

    def is_vetoed(self, tally: Tally, body: Body) -> bool:
        return super().is_vetoed(replace(tally, abstain=0), body)


@FAULTS.breaking("MOT-16", choices={"quorum-counts": "approve-abstain"})
class VetoShareOfWeightPresent(Governor):
    """Vetoes are measured against the weight that counts for the quorum."""

    def is_vetoed(self, tally: Tally, body: Body) -> bool:
        present = self.present(tally)
        return self.veto is not None and self.exceeds_veto(tally.veto, self.veto, present)


@FAULTS.breaking("MOT-16")
class VetoShareCutToPercent(Governor):
    """The share of vetoes is cut to a whole percent before it is compared."""

    def exceeds_veto(self, vetoes: int, percent: int, cast: int) -> bool:
        return 100 * vetoes // (cast or 1) > percent


@FAULTS.breaking("MOT-17")
class ShortOfQuorumStaysPending(Governor):
    """A closed motion that lacks its quorum stays pending."""

    def outcome(self, motion: Motion, tally: Tally) -> str:
        if not self.has_quorum(tally, motion.body):
            return "pending"
        return super().outcome(motion, tally)


@FAULTS.breaking("MOT-17")
class DefaultQuorumIsFourPercent(Governor):
    """With no quorum in `init`, the quorum is 4 percent."""

    def op_init(self, step: Step) -> Result:
        return super().op_init({"quorum": 4} | step)
