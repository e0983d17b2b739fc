import json
from pathlib import Path

import pytest

from quorumkit_reference.assent import Answer, Grant, Proposal, State
from quorumkit_reference.clock import ManualClock
from quorumkit_reference.errors import UnreadableData
from quorumkit_reference.storage import FileStore, MemoryStore

SAMPLE = (Path(__file__).parent / "samples" / "assent-record-1.json").read_bytes()


def load(data):
    store = MemoryStore()
    store.write("p1.json", data)
    return Proposal.load(store, "p1.json", ManualClock())


def test_a_record_in_format_1_still_opens():
    record = load(SAMPLE).record()
    assert record.as_of == 90
    assert record.answers == (
        Answer("a", "i1", State.ACCEPTED, by="a"),
        Answer("b", "i1", State.NEEDS_CLARIFICATION, by="b", note="Net or gross?"),
        Answer("c", "i1", State.NO_RESPONSE),
        Answer("d", "i1", State.ACCEPTED, by="e", scope=("i1",)),
    )
    assert record.delegations == (Grant("d", "e", ("i1",)),)


def test_a_saved_file_is_in_format_1(tmp_path):
    load(SAMPLE).save(FileStore(tmp_path), "p1.json")
    assert json.loads((tmp_path / "p1.json").read_bytes()) == json.loads(SAMPLE)


def test_a_file_with_a_bom_and_crlf_reads_like_a_clean_one():
    edited = b"\xef\xbb\xbf" + SAMPLE.replace(b"\n", b"\r\n")
    assert load(edited).record() == load(SAMPLE).record()


def test_a_name_that_was_never_saved_is_an_error():
    with pytest.raises(UnreadableData, match="nothing is saved as p2"):
        Proposal.load(MemoryStore(), "p2", ManualClock())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "damaged"),
        (b"\xff", "damaged"),
        (b"[]", "damaged"),
        (b"[" * 100_000, "damaged"),
        (SAMPLE[:200], "damaged"),
        (SAMPLE.replace(b"40 kg", b"90 kg"), "damaged .the digest"),
        (SAMPLE.replace(b'"version": 1', b'"version": 0'), "damaged .version"),
        (SAMPLE.replace(b"assent-record", b"sensor-state"), "not 'assent-record'"),
        (b'{"kind": "assent-record", "format": 2}', "format 2.*upgrade.*otherwise it was edited"),
        (SAMPLE.replace(b'"format": 1', b'"format": 0'), "damaged .there is no format 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_data_is_refused_with_its_name_and_the_cause(data, cause):
    with pytest.raises(UnreadableData, match=rf"p1\.json .*{cause}"):
        load(data)
