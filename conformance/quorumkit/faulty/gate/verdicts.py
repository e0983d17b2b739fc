"""Faults in the verdict, the trace and the explanation."""

from quorumkit.faulty.gate.correct import GATE_NAMES, Arbiter
from quorumkit.plugin import FaultCatalogue, Result
from quorumkit.profiles.gate.steps import APPROVE, DEFAULT_KNOBS, KNOB_OF, REJECT, REVIEW, Vote

FAULTS = FaultCatalogue()


@FAULTS.breaking("GAT-16")
class AdversariesMustApprove(Arbiter):
    """A pass also needs an approval from some counted adversary."""

    def verdict(self, gates: dict[str, bool]) -> str:
        verdict, stances = super().verdict(gates), self.stances("adversaries")
        return REVIEW if verdict == APPROVE and stances and APPROVE not in stances else verdict


@FAULTS.breaking("GAT-16")
class OneEstimateIsEnough(Arbiter):
    """Either the cost gate or the complexity gate will do."""

    def verdict(self, gates: dict[str, bool]) -> str:
        either = gates["cost"] or gates["complexity"]
        return super().verdict({**gates, "cost": either, "complexity": either})


@FAULTS.breaking("GAT-17")
class HalfRejects(Arbiter):
    """Half is taken for a majority."""

    def is_majority(self, count: int, size: int) -> bool:
        return count > 0 and 2 * count >= size


@FAULTS.breaking("GAT-17")
class OneGroupRejects(Arbiter):
    """A majority of either group rejects."""

    def is_rejected(self) -> bool:
        return self.rejects("builders") or self.rejects("customers")


@FAULTS.breaking("GAT-17")
class GroupsPooled(Arbiter):
    """The majority is of builders and customers together."""

    def is_rejected(self) -> bool:
        stances = self.stances("builders") + self.stances("customers")
        return self.is_majority(stances.count(REJECT), len(stances))


@FAULTS.breaking("GAT-17")
class RejectionNeedsTwoThirds(Arbiter):
    """The bar to reject is that of the relaxed gate."""

    def is_majority(self, count: int, size: int) -> bool:
        return count > 0 and count >= self.two_thirds(size)


@FAULTS.breaking("GAT-17")
class NoOpinionRejects(Arbiter):
    """Whatever is not an approval is a rejection."""

    def rejects(self, group: str) -> bool:
        stances = self.stances(group)
        return self.is_majority(len(stances) - stances.count(APPROVE), len(stances))


@FAULTS.breaking("GAT-18")
class FailedMedianRejects(Arbiter):
    """A failed median gives should-not-implement."""

    def verdict(self, gates: dict[str, bool]) -> str:
        medians_pass = gates["confidence"] and gates["cost"] and gates["complexity"]
        return super().verdict(gates) if medians_pass else REJECT


@FAULTS.breaking("GAT-19")
class TraceStopsAtFailure(Arbiter):
    """The trace ends at the first gate that fails."""

    def trace(self, gates: dict[str, bool], verdict: str) -> list[str]:
        reached = [*gates.values(), False].index(False) + 1
        return [*GATE_NAMES[:reached], verdict]


@FAULTS.breaking("GAT-19")
class TraceWithoutVerdict(Arbiter):
    """The trace lists only the gates."""

    def trace(self, gates: dict[str, bool], verdict: str) -> list[str]:
        return list(GATE_NAMES)


@FAULTS.breaking("GAT-20")
class GroupsCached(Arbiter):
    """A role keeps the group that it first had."""

    def group_of(self, vote: Vote) -> str | None:
        group: str | None = self.process.setdefault(vote["role"], super().group_of(vote))
        return group


@FAULTS.breaking("GAT-26")
class ExplanationStopsAtFailure(Arbiter):
    """Every gate after a failed one is explained as failed."""

    def decide(self) -> Result:
        result = super().decide()
        if gates := result["gates"]:
            passed = list(gates.values())
            result["gates"] = {name: all(passed[: at + 1]) for at, name in enumerate(gates)}
        return result


@FAULTS.breaking("GAT-26")
class ExplanationIgnoresKnobs(Arbiter):
    """The gates are explained under the default knobs."""

    def decide(self) -> Result:
        result = super().decide()
        self.knobs = dict(DEFAULT_KNOBS)
        return {
            **result,
            "gates": result["gates"] and {name: self.passes(name) for name in KNOB_OF},
        }


@FAULTS.breaking("GAT-26")
class VetoExplainedAsFailures(Arbiter):
    """After a veto every gate is false, not null."""

    def decide(self) -> Result:
        result = super().decide()
        return {**result, "gates": result["gates"] or dict.fromkeys(KNOB_OF, False)}


@FAULTS.breaking("GAT-17")
class RejectionNeverGiven(Arbiter):
    """Step 12 is left out."""

    def is_rejected(self) -> bool:
        return False


@FAULTS.breaking("GAT-26")
class ExplanationOfGatesReached(Arbiter):
    """A gate is explained as true when it was reached, passed or not."""

    def decide(self) -> Result:
        result = super().decide()
        return {**result, "gates": result["gates"] and dict.fromkeys(KNOB_OF, True)}
