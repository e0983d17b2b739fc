import contextlib
import email.utils
import gzip
import html
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from click.testing import CliRunner

from quorumkit._kit.cli import main
from quorumkit._kit.errors import AdapterDidNotStart
from quorumkit._kit.session import Session
from quorumkit._kit.transports import Claim, Crash
from quorumkit._kit.transports import http as http_transport
from quorumkit._kit.transports.http import HttpTransport
from tests_support.samples import tallies
from tests_support.web_server import PATIENCE, Handler, serving

TOKEN = "s3cr3t-t0ken"
CLAIM = Claim("threshold", frozenset(), {})
VOTERS = [f"v{number}" for number in range(30)]
BOTH_WIDTHS = pytest.mark.parametrize("jobs", [1, 4])


@pytest.fixture(params=["http", "https"])
def server(request, tmp_path, monkeypatch):
    certificate = tmp_path / "certificate.pem"
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with serving(certificate if request.param == "https" else None) as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    """The waits on Retry-After, which are recorded and take no time."""
    waits = []
    clock = SimpleNamespace(sleep=waits.append, monotonic=time.monotonic)
    monkeypatch.setattr(http_transport, "time", clock)
    return waits


def scenarios(voters):
    return [[{"op": "tally", "votes": [{"voter": voter, "vote": "approve"}]}] for voter in voters]


def outcomes(web, voters):
    """For each scenario up to the first crash, the voter that its reply names."""
    with Session(web) as session:
        replies = list(session.run(CLAIM, scenarios(voters)))
    return [reply if isinstance(reply, Crash) else reply[0]["voter"] for reply in replies]


def slow_headers(handler, start=b"HTTP/1.1 200 OK\r\nX-Padding: "):
    handler.wfile.write(start)
    for _ in range(10 * PATIENCE):
        handler.wfile.write(b" ")
        time.sleep(0.1)
    handler.wfile.write(b"\r\n\r\n")
    handler.server.dripped_to_the_end = True


def slow_body(handler):
    slow_headers(handler, b"HTTP/1.0 200 OK\r\n\r\n" + handler.reply())


def cut_short(handler):
    handler.send(200, b'{"id"', Content_Length=100)
    handler.drop()


def a_huge_body_once_inflated(handler):
    handler.send(200, gzip.compress(b" " * 2**26, 1), Content_Encoding="gzip")


def a_wrong_encoding(handler):
    handler.send(200, handler.reply(), Content_Encoding="gzip")


def a_repeated_key(handler):
    handler.send(200, handler.reply().replace(b'"approve"', b'"approve": 0, "approve"'))


def busy(status=429, **headers):
    return lambda handler: handler.send(status, b"busy", **headers)


def an_error_status(handler):
    handler.send(500, f"failed for {handler.headers['Authorization']}".encode())


def a_redirect(handler):
    handler.send(307, b"", Location="/elsewhere")


