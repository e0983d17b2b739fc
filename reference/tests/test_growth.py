"""One more call costs no more in a large group than in a small one. Work is counted, not timed."""

import sys
import tracemalloc
from functools import partial

import pytest

from quorumkit_reference import assent, motion
from quorumkit_reference.clock import ManualClock
from quorumkit_reference.quorum import Electorate, Revote, Strategy, VoteManager
from quorumkit_reference.storage import MemoryStore

CALLS = 9


class Name(str):
    """Comparing it runs a line of Python, so a search inside a built-in is counted too."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        return str.__eq__(self, other)


def names(size):
    return [Name(f"n{number}") for number in range(size)]


def cost(call):
    """The lines that it runs, which shows a search, and its peak in bytes, which shows a copy."""
    lines = 0

    def count(*_):
        nonlocal lines
        lines += 1
        return count

    earlier = sys.gettrace()
    tracemalloc.start()
    sys.settrace(count)
    try:
        call()
        return lines, tracemalloc.get_traced_memory()[1]
    finally:
        sys.settrace(earlier)
        tracemalloc.stop()


def assert_flat(calls_of):
    """The median leaves out the rare call in which a table grows."""
    usual = []
    for size in (30, 1000):
        calls = calls_of(names(size))
        for call in calls[:-CALLS]:
            call()
        usual.append(
            [sorted(each)[CALLS // 2] for each in zip(*map(cost, calls[-CALLS:]), strict=True)]
        )
    (few_lines, few_bytes), (many_lines, many_bytes) = usual
    assert many_lines < 1.5 * few_lines
    assert many_bytes < few_bytes + 1000


def votes(manager, group):
    for name in group:
        manager.join(name)
    manager.propose("p", "t", strategy=Strategy.UNANIMOUS)
    return [partial(manager.vote, "p", name, True) for name in group]


def open_proposals(manager, group):
    def propose_and_vote(id):
        manager.propose(id, "t", strategy=Strategy.UNANIMOUS)
        manager.vote(id, "a", True)

    return [partial(propose_and_vote, name) for name in group]


def joins_between_proposals(manager, group):
    def join_and_propose(name):
        manager.join(name)
        manager.propose(name, "t")

    return [partial(join_and_propose, name) for name in group]


def leaves(manager, group):
    for vote in votes(manager, group):
        vote()
    return [partial(manager.leave, name) for name in group[: len(group) // 3]]


@pytest.mark.parametrize("revote", Revote)
@pytest.mark.parametrize("electorate", Electorate)
@pytest.mark.parametrize("work", [votes, open_proposals, joins_between_proposals, leaves])
def test_a_call_of_the_vote_manager(work, electorate, revote):
    assert_flat(
        lambda group: work(VoteManager(["a", "b"], electorate=electorate, revote=revote), group)
    )


def proposal_of(recipients, items):
    terms = assent.Terms(
        id="p",
        version=1,
        recipients=tuple(map(str, recipients)),
        items=tuple(assent.Item(str(item), "text") for item in items),
        rule=assent.Rule.ALL,
        expires=1,
        silence_agreed_by=(),
    )
    return assent.Proposal(terms, ManualClock())


def accept(proposal, by, item, **more):
    return partial(
        proposal.respond, by, item, assent.State.ACCEPTED, digest=proposal.digest, **more
    )


def answers_of_many(group):
    proposal = proposal_of(group, ["i"])
    return [accept(proposal, name, "i") for name in group]


def answers_to_many(group):
    proposal = proposal_of(["a"], group)
    return [accept(proposal, "a", name) for name in group]


def grants(group):
    proposal = proposal_of(["a"], group)
    return [partial(proposal.delegate, "a", name, [name], digest=proposal.digest) for name in group]


def delegated_answers(group):
    proposal = proposal_of(["a"], group)
    proposal.delegate("a", "d", group, digest=proposal.digest)
    return [
        accept(proposal, "d", name, on_behalf_of=assent.OnBehalfOf("a", (name,))) for name in group
    ]


@pytest.mark.parametrize("work", [answers_of_many, answers_to_many, grants, delegated_answers])
def test_a_call_of_an_assent_proposal(work):
    assert_flat(work)


def test_an_append_in_memory():
    assert_flat(lambda group: [partial(MemoryStore().append, "a", b"0123456789")] * len(group))


def test_a_motion_costs_no_copy_of_the_weights_and_no_look_at_the_other_motions():
    def calls_of(group):
        body = motion.Body({}, period=3600, clock=ManualClock())

        def join_propose_and_vote(name):
            body.reweigh(name, 1)
            body.propose(name)
            body.vote(name, name, motion.Vote.APPROVE)
            body.outcome(name)

        return [partial(join_propose_and_vote, name) for name in group]

    assert_flat(calls_of)
