"""The operations of the profile `quorum`."""

from collections.abc import Callable, Mapping
from typing import Any

from quorumkit_reference.protocol._steps import Result, Step, perform
from quorumkit_reference.protocol._tampering import tamper
from quorumkit_reference.quorum import (
    AuditLog,
    Electorate,
    LogState,
    Record,
    Rejection,
    Revote,
    Strategy,
    View,
    VoteManager,
)
from quorumkit_reference.storage import MemoryStore

__all__ = ["CHOICES", "FEATURES", "run"]

FEATURES: tuple[str, ...] = ("report", "wait-for-all", "audit", "audit-chain", "validation")
CHOICES: Mapping[str, tuple[str, ...]] = {
    "electorate": tuple(map(str, Electorate)),
    "rejection": tuple(map(str, Rejection)),
    "revote": tuple(map(str, Revote)),
}

# The log lasts for one scenario and never leaves memory, so its key is no secret.
_KEY = b"the key of one scenario"


def run(steps: list[Step], choices: Mapping[str, str]) -> list[Result]:
    """The results of one scenario."""
    scenario = _Scenario(choices)
    auditing = scenario.audit_operations()
    # Signing is most of the work, so it is left out where no step could see it.
    scenario.is_audited = not auditing.keys().isdisjoint([step["op"] for step in steps])
    return perform(scenario.voting_operations() | auditing, steps)


class _Scenario:
    is_audited: bool

    def __init__(self, choices: Mapping[str, Any]) -> None:
        self._choices = choices
        self._store = MemoryStore()
        self._log = AuditLog(self._store, key=_KEY)
        self._running: VoteManager | None = None

    def voting_operations(self) -> dict[str, Callable[[Step], Result]]:
        return {
            "init": self._init,
            "join": self._join,
            "leave": self._leave,
            "propose": self._propose,
            "vote": self._vote,
            "status": self._status,
            "report": self._report,
        }

    def audit_operations(self) -> dict[str, Callable[[Step], Result]]:
        return {
            "audit_list": self._audit_list,
            "audit_verify": self._audit_verify,
            "audit_verify_log": self._audit_verify_log,
            "tamper": self._tamper,
            "restart": self._restart,
        }

    def _manager(self) -> VoteManager:
        if self._running is None:
            raise ValueError("this step must come after `init` and before any `restart`")
        return self._running

    def _init(self, step: Step) -> Result:
        self._running = VoteManager(
            step["members"],
            strategy=step.get("strategy", Strategy.MAJORITY),
            electorate=self._choices["electorate"],
            rejection=self._choices["rejection"],
            revote=self._choices["revote"],
            audit=self._log if self.is_audited else None,
        )
        return self._roster()

    def _join(self, step: Step) -> Result:
        self._manager().join(step["member"])
        return self._roster()

    def _leave(self, step: Step) -> Result:
        self._manager().leave(step["member"])
        return self._roster()

    def _roster(self) -> Result:
        return {"members": self._manager().member_count}

    def _propose(self, step: Step) -> Result:
        view = self._manager().propose(
            step["id"],
            step["type"],
            strategy=step.get("strategy"),
            min_votes=step.get("min_votes"),
            wait_for_all=step.get("wait_for_all") is True,
        )
        return _view(view)

    def _vote(self, step: Step) -> Result:
        receipt = self._manager().vote(step["id"], step["voter"], step["vote"])
        return {"counted": receipt.counted, **_view(receipt.view)}

    def _status(self, step: Step) -> Result:
        return _view(self._manager().status(step["id"]))

    def _report(self, step: Step) -> Result:
        report = self._manager().report(step["id"])
        return {
            "decision": report.decision,
            "reason": report.reason,
            "threshold": report.threshold,
            "for": report.in_favour,
            "against": report.against,
            "tallied": report.tallied,
            "missing": list(report.missing),
        }

    def _audit_list(self, step: Step) -> Result:
        return {"records": [_summary(record) for record in self._log.records()]}

    def _audit_verify(self, step: Step) -> Result:
        verification = self._log.verify(step["id"])
        return {"valid": verification.valid, "invalid_votes": list(verification.invalid_votes)}

    def _audit_verify_log(self, step: Step) -> Result:
        return {"valid": self._log.verify_log() is LogState.INTACT}

    def _tamper(self, step: Step) -> Result:
        tamper(self._store, step["id"], step["edit"], step.get("voter"))
        return {}

    def _restart(self, step: Step) -> Result:
        self._running = None
        self._log = AuditLog(self._store, key=_KEY)
        return {}


def _view(view: View) -> Result:
    return {
        "status": str(view.status),
        "strategy": str(view.strategy),
        "voters": view.voters,
        "required": view.required,
        "for": view.in_favour,
        "against": view.against,
        "flagged": list(view.flagged),
    }


def _summary(record: Record) -> Result:
    return {
        "id": record.id,
        "type": record.type,
        "strategy": str(record.strategy),
        "decision": str(record.decision),
        "votes": len(record.votes),
    }
