"""Short ways to write steps."""

from typing import Any

from quorumkit.plugin import Step


def members(size: int) -> list[str]:
    return [f"m{number}" for number in range(1, size + 1)]


def init(roster: list[str]) -> Step:
    return {"op": "init", "members": roster}


def join(member: str) -> Step:
    return {"op": "join", "member": member}


def leave(member: str) -> Step:
    return {"op": "leave", "member": member}


def propose(proposal: str, kind: str = "deploy", **options: Any) -> Step:
    return {"op": "propose", "id": proposal, "type": kind, **options}


def vote(proposal: str, voter: str, value: object) -> Step:
    return {"op": "vote", "id": proposal, "voter": voter, "vote": value}


def status(proposal: str) -> Step:
    return {"op": "status", "id": proposal}


def verify(proposal: str) -> Step:
    return {"op": "audit_verify", "id": proposal}
