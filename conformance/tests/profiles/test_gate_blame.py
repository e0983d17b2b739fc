import pytest

from quorumkit.plugin import Mismatch
from quorumkit.profiles.gate import PROFILE
from quorumkit.profiles.gate.panels import DEFAULT_ROSTER, names_on, panel, vote
from quorumkit.profiles.gate.vocabulary import ABSTAIN, APPROVE, REJECT, REVIEW

CHOICES = {name: values[0] for name, values in PROFILE.choices.items()}
NAMES = names_on(DEFAULT_ROSTER)


def panel_with(*votes):
    cast = {each["role"]: each for each in votes}
    return panel(DEFAULT_ROSTER, [cast.get(name, vote(name)) for name in NAMES])


def blamed(step, actual, path=("verdict",), *, features=frozenset()):
    expected = PROFILE.expectation([step], PROFILE.reference([step], CHOICES), features)
    actual = actual and {**expected[0], **actual}
    mismatch = Mismatch(
        steps=[step], expected=expected, actual=[actual], path=path, choices=CHOICES
    )
    return list(PROFILE.blame(mismatch))


def dear(count):
    return [vote(name, cost="🔴") for name in NAMES[:count]]


@pytest.mark.parametrize(
    ("votes", "verdict", "requirement"),
    [
        ([vote("qa", REJECT)], APPROVE, "GAT-9"),
        ([vote(name, ABSTAIN) for name in NAMES[3:6]], APPROVE, "GAT-11"),
        (dear(5), APPROVE, "GAT-13"),
        (dear(4), REVIEW, "GAT-13"),
        ([*dear(4), vote("skeptic", ABSTAIN)], REVIEW, "GAT-15"),
        ([vote("skeptic", ABSTAIN)], REVIEW, "GAT-6"),
        ([], REVIEW, "GAT-16"),
        ([vote("qa", REJECT)], REJECT, "GAT-17"),
        (dear(5), REJECT, "GAT-18"),
        ([vote("skeptic", REJECT)], APPROVE, "GAT-8"),
    ],
)
def test_a_wrong_verdict_is_laid_to_the_one_rule_under_strain(votes, verdict, requirement):
    assert blamed(panel_with(*votes), {"verdict": verdict}) == [requirement]


def test_an_explanation_tells_which_of_two_strained_gates_went_wrong():
    step = panel_with(vote("qa", confidence="low", complexity="🔴"))
    gates = dict.fromkeys(("builders", "customers", "confidence", "cost"), True)
    actual = {"verdict": REVIEW, "gates": {**gates, "complexity": False}}
    assert blamed(step, actual, features=frozenset({"explain"})) == ["GAT-14"]


def test_refusing_a_valid_panel_never_counts_as_a_mere_should():
    assert blamed(panel_with(), {"error": "duplicate-vote"}, ("error",)) == ["GAT-1"]


@pytest.mark.parametrize("junk", [None, 7, "x", [[]], {"builders": []}])
@pytest.mark.parametrize("key", ["verdict", "rule_trace", "gates", "denominators", "error"])
@pytest.mark.parametrize("votes", [[], [vote("skeptic", REJECT)]])
def test_garbage_in_a_result_still_names_a_requirement(votes, key, junk):
    actual = {"verdict": REJECT, key: junk}
    assert 1 <= len(blamed(panel_with(*votes), actual, (key,), features={"explain"})) <= 2


def test_a_crash_is_laid_to_the_rule_under_strain():
    assert blamed(panel_with(*(vote(name, ABSTAIN) for name in NAMES[:3])), {}, ()) == ["GAT-11"]
