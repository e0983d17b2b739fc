"""Names the requirement that a mismatch breaks, from what is left of it after shrinking."""

import re
from collections.abc import Iterator, Sequence

from quorumkit.plugin import Mismatch, Step, Steps
from quorumkit.profiles.threshold.proposals import (
    KINDS,
    UNSUPPORTED_TYPES,
    bare_majority,
    cast,
    count,
    group,
    identifiers,
    renamed,
    without,
)
from quorumkit.profiles.threshold.scope import has_built_in_name, needs_validation

RULES = {
    "consensus": {"approved": "THR-8", "rejected": "THR-9", "otherwise": "THR-10"},
    "majority": {"approved": "THR-11", "rejected": "THR-12", "otherwise": "THR-13"},
    "threshold": {"approved": "THR-14", "rejected": "THR-16", "otherwise": "THR-16"},
}
DECISIONS = ("approved", "rejected")
_PLAIN_NAME = re.compile(r"[a-z]|p\d+")


def blame(mismatch: Mismatch) -> Sequence[str]:
    step, actual = mismatch.steps[-1], mismatch.actual[-1]
    if any(map(has_built_in_name, mismatch.steps)):
        return ("THR-19",)
    if len(mismatch.steps) > 1:
        return ("THR-4",)
    if step["op"] == "tally":
        return ("THR-1",)
    if needs_validation(step):
        return ("THR-18",)
    if step["type"] in UNSUPPORTED_TYPES:
        return ("THR-17",)
    if "error" in actual:
        # Refusing valid input is a fault of validation too, where that is claimed.
        return (_thwarted(step), "THR-18")
    return (_behind(step, mismatch.expected[-1]["outcome"], actual.get("outcome")),)


def _thwarted(step: Step) -> str:
    """What a wrong refusal keeps from working. The outcome that was due is no evidence."""
    if not _is_plain(step):
        return "THR-4"
    if step["now"] > step["expires"]:
        return "THR-3"
    if "quorum" in step:
        return "THR-7"
    if "threshold" in step and step["type"] != "threshold":
        return "THR-15"
    return RULES[step["type"]]["approved"]


def _behind(step: Step, expected: str, actual: object) -> str:
    """The first thing that shrinking would have removed, had the failure not needed it."""
    if not _is_plain(step):
        return "THR-4"
    if step["now"] > step["expires"]:
        return "THR-2" if step["now"] > 1 and actual == "pending" else "THR-3"
    if "quorum" in step:
        return quorum_rule(step)
    if (expected, actual) == ("pending", "inconclusive") and not step["votes"]:
        return "THR-2"
    if ("threshold" in step) != (step["type"] == "threshold"):
        return "THR-15"
    disputed = next((each for each in DECISIONS if each in (expected, actual)), "otherwise")
    return RULES[step["type"]][disputed]


def quorum_rule(step: Step) -> str:
    if len(step["votes"]) < step["quorum"]:
        return "THR-5"
    is_one_sided = any(count(step, side) == len(step["votes"]) for side in ("approve", "reject"))
    return "THR-7" if is_one_sided else "THR-6"


def _is_plain(step: Step) -> bool:
    """Whether the names are ordinary, and the lists in the order that `simplify` gives them."""
    names = step["participants"]
    place = {name: index for index, name in enumerate(names)}
    places = [place[vote["voter"]] for vote in step["votes"]]
    kinds = [KINDS.index(vote["vote"]) for vote in step["votes"]]
    return (
        all(map(_PLAIN_NAME.fullmatch, names))
        and names == sorted(names, key=lambda name: (len(name), name))
        and places == sorted(places)
        and kinds == sorted(kinds)
    )


def simplify(steps: Steps) -> Iterator[Steps]:
    """Removes each thing that `blame` takes for evidence."""
    *earlier, last = steps
    for simpler in _simpler(last):
        yield [*earlier, simpler]


def _simpler(step: Step) -> Iterator[Step]:
    names = identifiers(step)
    yield renamed(step, dict(zip(names, group(len(names)), strict=True)))
    if step["op"] == "tally" or needs_validation(step):
        return
    size, votes = len(names), len(step["votes"])
    counts = [count(step, kind) for kind in KINDS]
    yield {**step, "participants": group(size), "votes": cast(size, *counts)}
    if "quorum" in step:
        yield without(step, "quorum")
    if step["now"] > step["expires"]:
        yield {**step, "expires": 0, "now": 1}
    if counts[0] != votes != counts[1]:
        yield {**step, "participants": group(size), "votes": cast(size, votes)}
        yield {**step, "participants": group(size), "votes": cast(size, 0, votes)}
    if step["type"] == "threshold" and "threshold" not in step:
        # Spelling the default out tells THR-15 from the rule. The shrinker never tries a scenario
        # twice, and may just have dropped this key, so it is offered in two places.
        yield {**step, "threshold": bare_majority(size)}
        yield {"op": "evaluate", "type": "threshold", "threshold": bare_majority(size), **step}
