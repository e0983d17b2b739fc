import hmac
import json
from pathlib import Path

import pytest

from quorumkit_reference.errors import UnreadableData
from quorumkit_reference.quorum import (
    AuditLog,
    Ballot,
    LogState,
    Record,
    Status,
    Strategy,
    TamperedLog,
    Verification,
)
from quorumkit_reference.storage import FileStore, MemoryStore

KEY = b"the key of the sample"
LOG, HEAD = "audit.jsonl", "audit-head.json"
SAMPLE = Path(__file__).parent / "samples" / "audit-log-1"
RECORDS = [
    Record("p1", "deploy", Strategy.MAJORITY, Status.APPROVED, 1, 1, (Ballot("zoë", True),)),
    Record("p2", "deploy", Strategy.UNANIMOUS, Status.REJECTED, 2, 2, (Ballot("bo", False),)),
]


@pytest.fixture
def store():
    store = MemoryStore()
    AuditLog(store, key=KEY).append(RECORDS)
    return store


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def mac(*parts, key=KEY):
    return hmac.digest(key, canonical(parts), "sha256").hex()


def state_of(store):
    return AuditLog(store, key=KEY).verify_log()


def test_a_log_of_format_1_still_opens():
    log = AuditLog(FileStore(SAMPLE), key=KEY)
    assert log.records() == RECORDS
    assert log.verify_log() is LogState.INTACT


def test_the_macs_can_be_checked_from_the_documented_format(store):
    first, second = map(json.loads, store.read(LOG).splitlines())
    head = json.loads(store.read(HEAD))
    assert second["votes"][0]["mac"] == mac("vote", first["mac"], "p2", "bo", False)
    assert second["previous"] == first["mac"] == mac("record", {**first, "mac": ""})
    assert head["mac"] == mac("head", {"format": 1, "last": second["mac"], "mac": ""})


@pytest.mark.parametrize("name", [LOG, HEAD])
def test_a_change_to_any_byte_is_tampering(store, name):
    data = store.read(name)
    for at, byte in enumerate(data):
        for changed in (b"", bytes([byte ^ 1]), bytes([byte ^ 0x80]), b" " + bytes([byte])):
            store.write(name, data[:at] + changed + data[at + 1 :])
            assert state_of(store) is LogState.TAMPERED, (at, changed)


def test_a_log_shortened_to_any_length_is_tampered(store):
    data = store.read(LOG)
    for size in range(len(data)):
        store.write(LOG, data[:size])
        assert state_of(store) is LogState.TAMPERED, size


@pytest.mark.parametrize("order", [(1,), (1, 0), (0, 0, 1), (0, 1, 1)])
def test_records_that_are_dropped_moved_or_repeated_break_the_chain(store, order):
    lines = store.read(LOG).splitlines(keepends=True)
    store.write(LOG, b"".join(lines[index] for index in order))
    assert state_of(store) is LogState.TAMPERED
    assert AuditLog(store, key=KEY).verify("p2") == Verification(valid=True)


def test_records_with_no_head_are_tampered(store):
    headless = MemoryStore()
    headless.write(LOG, store.read(LOG))
    assert state_of(headless) is LogState.TAMPERED


def test_a_forged_record_past_the_head_is_no_interruption(store):
    last = store.read(LOG).splitlines(keepends=True)[-1]
    entry = json.loads(last)
    store.append(LOG, last.replace(entry["previous"].encode(), entry["mac"].encode()))
    assert state_of(store) is LogState.TAMPERED


@pytest.mark.parametrize("edit", [b'"voters":9,"voters":1', b'"voters":99999999999999999'])
def test_a_record_that_is_not_canonical_is_not_valid(store, edit):
    store.write(LOG, store.read(LOG).replace(b'"voters":1', edit))
    assert AuditLog(store, key=KEY).verify("p1") == Verification(valid=False)


def test_a_damaged_line_is_named_and_spoils_no_other_record(store):
    store.write(LOG, b"\x00" + store.read(LOG))
    log = AuditLog(store, key=KEY)
    assert (log.verify("p1").valid, log.verify("p2").valid) == (False, True)
    with pytest.raises(UnreadableData, match=r"audit\.jsonl:1: not a record"):
        log.records()


