import contextlib

import pytest

from quorumkit.plugin import Scope, Unspecified
from quorumkit.profiles.quorum import PROFILE
from quorumkit.profiles.quorum.steps import (
    init,
    join,
    leave,
    members,
    propose,
    status,
    verify,
    vote,
)

SNAPSHOT = {"electorate": "snapshot", "rejection": "unreachable", "revote": "refuse"}
LIVE = {"electorate": "live", "rejection": "symmetric", "revote": "void"}
START = init(["a", "b", "c"])
OPEN = [START, propose("p")]
DECIDED = [*OPEN, vote("p", "a", True), vote("p", "b", True)]
RESTART, LIST = {"op": "restart"}, {"op": "audit_list"}
JUNK = [None, True, -1, 2.0, 2**64, "", "é", "\ud800", "p", [], [[]], ["a", 1], {}, {"a": []}]


def tamper(edit, **more):
    return {"op": "tamper", "id": "p", "edit": edit, **more}


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([join("a")], "begin with `init`"),
        ([START, START], "only one `init`"),
        ([init(["a", "a"])], "distinct"),
        ([init("abc")], "must be a list"),
        ([init(members(101))], "at most 100"),
        ([init(members(100)), join("a")], "at most 100"),
        ([{**START, "strategy": "raft"}], "`strategy` must be one of"),
        ([START, join("a b")], "`member` must be"),
        ([START, join("a\n")], "`member` must be"),
        ([START, leave("é")], "`member` must be"),
        ([START, status("p" * 129)], "`id` must be"),
        ([START, propose("p", "")], "`type` must be"),
        ([START, propose("p", strategy=None)], "`strategy` must be"),
        ([START, propose("p", min_votes=2.0)], "`min_votes` must be"),
        ([START, propose("p", min_votes=True)], "`min_votes` must be"),
        ([START, propose("p", wait_for_all=1)], "`wait_for_all` must be"),
        ([*OPEN, vote("p", "a", 1.0)], "written as 2.0"),
        ([*OPEN, RESTART, status("p")], "may follow"),
        ([*OPEN, tamper("flip-decision")], "decided proposal"),
        ([*DECIDED, tamper("shred")], "`edit` must be"),
        ([*DECIDED, tamper("flip-vote")], "`voter` goes with"),
        ([*DECIDED, tamper("drop-record", voter="a")], "`voter` goes with"),
        ([*DECIDED, vote("p", "c", True), tamper("drop-vote", voter="c")], "in the record"),
        ([*DECIDED, RESTART, tamper("drop-record")], "may follow"),
        ([*DECIDED, tamper("flip-decision"), tamper("drop-record")], "may follow"),
        ([*DECIDED, tamper("flip-decision"), RESTART, LIST], "edited record"),
    ],
)
def test_an_unspecified_step_is_named_with_the_reason(steps, reason):
    with pytest.raises(Unspecified, match=reason) as raised:
        PROFILE.classify(steps, SNAPSHOT)
    assert raised.value.step == len(steps) - 1


@pytest.mark.parametrize(
    ("steps", "features"),
    [
        ([init(members(100)), join("m1"), leave("m1"), join("a")], []),
        ([START, propose("p", strategy="raft"), propose("p", min_votes=-1)], []),
        ([*OPEN, propose("p")], ["validation"]),
        ([*OPEN, vote("never", "a", 0)], ["validation"]),
        ([START, propose("p", wait_for_all=False)], ["wait-for-all"]),
        ([START, {"op": "report", "id": "p"}], ["report"]),
        ([START, RESTART], ["audit"]),
        ([*DECIDED, tamper("drop-record"), LIST], ["audit"]),
        ([*DECIDED, tamper("flip-vote", voter="b"), RESTART, verify("p")], ["audit"]),
        ([START, {"op": "audit_verify_log"}], ["audit", "audit-chain"]),
    ],
)
def test_a_scenario_needs_exactly_the_features_that_it_uses(steps, features):
    assert PROFILE.classify(steps, SNAPSHOT) == Scope("MUST", frozenset(features))


def test_an_id_proposed_to_an_empty_roster_is_used_only_in_a_live_electorate():
    steps = [init([]), propose("p"), join("a"), propose("p")]
    assert PROFILE.classify(steps, SNAPSHOT).features == set()
    assert PROFILE.classify(steps, LIVE).features == {"validation"}


@pytest.mark.parametrize("loss", [leave("a"), vote("p", "a", False)])
def test_a_withdrawn_or_voided_vote_cannot_be_tampered_with(loss):
    steps = [*OPEN, vote("p", "a", True), loss, vote("p", "b", True), vote("p", "c", True)]
    steps.append(tamper("flip-vote", voter="a"))
    assert PROFILE.classify(steps, SNAPSHOT).features == {"audit"}
    with pytest.raises(Unspecified, match="in the record"):
        PROFILE.classify(steps, LIVE)


def test_a_vote_stays_on_record_when_its_voter_leaves_after_a_leave_decided():
    steps = [init(["a", "b"]), propose("p"), vote("p", "a", True), leave("b"), leave("a")]
    assert PROFILE.classify([*steps, tamper("drop-vote", voter="a")], LIVE).features == {"audit"}


@pytest.mark.parametrize(
    "steps",
    [
        [init(["toString"])],
        [START, leave("__proto__")],
        [START, status("constructor")],
        [START, propose("p", "valueOf")],
    ],
)
def test_a_built_in_name_as_any_identifier_lowers_the_level(steps):
    assert PROFILE.classify(steps, SNAPSHOT).level == "SHOULD"


@pytest.mark.parametrize("junk", JUNK, ids=ascii)
def test_junk_in_any_field_is_either_unspecified_or_something_the_reference_answers(junk):
    options = {"strategy": "threshold", "min_votes": 1, "wait_for_all": False}
    steps = [{**START, "strategy": "majority"}, join("d"), leave("d"), propose("p", **options)]
    steps += [vote("p", "a", True), status("p"), tamper("flip-vote", voter="a"), verify("p")]
    for index, step in enumerate(steps):
        for field in step.keys() - {"op"}:
            spoilt = [*steps[:index], {**step, field: junk}, *steps[index + 1 :]]
            with contextlib.suppress(Unspecified):
                PROFILE.classify(spoilt, LIVE)
                assert len(PROFILE.reference(spoilt, LIVE)) == len(steps)
