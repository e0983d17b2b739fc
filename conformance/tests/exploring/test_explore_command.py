import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests_support.processes import wait_until
from tests_support.samples import adapter

MISCOUNTS = """
def change(step, result):
    return {**result, "approve": 7} if "approve" in result else result
"""
BREAKS_DOWN = """
def change(step, result):
    import os, time
    if step["op"] == "tally":
        {}
    return result
"""
FORMATS = [
    word for end in ("json", "html", "md", "xml", "svg") for word in ("--report", f"r.{end}")
]


def explore(*words):
    """In a process of its own, since the command tells Hypothesis where to keep its files."""
    done = subprocess.run(["quorumkit", "explore", *words], capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


def stored():
    return json.loads(Path("r.json").read_text())


def test_a_correct_adapter_exits_0_and_never_conforms(kit):
    done = explore(*adapter(), "--seconds", "0.5", *FORMATS)
    assert done.returncode == 0, done.stdout
    assert "a search cannot show that it conforms" in done.stdout
    assert f"of {stored()['totals']['steps']:,} steps" in done.stdout
    assert (stored()["verdict"], stored()["run"]["explored"]) == ("partial", "0.5 s")
    assert kit("render", "r.json", "--report", "again.svg").status == 0
    assert "partial" in Path("again.svg").read_text()
    assert [path.name for path in Path().glob(".*")] == [".quorumkit_cache"]
    assert Path(".quorumkit_cache/.gitignore").read_text() == "*\n"


def test_a_failure_is_saved_as_a_fixture_and_found_again_at_once(kit):
    faulty = (*adapter(MISCOUNTS), "--database", "kept")
    done = explore(*faulty, "--seconds", "4", "--seed", "1", "--save-failures", "saved", *FORMATS)
    assert done.returncode == 1, done.stdout
    assert [cause["requirements"] for cause in stored()["causes"]] == [["THR-1"]]
    assert "Run it alone: quorumkit explore --no-config --exec" in done.stdout
    assert not list(Path().glob(".*"))
    assert explore(*faulty, "--seconds", "0.000001").returncode == 1
    assert kit("lint", "saved").status == 0
    assert kit("run", *adapter(MISCOUNTS), "--no-builtin", "--fixtures", "saved").status == 1
    assert kit("run", *adapter(), "--no-builtin", "--fixtures", "saved").status == 0


@pytest.mark.parametrize("how", ["os._exit(3)", "time.sleep(60)"])
def test_a_crash_or_a_hang_is_an_error(kit, how):
    broken = adapter(BREAKS_DOWN.format(how))
    done = explore(*broken, "--seconds", "1", "--timeout", "1", "--report", "r.json")
    assert done.returncode == 1
    assert "error" in {check["status"] for check in stored()["checks"].values()}


def test_a_signal_ends_it_with_a_report(kit):
    started = adapter("def change(step, result): open('asked', 'w').close(); return result")
    command = ["quorumkit", "explore", *started, "--seconds", "600", "--report", "r.json"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        wait_until(Path("asked").exists)
        process.send_signal(signal.SIGTERM)
    assert (process.returncode, stored()["interrupted"]) == (143, True)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ((), "no adapter is named"),
        (("--seconds", "0"), "--seconds"),
        (("--seconds", "nan"), "number"),
    ],
)
def test_bad_usage_exits_2(kit, words, said):
    outcome = kit("explore", *words)
    assert (outcome.status, said in outcome.err) == (2, True)


def test_no_other_command_imports_hypothesis():
    code = (
        "import sys, quorumkit.plugin, quorumkit._kit.cli.run_and_report\n"
        "from quorumkit._kit.cli import main\n"
        "main(['--help'], standalone_mode=False)\n"
        "sys.exit('hypothesis' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
