import subprocess
from pathlib import Path

import pytest

from quorumkit._kit.transports.secrets import shown_command
from tests_support.samples import adapter, tallies

FIXTURES = ("--depth", "fixtures")


def test_every_transport_gives_the_same_report(kit):
    serve = ["quorumkit-reference", "serve", "--http", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            transports = [(), ("--exec", "quorumkit-reference serve"), ("--url", url)]
            first, *others = [kit("run", *each, *FIXTURES).report for each in transports]
        finally:
            server.terminate()
    assert {check["status"] for check in first["checks"].values()} == {"pass", "skip"}
    for other in others:
        assert {**other, "run": None} == {**first, "run": None}


@pytest.mark.parametrize("target", ["sample:Adapter", "sample.py:Adapter", "sample:instance"])
def test_a_python_object_is_found_and_may_print(kit, target):
    adapter("print('importing', flush=True)\nchange = lambda step, result: print(step) or result")
    with Path("sample.py").open("a") as source:
        source.write("instance = Adapter()\n")
    assert kit("run", "--python", target, *tallies("ada")).statuses == {"ada": "pass"}


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import nowhere", "broken.py:1: ModuleNotFoundError: No module named 'nowhere'"),
        ("other = 1", "has no attribute 'it'"),
        ("it = 1", "needs the methods `hello` and `run`"),
    ],
)
def test_a_python_object_that_cannot_be_loaded_exits_3_with_no_traceback(kit, source, said):
    Path("broken.py").write_text(source)
    run = kit("run", "--python", "broken:it", *tallies("ada"))
    assert run.status == 3
    assert said in run.err and "Traceback" not in run.err


def test_a_time_out_holds_for_a_python_object(kit):
    adapter("def change(step, result):\n  while True: pass")
    run = kit("run", "--python", "sample:Adapter", "--timeout", 0.3, *tallies("ada"))
    assert run.statuses == {"ada": "error"}


def test_two_adapters_are_wrong_usage(kit):
    assert kit("run", "--exec", "a", "--python", "b:c", *tallies("ada")).status == 2


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("env API_TOKEN=abc node a.js", "env 'API_TOKEN=***' node a.js"),
        ("serve --api-key abc --port 1", "serve --api-key '***' --port 1"),
        ("serve --db=postgres://ada:abc@db/votes", "serve '--db=postgres://***@db/votes'"),
        ("serve --choice revote=void monkey=1", "serve --choice revote=void monkey=1"),
    ],
)
def test_a_secret_in_a_command_is_not_reported(words, shown):
    assert shown_command(words.split()) == shown
