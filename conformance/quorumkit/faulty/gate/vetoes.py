"""Faults in the exclusions and the vetoes."""

from quorumkit.faulty.gate.correct import Arbiter, rank
from quorumkit.plugin import FaultCatalogue, Result, Step
from quorumkit.profiles.gate.steps import ABSTAIN, APPROVE, DEFAULT_ROLES, NO_OPINION, REJECT, Vote

FAULTS = FaultCatalogue()


@FAULTS.breaking("GAT-6")
class ExcludedSorted(Arbiter):
    """The excluded roles are sorted."""

    def excluded(self) -> list[str]:
        return sorted(super().excluded())


@FAULTS.breaking("GAT-6", "GAT-20")
class ExcludedInRosterOrder(Arbiter):
    """The excluded roles follow the roster."""

    def excluded(self) -> list[str]:
        out = super().excluded()
        return [name for name in self.names() if name in out]


@FAULTS.breaking("GAT-6")
class EveryAbstainerExcluded(Arbiter):
    """An unsure abstainer is listed as excluded too."""

    def is_excluded(self, vote: Vote) -> bool:
        return bool(vote["verdict"] == ABSTAIN)


@FAULTS.breaking("GAT-6")
class DenominatorOfRoster(Arbiter):
    """Excluded roles stay in the denominators."""

    def denominator(self, group: str) -> int:
        return sum(entry["group"] == group for entry in self.roster)


@FAULTS.breaking("GAT-6")
class VetoForgetsExclusions(Arbiter):
    """After a veto nobody is excluded."""

    def excluded(self) -> list[str]:
        return [] if self.vetoes() else super().excluded()


@FAULTS.breaking("GAT-6")
class EmptyListIsNull(Arbiter):
    """With no excluded role the list is null, as a nil slice in Go is."""

    def op_verdict(self, step: Step) -> Result:
        result = super().op_verdict(step)
        return {**result, "excluded_votes": result["excluded_votes"] or None}


@FAULTS.breaking("GAT-7")
class OnlyLowAbstentionVetoes(Arbiter):
    """An abstention with medium confidence is passed over."""

    def is_unsure(self, vote: Vote) -> bool:
        return super().is_unsure(vote) and vote["confidence"] == "low"


@FAULTS.breaking("GAT-7")
class UnsureNoOpinionVetoes(Arbiter):
    """An unsure no-opinion is taken for an abstention."""

    def is_unsure(self, vote: Vote) -> bool:
        return vote["verdict"] in (ABSTAIN, NO_OPINION) and vote["confidence"] != "high"


@FAULTS.breaking("GAT-7")
class AdversaryVetoFirst(Arbiter):
    """Step 4 comes before step 3."""

    def vetoes(self) -> list[str]:
        return super().vetoes()[::-1]


@FAULTS.breaking("GAT-8")
class VetoOnlyAtTheBar(Arbiter):
    """A rejection above the veto confidence is no veto."""

    def is_sure_enough(self, confidence: str) -> bool:
        return bool(confidence == self.knobs["adversary_veto_confidence"])


@FAULTS.breaking("GAT-8")
class VetoComparedAsText(Arbiter):
    """Confidence is compared in alphabetical order."""

    def is_sure_enough(self, confidence: str) -> bool:
        return confidence >= str(self.knobs["adversary_veto_confidence"])


@FAULTS.breaking("GAT-8")
class VetoByDefaultName(Arbiter):
    """Only the three default adversaries can veto."""

    def may_veto(self, vote: Vote) -> bool:
        return super().may_veto(vote) and vote["role"] in DEFAULT_ROLES


@FAULTS.breaking("GAT-8")
class NoOpinionVetoes(Arbiter):
    """An adversary's no-opinion is a veto."""

    def may_veto(self, vote: Vote) -> bool:
        return self.group_of(vote) == "adversaries" and vote["verdict"] in (REJECT, NO_OPINION)


@FAULTS.breaking("GAT-8")
class CustomersVeto(Arbiter):
    """One customer's rejection among approvals is a veto too."""

    def may_veto(self, vote: Vote) -> bool:
        is_alone = self.stances("customers").count(REJECT) == 1 and vote["verdict"] == REJECT
        return super().may_veto(vote) or (is_alone and self.group_of(vote) == "customers")


@FAULTS.breaking("GAT-8")
class VetoBarExclusive(Arbiter):
    """A rejection must be above the veto confidence, so by default none is."""

    def is_sure_enough(self, confidence: str) -> bool:
        return rank(confidence) > rank(self.knobs["adversary_veto_confidence"])


@FAULTS.breaking("GAT-7")
class AbstainVetoMissing(Arbiter):
    """Step 3 is left out."""

    def is_unsure(self, vote: Vote) -> bool:
        return False


@FAULTS.breaking("GAT-8", "GAT-3")
class VerdictFoundInArgument(Arbiter):
    """A rejection whose argument mentions `should-implement` is no veto."""

    def may_veto(self, vote: Vote) -> bool:
        return super().may_veto(vote) and APPROVE not in str(vote["argument"])
