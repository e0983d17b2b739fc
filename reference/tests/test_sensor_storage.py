import json
from pathlib import Path

import pytest

from quorumkit_reference.clock import ManualClock
from quorumkit_reference.errors import UnreadableData
from quorumkit_reference.sensor import Config, EventKind, Mode, Node, Source, State
from quorumkit_reference.storage import FileStore, MemoryStore

SAMPLE = (Path(__file__).parent / "samples" / "sensor-state-1.json").read_bytes()


def load(data):
    store = MemoryStore()
    store.write("hall.json", data)
    config = Config(mode=Mode.BOOLEAN, quorum=2)
    return Node.load(store, "hall.json", config, ManualClock(start_ms=6000))


def test_state_in_format_1_still_opens():
    stale, lost = load(SAMPLE).poll()
    assert (stale.kind, stale.detail) == (EventKind.SOURCE_STALE, "door")
    assert (lost.kind, lost.external) == (EventKind.QUORUM_LOST, False)
    assert lost.message == {"topic": "window", "payload": "on"}
    assert (lost.status.state, lost.status.disabled) == (State.TRIGGERED, True)
    assert lost.status.sources == (
        Source("door", True, 1000, stale=True),
        Source("window", True, 4000),
    )


def test_a_saved_file_is_in_format_1(tmp_path):
    load(SAMPLE).save(FileStore(tmp_path), "hall.json")
    assert json.loads((tmp_path / "hall.json").read_bytes()) == json.loads(SAMPLE)


def test_a_node_with_nothing_saved_starts_afresh(tmp_path):
    node = Node.load(FileStore(tmp_path), "hall.json", Config(), ManualClock())
    assert node.poll() == []
    assert node.status().state is State.WAITING


@pytest.mark.parametrize(
    ("command", "state"), [("query", State.TRIGGERED), ("settrigger", State.UNTRIGGERED)]
)
def test_a_new_configuration_applies_except_where_a_command_overrode_it(command, state):
    store, clock = MemoryStore(), ManualClock()
    node = Node(Config(trigger=90), clock)
    node.receive({"payload": command, "settrigger": 80})
    node.save(store, "hall.json")
    node = Node.load(store, "hall.json", Config(trigger=10), clock)
    node.receive({"topic": "s1", "payload": 50})
    assert node.status().state is state


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"format": 1', b'"format": 2', "format 2.*upgrade.*otherwise it was edited"),
        (b'"format": 1', b'"format": -1', "damaged .there is no format -1"),
        (b'"boolean"', b'"numeric"', "numeric mode, not boolean"),
        (b'"triggered"', b'"on"', "damaged"),
        (b'"value": true', b'"value": 7', "a reading is not boolean"),
        (b"0.25", b"NaN", "does not suit"),
        (b'"n": 2', b'"n": -2', "count"),
        (b"5000", b"-1", "negative"),
        (b"}\n}", b"", "damaged"),
    ],
)
def test_unreadable_state_is_refused_with_its_name_and_the_cause(old, new, cause):
    with pytest.raises(UnreadableData, match=rf"hall\.json .*{cause}"):
        load(SAMPLE.replace(old, new))
