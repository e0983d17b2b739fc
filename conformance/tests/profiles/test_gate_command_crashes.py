"""Commands that misbehave: each is told from a refusal, and leaves nothing behind."""

import contextlib
import os
import select
import tempfile

import pytest

from quorumkit._kit.errors import AdapterDidNotStart
from quorumkit._kit.transports import Claim, Crash
from quorumkit.profiles.gate import PROFILE
from quorumkit.profiles.gate.steps import DEFAULT_ROSTER, approvals, panel
from tests_support.arbiters import arbiter_command

CLAIM = Claim("gate", frozenset({"cli"}), {k: v[0] for k, v in PROFILE.choices.items()})
VALID = panel(DEFAULT_ROSTER, approvals(DEFAULT_ROSTER), {"cost_ceiling": "low"})
INVALID = {**VALID, "gate": {"quorum": "low"}}


@pytest.fixture(autouse=True)
def no_file_is_left(tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert list(scratch.iterdir()) == []


def connected(script, *, when="quorum", timeout=60):
    """A command that runs `script` when its gate file has that word, and otherwise approves."""
    whole = f"if grep -qs {when} gate.yaml; then {script}; fi; echo 'verdict: should-implement'"
    command = arbiter_command(["sh", "-c", whole, "sh"], timeout=timeout, jobs=2)
    return contextlib.closing(command.connect())


def reply_to(step, script, **options):
    with connected(script, **options) as connection:
        (reply,) = connection.exchange(CLAIM, [[step]])
    return reply


@pytest.fixture
def lifeline(tmp_path):
    """A named pipe, whose reader sees its end once every process that holds it has gone."""
    os.mkfifo(path := tmp_path / "lifeline")
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def read():
        assert select.select([reader], [], [], 60)[0]
        return os.read(reader, 99)

    yield f"exec 3>'{path}'; sleep 600 & echo >&3", read
    os.close(reader)


def test_a_command_that_does_not_exist_did_not_start():
    with pytest.raises(AdapterDidNotStart, match="could not be started"):
        arbiter_command(["./no-such-arbiter"], timeout=1, jobs=1).connect()


def test_a_command_that_fails_on_the_plain_panel_did_not_start():
    with pytest.raises(AdapterDidNotStart, match=r"(?s)status 4.*no licence"):
        arbiter_command(["sh", "-c", "echo no licence >&2; exit 4"], timeout=60, jobs=1).connect()


def test_another_status_than_zero_is_a_refusal_when_the_twin_works():
    assert "error" in reply_to(INVALID, "exit 1")[0]


@pytest.mark.parametrize(
    ("script", "options", "kind", "words"),
    [
        ("kill -TERM $$", {}, "fault", "signal 15"),
        ("exit 2", {"when": "gate"}, "fault", "also fails on a valid panel with a gate file"),
        ("echo 'error: bad knob'; exit 0", {}, "fault", "printed no verdict"),
        ("sleep 600", {"timeout": 0.2}, "hang", "did not end"),
        ("exec >&- 2>&-; sleep 600", {"timeout": 0.2}, "hang", "did not end"),
        ("yes", {}, "protocol", "more than the limit"),
    ],
)
def test_a_crash_is_never_a_refusal(script, options, kind, words):
    reply = reply_to(INVALID, script, **options)
    assert isinstance(reply, Crash)
    assert reply.kind == kind
    assert words in reply.message


def test_a_verdict_with_a_bad_status_stands_only_for_a_valid_panel():
    script = "echo 'verdict: needs-human-review'; exit 1"
    assert reply_to(VALID, script, when="ceiling:.low") == [{"verdict": "needs-human-review"}]
    assert "error" in reply_to(INVALID, script)[0]


def test_a_flood_on_standard_error_does_no_harm():
    assert reply_to(INVALID, "yes | head -c 2000000 >&2") == [{"verdict": "should-implement"}]


def test_unspecified_input_is_not_written_to_files():
    assert reply_to({**VALID, "roster": 7}, "exit 1")[0]["error"] == "not-implemented"


def test_a_child_that_outlives_the_command_is_ended(lifeline):
    script, read = lifeline
    assert reply_to(INVALID, script) == [{"verdict": "should-implement"}]
    assert (read(), read()) == (b"\n", b"")


def test_an_interruption_ends_the_commands_that_are_running(lifeline):
    script, read = lifeline
    with pytest.raises(KeyboardInterrupt), connected(f"{script}; wait") as connection:
        connection.exchange(CLAIM, [[INVALID]] * 5)
        assert read()
        raise KeyboardInterrupt
    assert b"" in (read(), read())
