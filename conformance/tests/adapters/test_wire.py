import contextlib
import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quorumkit.adapters import Breakdown, Broken, wire
from tests_support.fuzzing import damaged, json_values
from tests_support.samples import ROOT

STEPS = [{"op": "tally", "votes": []}]
REPLY = b'{"id": 1, "results": [{"approve": 0, "message": "\\ud83d\\ude00"}]}'
HELLO = b'{"protocol": 1, "implementation": {"name": "a"}, "profiles": {"gate": {"omits": []}}}'


@pytest.mark.parametrize(
    "line",
    [
        b'{"id": 1.0, "results": [{}]}',
        b'{"results": [{}], "id": 1, "took_ms": 3, "fault": null}',
        b'{"id": 1, "results": [{}], "log": "half an emoji: \\ud83d"}\r',
        b'{"id": 1, "results": [{}], "x": %s}' % (b"[" * 127 + b"]" * 127),
    ],
)
def test_what_json_and_the_protocol_allow_is_read(line):
    assert wire.decode_reply(line, 1, STEPS) == [{}]


def test_a_reply_may_stop_at_a_step_that_is_not_implemented():
    line = b'{"id": 1, "results": [{"error": "not-implemented"}]}'
    assert len(wire.decode_reply(line, 1, STEPS * 3)) == 1


@pytest.mark.parametrize(
    "line",
    [b'{"id": true, "results": [{}]}', b'{"id": 1}', b'{"id": 1, "results": [1]}', b"[]"],
)
def test_a_malformed_reply_breaks_the_connection(line):
    with pytest.raises(Broken):
        wire.decode_reply(line, 1, STEPS)


def test_a_request_is_one_line_for_every_line_reader():
    steps = [{"op": "tally", "voter": "a\u2028b\x85c\u2029\n"}]
    (line,) = wire.encode_runs("threshold", [steps], 7).decode().splitlines()
    assert json.loads(line) == {"cmd": "run", "id": 7, "profile": "threshold", "steps": steps}


@given(
    st.one_of(
        st.binary(), damaged(REPLY), damaged(HELLO), json_values.map(json.dumps).map(str.encode)
    )
)
def test_any_line_gives_a_value_or_a_named_error(line):
    with contextlib.suppress(Broken):
        assert isinstance(wire.decode_reply(line, 1, STEPS), list | Breakdown)
    with contextlib.suppress(Broken):
        assert wire.decode_hello(line).implementation.name


def test_the_protocol_schema_takes_the_documented_messages_and_no_malformed_one():
    schema = json.loads((ROOT / "docs/schemas/protocol.schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    lines = (ROOT / "docs/protocol.md").read_text().splitlines()
    documented = [line for line in lines if line.startswith("{")]
    assert len(documented) >= 4
    for line in (*documented, wire.HELLO, wire.encode_runs("gate", [STEPS], 1), REPLY, HELLO):
        validator.validate(json.loads(line))
    for malformed in ({"id": 1}, {"protocol": 1, "profiles": {}}, {"cmd": "run", "id": 1}):
        assert not validator.is_valid(malformed)
