import json
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from subprocess import PIPE
from urllib.parse import urlsplit

import pytest

from _quorumkit_common.lines import MAX_MESSAGE

SERVE = [sys.executable, "-m", "quorumkit_reference", "serve"]
HELLO = '{"cmd": "hello", "protocol": 1}'


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([*SERVE, "--http", "--port", "0"], stdout=PIPE, stderr=PIPE) as server:
        yield urlsplit(server.stdout.readline().decode().strip())
        server.terminate()
        assert server.stderr.read() == b""


@pytest.fixture
def client(url):
    with closing(HTTPConnection(url.netloc, timeout=60)) as client:
        yield client


def exchange(client, body=None, *, method="POST", headers=None):
    client.request(method, "/", body, headers or {})
    response = client.getresponse()
    return response.status, json.loads(response.read())


def test_it_listens_on_loopback(url):
    assert url.hostname == "127.0.0.1"


def test_one_connection_carries_many_messages_even_after_a_bad_one(client):
    status, reply = exchange(client, "hello")
    connection = client.sock
    assert (status, reply["fault"][:8]) == (400, "not JSON")
    message = {"cmd": "run", "id": 7, "profile": "quorum", "steps": [{"op": "audit_list"}]}
    assert exchange(client, json.dumps(message)) == (200, {"id": 7, "results": [{"records": []}]})
    assert client.sock is connection is not None


def test_an_idle_client_holds_up_no_other(client, url):
    exchange(client, HELLO)
    with closing(HTTPConnection(url.netloc, timeout=60)) as other:
        assert exchange(other, HELLO)[1]["implementation"]["name"] == "quorumkit-reference"


@pytest.mark.parametrize(
    ("method", "headers", "status", "cause"),
    [
        ("POST", {"Content-Length": str(MAX_MESSAGE + 1)}, 413, "limit of 32 MiB"),
        ("POST", {"Content-Length": "9" * 5000}, 413, "limit of 32 MiB"),
        ("POST", {"Content-Length": "-1"}, 411, "Content-Length"),
        ("POST", {"Transfer-Encoding": "chunked"}, 411, "Content-Length"),
        ("GET", {}, 405, "POST"),
    ],
)
def test_a_request_is_refused_before_its_body_is_read(client, method, headers, status, cause):
    got, reply = exchange(client, method=method, headers=headers)
    assert got == status
    assert cause in reply["fault"]


def test_a_port_in_use_is_one_line(url):
    command = [*SERVE, "--http", "--port", str(url.port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert line.startswith(f"error: cannot listen on 127.0.0.1, port {url.port}")
