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
        return subprocess.run(command, input=typed, capture_output=True, text=True).stdout

    return call


def test_each_check_string_is_a_test_id_and_last_failed_works(with_pytest):
    printed = with_pytest("--quorumkit")
    assert "PASSED quorumkit::ada" in printed and "FAILED quorumkit::bo" in printed
    assert "THR-1 (MUST)" in printed and "1 failed, 2 passed" in printed
    assert "1 failed, 2 deselected" in with_pytest("--quorumkit", "--lf")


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
