"""Proposes the requirement that a shrunk failure breaks, from its proposal's history."""

from quorumkit.plugin import Mismatch, Steps
from quorumkit.profiles.quorum.steps import ROSTER_CHANGES, STRATEGIES


def blame(mismatch: Mismatch) -> list[str]:
    steps, expected, actual = mismatch.steps, mismatch.expected[-1], mismatch.actual[-1]
    step = steps[-1]
    if step["op"] == "audit_verify":
        return [_audit(steps)]
    if step["op"] not in ("propose", "vote", "status"):
        return []
    own = [each for each in steps if each.get("id") == step["id"]]
    proposal = next((each for each in own if each["op"] == "propose"), step)
    has_moved = any(each["op"] in ROSTER_CHANGES for each in steps[steps.index(proposal) :])
    electorate = "QRM-9" if mismatch.choices["electorate"] == "live" else "QRM-8"
    code = expected.get("error") or actual.get("error")
    if code in ("already-decided", "unknown-proposal"):
        return [electorate if has_moved else "QRM-13"]
    if code == "already-voted" and not has_moved:
        return ["QRM-15" if step in own[:-1] else "QRM-16"]
    if expected.get("voters") == 0 and mismatch.path != ("voters",):
        return ["QRM-10"]
    was_decided = any(each.get("status", "pending") != "pending" for each in mismatch.expected[:-1])
    if mismatch.path == ("counted",) and not has_moved:
        is_second = any(each.get("voter") == step["voter"] for each in own[:-1])
        return ["QRM-18" if expected["counted"] else "QRM-16" if is_second else "QRM-17"]
    if was_decided or mismatch.path[:1] in (("flagged",), ("strategy",)):
        return []
    if has_moved:
        return [electorate]
    if "wait_for_all" in proposal:
        return ["QRM-14"]
    if code or expected["voters"] != actual.get("voters"):
        return []
    if expected["required"] != actual.get("required"):
        strategy = "threshold" if "min_votes" in proposal else expected["strategy"]
        return [f"QRM-{STRATEGIES.index(strategy) + 1}"]
    return ["QRM-11"] if "approved" in (expected["status"], actual.get("status")) else []


def _audit(steps: Steps) -> str:
    if any(step["op"] == "restart" for step in steps):
        return "QRM-25"
    for step in steps:
        if step["op"] == "tamper" and step["id"] == steps[-1]["id"]:
            return {"drop-record": "QRM-22", "flip-vote": "QRM-23"}.get(step["edit"], "QRM-24")
    return "QRM-22"
