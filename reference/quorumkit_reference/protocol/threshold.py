"""The operations of the profile `threshold`."""

from collections.abc import Mapping

from quorumkit_reference.protocol._steps import Result, Step, perform
from quorumkit_reference.threshold import Ballot, Proposal, evaluate, tally

__all__ = ["CHOICES", "FEATURES", "run"]

FEATURES: tuple[str, ...] = ("validation",)
CHOICES: Mapping[str, tuple[str, ...]] = {}


def run(steps: list[Step], choices: Mapping[str, str]) -> list[Result]:
    """The results of one scenario."""
    return perform(_OPERATIONS, steps)


def _tally(step: Step) -> Result:
    counts = tally(_ballots(step))
    return {"approve": counts.approve, "reject": counts.reject, "abstain": counts.abstain}


def _evaluate(step: Step) -> Result:
    proposal = Proposal(
        rule=step["type"],
        participants=tuple(step["participants"]),
        expires=step["expires"],
        threshold=step.get("threshold"),
        quorum=step.get("quorum", 0),
    )
    return {"outcome": str(evaluate(proposal, _ballots(step), now=step["now"]))}


def _ballots(step: Step) -> list[Ballot]:
    return [Ballot(vote["voter"], vote["vote"]) for vote in step["votes"]]


_OPERATIONS = {"tally": _tally, "evaluate": _evaluate}