def a_huge_body(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
    for _ in range(64):
        handler.wfile.write(b" " * 2**20)


@pytest.mark.parametrize(
    ("misbehave", "said"),
    [
        (slow_headers, "no whole answer in 1 s"),
        (slow_body, "no whole answer in 1 s"),
        (cut_short, "cut short"),
        (an_error_status, "status 500: 'failed for ***'"),
        (a_redirect, "Redirects are not followed"),
        (a_huge_body, "limit of 32 MiB"),
        (a_huge_body_once_inflated, "limit of 32 MiB"),
        (a_wrong_encoding, "as Content-Encoding says"),
        (a_repeated_key, "repeats the key 'approve'"),
        (Handler.drop, "the connection failed"),
        (busy(429), "status 429"),
        (busy(503, Retry_After="soon"), "status 503"),
        (busy(500, Retry_After=1), "status 500"),
        (busy(503, Retry_After=3600), "for at most 60 s"),
    ],
)
def test_a_bad_response_is_an_error_of_its_scenario_alone(kit, server, misbehave, said):
    server.on("boom", misbehave)
    header = ("--header", f"Authorization: Bearer {TOKEN}")
    run = kit("run", "--url", server.url, *header, "--timeout", 1, *tallies("ada", "boom", "cy"))
    assert run.statuses == {"ada": "pass", "boom": "error", "cy": "pass"}
    assert said in " ".join(run.out.split())
    assert set(server.seen) == {("/kit", f"Bearer {TOKEN}")}
    assert TOKEN not in run.out + run.err + Path("last.json").read_text()
    assert not server.dripped_to_the_end


def test_a_login_and_a_query_are_sent_and_not_reported(kit, server):
    url = server.url.replace("//", f"//ada:{TOKEN}@") + f"?key={TOKEN}"
    run = kit("run", "--url", url, *tallies("ada"))
    assert server.seen[0] == (f"/kit?key={TOKEN}", "Basic YWRhOnMzY3IzdC10MGtlbg==")
    assert run.report["run"]["command"][2:4] == ["--url", server.url]


def test_a_header_can_come_from_the_environment(kit, server, monkeypatch):
    monkeypatch.setenv("QUORUMKIT_HEADER", f"Authorization: Bearer {TOKEN}")
    kit("run", "--url", server.url, *tallies("ada"))
    assert server.seen[0][1] == f"Bearer {TOKEN}"


def test_a_refused_connection_exits_3(kit):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        run = kit("run", "--url", f"http://127.0.0.1:{unheard.getsockname()[1]}", *tallies("ada"))
    assert run.status == 3
    assert "refused" in run.err


@pytest.mark.parametrize(
    "url", ["localhost:80", "file:///x", "http://", "http://127.0.0.1:port", "http://127.0.0.1 /"]
)
def test_what_is_no_web_address_is_wrong_usage(kit, url):
    assert kit("run", "--url", url, *tallies("ada")).status == 2


def test_a_malformed_header_is_refused_without_being_shown(kit, server):
    run = kit("run", "--url", server.url, "--header", f"Bearer {TOKEN}", *tallies("ada"))
    assert run.status == 2
    assert TOKEN not in run.err


def test_no_proxy_is_used(server, monkeypatch):
    with serving() as proxy:
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert outcomes(HttpTransport(server.url, [], PATIENCE), ["ada"]) == ["ada"]
    assert proxy.connections == 0


def test_a_certificate_that_is_not_trusted_is_refused(tmp_path):
    with serving(tmp_path / "certificate.pem") as server:
        web = HttpTransport(server.url, [], PATIENCE)
        with pytest.raises(AdapterDidNotStart, match="certificate verify failed"):
            web.connect()


def test_a_compressed_reply_is_read(server):
    server.behave = lambda h: h.send(200, gzip.compress(h.reply()), Content_Encoding="gzip")
    assert outcomes(HttpTransport(server.url, [], PATIENCE), ["ada"]) == ["ada"]


def test_the_client_is_imported_only_for_a_url(tmp_path):
    words = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from quorumkit._kit.cli import main; main()",
    ]
    words += ["run", "--profile", "threshold", "--depth", "fixtures"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0
    assert "quorumkit._kit.transports.wire" in done.stderr and "urllib3" not in done.stderr


@BOTH_WIDTHS
def test_a_crash_on_every_tenth_request_is_an_error(server, jobs):
    server.behave = lambda handler: handler.answer() if handler.number % 10 else handler.drop()
    web = HttpTransport(server.url, [], PATIENCE, jobs)
    *answered, last = outcomes(web, VOTERS)
    assert answered == VOTERS[: len(answered)]
    assert last.kind == "crash"


def test_one_crash_on_a_new_connection_is_an_error_though_it_never_recurs(kit, server):
    def behave(handler):
        if handler.number != 3:
            handler.send(200, handler.reply(), Connection="close")
        handler.drop()

    server.behave = behave
    run = kit("run", "--url", server.url, *tallies("ada", "bo", "cy"))
    assert run.statuses == {"ada": "pass", "bo": "error", "cy": "pass"}


def test_a_close_that_is_seen_before_sending_is_harmless(server):
    server.behave = lambda handler: (handler.answer(), handler.drop())
    web = HttpTransport(server.url, [], PATIENCE)
    with contextlib.closing(web.connect()) as connection:
        for steps in scenarios(["ada", "bo"]):
            assert server.closed.acquire(timeout=PATIENCE)
            assert len(list(connection.exchange(CLAIM, [steps]))) == 1
    assert (server.voters, web.notes) == ([None, "ada", "bo"], [])


@BOTH_WIDTHS
@pytest.mark.parametrize("close", [Handler.drop, busy(408, Connection="close")])
def test_a_close_that_crosses_a_request_is_noted_and_not_blamed(server, close, jobs):
    server.behave = lambda handler: close(handler) if handler.earlier else handler.answer()
    web = HttpTransport(server.url, [], PATIENCE, jobs)
    assert outcomes(web, VOTERS) == VOTERS
    (note,) = web.notes
    assert "closed a reused connection" in note


@BOTH_WIDTHS
def test_a_server_may_close_after_each_reply_without_saying_so(server, jobs):
    server.behave = lambda handler: (handler.answer(), handler.drop())
    assert outcomes(HttpTransport(server.url, [], PATIENCE, jobs), VOTERS) == VOTERS


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("number", [1, 2], ids=["hello", "run"])
def test_a_busy_server_is_waited_for(server, waits, status, number):
    refuse = busy(status, Retry_After=7)
    server.behave = lambda handler: (refuse if handler.number == number else Handler.answer)(
        handler
    )
    web = HttpTransport(server.url, [], PATIENCE)
    assert outcomes(web, ["ada", "bo"]) == ["ada", "bo"]
    assert waits == [7]
    (note,) = web.notes
    assert "Retry-After" in note


def test_a_wait_until_a_date_does_not_count_against_the_time_out(server):
    until = int(time.time()) + 3
    refuse = busy(Retry_After=email.utils.formatdate(until, usegmt=True))
    server.on("ada", lambda handler: (refuse if time.time() < until else Handler.answer)(handler))
    assert outcomes(HttpTransport(server.url, [], 1.5), ["ada"]) == ["ada"]
    assert server.voters.count("ada") <= 3


def test_requests_in_flight_together_share_one_wait(server, waits):
    refuse = busy(Retry_After=5)
    server.behave = lambda h: (refuse if server.voters.count(h.voter) == 1 else Handler.answer)(h)
    assert outcomes(HttpTransport(server.url, [], PATIENCE, 4), VOTERS[:4]) == VOTERS[:4]
    assert waits == [5, 5]  # The first is for `hello`.


@pytest.mark.parametrize("seconds", [0, 1, 25])
def test_a_server_that_is_always_busy_costs_a_run_one_minute_at_most(kit, waits, seconds):
    with serving() as server:
        refuse = busy(Retry_After=seconds)
        server.behave = lambda handler: refuse(handler) if handler.voter else handler.answer()
        run = kit("run", "--url", server.url, *tallies("ada", "bo", "cy"))
    assert set(run.statuses.values()) == {"error"}
    assert 50 <= sum(waits) <= 60.001


def test_a_reply_that_holds_a_secret_is_judged_as_it_was_sent(server):
    web = HttpTransport(
        server.url, ["X-Tenant: acme-1", f"Authorization: Bearer {TOKEN}"], PATIENCE
    )
    assert outcomes(web, ["acme-1", TOKEN]) == ["acme-1", TOKEN]
    assert set(web.traits.secrets) == {"acme-1", TOKEN, f"Bearer {TOKEN}"}


def test_each_part_of_a_url_or_cookie_that_may_be_echoed_is_a_secret():
    url = "http://ada:pass%40word@127.0.0.1/?key=a%2Fb+cdef"
    secrets = HttpTransport(url, ["Cookie: a=first-1; b=second-2"], 1).traits.secrets
    assert {"pass@word", "a/b cdef", "a%2Fb+cdef", "first-1", "second-2"} <= set(secrets)


ODD_TOKEN = "Zq9/Zq9+Zq9&Zq9="


@pytest.mark.parametrize(
    "spelt",
    [
        ODD_TOKEN,
        ODD_TOKEN.replace("/", "\\/").replace("+", "\\u002B"),
        quote(ODD_TOKEN, ""),
        html.escape(ODD_TOKEN),
    ],
)
@pytest.mark.parametrize(
    ("status", "frame", "cut"),
    [
        (500, "%s", 200),
        (None, "%s\r\n", 200),
        (200, "%s", 160),
        (200, '{"id": 1, "log": "%s"}', 142),
        (200, '{"id": 1, "results": "%s"}', 138),
        (200, '{"id": 1, "fault": "%s"}', 2000),
        (200, '{"id": 1, "fault": {"a": "%s"}}', 1993),
        (200, '{"id": 1, "%s": 1, "%s": 1}', 160),
    ],
)
def test_no_breakdown_shows_a_secret_even_where_its_text_is_cut(status, frame, cut, spelt):
    body = frame.replace("%s", "." * (cut - 8) + spelt).encode()
    with serving() as server:
        server.on("ada", lambda h: h.send(status, body) if status else h.wfile.write(body))
        (crash,) = outcomes(
            HttpTransport(server.url, [f"X-Api-Key: {ODD_TOKEN}"], PATIENCE), ["ada"]
        )
    assert "***" in str(crash) and "Zq9" not in str(crash)


def test_a_bad_hello_shows_no_secret(server):
    server.on(None, lambda handler: handler.send(200, f"who is {TOKEN}?".encode()))
    with pytest.raises(AdapterDidNotStart, match=r"who is \*\*\*\?"):
        HttpTransport(server.url, [f"Authorization: Bearer {TOKEN}"], PATIENCE).connect()


def test_one_job_uses_one_socket_for_every_connection(server):
    server.single_threaded = True
    web = HttpTransport(server.url, [], PATIENCE)
    with contextlib.closing(web.connect()):
        assert outcomes(web, VOTERS) == VOTERS
    assert (server.connections, web.notes) == (1, [])


def test_jobs_are_in_flight_together_and_answered_in_order(server):
    together = threading.Barrier(5, timeout=PATIENCE)
    server.behave = lambda handler: (handler.voter and together.wait(), handler.answer())
    web = HttpTransport(server.url, [], PATIENCE, 5)
    assert outcomes(web, VOTERS) == VOTERS
    assert (server.connections, web.notes, web.traits.parallel) == (5, [], False)


def test_a_single_threaded_server_is_not_blamed_for_jobs(server):
    server.single_threaded = True
    web = HttpTransport(server.url, [], 2, 4)
    assert outcomes(web, VOTERS) == VOTERS
    (note,) = web.notes
    assert "one at a time" in note


@pytest.mark.parametrize(
    ("misbehave", "kind"), [(Handler.drop, "crash"), (Handler.hang, "hang"), (busy(), "protocol")]
)
def test_among_jobs_the_right_scenario_is_blamed(server, misbehave, kind):
    server.on("v6", misbehave)
    *answered, last = outcomes(HttpTransport(server.url, [], 1, 4), VOTERS)
    assert (answered, last.kind) == (VOTERS[:6], kind)


def test_a_connection_made_between_two_replies_disturbs_no_job(server):
    web = HttpTransport(server.url, [], PATIENCE, 4)
    with contextlib.closing(web.connect()) as connection:
        for voter, reply in zip(
            VOTERS[:6], connection.exchange(CLAIM, scenarios(VOTERS)), strict=False
        ):
            assert (reply[0]["voter"], outcomes(web, ["ada"])) == (voter, ["ada"])
    assert web.notes == []


@pytest.fixture
def ctrl_c():
    """A test run in the background inherits a SIGINT that is ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    signal.signal(signal.SIGINT, previous)


@BOTH_WIDTHS
@pytest.mark.parametrize("misbehave", [Handler.hang, busy(Retry_After=PATIENCE)])
def test_ctrl_c_ends_a_wait_and_close_leaves_no_thread_or_socket(server, ctrl_c, misbehave, jobs):
    def interrupt(handler):
        ctrl_c.start()
        misbehave(handler)

    server.on("v1", interrupt)
    with pytest.raises(KeyboardInterrupt):
        outcomes(HttpTransport(server.url, [], PATIENCE, jobs), VOTERS)
    assert server.voters.count("v1") == 1
    assert_nothing_is_left(server)


def test_close_ends_the_requests_that_are_in_flight(server):
    server.behave = lambda h: h.answer() if h.voter in (None, "v0") else h.hang()
    connection = HttpTransport(server.url, [], PATIENCE, 4).connect()
    replies = connection.exchange(CLAIM, scenarios(VOTERS))
    assert next(replies)[0]["voter"] == "v0"
    connection.close()
    assert_nothing_is_left(server)


def assert_nothing_is_left(server):
    assert not [thread for thread in threading.enumerate() if thread.name == "watchdog"]
    for _ in range(server.connections):
        assert server.closed.acquire(timeout=PATIENCE / 2)


def test_a_secret_that_is_echoed_in_results_or_hello_is_in_no_report(kit, server):
    def echo(handler):
        said = f"{'x' * 290}{handler.headers['Authorization']}"
        if handler.voter is None:
            profiles = {"threshold": {"features": [said[190:]], "omits": [said[100:]]}}
            reply = {"protocol": 1, "implementation": {"name": said[100:]}, "profiles": profiles}
        else:
            reply = {"id": handler.message["id"], "results": [{"approve": said, said: 1}]}
        handler.send(200, json.dumps(reply).encode())

    server.behave = echo
    options = ("--url", server.url, "--header", f"Authorization: {TOKEN}", *tallies("ada"))
    run = kit("run", *options, "--baseline", "known.yaml", "--update-baseline", "--verbose")
    shown = run.out + json.dumps(run.report) + Path("known.yaml").read_text()
    shown += kit("explain", "ada", *options).out
    assert run.statuses == {"ada": "known"} and TOKEN[:6] not in shown


@pytest.mark.parametrize(("options", "connections"), [((), 1), (("--jobs", "3"), 3)])
def test_requests_go_at_once_only_when_jobs_is_given(kit, server, options, connections):
    words = ["run", "--url", server.url, *tallies(*VOTERS), *options]
    assert CliRunner().invoke(main, words).exit_code == 0
    assert server.connections == connections


def test_the_report_has_the_notes_of_the_transport(kit, server, waits):
    def busy_once(handler):
        handler.send(429, b"", Retry_After=1) if handler.number == 2 else handler.answer()

    server.behave = busy_once
    run = kit("run", "--url", server.url, *tallies("ada"))
    assert (run.status, "Retry-After" in run.report["notes"][0]) == (0, True)
