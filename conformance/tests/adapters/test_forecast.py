"""A process's reply with the bytes of the forecast is not parsed. Any other is read as usual."""

import json
import sys

import pytest

from quorumkit._kit.session import Session
from quorumkit._kit.transports import STEPS_IN_A_TIME_OUT, Claim, Traits
from quorumkit._kit.transports.executable import Executable

CLAIM = Claim("threshold", frozenset(), {})
RIGHT = '{"approve":1,"flagged":[]}'
# It answers each step with that step's own text, and all that one read gave in one write.
ADAPTER = r"""
import json, os
os.read(0, 99)
os.write(1, b'{"protocol": 1, "implementation": {"name": "echo"}, "profiles": {}}\n')
unfinished = b""
while chunk := os.read(0, 2**20):
    *lines, unfinished = (unfinished + chunk).split(b"\n")
    os.write(1, "".join(
        '{"id":%d,"results":[%s]}\n' % (each["id"] + each["steps"][0].get("off_by", 0),
                                        ",".join(step["say"] for step in each["steps"]))
        for each in map(json.loads, lines)
    ).encode())
"""


@pytest.fixture
def session():
    with Session(Executable([sys.executable, "-c", ADAPTER], Traits(name="exec"), 10)) as session:
        yield session


def exchanged(session, scenarios):
    """The groups of replies, and the forecast, which is right wherever a step says `RIGHT`."""
    likely = [[json.loads(RIGHT) for _ in steps] for steps in scenarios]
    return list(session.run_in_groups(CLAIM, scenarios, lambda: likely)), likely


def test_replies_as_forecast_come_in_one_group_and_are_each_counted(session):
    [replies], likely = exchanged(session, [[{"say": RIGHT}] * 2] * 3)
    assert list(map(id, replies)) == list(map(id, likely))
    assert (session.record.scenarios, session.record.steps) == (3, 6)


@pytest.mark.parametrize(
    "other",
    [
        '{"approve":true,"flagged":[]}',
        '{"approve":1.0,"flagged":[]}',
        '{"approve":1,"flagged":{}}',
        '{"flagged":[],"approve":1}',
        '{"approve": 1, "flagged": []}',
    ],
)
def test_any_other_reply_is_read_as_it_was_written(session, other):
    [[first, second, third]], likely = exchanged(
        session, [[{"say": RIGHT}], [{"say": other}], [{"say": RIGHT}]]
    )
    assert first is likely[0] and third is likely[2]
    assert second is not likely[1] and repr(second) == repr([json.loads(other)])


def test_a_wrong_id_within_a_group_is_charged_to_its_own_scenario(session):
    ([first], [crash]), likely = exchanged(
        session, [[{"say": RIGHT}], [{"say": RIGHT, "off_by": 5}], [{"say": RIGHT}]]
    )
    assert first is likely[0]
    assert crash.kind == "protocol" and "has the id 6, not 1" in crash.message
    assert session.record.scenarios == 2


def test_a_scenario_that_goes_alone_leaves_each_with_its_own_forecast(session):
    short, long = [{"say": RIGHT}], [{"say": RIGHT}] * (STEPS_IN_A_TIME_OUT + 1)
    groups, likely = exchanged(session, [short, short, long, long, short])
    assert list(map(len, groups)) == [2, 1, 1, 1]
    assert [id(reply) for group in groups for reply in group] == list(map(id, likely))
