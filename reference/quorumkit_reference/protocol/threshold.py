"""The operations of the profile `threshold`."""

from collections.abc import Mapping

from quorumkit_reference.protocol._steps import Result, Step, perform
from quorumkit_reference.threshold import Ballot, Proposal, outcome_of, tally

__all__ = ["CHOICES", "FEATURES", "run"]

FEATURES: tuple[str, ...] = ("validation",)
CHOICES: Mapping[str, tuple[str, ...]] = {}


def run(steps: list[Step], choices: Mapping[str, str]) -> list[Result]:
    """The results of one scenario."""
    return perform(_OPERATIONS, steps)


def _tally(step: Step) -> Result:
    counts = tally([Ballot(each["voter"], each["vote"]) for each in step["votes"]])
    return {"approve": counts.approve, "reject": counts.reject, "abstain": counts.abstain}


def _evaluate(step: Step) -> Result:
    proposal = Proposal(
        rule=step["type"],
        participants=tuple(step["participants"]),
        expires=step["expires"],
        threshold=step.get("threshold"),
        quorum=step.get("quorum", 0),
    )
    # A sweep has millions of ballots, and a `Ballot` for each would add a third to the time.
    voters, votes = [], []
    for ballot in step["votes"]:
        voters.append(ballot["voter"])
        votes.append(ballot["vote"])
    return {"outcome": str(outcome_of(proposal, voters, votes, step["now"]))}


_OPERATIONS = {"tally": _tally, "evaluate": _evaluate}
