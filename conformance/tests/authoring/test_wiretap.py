import shlex
import sys
from pathlib import Path

import pytest

from tests_support.counter import counter
from tests_support.samples import adapter, tallies, with_rows
from tests_support.web_server import serving

HELLO = (
    b'{ "protocol": 1.0, "implementation": {"name": "x"}, "profiles": {"threshold": {}}, "y": 0}'
)
TOKEN = "s3cr3t/t0ken"


def answering(hello, reply):
    """An adapter that writes these bytes, and keeps what it reads in the file `read`."""
    Path("canned.py").write_text(
        "import os, sys\n"
        "with open('read', 'wb') as read:\n"
        f"    for answer in {[hello, reply]!r}:\n"
        "        read.write(sys.stdin.buffer.readline())\n"
        "        os.write(1, answer)\n"
        "sys.exit('the last words')\n"
    )
    return "--exec", shlex.join([sys.executable, "-S", "canned.py"])


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (b'{"results": [{"approve": 1.0}],  "id": 1}\r\n', '[{"approve": 1.0}],  "id": 1}\\x0d\n'),
        (b'DEBUG \x1b[2J\n{"id": 1}\n', '  < DEBUG \\x1b[2J\n  < {"id": 1}\n'),
        (b'{"id": 9, "x": "\xff\xef\xbb\xbf"}\n', '  < {"id": 9, "x": "\\xff\\xef\\xbb\\xbf"}\n'),
        (b'{"id": 1', '  < {"id": 1\n  (no newline at the end)\n'),
        (b"", "  (no reply)\nIts standard error ends:\n  | the last words\n"),
        (b"x" * 50_007 + b"\n", "x\n  (7 more characters not shown)\n"),
    ],
    ids=range(6),
)
def test_a_process_is_shown_byte_for_byte(kit, reply, shown):
    printed = kit("explain", "ada", *answering(HELLO + b"\n", reply), *tallies("ada")).out
    sent = [line[4:] for line in printed.splitlines() if line.startswith("  > ")]
    assert sent == Path("read").read_text().splitlines()
    assert f"  < {HELLO.decode()}\n" in printed and shown in printed


def test_a_hello_that_is_refused_is_shown(kit):
    outcome = kit("explain", "ada", *answering(b"Listening\n", b""), *tallies("ada"))
    assert outcome.status == 3 and "  < Listening\n" in outcome.out


def test_a_late_failure_is_shown_with_its_own_id(kit):
    printed = kit("explain", "counts", *counter("e"), *with_rows(*"abcdef")).out
    assert '  < {"id": 5, "results": [{"approve": 2,' in printed
    assert '"id":4' not in printed and "(2 more requests not shown)" in printed


def test_a_python_object_is_shown_as_its_host_writes_it(kit):
    adapter("def change(step, result): raise KeyError('lost')")
    printed = kit("explain", "ada", "--python", "sample:Adapter", *tallies("ada")).out
    (fault,) = [line for line in printed.splitlines() if line.startswith('  < {"id"')]
    assert "KeyError" in fault and "the implementation crashed" not in fault


@pytest.mark.parametrize("status", [200, 500])
def test_a_malformed_body_is_shown_without_its_secret(kit, status):
    body = f"<h1>\xff\n{TOKEN} {TOKEN.replace('/', '%2F')}</h1>".encode("latin-1")
    with serving() as server:
        server.on("ada", lambda handler: handler.send(status, body))
        options = ("--url", server.url, "--header", f"Authorization: Bearer {TOKEN}")
        printed = kit("explain", "ada", *options, *tallies("ada")).out
    assert "  < <h1>\\xff\n  < *** ***</h1>\n" in printed and "s3cr3t" not in printed
    assert ("  (status 500)\n" in printed) == (status == 500)
