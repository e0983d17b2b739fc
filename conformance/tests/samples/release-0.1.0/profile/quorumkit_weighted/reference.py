"""The reference: what the specification says, as code."""

from quorumkit.plugin import Choices, Result, Results, Step, Steps


def run(steps: Steps, choices: Choices) -> Results:
    return [_count(step) for step in steps]


def _count(step: Step) -> Result:
    holders = step["holders"]
    total = sum(holder["shares"] for holder in holders)  # WGT-1
    in_favour = sum(holder["shares"] for holder in holders if holder["vote"] == "for")  # WGT-2
    return {"total": total, "in_favour": in_favour, "carried": 2 * in_favour > total}  # WGT-3
