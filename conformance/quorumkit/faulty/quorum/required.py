"""Mistakes in the number of votes required, and in the choice of strategy."""

import math

from quorumkit.faulty.quorum.correct import Manager
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import FaultCatalogue, Refused, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("QRM-1")
class HalfIsAMajority(Manager):
    """Half of an even roster is enough."""

    def majority(self, n: int) -> int:
        return (n + 1) // 2


@FAULTS.breaking("QRM-1")
class MajorityRoundedUpFirst(Manager):
    """The half is rounded up before one is added."""

    def majority(self, n: int) -> int:
        return min(n, (n + 1) // 2 + 1)


@FAULTS.breaking("QRM-2")
class AtLeastTwoThirds(Manager):
    """Exactly two thirds is enough."""

    def supermajority(self, n: int) -> int:
        return math.ceil(2 * n / 3)


@FAULTS.breaking("QRM-2")
class TwoThirdsAsADecimal(Manager):
    """Two thirds is written as 0.67, which shows only in large rosters."""

    def supermajority(self, n: int) -> int:
        return int(n * 0.67) + 1


@FAULTS.breaking("QRM-3")
class UnanimityStopsAtSixtyFour(Manager):
    """In a roster above 64, unanimity needs only 64 votes."""

    def required(self, proposal: Proposal, n: int) -> int:
        required = super().required(proposal, n)
        return min(required, 64) if proposal.strategy == "unanimous" else required


@FAULTS.breaking("QRM-4")
class ZeroMinVotesIsUnset(Manager):
    """A `min_votes` of 0 is read as missing."""

    def clamp(self, min_votes: int, n: int) -> int:
        return super().clamp(min_votes or self.majority(n), n)


@FAULTS.breaking("QRM-4")
class MinVotesAboveTheRoster(Manager):
    """`min_votes` is not clamped from above."""

    def clamp(self, min_votes: int, n: int) -> int:
        return max(1, min_votes)


@FAULTS.breaking("QRM-4")
class MinVotesWrapsRound(Manager):
    """`min_votes` is cut to 32 bits."""

    def clamp(self, min_votes: int, n: int) -> int:
        return super().clamp((min_votes + 2**31) % 2**32 - 2**31, n)


@FAULTS.breaking("QRM-4")
class ThresholdIsAtLeastAMajority(Manager):
    """A low `min_votes` is raised to a majority."""

    def clamp(self, min_votes: int, n: int) -> int:
        return max(super().clamp(min_votes, n), self.majority(n))


@FAULTS.breaking("QRM-4")
class MinVotesOverridesAnyStrategy(Manager):
    """`min_votes` applies whatever the strategy."""

    def required(self, proposal: Proposal, n: int) -> int:
        if n and proposal.min_votes is not None:
            return self.clamp(proposal.min_votes, n)
        return super().required(proposal, n)


@FAULTS.breaking("QRM-4")
class MinVotesIsShared(Manager):
    """The latest `min_votes` applies to every proposal."""

    def op_propose(self, step: Step) -> Result:
        for proposal in self.pending():
            step = {"min_votes": proposal.min_votes, **step}
            proposal.min_votes = step["min_votes"]
        return super().op_propose(step)


@FAULTS.breaking("QRM-5")
class UnknownStrategyIsMajority(Manager):
    """An unknown strategy falls back to a majority."""

    def strategy(self, step: Step) -> str:
        try:
            return super().strategy(step)
        except Refused:
            return "majority"


@FAULTS.breaking("QRM-5")
class StrategyOfInitIsIgnored(Manager):
    """The default is always a majority."""

    def strategy(self, step: Step) -> str:
        return super().strategy({"strategy": "majority", **step})


@FAULTS.breaking("QRM-5")
class StrategySticks(Manager):
    """A proposal's strategy becomes the default."""

    def strategy(self, step: Step) -> str:
        self.default = super().strategy(step)
        return self.default


@FAULTS.breaking("QRM-5")
class StrategyOutlivesTheScenario(Manager):
    """The default strategy is global, and only replaced when `init` names one."""

    def op_init(self, step: Step) -> Result:
        self.process["strategy"] = step.get("strategy", self.process.get("strategy", "majority"))
        return super().op_init({**step, "strategy": self.process["strategy"]})
