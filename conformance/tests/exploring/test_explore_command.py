import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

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


@pytest.fixture(autouse=True)
def _hypothesis_at_home():
    yield
    set_hypothesis_home_dir(None)  # The command moves it for the whole process.


def stored():
    return json.loads(Path("r.json").read_text())


def test_a_correct_adapter_exits_0_and_never_conforms(kit):
    done = kit("explore", *adapter(), "--seconds", "0.1", *FORMATS)
    assert done.status == 0, done.out
    assert "a search cannot show that it conforms" in done.out
    assert f"of {stored()['totals']['steps']:,} steps" in done.out
    assert (stored()["verdict"], stored()["run"]["explored"]) == ("partial", "0.1 s")
    assert kit("render", "r.json", "--report", "again.svg").status == 0
    assert "partial" in Path("again.svg").read_text()


def test_a_failure_is_saved_as_a_fixture_and_kept_in_the_database(kit):
    faulty = (*adapter(MISCOUNTS), "--database", "kept")
    done = kit(
        "explore", *faulty, "--seconds", "0.1", "--seed", "1", "--save-failures", "saved", *FORMATS
    )
    assert done.status == 1, done.out
    assert [cause["requirements"] for cause in stored()["causes"]] == [["THR-1"]]
    assert "Run it alone: quorumkit explore --no-config --exec" in done.out
    assert not list(Path().glob(".*"))
    assert list(Path("kept").glob("threshold-*/*/*"))
    assert kit("lint", "saved").status == 0
    assert kit("run", *adapter(MISCOUNTS), "--no-builtin", "--fixtures", "saved").status == 1
    assert kit("run", *adapter(), "--no-builtin", "--fixtures", "saved").status == 0


@pytest.mark.parametrize("how", ["os._exit(3)", "time.sleep(60)"])
def test_a_crash_or_a_hang_is_an_error(kit, how):
    broken = adapter(BREAKS_DOWN.format(how))
    done = kit("explore", *broken, "--seconds", "0.1", "--timeout", "1", "--report", "r.json")
    assert done.status == 1
    assert "error" in {check["status"] for check in stored()["checks"].values()}


def test_a_signal_ends_it_with_a_report_and_no_stray_folder(kit):
    started = adapter("def change(step, result): open('asked', 'w').close(); return result")
    command = ["quorumkit", "explore", *started, "--seconds", "600", "--report", "r.json"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        wait_until(Path("asked").exists)
        process.send_signal(signal.SIGTERM)
    assert (process.returncode, stored()["interrupted"]) == (143, True)
    assert [path.name for path in Path().glob(".*")] == [".quorumkit_cache"]
    assert Path(".quorumkit_cache/.gitignore").read_text() == "*\n"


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
