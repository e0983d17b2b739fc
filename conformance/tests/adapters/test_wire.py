import contextlib
import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quorumkit._kit.transports import ConnectionLost, Crash, wire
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
        rb'{"id": 1, "results": [{}], "log": {"\ud800": "\u003a", "\ud801": {"id": 1}}}',
        b'{"id": 1, "results": [{}], "log": %s}' % (b"9" * 5000),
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
    with pytest.raises(ConnectionLost):
        wire.decode_reply(line, 1, STEPS)


@pytest.mark.parametrize(
    ("line", "key"),
    [
        (rb'{"id":1,"id":1,"results":[{}]}', "id"),
        (rb'{"id":1,"results":[{}],"fault":"x","fault":null}', "fault"),
        (rb'{"id":1,"results":[{"approve":0,"approve":1}]}', "approve"),
        (rb'{"id": 1, "results": [{"a": [{"b": {"c": 1, "c" : 1}}]}]}', "c"),
        (rb'{"id":1,"results":[{"a":0,"\u0061":1}]}', "a"),
        (rb'{"id":1,"results":[{"a":0,"a":"\u003a"}]}', "a"),
        (rb'{"id":1,"results":[{"a":0,"a":"\u003A"}]}', "a"),
        (rb'{"id":1,"results":[{}],"log":{"a":0,"a":1}}', "a"),
        (rb'{"id":1,"results":[{}],"log":1e999,"log":0}', "log"),
        (rb'{"id":1,"results":[{"a":"\ud83d","a":1}]}', "a"),
    ],
)
def test_a_repeated_key_is_a_breach_that_names_it(line, key):
    with pytest.raises(ConnectionLost) as raised:
        wire.decode_reply(line, 1, STEPS)
    assert raised.value.crash.kind == "protocol"
    assert f"repeats the key '{key}'" in raised.value.crash.message


def test_hello_may_not_repeat_a_key():
    with pytest.raises(ConnectionLost, match="repeats the key 'gate'"):
        wire.decode_hello(HELLO.replace(b'"gate"', b'"gate": {}, "gate"'))


SPELLINGS = st.sampled_from(['"a"', r'"\u0061"', '":"', r'"\u003a"', r'"\":"', r'"\\u003a"'])


def objects_of(values):
    """Each is the text of an object, and whether a key is repeated anywhere in it."""

    def written(members):
        text = ",".join(f"{key}:{value}" for key, (value, _) in members)
        repeats = len({json.loads(key) for key, _ in members}) < len(members)
        return f"{{{text}}}", repeats or any(inner for _, (_, inner) in members)

    return st.lists(st.tuples(SPELLINGS, values), max_size=3).map(written)


@given(
    st.sampled_from(['{"id":1,"results":[%s]}', '{"id":1,"results":[{}],"log":%s}']),
    objects_of(st.recursive(st.tuples(SPELLINGS, st.just(False)), objects_of, max_leaves=4)),
)
def test_a_reply_is_refused_exactly_when_it_repeats_a_key(frame, drawn):
    text, repeats = drawn
    with pytest.raises(ConnectionLost, match="repeats") if repeats else contextlib.nullcontext():
        assert len(wire.decode_reply((frame % text).encode(), 1, STEPS)) == 1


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
    with contextlib.suppress(ConnectionLost):
        assert isinstance(wire.decode_reply(line, 1, STEPS), list | Crash)
    with contextlib.suppress(ConnectionLost):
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


def test_the_version_of_the_protocol_is_a_number_like_any_other():
    line = b'{"protocol": 1.0, "implementation": {"name": "a"}, "profiles": {}}'
    assert wire.decode_hello(line).protocol == 1
