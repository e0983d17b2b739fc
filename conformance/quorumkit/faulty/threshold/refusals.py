"""Faults in what is refused, and in the order of refusals."""

from itertools import pairwise
from typing import Any

from quorumkit.faulty.threshold.correct import KINDS, Evaluator
from quorumkit.plugin import BUILT_IN_NAMES, FaultCatalogue, Refused, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("THR-17")
class RankedFallsBack(Evaluator):
    """The types `ranked` and `allocation` are evaluated as majority votes."""

    def op_evaluate(self, step: Step) -> Result:
        is_named = step["type"] in ("ranked", "allocation")
        return super().op_evaluate({**step, "type": "majority"} if is_named else step)


@FAULTS.breaking("THR-18")
class TypesFolded(Evaluator):
    """A type is trimmed and lowered before it is looked up."""

    def op_evaluate(self, step: Step) -> Result:
        return super().op_evaluate({**step, "type": step["type"].strip().lower()})


@FAULTS.breaking("THR-18")
class EmptyGroupApproves(Evaluator):
    """A group with no participants is accepted, and all of it approves."""

    def op_evaluate(self, step: Step) -> Result:
        return super().op_evaluate(step) if step["participants"] else {"outcome": "approved"}


@FAULTS.breaking("THR-18")
class ZeroThresholdUnset(Evaluator):
    """A threshold of 0 is read as left out."""

    def op_evaluate(self, step: Step) -> Result:
        kept = {key: value for key, value in step.items() if (key, value) != ("threshold", 0)}
        return super().op_evaluate(kept)


@FAULTS.breaking("THR-18")
class AnyNumberIsAnInteger(Evaluator):
    """A fraction or a boolean within the range passes for an integer."""

    def is_in_range(self, value: Any, lowest: int) -> bool:
        return isinstance(value, int | float) and lowest <= value <= self.size()


@FAULTS.breaking("THR-18")
class NoUpperLimit(Evaluator):
    """A threshold or quorum above the size of the group is accepted."""

    def is_in_range(self, value: Any, lowest: int) -> bool:
        return type(value) is int and lowest <= value


@FAULTS.breaking("THR-18")
class ZeroQuorumRefused(Evaluator):
    """The range of the quorum starts at 1."""

    def conditions(self) -> dict[str, bool]:
        return {
            **super().conditions(),
            "invalid-quorum": self.is_in_range(self.step.get("quorum", 1), 1),
        }


@FAULTS.breaking("THR-18")
class AnyTextIsAYes(Evaluator):
    """A vote of another kind, such as "false", approves."""

    def op_evaluate(self, step: Step) -> Result:
        votes = [v if v["vote"] in KINDS else {**v, "vote": "approve"} for v in step["votes"]]
        return super().op_evaluate({**step, "votes": votes})


@FAULTS.breaking("THR-18")
class OutsidersVote(Evaluator):
    """The vote of someone who is no participant counts."""

    def conditions(self) -> dict[str, bool]:
        return {**super().conditions(), "not-participant": True}


@FAULTS.breaking("THR-18")
class VoterCountedTwice(Evaluator):
    """A second vote is refused only when it is the same as the first."""

    def conditions(self) -> dict[str, bool]:
        votes = [repr(vote) for vote in self.votes()]
        return {**super().conditions(), "duplicate-vote": self.are_distinct(votes)}


@FAULTS.breaking("THR-18")
class OnlyNeighboursRepeat(Evaluator):
    """A repeat is found only next to the original."""

    def are_distinct(self, names: list[str]) -> bool:
        return all(one != other for one, other in pairwise(names))


@FAULTS.breaking("THR-18")
class RepeatsFolded(Evaluator):
    """Identifiers that differ only in case are refused as repeats."""

    def are_distinct(self, names: list[str]) -> bool:
        return super().are_distinct([name.lower() for name in names])


@FAULTS.breaking("THR-18")
class RefusalsReversed(Evaluator):
    """Of several refusals that apply, the last is given."""

    def conditions(self) -> dict[str, bool]:
        conditions = super().conditions()
        if not self.step["participants"]:
            return conditions
        return dict(reversed(conditions.items()))


@FAULTS.breaking("THR-18")
class VotesValidatedOneByOne(Evaluator):
    """Each vote goes through all the tests before the next is looked at."""

    def validate(self) -> None:
        whole = self.step
        for end in range(len(whole["votes"]) + 1):
            self.step = {**whole, "votes": whole["votes"][:end]}
            super().validate()


@FAULTS.breaking("THR-17", "THR-18")
class ExpirySkipsValidation(Evaluator):
    """An expired proposal is inconclusive instead of refused."""

    def op_evaluate(self, step: Step) -> Result:
        try:
            return super().op_evaluate(step)
        except Refused:
            if self.is_expired():
                return {"outcome": "inconclusive"}
            raise


@FAULTS.breaking("THR-19")
class BuiltInNamesAlwaysKnown(Evaluator):
    """Sets and tables are plain objects, which seem to hold every built-in name already."""

    def are_distinct(self, names: list[str]) -> bool:
        return super().are_distinct([*names, *BUILT_IN_NAMES])


@FAULTS.breaking("THR-18")
class BuiltInNamesAreTypesAndVotes(Evaluator):
    """Types and kinds of vote are looked up in plain objects."""

    def conditions(self) -> dict[str, bool]:
        conditions = super().conditions()
        conditions["unsupported-type"] |= self.step["type"] in BUILT_IN_NAMES
        known = (*KINDS, *BUILT_IN_NAMES)
        return conditions | {"invalid-vote": all(v["vote"] in known for v in self.step["votes"])}


@FAULTS.breaking("THR-20")
class OnlyTextVotesValidated(Evaluator):
    """A vote that is not text escapes validation, and counts as cast."""

    def conditions(self) -> dict[str, bool]:
        texts = [vote["vote"] for vote in self.step["votes"] if isinstance(vote["vote"], str)]
        return super().conditions() | {"invalid-vote": set(texts) <= set(KINDS)}
