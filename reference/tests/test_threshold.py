import pytest

from quorumkit_reference import threshold
from quorumkit_reference.errors import Refusal
from quorumkit_reference.threshold import Ballot, Outcome, Proposal, Rule, Tally, Vote

YES = Ballot("a", Vote.APPROVE)


def proposal(**changes):
    return Proposal(**{"rule": Rule.MAJORITY, "participants": ("a", "b"), "expires": 9, **changes})


def test_a_tally_takes_any_iterable():
    ballots = [YES, Ballot("b", Vote.ABSTAIN), Ballot("c", Vote.ABSTAIN)]
    assert threshold.tally(iter(ballots)) == Tally(approve=1, reject=0, abstain=2)


def test_the_caller_says_what_time_it_is():
    assert threshold.evaluate(proposal(), [YES], now=9) is Outcome.PENDING
    assert threshold.evaluate(proposal(), [YES], now=10) is Outcome.INCONCLUSIVE


def test_a_proposal_cannot_be_changed():
    with pytest.raises(AttributeError):
        proposal().quorum = 1


@pytest.mark.parametrize(
    ("changes", "ballots", "refusal", "culprit"),
    [
        ({"rule": "ranked"}, [], threshold.UnsupportedType, "'ranked'"),
        ({"participants": ("a", "b", "b")}, [], threshold.InvalidParticipants, "'b'"),
        ({"threshold": True}, [], threshold.InvalidThreshold, "True"),
        ({"quorum": 3}, [], threshold.InvalidQuorum, "3 is not an integer in 0..2"),
        ({}, [Ballot("a", ["approve"])], threshold.InvalidVote, "['approve']"),
        ({}, [YES, YES, Ballot("z", Vote.REJECT)], threshold.NotParticipant, "'z'"),
        ({}, [YES, YES], threshold.DuplicateVote, "'a'"),
    ],
)
def test_a_refusal_has_a_class_and_names_the_culprit(changes, ballots, refusal, culprit):
    with pytest.raises(Refusal) as caught:
        threshold.evaluate(proposal(**changes), ballots, now=0)
    assert caught.type is refusal
    assert culprit in str(caught.value)
