import pytest

from quorumkit_reference.assent import (
    Action,
    AtLeast,
    Expired,
    FollowUp,
    InvalidTerms,
    Item,
    OnBehalfOf,
    OutOfScope,
    Proposal,
    Rule,
    State,
    Terms,
)
from quorumkit_reference.clock import ManualClock
from quorumkit_reference.storage import MemoryStore

EVERYONE = ("a", "b", "c", "d")
THREE_ITEMS = (Item("i1", "Order"), Item("i2", "Ship"), Item("i3", "Bill"))


def terms(**changes):
    fields = {
        "id": "p1",
        "version": 1,
        "recipients": EVERYONE,
        "items": (Item("i1", "Order 40 kg of resin"),),
        "rule": Rule.MAJORITY,
        "expires": 3600,
        "silence_agreed_by": (),
    }
    return Terms(**fields | changes)


def play_the_four_agent_case(proposal):
    digest = proposal.digest
    for by, item, state in [
        ("a", "i1", State.ACCEPTED),
        ("a", "i2", State.ACCEPTED),
        ("a", "i3", State.DECLINED),
        ("b", "i1", State.NEEDS_CLARIFICATION),
        ("b", "i2", State.ACCEPTED),
        ("b", "i3", State.ACCEPTED),
        ("d", "i1", State.ACCEPTED),
    ]:
        proposal.respond(by, item, state, digest=digest)
    proposal.receipt("c")
    proposal.delegate("d", "e", ["i2"], digest=digest)
    claim = OnBehalfOf("d", ("i2", "i3"))
    proposal.respond("e", "i2", State.ACCEPTED, digest=digest, on_behalf_of=claim)
    with pytest.raises(OutOfScope):
        proposal.respond("e", "i3", State.ACCEPTED, digest=digest, on_behalf_of=claim)


def test_the_example_terms_have_the_digest_that_the_specification_prints():
    expected = "sha256:d6c3776f1d0dfa8788043b9391f1394d67aaa6b127133f50a31ad0fb7225e881"
    assert terms().digest() == expected


@pytest.mark.parametrize(
    ("rule", "agreed", "accepts", "authorized"),
    [
        (Rule.ALL, (), [2, 3, 1], ()),
        (Rule.MAJORITY, (), [2, 3, 1], ("i2",)),
        (AtLeast(2), (), [2, 3, 1], ("i1", "i2")),
        (Rule.ALL, EVERYONE, [3, 4, 3], ("i2",)),
        (Rule.MAJORITY, EVERYONE, [3, 4, 3], ("i1", "i2", "i3")),
        (AtLeast(2), EVERYONE, [3, 4, 3], ("i1", "i2", "i3")),
    ],
)
def test_a_successor_decides_the_four_agent_case(rule, agreed, accepts, authorized):
    clock, store = ManualClock(), MemoryStore()
    proposal = Proposal(terms(items=THREE_ITEMS, rule=rule, silence_agreed_by=agreed), clock)
    play_the_four_agent_case(proposal)
    proposal.save(store, "p1")
    clock.advance(3_601_000)

    decision = Proposal.load(store, "p1", clock).decide()

    assert [item.accepts for item in decision.items] == accepts
    assert decision.authorized == authorized
    assert decision.items[0].follow_up[0] == FollowUp("b", Action.ANSWER_QUESTION)


def test_a_proposal_is_open_until_its_last_second_has_wholly_passed():
    clock = ManualClock(start_ms=3_600_999)
    proposal = Proposal(terms(), clock)
    assert not proposal.is_expired()
    clock.advance(1)
    assert proposal.is_expired()


def test_a_successor_with_a_slow_clock_cannot_reopen_an_expired_proposal():
    record = Proposal(terms(), ManualClock(start_ms=4_000_000)).record()
    successor = Proposal.adopt(record, ManualClock())
    assert successor.now() == 4000
    with pytest.raises(Expired):
        successor.amend(THREE_ITEMS, expires=5000)


def test_a_record_is_not_changed_by_later_answers():
    proposal = Proposal(terms(), ManualClock())
    record = proposal.record()
    proposal.respond("a", "i1", State.ACCEPTED, digest=proposal.digest)
    assert record.answers[0].state is State.NO_RESPONSE


@pytest.mark.parametrize("items", [(), (Item("i1", "\ud800"),)])
def test_a_refused_amendment_changes_nothing(items):
    proposal = Proposal(terms(), ManualClock())
    proposal.respond("a", "i1", State.ACCEPTED, digest=proposal.digest)
    before = proposal.record()
    with pytest.raises(InvalidTerms):
        proposal.amend(items, expires=3600)
    assert proposal.record() == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": True}, "version"),
        ({"expires": 2**53 + 1}, "expires"),
        ({"recipients": ("a", "a")}, "recipients must not repeat"),
        ({"rule": AtLeast(5)}, "at_least must be an integer from 1 to 4"),
        ({"silence_agreed_by": ("z",)}, "names 'z'"),
    ],
)
def test_invalid_terms_cannot_be_built_and_the_error_names_the_cause(changes, cause):
    with pytest.raises(InvalidTerms, match=cause):
        terms(**changes)


def test_the_largest_deadline_has_a_digest_of_its_own():
    assert terms(expires=2**53).digest() != terms(expires=2**53 - 1).digest()
