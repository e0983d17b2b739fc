import json
import shlex
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests_support.processes import survivors, wait_until
from tests_support.samples import ROOT, adapter, tallies

VOTERS = ("ada", "bo", "boom", "cy", "di")


def misbehaving(name):
    script = ROOT / "conformance" / "tests" / "misbehaving" / f"{name}.py"
    return "--exec", shlex.join([sys.executable, "-B", str(script)]), "--timeout", "1.5"


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("crashes", "| the last words"),
        ("crashes_with_replies_in_its_buffer", "killed by signal 6"),
        ("reports_a_fault", "index out of range"),
        ("hangs", "no answer in 1.5 s"),
        ("stops_reading", "no answer in 1.5 s"),
        ("logs_on_standard_output", "Log to standard error"),
        ("prints_invalid_utf8", "not UTF-8"),
        ("prints_nan", "JSON has no NaN"),
        ("prints_an_endless_line", "limit of 32 MiB"),
        ("nests_deeply", "limit of 128 levels"),
        ("answers_with_the_wrong_id", "the id 999"),
        ("gives_too_few_results", "0 results for 1 steps"),
    ],
)
def test_the_scenario_to_blame_is_named_and_the_others_still_run(kit, name, said):
    run = kit("run", *misbehaving(name), *tallies(*VOTERS))
    assert run.statuses == dict.fromkeys(VOTERS, "pass") | {"boom": "error"}
    assert (run.status, run.report["verdict"]) == (1, "fails")
    assert said in " ".join(run.out.split())
    assert "\x1b" not in run.out
    assert survivors() == []


@pytest.mark.parametrize(
    "name",
    [
        "floods_standard_error",
        "ends_lines_with_crlf",
        "will_not_exit",
        "leaves_children_behind",
    ],
)
def test_bad_manners_with_right_answers_pass_and_leave_no_process(kit, name):
    run = kit("run", *misbehaving(name), *tallies(*VOTERS))
    assert (run.status, set(run.statuses.values())) == (0, {"pass"})
    wait_until(lambda: survivors() == [])


@pytest.mark.parametrize("name", ["starts_slowly_and_hangs_once", "is_slow_and_hangs_once"])
def test_a_hang_that_does_not_recur_is_not_put_down_to_slowness(kit, name):
    run = kit("run", *misbehaving(name), *tallies(*VOTERS))
    assert (run.status, run.statuses["boom"]) == (1, "error")


def test_holding_replies_back_is_forgiven_with_a_note(kit):
    run = kit("run", *misbehaving("is_slow_and_holds_its_replies"), *tallies(*VOTERS))
    assert (run.status, "kept its replies back" in run.out) == (0, True)


def test_an_adapter_that_never_says_hello_exits_3(kit):
    run = kit("run", *misbehaving("never_says_hello"), *tallies("ada"))
    assert (run.status, run.report) == (3, None)
    assert "no valid `hello`" in run.err
    assert survivors() == []


def test_an_adapter_that_never_flushes_is_told_so(kit):
    run = kit("run", *misbehaving("never_flushes"), *tallies("ada"))
    assert run.statuses == {"ada": "error"}
    assert "Flush after each reply" in run.out


def test_losing_requests_that_come_together_is_an_error(kit):
    run = kit("run", *misbehaving("loses_requests_that_come_together"), *tallies("ada", "bo", "cy"))
    assert run.statuses == {"ada": "pass", "bo": "error", "cy": "pass"}
    assert "requests that arrive together" in " ".join(run.out.split())


def test_an_adapter_that_cannot_be_started_again_never_exits_0(kit):
    run = kit("run", *misbehaving("starts_only_once"), *tallies(*VOTERS))
    assert (run.status, list(run.statuses.values())) == (
        1,
        ["pass", "pass", "error", "skip", "skip"],
    )
    assert "the lock is taken" in run.out


def test_after_repeated_crashes_it_gives_up_with_one_message(kit):
    run = kit("run", *misbehaving("always_crashes"), *tallies(*(f"v{n}" for n in range(50))))
    reasons = [check.get("reason") for check in run.report["checks"].values()]
    assert (list(run.statuses.values()).count("error"), reasons.count("not reached")) == (30, 20)
    assert run.out.count("Gave up") == run.out.count("exited with status 1") == 1


def test_a_failure_that_does_not_recur_still_fails_and_says_so(kit):
    run = kit("run", *misbehaving("answers_differently_each_time"), *tallies(*VOTERS))
    assert run.statuses["boom"] == "fail"
    assert "did not recur" in run.out


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("no-such-program", 3, "could not be started"),
        ("true", 3, "exited with status 0"),
        ("echo {}", 3, "missing required field `protocol`"),
        ("'unclosed", 2, "cannot be split"),
        ("", 2, "empty"),
    ],
)
def test_a_command_that_is_no_adapter_is_explained(kit, command, status, said):
    run = kit("run", "--exec", command, *tallies("ada"))
    assert run.status == status
    assert said in run.err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_writes_the_report_of_what_finished(kit, number):
    change = """
    import os, pathlib, time
    def change(step, result):
        if len(step.get("participants", "")) == 37:
            print(os.getpid(), file=open("pids", "a"), flush=True)
            time.sleep(60)
        return result
    """
    command = ["quorumkit", "run", *adapter(change), "--jobs=2", "--timeout=99", "--report=r.json"]
    # A background job ignores SIGINT, and so would the kit that it starts.
    hear_signal = partial(signal.signal, number, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, preexec_fn=hear_signal, **pipes) as process:
        try:
            wait_until(lambda: Path("pids").exists() and Path("pids").read_text())
            process.send_signal(number)
            printed = process.communicate(timeout=60)[0].decode()
        finally:
            process.kill()
    report = json.loads(Path("r.json").read_text())
    assert process.returncode == 128 + number
    assert (report["interrupted"], report["verdict"]) == (True, "partial")
    outcomes = {check.get("reason", check["status"]) for check in report["checks"].values()}
    assert outcomes == {"pass", "not reached", "not claimed"}
    assert "was interrupted" in printed and "Traceback" not in printed
    assert survivors() == []
    assert {path.name for path in Path().iterdir()} == {"sample.py", "pids", "r.json"}
