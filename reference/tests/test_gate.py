import pytest

from quorumkit_reference import gate
from quorumkit_reference.gate import Confidence, Rating, Stance
from quorumkit_reference.protocol.gate import CHOICES, run


def vote(role, stance=Stance.APPROVE, argument="Fine"):
    return gate.Vote(role, stance, Confidence.HIGH, Rating.GREEN, Rating.GREEN, argument)


def panel():
    return [vote(role.name) for role in gate.DEFAULT_ROLES]


def test_an_arbiter_keeps_nothing_between_decisions():
    arbiter = gate.Arbiter(gate.Roster())
    vetoed = arbiter.decide([*panel()[:8], vote("security-ops", Stance.REJECT)])
    passed = arbiter.decide(iter(panel()))
    assert (vetoed.verdict, vetoed.gates) == (gate.Verdict.NEEDS_HUMAN_REVIEW, None)
    assert passed.verdict is gate.Verdict.SHOULD_IMPLEMENT


def test_an_invalid_vote_cannot_be_made():
    with pytest.raises(gate.MalformedVote, match="281 characters") as caught:
        vote("qa", argument="🟢" * 281)
    assert caught.value.field == "argument"


def test_a_boolean_knob_takes_no_number():
    with pytest.raises(gate.InvalidGate, match="require_all_builders is 0"):
        gate.Knobs(require_all_builders=0)


def test_a_refusal_points_at_the_vote():
    with pytest.raises(gate.DuplicateVote) as caught:
        gate.Arbiter(gate.Roster()).decide([*panel(), vote("qa")])
    assert (caught.value.index, caught.value.field) == (9, "role")


def test_a_roster_cannot_be_changed_once_it_is_checked():
    with pytest.raises(TypeError):
        gate.Roster().groups["qa"] = "bystanders"


def test_a_misspelt_choice_is_not_taken_for_another():
    with pytest.raises(ValueError, match="uper"):
        gate.Arbiter(gate.Roster(), even_median="uper")


@pytest.mark.parametrize(("cost", "error"), [("🟢", None), ("🟢\ufe0f", "malformed-vote")])
def test_the_operation_takes_no_variation_selector(cost, error):
    roster = [{"name": role.name, "group": role.group} for role in gate.DEFAULT_ROLES]
    fields = {"verdict": "abstain", "confidence": "high", "complexity": "🟢", "argument": "x"}
    votes = [{"role": role["name"], "cost": cost, **fields} for role in roster]
    defaults = {name: values[0] for name, values in CHOICES.items()}
    (result,) = run([{"op": "verdict", "votes": votes, "roster": roster}], defaults)
    assert result.get("error") == error
