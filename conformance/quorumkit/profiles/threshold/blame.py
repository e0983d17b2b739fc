"""Proposes the requirement that a shrunk failure breaks: whatever is left in it was needed."""

import re
from collections.abc import Iterator

from quorumkit.plugin import Mismatch, Step, Steps
from quorumkit.profiles.threshold.scope import is_valid
from quorumkit.profiles.threshold.steps import KINDS, UNSUPPORTED_TYPES, bare_majority, cast, group

_PLAIN_NAME = re.compile(r"[a-z]|p\d+")
REQUIREMENT_OF_OUTCOME = {
    "consensus": {"approved": "THR-8", "rejected": "THR-9", "undecided": "THR-10"},
    "majority": {"approved": "THR-11", "rejected": "THR-12", "undecided": "THR-13"},
    "threshold": {"approved": "THR-14", "rejected": "THR-16", "undecided": "THR-16"},
}


def blame(mismatch: Mismatch) -> list[str]:
    step, expected, actual = mismatch.steps[-1], mismatch.expected[-1], mismatch.actual[-1]
    if len(mismatch.steps) > 1:
        return ["THR-4"]
    if step["op"] == "tally":
        return ["THR-1"]
    if any(type(vote["vote"]) is not str for vote in step["votes"]):
        return ["THR-20"]
    if step["type"] in UNSUPPORTED_TYPES:
        return ["THR-17"] if is_valid(step) else ["THR-17", "THR-18"]
    if not is_valid(step):
        return ["THR-18"]
    if "error" in actual:
        return [_rule(step, "approved", None), "THR-18"]
    rule = _rule(step, expected["outcome"], actual.get("outcome"))
    # A proposal that stays pending in the first second after expiry could break either.
    return ["THR-2", rule] if (rule, actual.get("outcome")) == ("THR-3", "pending") else [rule]


def _rule(step: Step, expected: str, actual: object) -> str:
    if not _is_plain(step):
        return "THR-4"
    if step["now"] > step["expires"]:
        return "THR-2" if step["now"] > 1 and actual == "pending" else "THR-3"
    if "quorum" in step:
        return quorum_requirement(step)
    if (expected, actual) == ("pending", "inconclusive") and not step["votes"]:
        return "THR-2"
    if ("threshold" in step) != (step["type"] == "threshold"):
        return "THR-15"
    disputed = (each for each in ("approved", "rejected") if each in (expected, actual))
    return REQUIREMENT_OF_OUTCOME[step["type"]][next(disputed, "undecided")]


def quorum_requirement(step: Step) -> str:
    if len(step["votes"]) < step["quorum"]:
        return "THR-5"
    # If all votes are on one side, no kind of vote can have been left out of the quorum.
    kinds = {vote["vote"] for vote in step["votes"]}
    return "THR-7" if kinds in (set(), {"approve"}, {"reject"}) else "THR-6"


def simplify(steps: Steps) -> Iterator[Steps]:
    """Tries the last step without each thing that `blame` takes for evidence."""
    *earlier, step = steps
    if step["op"] == "evaluate" and is_valid(step):
        size, turnout = len(step["participants"]), len(step["votes"])
        yield [*earlier, _plain(step)]
        if step["now"] > step["expires"]:
            yield [*earlier, {**step, "expires": 0, "now": 1}]
        if len({vote["vote"] for vote in step["votes"]} - {"abstain"}) != 1 or "quorum" in step:
            for votes in (cast(size, turnout), cast(size, 0, turnout)):
                yield [*earlier, {**step, "participants": group(size), "votes": votes}]
        if step["type"] == "threshold" and "threshold" not in step:
            # The key comes first, as the shrinker may just have tried the step with it last.
            yield [*earlier, {"op": "evaluate", "threshold": bare_majority(size), **step}]


def _plain(step: Step) -> Step:
    """The same tally with ordinary names, and with the lists in order."""
    size, kinds = len(step["participants"]), [vote["vote"] for vote in step["votes"]]
    return {**step, "participants": group(size), "votes": cast(size, *map(kinds.count, KINDS))}


def _is_plain(step: Step) -> bool:
    """Whether neither the spelling of a name nor the order of a list can be what matters."""
    names = step["participants"]
    order = [
        (KINDS.index(vote["vote"]), len(vote["voter"]), vote["voter"]) for vote in step["votes"]
    ]
    return (
        all(map(_PLAIN_NAME.fullmatch, names))
        and names == sorted(names, key=lambda name: (len(name), name))
        and order == sorted(order) == sorted(order, key=lambda place: place[1:])
    )
