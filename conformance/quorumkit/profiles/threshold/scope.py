"""Which scenarios the profile specifies, at which level, and with which features."""

from typing import Any

from quorumkit.plugin import Choices, Scope, Step, Steps, Unspecified
from quorumkit.profiles._common import is_built_in_name, is_identifier, is_integer, is_text
from quorumkit.profiles.threshold.proposals import KINDS, TYPES, UNSUPPORTED_TYPES, identifiers


class _NotSpecified(Exception):
    """Carries the reason."""


def classify(steps: Steps, choices: Choices) -> Scope:
    for index, step in enumerate(steps):
        try:
            if step["op"] == "tally":
                _check_tally(step)
            else:
                _check_evaluation(step)
        except _NotSpecified as reason:
            raise Unspecified(index, str(reason)) from None
    return Scope(
        "SHOULD" if any(map(has_built_in_name, steps)) else "MUST",
        frozenset({"validation"} if any(map(needs_validation, steps)) else ()),
    )


def has_built_in_name(step: Step) -> bool:
    return any(map(is_built_in_name, identifiers(step)))


def needs_validation(step: Step) -> bool:
    """Whether a specified step has input that THR-18 refuses."""
    if step["op"] == "tally":
        return False
    members = set(step["participants"])
    return not (
        step["type"] in TYPES + UNSUPPORTED_TYPES
        and 0 < len(members) == len(step["participants"])
        and _is_within(step.get("threshold", 1), 1, len(members))
        and _is_within(step.get("quorum", 0), 0, len(members))
        and _are_valid(step["votes"])
        and members.issuperset(vote["voter"] for vote in step["votes"])
    )


def _check_tally(step: Step) -> None:
    _check_votes(step["votes"])
    if not _are_valid(step["votes"]):
        raise _NotSpecified("`tally` takes approve, reject or abstain, at most once for each voter")


def _check_evaluation(step: Step) -> None:
    if not is_text(step["type"]):
        raise _NotSpecified("`type` must be text")
    participants = step["participants"]
    if not isinstance(participants, list) or not all(map(is_identifier, participants)):
        raise _NotSpecified(
            "`participants` must be a list of identifiers, which are non-empty text"
        )
    _check_votes(step["votes"])
    for field in ("expires", "now"):
        if not is_integer(step[field]) or step[field] < 0:
            raise _NotSpecified(f"`{field}` must be an integer from 0 to 2^53")
    for field in ("threshold", "quorum"):
        if field in step and _is_doubtful(step[field]):
            raise _NotSpecified(
                f"`{field}` is null, an integer written as 2.0 or above 2^53, or broken text"
            )
    _check_listed_cases(step)


def _check_votes(votes: Any) -> None:
    if not isinstance(votes, list):
        raise _NotSpecified("`votes` must be a list")
    for vote in votes:
        if not isinstance(vote, dict) or vote.keys() != {"voter", "vote"}:
            raise _NotSpecified("each vote must have just `voter` and `vote`")
        if not is_identifier(vote["voter"]) or not is_text(vote["vote"]):
            raise _NotSpecified("`voter` must be non-empty text, and `vote` text")


def _check_listed_cases(step: Step) -> None:
    """With a repeated participant or a bad vote, only what holds on any count is trusted."""
    members = set(step["participants"])
    is_ignored = "threshold" in step and step["type"] != "threshold"
    if is_ignored and not _is_within(step["threshold"], 1, len(members)):
        raise _NotSpecified("an invalid `threshold` on another type than `threshold`")
    if "quorum" in step and step["type"] not in TYPES:
        voted = members & {vote["voter"] for vote in step["votes"] if vote["vote"] in KINDS}
        if not _is_within(step["quorum"], 0, len(voted)):
            raise _NotSpecified("an unsupported type whose quorum is not met or not valid")


def _is_doubtful(value: object) -> bool:
    """Whether JSON readers could disagree on its being an integer."""
    if type(value) is float:
        return not 0 < value % 1 < 1
    if type(value) is int:
        return not is_integer(value)
    return value is None or (type(value) is str and not is_text(value))


def _is_within(value: object, lowest: int, highest: int) -> bool:
    return is_integer(value) and lowest <= value <= highest


def _are_valid(votes: list[dict[str, str]]) -> bool:
    return len({vote["voter"] for vote in votes if vote["vote"] in KINDS}) == len(votes)
