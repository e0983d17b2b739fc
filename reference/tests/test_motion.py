"""What the library does beyond the specification. The suite tests the rest."""

import pytest
from msgspec.structs import astuple

from quorumkit_reference.clock import ManualClock
from quorumkit_reference.motion import (
    AlreadyVoted,
    Body,
    EmptyBody,
    InvalidInput,
    MotionClosed,
    NoWeight,
    Outcome,
    Rules,
    Tally,
    Vote,
)


def with_a_motion(**options):
    body = Body({"a": 3, "b": 2}, period=60, **options)
    body.propose("m")
    return body


def test_each_refusal_has_a_class_of_its_own_and_the_one_code():
    clock = ManualClock()
    body = with_a_motion(rules=Rules(weightless="refuse", empty_body="refuse"), clock=clock)
    body.vote("m", "a", Vote.APPROVE)
    body.reweigh("a", 0)
    body.reweigh("b", 0)
    for refusal, call in (
        (AlreadyVoted, lambda: body.vote("m", "a", Vote.REJECT)),
        (NoWeight, lambda: body.vote("m", "c", Vote.REJECT)),
        (EmptyBody, lambda: body.propose("n")),
        (MotionClosed, lambda: clock.advance(61_000) or body.vote("m", "b", Vote.REJECT)),
    ):
        with pytest.raises(refusal) as raised:
            call()
        assert raised.value.code == "refused"
    assert body.tally("m") == Tally(total=5, quorum=0, approve=3)


def test_the_last_second_lasts_until_its_last_millisecond():
    clock = ManualClock(start_ms=1999)
    body = with_a_motion(clock=clock)
    clock.advance(60_000)
    assert (body.deadline("m"), body.is_open("m")) == (61, True)
    clock.advance(1)
    assert body.outcome("m") is Outcome.REJECTED


def test_the_default_rules_are_those_of_the_specification():
    assert astuple(Rules()) == (
        *("refuse", "accept", "accept", "open", "cast"),
        *("exact", "decisive", "more-than", "never", "propose"),
    )


def test_weights_have_no_upper_limit():
    body = Body({"a": 10**80 + 1, "b": 10**80}, period=60, rules=Rules(early="certain"))
    body.propose("m")
    body.vote("m", "a", Vote.APPROVE)
    assert body.outcome("m") is Outcome.APPROVED


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: Rules(revote="void"), "revote must be one of refuse, replace"),
        (lambda: Body({"a": -1}, period=60), "a weight must be a whole number from 0"),
        (lambda: Body({"a": 0.5}, period=60), "a weight must be"),
        (lambda: Body({}, period=0), "period must be"),
        (lambda: with_a_motion(support=49), "support must be a whole number from 50 to 99"),
        (lambda: with_a_motion(veto=0), "veto must be"),
        (lambda: with_a_motion(quorum=101), "quorum must be"),
        (lambda: with_a_motion(quorum_weight=-1), "quorum_weight must be"),
        (lambda: with_a_motion(quorum=5, quorum_weight=5), "no quorum in percent"),
        (lambda: with_a_motion(quorum_weight=5).set_quorum(0), "no quorum in percent"),
        (lambda: with_a_motion().reweigh("a", True), "a weight must be"),
        (lambda: with_a_motion().propose("m"), "already proposed"),
        (lambda: with_a_motion().outcome("n"), "no motion 'n'"),
        (lambda: with_a_motion().vote("m", "a", Vote.VETO), "not one of approve, reject, abstain$"),
        (lambda: with_a_motion(veto=30).vote("m", "a", "total"), "not one of"),
    ],
)
def test_what_is_unspecified_is_refused_with_its_cause(call, said):
    with pytest.raises(InvalidInput, match=said):
        call()
