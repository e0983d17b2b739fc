"""What goes wrong around a run costs neither its reports nor a traceback."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests_support.processes import survivors, wait_until
from tests_support.samples import HALF_APPROVES, TIE, adapter, miscounts, tallies

INVARIANTS = (
    "reversing the votes or the participants never changes an outcome",
    "renaming the participants never changes an outcome",
    "the three counts of a tally add up to the votes given",
)
SOME_WORK = [word for name in INVARIANTS for word in ("--check", name)]


def command(*words, **streams):
    return subprocess.run(["quorumkit", *words], stderr=subprocess.PIPE, text=True, **streams)


def kills_its_worker(when):
    return f"""
    import os, pathlib, signal
    def change(step, result):
        if step["op"] == "tally" and os.getppid() != {os.getpid()} and {when}:
            pathlib.Path("killed").touch()
            os.kill(os.getppid(), signal.SIGKILL)
        return result
    """


def test_workers_give_the_report_of_one_process(kit):
    options = (
        *adapter(HALF_APPROVES),
        *SOME_WORK,
        "--check",
        "a quorum that is met gives the same outcome as no quorum",
    )
    alone, together = (kit("run", *options, "--jobs", jobs).report for jobs in (1, 3))
    assert alone == together


def test_no_worker_is_forked(kit, monkeypatch):
    monkeypatch.delattr(os, "fork")
    assert kit("run", *SOME_WORK, "--jobs", 2).status == 0


def test_the_check_of_a_killed_worker_is_run_again(kit):
    change = kills_its_worker("not os.path.exists('killed')")
    run = kit("run", *adapter(change), *SOME_WORK, "--jobs", 2)
    assert (run.status, {run.statuses[name] for name in INVARIANTS}) == (0, {"pass"})
    assert "A worker process was killed by signal 9" in run.out


def test_a_check_that_kills_two_workers_is_not_run_and_blocks(kit):
    run = kit("run", *adapter(kills_its_worker("True")), *SOME_WORK, "--jobs", 2, "--report=j.xml")
    assert (run.status, run.report["verdict"]) == (1, "partial")
    assert [run.statuses[name] for name in INVARIANTS] == ["pass", "pass", "skip"]
    assert f"Not run: {INVARIANTS[2]!r}" in run.out
    assert "<error " in Path("j.xml").read_text()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_killed_kit_leaves_no_worker_and_no_adapter(kit, jobs):
    change = """
    import os, signal, subprocess, time
    def change(step, result):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = subprocess.Popen(["sleep", "300"])
        print(os.getpid(), os.getppid(), child.pid, file=open("pids", "a"), flush=True)
        time.sleep(300)
    """
    words = ["quorumkit", "run", *adapter(change), *SOME_WORK, f"--jobs={jobs}", "--timeout=299"]
    with subprocess.Popen(words) as process:
        wait_until(lambda: Path("pids").exists() and Path("pids").read_text().count("\n") == jobs)
        process.kill()
    wait_until(lambda: survivors() == [])


@pytest.mark.parametrize(
    "option",
    [
        ("--report", "file/report.json"),
        ("--save-failures", "file/failures"),
        ("--update-baseline", "--baseline", "file/known.yaml"),
    ],
)
def test_a_path_that_cannot_be_written_is_found_before_the_run(kit, option):
    Path("file").touch()
    run = kit("run", "--exec", "no-such-program", *option)
    assert (run.status, "cannot be written" in run.err) == (2, True)


@pytest.mark.parametrize(
    "option", [("--report", "out/r.html"), ("--update-baseline", "--baseline", "out/known.yaml")]
)
def test_a_path_that_goes_bad_during_the_run_costs_no_other_report(kit, option):
    change = "open('out', 'w').close()\ndef change(step, result): return result"
    run = kit("run", *adapter(change), *tallies("ada"), *option)
    assert (run.status > 0, run.statuses) == (True, {"ada": "pass"})
    assert "cannot be written" in run.out + run.err


@pytest.mark.parametrize(
    ("failing", "status"),
    [
        (("run", "--exec", "no-such-program"), 3),
        (("run", "--check", "no such check"), 2),
        (("run", "--baseline", "missing.yaml"), 2),
        (("merge", "missing.json"), 2),
        (("render", "missing.json"), 2),
    ],
)
def test_a_command_that_fails_leaves_no_earlier_green_report(kit, failing, status):
    kit("run", *tallies("ada"), "--report", "junit.xml")
    assert Path("junit.xml").exists()
    assert kit(*failing, "--report", "junit.xml").status == status
    assert not Path("junit.xml").exists()


def test_a_report_never_replaces_the_baseline(kit):
    Path("known.json").write_text("{}")
    run = kit("run", *tallies("ada"), "--baseline", "known.json", "--report", "known.json")
    assert (run.status, Path("known.json").read_text()) == (2, "{}")


@pytest.mark.parametrize(
    "words",
    [("run", "--check", TIE, "--report", "r.json"), ("list",), ("schema", "report"), ("-h",)],
)
def test_a_full_standard_output_is_one_line_and_costs_no_report(kit, words):
    with Path("/dev/full").open("w") as full:
        done = command(*words, stdout=full)
    said = "quorumkit: standard output cannot be written: No space left on device\n"
    assert (done.returncode, done.stderr) == (2, said)
    assert Path("r.json").exists() == ("r.json" in words)


def test_file_names_in_latin_1_are_no_trouble(kit):
    name = os.fsdecode("café".encode("latin-1"))
    adapter(miscounts("bo"))
    tallies("ada", "bo")
    Path("sample.py").rename(f"{name}.py")
    Path("tallies.yaml").rename(f"{name}.yaml")
    reports = [f"--report={name}.{ending}" for ending in ("json", "html", "md", "xml", "svg")]
    options = ["--exec", f"python {name}.py", "--no-builtin", "--fixtures", f"{name}.yaml"]
    options += ["--baseline", f"{name}-known.yaml", "--update-baseline"]
    for words in (["run", *options, *reports], ["matrix", f"{name}.json", "-o", "m.html"]):
        done = command(*words, stdout=subprocess.DEVNULL)
        assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(Path(f"{name}.json").read_text())["checks"]["bo"]["status"] == "known"


def test_windows_is_refused_in_one_line(kit, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    outcome = kit("list")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert "Windows is not supported" in outcome.err


def test_trying_a_path_leaves_nothing_behind(kit):
    kit("run", "--exec", "no-such-program", "--report", "out/r.json", "--save-failures", "saved")
    assert list(Path().iterdir()) == []
