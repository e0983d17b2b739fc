"""What the audit log holds after a scenario, which decides what may be tampered with."""

from quorumkit.plugin import Choices, Steps
from quorumkit.profiles.quorum.steps import status
from quorumkit_reference.protocol.quorum import run


def voters_on_record(steps: Steps, choices: Choices, proposal: str) -> list[str]:
    """Whose votes the proposal's record holds after these specified steps; none if undecided."""
    probed: Steps = []
    for step in steps:
        # A leave withdraws a vote only if the proposal is pending just before it.
        probed += [status(proposal), step] if step["op"] == "leave" else [step]
    voters: dict[str, None] = {}
    probed.append(status(proposal))
    for step, result in zip(probed, run(probed, choices), strict=True):
        if step["op"] == "leave" and choices["electorate"] == "live":
            voters.pop(step["member"], None)
        elif step.get("id") == proposal and "status" in result:
            if result.get("counted"):
                voters[step["voter"]] = None
            elif step["op"] == "vote":
                voters.pop(step["voter"], None)
            if result["status"] != "pending":
                return list(voters)
    return []
