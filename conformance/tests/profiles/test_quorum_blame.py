from random import Random

import pytest

from quorumkit.plugin import Context, Mismatch
from quorumkit.profiles.quorum import PROFILE
from quorumkit.profiles.quorum.steps import init, join, leave, propose, status, verify, vote
from quorumkit.profiles.quorum.walks import audited

SNAPSHOT = {"electorate": "snapshot", "rejection": "unreachable", "revote": "refuse"}
LIVE = {"electorate": "live", "rejection": "symmetric", "revote": "void"}
START = init(["a", "b", "c"])
OPEN = [START, propose("p")]
VOTED = [*OPEN, vote("p", "a", True)]
DECIDED = [*VOTED, vote("p", "b", True)]
FLIP = {"op": "tamper", "id": "p", "edit": "flip-vote", "voter": "a"}


def blamed(steps, wrong, choices):
    expected = PROFILE.reference(steps, choices)
    is_refusal = "error" in wrong or "error" in expected[-1]
    actual = [*expected[:-1], wrong if is_refusal else {**expected[-1], **wrong}]
    path = ("error",) if is_refusal else tuple(wrong)[:1]
    return PROFILE.blame(
        Mismatch(steps=steps, expected=expected, actual=actual, path=path, choices=choices)
    )


@pytest.mark.parametrize(
    ("steps", "wrong", "choices", "requirement"),
    [
        (VOTED, {"status": "approved", "required": 1}, SNAPSHOT, "QRM-1"),
        (VOTED, {"status": "approved"}, SNAPSHOT, "QRM-11"),
        (VOTED, {"status": "rejected"}, SNAPSHOT, "QRM-12"),
        ([START, propose("p", min_votes=1)], {"required": 1}, SNAPSHOT, "QRM-4"),
        ([*OPEN, join("d"), status("p")], {"voters": 4}, SNAPSHOT, "QRM-8"),
        ([*VOTED, leave("a"), status("p")], {"for": 1}, LIVE, "QRM-9"),
        ([init([]), propose("p")], {"error": "empty-roster"}, LIVE, "QRM-10"),
        ([*DECIDED, join("d"), status("p")], {"voters": 4}, LIVE, "QRM-13"),
        ([*DECIDED, join("d"), vote("p", "z", True)], {"error": "not-member"}, LIVE, "QRM-13"),
        ([*VOTED, leave("b"), leave("c"), vote("p", "z", True)], {"error": "x"}, LIVE, "QRM-9"),
        ([*VOTED, vote("p", "a", True)], {"counted": True}, SNAPSHOT, "QRM-15"),
        ([*VOTED, vote("p", "a", False)], {"counted": True}, SNAPSHOT, "QRM-16"),
        ([*VOTED, vote("p", "a", False)], {"counted": True}, LIVE, "QRM-16"),
        ([*VOTED, propose("q"), vote("q", "a", False)], {"counted": True}, LIVE, "QRM-17"),
        ([*DECIDED, propose("q"), vote("q", "a", False)], {"counted": False}, LIVE, "QRM-18"),
        ([*DECIDED, FLIP, verify("p")], {"valid": True}, LIVE, "QRM-23"),
        ([*DECIDED, FLIP, verify("q")], {"valid": True}, LIVE, "QRM-22"),
        ([*DECIDED, {"op": "restart"}, verify("p")], {"valid": False}, LIVE, "QRM-25"),
        ([*OPEN, vote("p", "z", 0)], {"error": "invalid-vote"}, LIVE, "QRM-27"),
    ],
)
def test_a_wrong_result_is_traced_to_its_cause(steps, wrong, choices, requirement):
    assert blamed(steps, wrong, choices) == (requirement,)


@pytest.mark.parametrize("choices", [SNAPSHOT, LIVE])
@pytest.mark.parametrize("junk", [None, "text", [[], {"id": {}}], {"a": 1}])
def test_any_junk_at_any_step_is_blamed_on_one_requirement(choices, junk):
    context = Context(
        features=frozenset(PROFILE.features), choices=choices, deep=False, random=Random(0)
    )
    for steps in (audited(context) for _ in range(3)):
        expected = PROFILE.reference(steps, choices)
        for end, result in enumerate(expected, 1):
            wrongs = [({}, ()), ({"error": junk}, ("error",))]
            wrongs += [({**result, field: junk}, (field,)) for field in result]
            for wrong, path in wrongs:
                actual = [*expected[: end - 1], wrong]
                mismatch = Mismatch(
                    steps=steps[:end],
                    expected=expected[:end],
                    actual=actual,
                    path=path,
                    choices=choices,
                )
                (requirement,) = PROFILE.blame(mismatch)
                assert requirement.startswith("QRM-")


def test_a_roster_change_can_be_folded_into_init():
    assert [init(["a", "b", "c", "d"]), propose("p"), status("p")] in PROFILE.simplify(
        [*OPEN, join("d"), status("p")]
    )
