import contextlib
import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests_support.samples import tallies

HELLO = {"protocol": 1, "implementation": {"name": "web"}, "profiles": {"threshold": {}}}
TOKEN = "s3cr3t-t0ken"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(body)
        self.server.seen.append((self.path, self.headers["Authorization"]))
        if b"boom" in body:
            self.close_connection = True
            with contextlib.suppress(OSError):
                self.server.on_boom(self)
        else:
            reply = {"id": request["id"], "results": [{"approve": 1}]} if "id" in request else HELLO
            self.send(200, json.dumps(reply).encode())
            self.close_connection = self.server.hangs_up

    def send(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.hangs_up = [], False
        server.url = f"http://127.0.0.1:{server.server_port}/kit"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def slow(handler):
    for byte in b"HTTP/1.1 200 OK\r\nX-Padding: " + b"x" * 100:
        handler.wfile.write(bytes([byte]))
        time.sleep(0.1)


def cut_short(handler):
    handler.send(200, b'{"id"', **{"Content-Length": 100})


def an_error_status(handler):
    handler.send(500, f"failed for {handler.headers['Authorization']}".encode())


def a_redirect(handler):
    handler.send(307, b"", Location="/elsewhere")


def a_huge_body(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
    for _ in range(64):
        handler.wfile.write(b" " * 2**20)


def no_answer(handler):
    pass


@pytest.mark.parametrize(
    ("misbehave", "said"),
    [
        (slow, "no whole answer in 1 s"),
        (cut_short, "cut short"),
        (an_error_status, "status 500: 'failed for ***'"),
        (a_redirect, "Redirects are not followed"),
        (a_huge_body, "limit of 32 MiB"),
        (no_answer, "the connection failed"),
    ],
)
def test_a_bad_response_is_an_error_of_its_scenario_alone(kit, server, misbehave, said):
    server.on_boom = misbehave
    header = ("--header", f"Authorization: Bearer {TOKEN}")
    run = kit("run", "--url", server.url, *header, "--timeout", 1, *tallies("ada", "boom", "cy"))
    assert run.statuses == {"ada": "pass", "boom": "error", "cy": "pass"}
    assert said in " ".join(run.out.split())
    assert set(server.seen) == {("/kit", f"Bearer {TOKEN}")}
    assert TOKEN not in run.out + run.err + Path("last.json").read_text()


def test_a_login_and_a_query_are_sent_and_not_reported(kit, server):
    url = server.url.replace("//", f"//ada:{TOKEN}@") + f"?key={TOKEN}"
    run = kit("run", "--url", url, *tallies("ada"))
    assert server.seen[0] == (f"/kit?key={TOKEN}", "Basic YWRhOnMzY3IzdC10MGtlbg==")
    assert run.report["run"]["command"][2:4] == ["--url", server.url]


def test_a_header_can_come_from_the_environment(kit, server, monkeypatch):
    monkeypatch.setenv("QUORUMKIT_HEADER", f"Authorization: Bearer {TOKEN}")
    kit("run", "--url", server.url, *tallies("ada"))
    assert server.seen[0][1] == f"Bearer {TOKEN}"


def test_a_server_may_close_a_kept_connection(kit, server):
    server.hangs_up = True
    assert kit("run", "--url", server.url, *tallies("ada", "bo", "cy")).status == 0


def test_a_refused_connection_exits_3(kit):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        run = kit("run", "--url", f"http://127.0.0.1:{unheard.getsockname()[1]}", *tallies("ada"))
    assert run.status == 3
    assert "refused" in run.err


@pytest.mark.parametrize("url", ["localhost:80", "file:///x", "http://", "http://127.0.0.1:port"])
def test_what_is_no_web_address_is_wrong_usage(kit, url):
    assert kit("run", "--url", url, *tallies("ada")).status == 2


def test_a_malformed_header_is_refused_without_being_shown(kit, server):
    run = kit("run", "--url", server.url, "--header", f"Bearer {TOKEN}", *tallies("ada"))
    assert run.status == 2
    assert TOKEN not in run.err
