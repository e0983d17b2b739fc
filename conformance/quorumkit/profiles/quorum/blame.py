"""Which requirement a difference from the reference breaks."""

from collections.abc import Iterator

from quorumkit.plugin import Mismatch, Result, Step, Steps
from quorumkit.profiles.quorum.history import History
from quorumkit.profiles.quorum.operations import ROSTER_CHANGES
from quorumkit.profiles.quorum.steps import status


def blame(mismatch: Mismatch) -> tuple[str, ...]:
    op = mismatch.steps[-1]["op"]
    if op == "init" or op in ROSTER_CHANGES:
        return ("QRM-6",)
    if op in ("propose", "vote", "status", "report"):
        return (History(mismatch).broken(),)
    return (_audit(mismatch),)


def approves(step: Step, result: Result) -> bool:
    return "approved" in (result.get("status"), result.get("decision"))


def simplify(steps: Steps) -> Iterator[Steps]:
    """Removes what would mislead `blame`, which takes all that is left for evidence."""
    start, last = steps[0], steps[-1]
    if last["op"] not in ("status", *ROSTER_CHANGES):
        ids = dict.fromkeys(step["id"] for step in steps[:-1] if step["op"] == "propose")
        voting = [step for step in steps[:-1] if step["op"] not in ("tamper", "restart")]
        yield from ([*voting, status(proposal)] for proposal in ids)
    if type(last.get("vote", True)) is not bool:
        yield [*steps[:-1], {**last, "vote": True}]
    for index, step in enumerate(steps):
        if step["op"] in ROSTER_CHANGES:
            roster = [member for member in start["members"] if member != step["member"]]
            roster += [step["member"]] if step["op"] == "join" else []
            yield [{**start, "members": roster}, *steps[1:index], *steps[index + 1 :]]


def _audit(mismatch: Mismatch) -> str:
    step = mismatch.steps[-1]
    if step["op"] == "audit_verify_log":
        return "QRM-26"
    if any(each["op"] == "restart" for each in mismatch.steps):
        return "QRM-25"
    if step["op"] == "audit_list":
        return _listing(mismatch)
    edit = next(
        (
            each["edit"]
            for each in mismatch.steps
            if each["op"] == "tamper" and each["id"] == step["id"]
        ),
        "drop-record",
    )
    if edit == "drop-record":
        return "QRM-22"
    return "QRM-23" if edit == "flip-vote" else "QRM-24"


def _listing(mismatch: Mismatch) -> str:
    """The right records in the wrong order, after a leave, were judged in the wrong order."""
    expected, actual = mismatch.expected[-1]["records"], mismatch.actual[-1].get("records")
    has_leave = any(step["op"] == "leave" for step in mismatch.steps)
    if has_leave and mismatch.choices["electorate"] == "live" and isinstance(actual, list):
        ids = [record.get("id") for record in actual if isinstance(record, dict)]
        owed = [record["id"] for record in expected]
        if ids != owed and sorted(map(str, ids)) == sorted(owed):
            return "QRM-9"
    return "QRM-21"
