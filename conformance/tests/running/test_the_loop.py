import json
import shutil
from pathlib import Path

import pytest

from quorumkit._kit.pool import UnderWay, in_parallel
from tests_support.counter import SUM, counter, without_report
from tests_support.processes import survivors
from tests_support.samples import tallies

STATE = Path(".quorumkit_cache/last-failed.json")
BASELINE = ("--baseline", "known.yaml")


@pytest.fixture
def run(kit):
    """Runs four checks, of which those that `wrong` names fail."""
    fixtures = tallies("ada", "adam", "bo", "cy")

    def call(*options, wrong="", **adapter):
        return kit("run", *counter(*wrong.split(), **adapter), *fixtures, *options)

    return call


def ran(outcome):
    return " ".join(name for name, status in outcome.statuses.items() if status != "skip")


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("--match ada", "ada adam"),
        ("--match am --match bo", "adam bo"),
        ("--match ada --exclude m", "ada"),
        ("--exclude ada --exclude -h", "bo cy"),
        ("--requirement THR-1 --match y", "cy"),
    ],
)
def test_text_selects_checks_in_run_and_list(run, kit, options, names):
    outcome = run(*options.split())
    assert ran(outcome) == names
    assert " ".join(outcome.report["run"]["command"]).endswith(options)
    own = ("--no-builtin", "--fixtures", "tallies.yaml")
    assert kit("list", "--plain", *own, *options.split()).out.split() == names.split()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--match ada --match ADA", "--match 'ADA' matches no check"),
        ("--match bo --exclude o", "under --match 'bo' --exclude 'o'"),
        ("--check bo --check cy --exclude y", "--check 'cy' matches no check"),
    ],
)
def test_text_that_selects_nothing_is_refused(run, options, said):
    outcome = run(*options.split())
    assert outcome.status == 2 and said in outcome.err


def test_the_settings_may_exclude_and_an_idle_exclusion_is_noted(run):
    Path("quorumkit.toml").write_text('exclude = ["ada", "zoe"]')
    outcome = run()
    assert ran(outcome) == "bo cy" and "--exclude 'zoe' left out nothing" in outcome.out


@pytest.mark.parametrize("option", ["--match=cy", "--exclude=ada", "--last-failed", "--fail-fast"])
def test_a_baseline_keeps_what_did_not_run(run, option):
    run(*BASELINE, "--update-baseline", wrong="ada adam")
    outcome = run(*BASELINE, option, wrong="ada adam cy")
    assert (outcome.status, outcome.statuses["cy"], outcome.report["stale"]) == (1, "fail", [])
    assert run(*BASELINE, option, "--update-baseline", wrong="ada adam cy").status == 0
    assert run(*BASELINE, wrong="ada adam cy").status == 0


def test_fail_fast_goes_past_a_known_failure_and_stops_at_a_new_one(run):
    run(*BASELINE, "--update-baseline", wrong="ada")
    outcome = run(*BASELINE, "--fail-fast", wrong="ada adam cy")
    assert list(outcome.statuses.values()) == ["known", "fail", "skip", "skip"]
    assert outcome.report["checks"]["cy"]["reason"] == "not reached"
    assert "stopped the run at 'adam', so 2 of its 4 checks did not run" in outcome.out
    assert outcome.status == 1 and not survivors()


@pytest.mark.parametrize(("options", "names"), [((), "ada adam bo cy"), (("--strict",), "ada")])
def test_a_warning_stops_the_run_only_under_strict(run, options, names):
    file = Path("tallies.yaml")
    file.write_text(file.read_text().replace("THR-1", "THR-19"))
    assert ran(run("--fail-fast", *options, wrong="ada")) == names


def test_fail_fast_stops_the_workers_where_one_process_stops(kit):
    checks = ("--check", SUM, "--check", "every tally of a few votes is counted exactly")
    words = ("run", *counter("*"), *checks, "--fail-fast", "--jobs")
    alone, together = (without_report(*words, jobs) for jobs in "12")
    assert alone.stdout == together.stdout and "1 of its 2 checks did not run" in alone.stdout
    assert not survivors()


def test_results_in_order_wait_for_the_earlier_tasks(monkeypatch):
    news = [(1, "second"), (0, UnderWay(5)), (2, "third"), (0, "first")]
    monkeypatch.setattr("quorumkit._kit.pool._news", lambda *_: (each for each in news))
    ordered = list(in_parallel(None, "abc", 3, in_order=True))
    assert ordered == [("a", UnderWay(5)), ("a", "first"), ("b", "second"), ("c", "third")]


