"""Which scenarios of `threshold` are specified, and which of them need `validation`."""

import msgspec
from msgspec import UNSET

from quorumkit.plugin import Step, TypedScenario, classifier, unspecified
from quorumkit.profiles.threshold.steps import (
    KINDS,
    OPERATIONS,
    TYPES,
    UNSUPPORTED_TYPES,
    Evaluate,
    Tally,
    Vote,
)


@classifier(OPERATIONS)
def classify(scenario: TypedScenario) -> None:
    for step in scenario:
        if isinstance(step, Tally) and not _are_valid(step.votes):
            unspecified("`tally` takes approve, reject or abstain, at most once for each voter")
        if isinstance(step, Evaluate):
            _check_options(step)
            if _is_invalid(step):
                scenario.features.add("validation")
                if any(type(vote.vote) is not str for vote in step.votes):
                    scenario.level = "SHOULD"  # THR-20


def is_valid(step: Step) -> bool:
    """Whether THR-18 has nothing to refuse in this specified step."""
    return step["op"] == "tally" or not _is_invalid(msgspec.convert(step, Evaluate))


def _check_options(step: Evaluate) -> None:
    members = set(step.participants)
    if None in (step.threshold, step.quorum):
        unspecified("`threshold` or `quorum` is null")
    if step.type != "threshold" and not _is_absent_or_within(step.threshold, 1, len(members)):
        unspecified("an invalid `threshold` on another type than `threshold`")
    if step.type not in TYPES:
        # Engines may count repeated or invalid votes differently, so only the others count here.
        voted = members & {vote.voter for vote in step.votes if vote.vote in KINDS}
        if not _is_absent_or_within(step.quorum, 0, len(voted)):
            unspecified("an unsupported type whose quorum is not met or not valid")


def _is_invalid(step: Evaluate) -> bool:
    members = set(step.participants)
    return not (
        step.type in TYPES + UNSUPPORTED_TYPES
        and 0 < len(members) == len(step.participants)
        and _is_absent_or_within(step.threshold, 1, len(members))
        and _is_absent_or_within(step.quorum, 0, len(members))
        and _are_valid(step.votes)
        and members.issuperset([vote.voter for vote in step.votes])
    )


def _is_absent_or_within(value: object, lowest: int, highest: int) -> bool:
    return value is UNSET or (type(value) is int and lowest <= value <= highest)


def _are_valid(votes: list[Vote]) -> bool:
    return len({vote.voter for vote in votes if vote.vote in KINDS}) == len(votes)
