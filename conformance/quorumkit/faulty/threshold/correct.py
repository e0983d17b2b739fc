"""A second evaluator, written from the specification alone, in parts that a fault can replace."""

from typing import Any

from quorumkit.plugin import Refused, Result, SecondImplementation, Step

KINDS = ("approve", "reject", "abstain")


class Evaluator(SecondImplementation):
    step: Step

    def op_tally(self, step: Step) -> Result:
        self.step = step
        return {kind: self.count(kind) for kind in KINDS}

    def op_evaluate(self, step: Step) -> Result:
        self.step = step
        self.validate()
        outcome = self.rule() if self.has_quorum() else self.short_of_quorum()
        return {"outcome": self.at_expiry(outcome) if self.is_expired() else outcome}

    def votes(self) -> list[dict[str, str]]:
        return list(self.step["votes"])

    def count(self, kind: str) -> int:
        return sum(vote["vote"] == kind for vote in self.votes())

    def size(self) -> int:
        return len(self.step["participants"])

    def outstanding(self) -> int:
        return self.size() - len(self.votes())

    def is_expired(self) -> bool:
        return bool(self.step["now"] > self.step["expires"])

    def at_expiry(self, outcome: str) -> str:
        return "inconclusive" if outcome == "pending" else outcome

    def quorum(self) -> int:
        return int(self.step.get("quorum", 0))

    def has_quorum(self) -> bool:
        return len(self.votes()) >= self.quorum()

    def short_of_quorum(self) -> str:
        return "pending"

    def rule(self) -> str:
        type_ = self.step["type"]
        if getattr(self, f"{type_}_approves")():
            return "approved"
        if getattr(self, f"{type_}_rejects")():
            return "rejected"
        return self.undecided()

    def undecided(self) -> str:
        return "pending" if self.outstanding() else "inconclusive"

    def consensus_approves(self) -> bool:
        return self.count("approve") == self.size()

    def consensus_rejects(self) -> bool:
        return self.count("reject") > 0

    def majority(self) -> int:
        return self.size() // 2 + 1

    def majority_approves(self) -> bool:
        return self.count("approve") >= self.majority()

    def majority_rejects(self) -> bool:
        return self.count("reject") >= self.majority()

    def default_threshold(self) -> int:
        return self.size() // 2 + 1

    def threshold(self) -> int:
        return int(self.step.get("threshold", self.default_threshold()))

    def threshold_approves(self) -> bool:
        return self.count("approve") >= self.threshold()

    def threshold_rejects(self) -> bool:
        return self.count("approve") + self.outstanding() < self.threshold()

    def validate(self) -> None:
        for code, is_met in self.conditions().items():
            if not is_met:
                raise Refused(code)

    def conditions(self) -> dict[str, bool]:
        """What must hold to escape each refusal, in order."""
        members = self.step["participants"]
        voters = [vote["voter"] for vote in self.step["votes"]]
        return {
            "unsupported-type": self.step["type"] in ("consensus", "majority", "threshold"),
            "invalid-participants": bool(members) and self.are_distinct(members),
            "invalid-threshold": self.is_in_range(self.step.get("threshold", 1), 1),
            "invalid-quorum": self.is_in_range(self.step.get("quorum", 0), 0),
            "invalid-vote": all(vote["vote"] in KINDS for vote in self.step["votes"]),
            "not-participant": set(voters) <= set(members),
            "duplicate-vote": self.are_distinct(voters),
        }

    def are_distinct(self, names: list[str]) -> bool:
        return len(set(names)) == len(names)

    def is_in_range(self, value: Any, lowest: int) -> bool:
        return type(value) is int and lowest <= value <= len(self.step["participants"])
