import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests_support.samples import adapter, miscounts, tallies


@pytest.fixture
def with_pytest(kit):
    adapter(miscounts("bo"))
    tallies("ada", "bo", "cy")
    Path("quorumkit.toml").write_text(
        'python = "sample:Adapter"\nfixtures = "tallies.yaml"\nno-builtin = true\n'
    )

    def call(*words, typed=""):
        command = [sys.executable, "-m", "pytest", "-rA", *words]
        done = subprocess.run(command, input=typed, capture_output=True, text=True)
        return done.stdout + done.stderr

    return call


def test_each_check_string_is_a_test_id_and_last_failed_works(with_pytest):
    printed = with_pytest("--quorumkit")
    assert "PASSED quorumkit::ada" in printed and "FAILED quorumkit::bo" in printed
    assert "THR-1 (MUST)" in printed and "1 failed, 2 passed" in printed
    assert "1 failed, 2 deselected" in with_pytest("--quorumkit", "--lf")


ODD = ["a b", "a [b]", "a [b] c", "a [b", "a::b", "a[b::c]::d", "a.b", "a//b/../c", "a\\b", "é\x7f"]


@pytest.fixture
def odd_ids(with_pytest):
    """Replaces the fixtures by one failing check for each odd string, and one that passes."""
    checks = [{"check": name, "expect": {"approve": 1}} for name in ODD]
    checks += [{"check": "passes", "expect": {"approve": 0}}]
    step = {"op": "tally", "votes": [], "checks": [c | {"requirements": ["THR-1"]} for c in checks]}
    scenarios = [{"title": "Odd strings", "steps": [step]}]
    Path("odd.json").write_text(json.dumps({"profile": "threshold", "scenarios": scenarios}))
    settings = Path("quorumkit.toml")
    settings.write_text(settings.read_text().replace("tallies.yaml", "odd.json"))
    return [f"quorumkit::{name}".replace("\x7f", "\\u007f") for name in ODD]


def failed(printed):
    """The ids, as `-v` prints them."""
    return re.findall(r"^(\S*quorumkit::.*) FAILED", printed, re.MULTILINE)


def test_a_printed_id_is_an_argument_and_collects_nothing_else(with_pytest, odd_ids):
    Path("test_own.py").write_text("def test_own(): pass")
    assert failed(with_pytest("--quorumkit", "-v")) == odd_ids
    printed = with_pytest("-v", *reversed(odd_ids))
    assert failed(printed) == odd_ids[::-1] and f"= {len(ODD)} failed in" in printed
    assert "= 1 failed, 1 passed in" in with_pytest("--quorumkit", odd_ids[0], "test_own.py")


def test_odd_ids_work_with_xdist_last_failed_and_deselect(with_pytest, odd_ids):
    assert f"= {len(ODD)} failed in" in with_pytest("-n", "2", *odd_ids)
    assert failed(with_pytest("--quorumkit", "--lf", "-v")) == odd_ids
    deselections = [f"--deselect={id}" for id in odd_ids]
    assert f"= 1 passed, {len(ODD)} deselected" in with_pytest("--quorumkit", *deselections)


def test_an_id_that_is_printed_in_a_subfolder_works_there(with_pytest, monkeypatch):
    Path("pytest.ini").touch()
    Path("below").mkdir()
    monkeypatch.chdir("below")
    options = ["--quorumkit-python=../sample.py:Adapter", "--quorumkit-no-builtin"]
    options += ["--quorumkit-fixtures=../tallies.yaml"]
    assert "= 1 failed in" in with_pytest(*options, *failed(with_pytest("-v", *options)))


@pytest.mark.parametrize("workers", ["0", "1"])
def test_an_unknown_id_is_refused_with_the_nearest(with_pytest, workers):
    printed = with_pytest("quorumkit::adda", "quorumkit::cy", "-n", workers)
    assert "unknown check 'adda'; did you mean 'ada'?" in printed and "PASSED" not in printed


def test_keywords_select_by_string_and_by_requirement(with_pytest):
    assert "2 passed, 1 deselected" in with_pytest("--quorumkit", "-k", "THR-1 and not bo")


def test_xdist_spreads_the_checks(with_pytest):
    assert "1 failed, 2 passed" in with_pytest("--quorumkit-exec", "python sample.py", "-n", "2")


def test_the_debugger_stops_where_the_failure_can_be_looked_at(with_pytest):
    printed = with_pytest("--quorumkit", "--pdb", typed="p entry.failures[0].results\nc\n")
    assert "[{'approve': 0}]" in printed


def test_a_baseline_excuses_and_goes_stale(with_pytest):
    Path("known.yaml").write_text("checks: {bo: {}, cy: {}}")
    printed = with_pytest("--quorumkit-baseline", "known.yaml")
    assert "XFAIL quorumkit::bo" in printed and "FAILED quorumkit::cy" in printed
    assert "quorumkit: The baseline pins edition 1." in printed


def test_an_adapter_that_does_not_start_is_one_collection_error(with_pytest):
    printed = with_pytest("--quorumkit-exec", "no-such-program")
    assert "could not be started" in printed and "1 error" in printed


def test_an_unrelated_run_collects_nothing_and_imports_next_to_nothing(with_pytest):
    Path("test_own.py").write_text(
        "import sys\n"
        "def test_imports():\n"
        "    assert not {'click', 'msgspec', 'yaml', 'quorumkit.plugin'} & set(sys.modules)\n"
    )
    assert "= 1 passed in" in with_pytest()


def test_with_no_adapter_the_reference_is_not_tested(with_pytest):
    Path("quorumkit.toml").unlink()
    printed = with_pytest("--quorumkit-depth", "fixtures")
    assert "no adapter is named" in printed and "1 error" in printed


def test_the_garbage_collector_is_left_as_the_host_set_it(with_pytest):
    Path("conftest.py").write_text("import gc\ngc.set_threshold(123)\ngc.disable()")
    Path("test_own.py").write_text(
        "import gc\n"
        "def test_collector():\n"
        "    assert (gc.get_threshold()[0], gc.isenabled()) == (123, False)\n"
        "    assert gc.get_freeze_count() < 1000\n"
    )
    assert "PASSED test_own.py::test_collector" in with_pytest("--quorumkit")