def test_appending_does_not_cover_up_a_dropped_record(store):
    store.write(LOG, store.read(LOG).splitlines(keepends=True)[0])
    with pytest.raises(TamperedLog):
        AuditLog(store, key=KEY).append(RECORDS[1:])
    assert state_of(store) is LogState.TAMPERED


def test_another_key_can_neither_verify_nor_append(store):
    log = AuditLog(store, key=b"some other key entirely")
    assert log.verify("p1") == Verification(valid=False, invalid_votes=("zoë",))
    with pytest.raises(TamperedLog, match="another key"):
        log.append(RECORDS)


def test_two_objects_can_take_turns(store):
    one, other = AuditLog(store, key=KEY), AuditLog(store, key=KEY)
    for log in (one, other, one):
        log.append(RECORDS[:1])
    assert (state_of(store), len(one.records())) == (LogState.INTACT, 5)


def in_format_2(label, line, *, key=KEY, **changes):
    fields = {**json.loads(line), "format": 2, "new": [1], "mac": "", **changes}
    return canonical({**fields, "mac": mac(label, fields, key=key)}) + b"\n"


@pytest.mark.parametrize("name", [LOG, HEAD])
@pytest.mark.parametrize(
    "edit",
    [
        lambda label, line: line.replace(b'"format":1', b'"format":2'),
        lambda label, line: b'{"format":2}\n',
        lambda label, line: b'{"format":99999999999999999999,"mac":"\xc3\xa9"}\n',
        lambda label, line: in_format_2(label, line, key=b"some other key entirely"),
    ],
    ids=["number", "bare", "huge", "other key"],
)
def test_a_later_format_that_the_key_did_not_sign_is_tampering(store, name, edit):
    first, *rest = store.read(name).splitlines(keepends=True)
    store.write(name, b"".join([edit("record" if name == LOG else "head", first), *rest]))
    log = AuditLog(store, key=KEY)
    assert log.verify_log() is LogState.TAMPERED
    assert (log.verify("p1").valid, log.verify("p2").valid) == (name == HEAD, True)
    with pytest.raises(TamperedLog, match="was edited"):
        log.append(RECORDS)


def test_a_line_edited_to_a_later_format_is_named_as_damage(store):
    store.write(LOG, store.read(LOG).replace(b'"format":1', b'"format":2', 1))
    with pytest.raises(TamperedLog, match=r"audit\.jsonl:1: not a record"):
        AuditLog(store, key=KEY).records()


def test_a_signed_line_of_a_later_format_from_another_log_is_tampering(store):
    store.append(LOG, in_format_2("record", store.read(LOG).splitlines()[-1], previous="other"))
    assert state_of(store) is LogState.TAMPERED


@pytest.mark.parametrize("head_too", [False, True])
@pytest.mark.parametrize(
    "use",
    [
        AuditLog.verify_log,
        AuditLog.records,
        lambda log: log.verify("p1"),
        lambda log: log.append([]),
    ],
)
def test_a_log_that_a_later_release_extended_asks_for_an_upgrade(store, head_too, use):
    last = store.read(LOG).splitlines()[-1]
    store.append(LOG, in_format_2("record", last, previous=json.loads(last)["mac"]))
    if head_too:
        store.write(HEAD, in_format_2("head", store.read(HEAD)))
    with pytest.raises(UnreadableData, match=r"format 2.*upgrade") as caught:
        use(AuditLog(store, key=KEY))
    assert not isinstance(caught.value, TamperedLog)


def test_a_signed_head_of_a_later_format_asks_for_an_upgrade(store):
    store.write(HEAD, in_format_2("head", store.read(HEAD)))
    with pytest.raises(UnreadableData, match=r"format 2.*upgrade"):
        state_of(store)


@pytest.mark.parametrize("key", [b"", b"x" * 15, "text is not a key at all"])
def test_a_weak_key_is_refused(key):
    with pytest.raises(ValueError, match="16 bytes"):
        AuditLog(MemoryStore(), key=key)