def test_last_failed_narrows_until_nothing_is_left(run):
    assert run().status == 0 and not STATE.parent.exists()
    run(wrong="ada bo")
    assert (STATE.parent / ".gitignore").read_text() == "*\n"
    outcome = run("--last-failed", wrong="bo cy")
    assert (ran(outcome), outcome.status) == ("ada bo", 1)
    assert outcome.report["run"]["command"][-4:] == ["--check", "ada", "--check", "bo"]
    outcome = run("--last-failed", wrong="cy")
    assert (ran(outcome), outcome.status) == ("bo", 0)
    outcome = run("--last-failed", wrong="cy")
    assert (ran(outcome), outcome.status) == ("ada adam bo cy", 1)
    assert "No failure of this adapter is on record" in outcome.out


@pytest.mark.parametrize("option", ["--check=adam", "--fail-fast", "--shard=1/2"])
def test_a_partial_run_keeps_the_failures_that_it_did_not_run(run, option):
    run(wrong="cy")
    run(option, wrong="ada adam cy")
    assert "cy" in ran(run("--last-failed"))


def test_last_failed_with_a_selection_that_has_no_failure_is_refused(run):
    run(wrong="cy")
    outcome = run("--last-failed", "--match", "ada")
    assert outcome.status == 2 and "One that failed is 'cy'" in outcome.err


def test_a_failed_check_stays_in_its_shard_while_others_are_mended(run):
    run(wrong="ada adam bo cy")
    shards = [ran(run("--last-failed", "--shard", shard)) for shard in ("1/2", "2/2")]
    assert shards == ["ada bo", "adam cy"]


def test_each_adapter_has_its_own_record(run):
    run(wrong="ada")
    assert ran(run("--last-failed", wrong="bo", file="b.py", name="b")) == "ada adam bo cy"
    assert ran(run("--last-failed")) == "ada"
    assert ran(run("--last-failed", file="b.py", name="b")) == "bo"


def test_another_command_for_one_implementation_starts_from_its_record(run):
    run(wrong="ada")
    outcome = run("--last-failed", file="debug.py")
    assert ran(outcome) == "ada" and "from a run with --exec" in outcome.out
    assert ran(run("--last-failed", file="debug.py")) == "ada adam bo cy"


def test_a_check_that_is_gone_is_named_once_and_forgotten(run):
    run(wrong="ada")
    tallies("bo")
    outcome = run("--last-failed")
    assert ran(outcome) == "bo" and "'ada' failed before, but this run has" in outcome.out
    assert "'ada'" not in run("--last-failed").out


def test_a_check_of_fixtures_that_were_not_given_is_kept(run, kit):
    run(wrong="ada")
    Path("other.yaml").write_text(Path("tallies.yaml").read_text().replace("k: ada", "k: eva"))
    assert kit("run", *counter(), "--no-builtin", "--fixtures", "other.yaml").status == 0
    assert ran(run("--last-failed")) == "ada"


def test_a_generated_failure_is_repeated_at_its_seed_and_kept_until_it_passes_there(kit):
    assert without_report("run", *counter("*"), "--check", SUM, "--seed", "7").exit_code == 1
    again = ("run", *counter(), "--last-failed")
    assert "failed at --depth standard --seed 7" in without_report(*again, "--seed", "1").stdout
    Path("quorumkit.toml").write_text('depth = "fixtures"')
    printed = without_report(*again).stdout
    assert f"pass  {SUM}" in printed and "depth standard, seed 7)" in printed
    assert SUM not in STATE.read_text()


@pytest.mark.parametrize("damage", ["", "[", '{"format": 2, "adapters": {}}', "\0\xff"])
def test_a_damaged_record_is_replaced(run, damage):
    STATE.parent.mkdir()
    STATE.write_text(damage, encoding="latin-1")
    outcome = run("--last-failed", wrong="bo")
    assert ran(outcome) == "ada adam bo cy" and "was not used" in outcome.out
    assert json.loads(STATE.read_text())["format"] == 1 and ran(run("--last-failed")) == "bo"


def test_a_record_that_cannot_be_written_changes_no_plain_run(run):
    usual = run(wrong="bo")
    shutil.rmtree(STATE.parent)
    STATE.parent.touch()
    assert run(wrong="bo") == usual
    assert "were not recorded" in run("--last-failed", wrong="bo").out
