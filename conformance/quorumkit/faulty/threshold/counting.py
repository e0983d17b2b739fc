"""Faults of counting, of identifiers, and of state that should not exist."""

import unicodedata

from quorumkit.faulty.threshold.correct import KINDS, Evaluator
from quorumkit.plugin import BUILT_IN_NAMES, Choices, FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("THR-1")
class TallyOmitsZeros(Evaluator):
    """A tally leaves out the kinds that nobody chose."""

    def op_tally(self, step: Step) -> Result:
        return {kind: count for kind, count in super().op_tally(step).items() if count}


@FAULTS.breaking("THR-1")
class TallyRejectsAbstentions(Evaluator):
    """A tally also counts each abstention as a rejection."""

    def op_tally(self, step: Step) -> Result:
        counts = super().op_tally(step)
        return {**counts, "reject": counts["reject"] + counts["abstain"]}


@FAULTS.breaking("THR-1", "THR-4")
class TallyAccumulates(Evaluator):
    """The counters of a tally are not reset between calls."""

    earlier: Result | None = None

    def op_tally(self, step: Step) -> Result:
        counts, earlier = super().op_tally(step), self.earlier or dict.fromkeys(KINDS, 0)
        self.earlier = {kind: counts[kind] + earlier[kind] for kind in KINDS}
        return self.earlier


@FAULTS.breaking("THR-1")
class TallyInBytes(Evaluator):
    """The counters of a tally have eight bits."""

    def op_tally(self, step: Step) -> Result:
        return {kind: count % 256 for kind, count in super().op_tally(step).items()}


@FAULTS.breaking("THR-1", "THR-8", "THR-11", "THR-14")
class ApprovalsCapped(Evaluator):
    """No more than 256 approvals are counted."""

    def count(self, kind: str) -> int:
        return min(super().count(kind), 256) if kind == "approve" else super().count(kind)


@FAULTS.breaking("THR-4")
class VotersFolded(Evaluator):
    """Voters whose identifiers differ only in case are taken for one."""

    def votes(self) -> list[dict[str, str]]:
        return list({vote["voter"].lower(): vote for vote in super().votes()}.values())


@FAULTS.breaking("THR-4")
class VotersNormalised(Evaluator):
    """Voters whose identifiers have one Unicode normal form are taken for one."""

    def votes(self) -> list[dict[str, str]]:
        by_voter = {unicodedata.normalize("NFC", vote["voter"]): vote for vote in super().votes()}
        return list(by_voter.values())


@FAULTS.breaking("THR-4", "THR-9")
class LastVoteDecidesConsensus(Evaluator):
    """A later vote overwrites the rejection of a consensus."""

    def consensus_rejects(self) -> bool:
        return any(vote["vote"] == "reject" for vote in self.votes()[-1:])


@FAULTS.breaking("THR-4")
class FirstRejectionEndsThreshold(Evaluator):
    """A threshold is rejected when the list of votes begins with a rejection and then approves."""

    def rule(self) -> str:
        kinds = [vote["vote"] for vote in self.votes()]
        is_vetoed = kinds[:1] == ["reject"] and "approve" in kinds
        return "rejected" if is_vetoed and self.step["type"] == "threshold" else super().rule()


@FAULTS.breaking("THR-4")
class CachedByTurnout(Evaluator):
    """Within a scenario, an outcome is cached without what the votes say."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.cache: dict[str, str] = {}

    def rule(self) -> str:
        key = repr({**self.step, "votes": len(self.votes())})
        return self.cache.setdefault(key, super().rule())


@FAULTS.breaking("THR-4")
class CachedByGroup(Evaluator):
    """Within a scenario, the first outcome for a group is given again."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.cache: dict[str, Result] = {}

    def op_evaluate(self, step: Step) -> Result:
        return self.cache.setdefault(repr(step["participants"]), super().op_evaluate(step))


@FAULTS.breaking("THR-4")
class OptionsLinger(Evaluator):
    """A threshold or quorum that is left out keeps its value from the step before."""

    def op_evaluate(self, step: Step) -> Result:
        earlier = getattr(self, "step", {})
        kept = {key: earlier[key] for key in ("threshold", "quorum") if key in earlier}
        return super().op_evaluate({**kept, **step})


@FAULTS.breaking("THR-4")
class VotesLinger(Evaluator):
    """The votes of each step are added to those of the steps before it, refused or not."""

    def perform(self, step: Step) -> Result:
        earlier = getattr(self, "step", {"votes": []})["votes"]
        voters = {vote["voter"] for vote in step["votes"]}
        kept = [vote for vote in earlier if vote["voter"] not in voters]
        return super().perform({**step, "votes": kept + step["votes"]})


@FAULTS.breaking("THR-4")
class DecisionsLeak(Evaluator):
    """The last approval is remembered across scenarios, and given again for the same group."""

    def rule(self) -> str:
        key = (self.step["type"], self.step["participants"], len(self.votes()))
        outcome = "approved" if self.process.get("approved") == key else super().rule()
        self.process["approved"] = key if super().rule() == "approved" else None
        return outcome


@FAULTS.breaking("THR-19")
class BuiltInNamesLost(Evaluator):
    """A voter with a built-in name seems to have been counted already."""

    def votes(self) -> list[dict[str, str]]:
        return [vote for vote in super().votes() if vote["voter"] not in BUILT_IN_NAMES]
