import pytest

from quorumkit_reference import quorum
from quorumkit_reference.protocol.quorum import CHOICES, run
from quorumkit_reference.quorum import AuditLog, Status, VoteManager
from quorumkit_reference.storage import MemoryStore

KEY = b"0123456789abcdef"


def test_a_view_is_a_snapshot():
    manager = VoteManager(["a"])
    before = manager.propose("p", "deploy")
    receipt = manager.vote("p", "a", True)
    assert (before.status, before.in_favour) == (Status.PENDING, 0)
    assert (receipt.counted, receipt.view.status) == (True, Status.APPROVED)


def test_one_name_is_not_taken_for_a_roster_of_letters():
    with pytest.raises(TypeError, match="list of names"):
        VoteManager("ada")


def test_an_unknown_default_strategy_is_refused_at_once():
    with pytest.raises(quorum.UnknownStrategy, match="'raft' is not one of majority"):
        VoteManager(["a"], strategy="raft")


def test_an_id_in_the_log_is_not_used_again_after_a_restart():
    store = MemoryStore()
    manager = VoteManager(["a"], audit=AuditLog(store, key=KEY))
    manager.propose("p", "deploy")
    manager.vote("p", "a", True)
    with pytest.raises(quorum.DuplicateProposal):
        VoteManager(["a"], audit=AuditLog(store, key=KEY)).propose("p", "deploy")


def test_a_scenario_that_never_looks_at_the_log_signs_nothing(monkeypatch):
    appended = []
    monkeypatch.setattr(AuditLog, "append", lambda log, records: appended.extend(records))
    defaults = {name: values[0] for name, values in CHOICES.items()}
    steps = [
        {"op": "init", "members": ["a"]},
        {"op": "propose", "id": "p", "type": "t"},
        {"op": "vote", "id": "p", "voter": "a", "vote": True},
    ]
    run(steps, defaults)
    assert appended == []
    run([*steps, {"op": "audit_list"}], defaults)
    assert [record.id for record in appended] == ["p"]


def test_members_is_a_snapshot_that_follows_each_change():
    manager = VoteManager(["a"])
    before = manager.members
    manager.join("b")
    assert (before, manager.members, manager.member_count) == ({"a"}, {"a", "b"}, 2)


def test_each_proposal_keeps_its_electorate_through_many_joins_and_leaves():
    manager, rosters = VoteManager(["stays"]), {}
    for turn in range(60):
        name = f"m{turn * turn % 7}"
        (manager.leave if name in manager.members else manager.join)(name)
        manager.propose(f"p{turn}", "deploy")
        rosters[f"p{turn}"] = tuple(sorted(manager.members))
    assert {id: manager.report(id).missing for id in rosters} == rosters
