"""The whole second implementation: voting, and the record of its decisions.

A signature is modelled as a copy of what it covers, which `tamper` cannot reach.
"""

from dataclasses import dataclass, field

from quorumkit.faulty.quorum.voting import Proposal, Voting
from quorumkit.plugin import Choices, Result, Step


@dataclass
class Record:
    id: str
    type: str
    strategy: str
    decision: str
    votes: dict[str, bool]
    vote_seals: dict[str, bool] = field(default_factory=dict)
    seal: object = None


class Manager(Voting):
    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.log: list[Record] = []
        self.chain: list[object] = []

    def decide(self, proposal: Proposal, status: str) -> None:
        super().decide(proposal, status)
        self.record(proposal)

    def record(self, proposal: Proposal) -> None:
        votes = dict(proposal.votes)
        record = Record(proposal.id, proposal.type, proposal.strategy, proposal.status, votes)
        self.sign(record)
        self.log.append(record)
        self.chain.append(self.link(record))

    def sign(self, record: Record) -> None:
        record.vote_seals = dict(record.votes)
        record.seal = self.sealed(record)

    def sealed(self, record: Record) -> object:
        return record.decision, sorted(record.votes)

    def link(self, record: Record) -> object:
        return record.id, record.decision, dict(record.votes)

    def stored(self, record_id: str) -> Record | None:
        return next((record for record in self.log if record.id == record_id), None)

    def forged(self, record: Record) -> list[str]:
        return [voter for voter, vote in record.votes.items() if record.vote_seals[voter] != vote]

    def entry(self, record: Record) -> Result:
        return {
            "id": record.id,
            "type": record.type,
            "strategy": record.strategy,
            "decision": record.decision,
            "votes": len(record.votes),
        }

    def op_audit_list(self, step: Step) -> Result:
        return {"records": [self.entry(record) for record in self.log]}

    def op_audit_verify(self, step: Step) -> Result:
        record = self.stored(step["id"])
        if record is None:
            return {"valid": False, "invalid_votes": []}
        forged = self.forged(record)
        return {"valid": not forged and record.seal == self.sealed(record), "invalid_votes": forged}

    def op_audit_verify_log(self, step: Step) -> Result:
        return {"valid": [self.link(record) for record in self.log] == self.chain}

    def op_tamper(self, step: Step) -> Result:
        record = self.stored(step["id"])
        if record is None:  # Only a fault loses a record.
            return {}
        if step["edit"] == "drop-record":
            self.log.remove(record)
        elif step["edit"] == "flip-decision":
            record.decision = "rejected" if record.decision == "approved" else "approved"
        elif step["edit"] == "drop-vote":
            record.votes.pop(step["voter"], None)
        elif step["voter"] in record.votes:
            record.votes[step["voter"]] = not record.votes[step["voter"]]
        return {}

    def op_restart(self, step: Step) -> Result:
        self.roster, self.proposals = [], {}
        return {}
