"""The second implementation's roster, proposals and reports."""

from dataclasses import dataclass, field
from typing import Any

from quorumkit.plugin import Choices, Refused, Result, SecondImplementation, Step


@dataclass
class Proposal:
    id: str
    type: str
    strategy: str
    min_votes: int | None
    waits: bool
    snapshot: list[str]
    """The electorate at `propose`, and later the one that decided."""
    status: str = "pending"
    votes: dict[str, bool] = field(default_factory=dict)
    flagged: list[str] = field(default_factory=list)


class Voting(SecondImplementation):
    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.live = choices["electorate"] == "live"
        self.roster: list[str] = []
        self.default = "majority"
        self.proposals: dict[str, Proposal] = {}

    def op_init(self, step: Step) -> Result:
        self.roster = list(step["members"])
        self.default = step.get("strategy", self.default)
        return {"members": len(self.roster)}

    def op_join(self, step: Step) -> Result:
        if step["member"] not in self.roster:
            self.roster.append(step["member"])
        self.judge_again()
        return {"members": len(self.roster)}

    def op_leave(self, step: Step) -> Result:
        if step["member"] not in self.roster:
            raise Refused("not-member")
        self.roster.remove(step["member"])
        if self.live:
            self.withdraw(step["member"])
        self.judge_again()
        return {"members": len(self.roster)}

    def op_propose(self, step: Step) -> Result:
        strategy = self.strategy(step)
        if self.is_used(step["id"]):
            raise Refused("duplicate-proposal")
        if not self.roster and not self.live:
            raise Refused("empty-roster")
        waits = step.get("wait_for_all", False)
        proposal = Proposal(
            step["id"], step["type"], strategy, step.get("min_votes"), waits, list(self.roster)
        )
        self.proposals[proposal.id] = proposal
        self.judge(proposal)
        return self.view(proposal)

    def op_vote(self, step: Step) -> Result:
        proposal = self.find(step["id"])
        self.admit(proposal, step["voter"])
        counted = self.cast(proposal, step["voter"], self.read(step["vote"]))
        self.judge(proposal)
        return {"counted": counted, **self.view(proposal)}

    def op_status(self, step: Step) -> Result:
        return self.view(self.find(step["id"]))

    def op_report(self, step: Step) -> Result:
        proposal = self.find(step["id"])
        view, pending = self.view(proposal), proposal.status == "pending"
        return {
            "decision": "blocked" if pending else proposal.status,
            "reason": "incomplete-participation" if pending else None,
            "threshold": f"{proposal.strategy}, {view['required']} of {view['voters']} votes",
            "for": view["for"],
            "against": view["against"],
            "tallied": view["for"] + view["against"],
            "missing": self.missing(proposal),
        }

    def strategy(self, step: Step) -> str:
        name: str = step.get("strategy", self.default)
        if name not in ("majority", "supermajority", "unanimous", "threshold"):
            raise Refused("unknown-strategy")
        return name

    def is_used(self, proposal_id: str) -> bool:
        return proposal_id in self.proposals

    def find(self, proposal_id: str) -> Proposal:
        if proposal_id not in self.proposals:
            raise Refused("unknown-proposal")
        return self.proposals[proposal_id]

    def pending(self) -> list[Proposal]:
        return [each for each in self.proposals.values() if each.status == "pending"]

    def electorate(self, proposal: Proposal) -> list[str]:
        return self.roster if self.live and proposal.status == "pending" else proposal.snapshot

    def missing(self, proposal: Proposal) -> list[str]:
        return sorted(set(self.electorate(proposal)) - set(proposal.votes))

    def withdraw(self, member: str) -> None:
        for proposal in self.pending():
            proposal.votes.pop(member, None)

    def admit(self, proposal: Proposal, voter: str) -> None:
        if proposal.status != "pending":
            raise Refused("already-decided")
        if not self.may_vote(proposal, voter):
            raise Refused("not-member")

    def may_vote(self, proposal: Proposal, voter: str) -> bool:
        return voter in self.electorate(proposal)

    def read(self, vote: Any) -> bool:
        if not isinstance(vote, bool):
            raise Refused("invalid-vote")
        return vote

    def cast(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        if voter in proposal.votes:
            return self.vote_again(proposal, voter, vote)
        if self.contradicts(proposal, voter, vote):
            self.flag(proposal, voter)
            return False
        proposal.votes[voter] = vote
        return True

    def vote_again(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        if proposal.votes[voter] == vote or self.choices["revote"] == "refuse":
            raise Refused("already-voted")
        del proposal.votes[voter]
        self.flag(proposal, voter)
        return False

    def rivals(self, proposal: Proposal) -> list[Proposal]:
        others = (each for each in self.pending() if each is not proposal)
        return [other for other in others if other.type == proposal.type]

    def contradicts(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        return any(rival.votes.get(voter, vote) != vote for rival in self.rivals(proposal))

    def flag(self, proposal: Proposal, voter: str) -> None:
        if voter not in proposal.flagged:
            proposal.flagged.append(voter)

    def required(self, proposal: Proposal, n: int) -> int:
        if n == 0:
            return 1
        if proposal.strategy == "threshold" and proposal.min_votes is not None:
            return self.clamp(proposal.min_votes, n)
        if proposal.strategy == "supermajority":
            return self.supermajority(n)
        return n if proposal.strategy == "unanimous" else self.majority(n)

    def majority(self, n: int) -> int:
        return n // 2 + 1

    def supermajority(self, n: int) -> int:
        return 2 * n // 3 + 1

    def clamp(self, min_votes: int, n: int) -> int:
        return max(1, min(min_votes, n))

    def view(self, proposal: Proposal) -> dict[str, Any]:
        n, ayes = len(self.electorate(proposal)), sum(proposal.votes.values())
        return {
            "status": proposal.status,
            "strategy": proposal.strategy,
            "voters": n,
            "required": self.required(proposal, n),
            "for": ayes,
            "against": len(proposal.votes) - ayes,
            "flagged": list(proposal.flagged),
        }

    def judge_again(self) -> None:
        for proposal in self.pending():
            self.judge(proposal)

    def judge(self, proposal: Proposal) -> None:
        view, left = self.view(proposal), self.left(proposal)
        if self.must_wait(proposal, left):
            return
        if self.approves(view):
            self.decide(proposal, "approved")
        elif self.rejects(view, left):
            self.decide(proposal, "rejected")

    def left(self, proposal: Proposal) -> int:
        return sum(elector not in proposal.votes for elector in self.electorate(proposal))

    def must_wait(self, proposal: Proposal, left: int) -> bool:
        return not self.electorate(proposal) or (proposal.waits and left > 0)

    def approves(self, view: Result) -> bool:
        return bool(view["for"] >= view["required"])

    def rejects(self, view: Result, left: int) -> bool:
        unreachable: bool = view["for"] + left < view["required"]
        if self.choices["rejection"] == "unreachable":
            return unreachable
        deadlock = unreachable and view["against"] + left < view["required"]
        return bool(view["against"] >= view["required"] or self.is_vetoed(view) or deadlock)

    def is_vetoed(self, view: Result) -> bool:
        return bool(view["strategy"] == "unanimous" and view["against"])

    def decide(self, proposal: Proposal, status: str) -> None:
        proposal.snapshot = list(self.electorate(proposal))
        proposal.status = status
