"""A flood or a hang on a long timer is one finding, and a long scenario gets the time it needs."""

import json
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from quorumkit._kit.matching import differences
from quorumkit.plugin import Shape
from tests_support import timers
from tests_support.web_server import serving

FLOODING = "no heartbeat comes before an interval of 60 days is over"
EARLY = "a heartbeat with an interval of weeks does not beat at once"


@contextmanager
def reaching(option, name):
    command = [sys.executable, "-B", timers.__file__, name]
    if option == "--url":
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*command, "--http"], text=True, **pipes) as server:
            try:
                yield server.stdout.readline().strip()
            finally:
                server.kill()
    else:
        yield shlex.join(command) if option == "--exec" else f"{timers.__file__}:{name}"


@pytest.mark.parametrize(
    ("option", "name", "said"),
    [
        ("--exec", "Floods", "expected nothing"),
        ("--exec", "NeverEndsItsReply", "limit of 32 MiB"),
        ("--exec", "IsKilledForItsMemory", "killed by signal 9"),
        ("--python", "FloodsPastTheLimit", "limit of 32 MiB"),
        ("--python", "RunsOutOfMemory", "MemoryError"),
        ("--python", "Hangs", "no answer in 2 s"),
        ("--url", "NeverEndsItsReply", "limit of 32 MiB"),
        ("--url", "Hangs", "no whole answer in 2 s"),
    ],
)
def test_a_breakdown_on_a_long_timer_is_one_cause_and_the_rest_is_judged(kit, option, name, said):
    selection = "--profile", "sensor", "--depth", "fixtures"
    with reaching(option, name) as target:
        run = kit("run", option, target, *selection, "--timeout", 2 if name == "Hangs" else 60)
    checks = run.report["checks"]
    [cause] = run.report["causes"]
    assert (run.status, cause["requirements"], cause["checks"][0]) == (1, ["SEN-32"], EARLY)
    assert run.requirements("fail", "error") == {"SEN-32"}
    assert said in checks[FLOODING]["failures"][0]["message"]
    assert "not reached" not in {check.get("reason") for check in checks.values()}
    assert len(json.dumps([checks[each] for each in cause["checks"]])) < 50_000


def test_only_the_start_of_a_flood_is_described():
    assert len(list(differences([[1]], [[1]] * 100_000, Shape()))) == 1000


SLOW = """
import time

class Adapter:
    def hello(self):
        return {"implementation": {"name": "slow"}, "profiles": {"threshold": {}}}

    def run(self, profile, steps):
        time.sleep(len(steps) / 2000)
        return [{"approve": 1}] * len(steps)
"""


@pytest.fixture
def short_and_long(kit):
    """Options for a scenario of 1 step and one of 4,000, which takes longer than the time-out."""
    step = {"op": "tally", "votes": [{"voter": "ada", "vote": "approve"}]}

    def scenario(length):
        check = {"check": f"{length} steps", "requirements": ["THR-1"], "expect": {"approve": 1}}
        return {"title": "Tallies", "steps": [*[step] * (length - 1), {**step, "checks": [check]}]}

    document = {"profile": "threshold", "scenarios": [scenario(1), scenario(4000)]}
    Path("long.json").write_text(json.dumps(document))
    return "--no-builtin", "--fixtures", "long.json", "--timeout", "1.5"


def test_a_slow_process_gets_more_time_for_a_long_scenario(kit, short_and_long):
    Path("slow.py").write_text(SLOW)
    run = kit("run", "--python", "slow.py:Adapter", *short_and_long)
    assert run.statuses == {"1 steps": "pass", "4000 steps": "pass"}
    assert "kept its replies back" not in run.out


def test_so_does_a_slow_server(kit, short_and_long):
    def slowly(handler):
        steps = handler.message["steps"]
        time.sleep(len(steps) / 2000)
        reply = {"id": handler.message["id"], "results": [{"approve": 1}] * len(steps)}
        handler.send(200, json.dumps(reply).encode())

    with serving() as server:
        server.on("ada", slowly)
        run = kit("run", "--url", server.url, *short_and_long)
    assert run.statuses == {"1 steps": "pass", "4000 steps": "pass"}
