import json
import os
import signal
import subprocess
import sys
from functools import partial
from subprocess import PIPE

import pytest

from _quorumkit_common.lines import MAX_MESSAGE
from quorumkit_reference.protocol.engine import Engine

SERVE = [sys.executable, "-m", "quorumkit_reference", "serve"]
HELLO = b'{"cmd": "hello", "protocol": 1}\n'
BUFFERED = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
UNRULY = """
import os
from _quorumkit_common.serving import serve

def run(profile, steps):
    if profile == "noisy":
        print("from print")
        os.write(1, b"from a library")
    if profile == "crash":
        raise KeyError("lost")
    odd = {"nan": [{"x": float("nan")}], "object": [{"x": object()}]}
    return odd.get(profile, [*steps, {"half an emoji": chr(0xD83D)}])

print("from start-up")
serve({"implementation": {"name": "unruly"}}, run)
"""


def request(id, profile, *steps):
    return json.dumps({"cmd": "run", "id": id, "profile": profile, "steps": steps}).encode() + b"\n"


def converse(command, data):
    done = subprocess.run(command, input=data, capture_output=True, env=BUFFERED, timeout=60)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


@pytest.fixture
def server():
    # A test run in the background would pass on its deafness to Ctrl-C.
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
    with subprocess.Popen(SERVE, env=BUFFERED, preexec_fn=hear_ctrl_c, **pipes) as process:
        process.stdin.write(HELLO)
        process.stdin.flush()
        # This returns only if a reply is flushed while the input is still open.
        assert json.loads(process.stdout.readline())["protocol"] == 1
        yield process
        process.kill()


def test_a_choice_that_two_profiles_have_goes_to_the_one_with_that_value():
    choices = Engine(["revote=void", "revote=replace"]).choices
    assert (choices["quorum"]["revote"], choices["motion"]["revote"]) == ("void", "replace")


def test_choices_are_declared_and_followed():
    options = ["--choice", "quorum:electorate=live", "--choice", "even-median=upper"]
    steps = [{"op": "init", "members": []}, {"op": "propose", "id": "p", "type": "t"}]
    (hello, reply), _ = converse([*SERVE, *options], HELLO + request(1, "quorum", *steps))
    assert list(hello["profiles"]) == ["threshold", "quorum", "assent", "sensor", "gate", "motion"]
    assert hello["profiles"]["gate"]["choices"]["even-median"] == "upper"
    assert reply["results"][1]["status"] == "pending"


def test_pipelined_requests_are_answered_in_order():
    data = b"".join(request(id, "threshold", {"op": "tally", "votes": []}) for id in range(3000))
    replies, _ = converse(SERVE, b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\n").rstrip())
    counts = {"approve": 0, "reject": 0, "abstain": 0}
    assert replies == [{"id": id, "results": [counts]} for id in range(3000)]


def test_a_bad_line_is_named_and_the_next_is_answered():
    causes = {
        b"hello": "line 1: not JSON",
        b'{"cmd": "run", "id": 1, "profile": "\xff", "steps": []}': "line 2: not JSON in UTF-8",
        b'{"cmd": "run", "id": 1}': "missing required field `profile`",
        b'{"cmd": "hello", "x": ' + b"[" * 100_000: "nested too deeply",
        b"x" * (MAX_MESSAGE + 200_000): "limit of 32 MiB",
    }
    (*faults, hello), errors = converse(SERVE, b"\n".join([*causes, HELLO]))
    for cause, reply in zip(causes.values(), faults, strict=True):
        assert cause in reply["fault"]
    assert (hello["protocol"], errors) == (1, "")


def test_nothing_that_an_implementation_does_spoils_the_wire():
    step = {"nothing": None}
    profiles = ["noisy", "crash", "nan", "object"]
    data = b"".join(request(id, profile, step) for id, profile in enumerate(profiles))
    (noisy, crash, nan, other), errors = converse([sys.executable, "-c", UNRULY], data)
    assert noisy == {"id": 0, "results": [step, {"half an emoji": "\ud83d"}]}
    assert (crash["id"], crash["fault"]) == (1, "KeyError: 'lost' (<string>:10)")
    assert "not JSON compliant" in nan["fault"]
    assert "unsupported" in other["fault"]
    assert errors == "from start-up\nfrom print\nfrom a library"


def test_a_closed_pipe_ends_it_quietly(server):
    server.stdout.close()
    server.stdin.write(HELLO)
    server.stdin.flush()
    assert (server.wait(60), server.stderr.read()) == (0, b"")


def test_ctrl_c_ends_it_quietly(server):
    server.send_signal(signal.SIGINT)
    assert (server.wait(60), server.stderr.read()) == (130, b"")
