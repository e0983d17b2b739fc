import shlex
import sys
from pathlib import Path

import pytest

from quorumkit._kit.suites import Suites
from tests_support.programs import GO, NODE
from tests_support.samples import tallies


def suggested(outcome):
    return [shlex.split(line)[1:] for line in outcome.out.partition("Next:\n")[2].splitlines()]


@pytest.mark.parametrize("profile", Suites())
def test_a_new_fixture_is_clean_and_passes(kit, profile):
    lint, run = suggested(kit("new", "fixture", "my rules/first.yaml", "--profile", profile))
    assert kit(*lint).status == 0
    assert list(kit(*run).statuses.values()) == ["pass"]


@pytest.mark.parametrize(
    "language", ["python", pytest.param("javascript", marks=NODE), pytest.param("go", marks=GO)]
)
def test_a_new_adapter_passes(kit, language):
    (run,) = suggested(kit("new", "adapter", "--language", language))
    outcome = kit(*run, "--depth", "fixtures")
    assert (outcome.status, outcome.report["implementation"]["name"]) == (0, "my-implementation")


BARE_PYTHON = ("--exec", shlex.join([sys.executable, "-I", "-S", "adapter.py"]))


def test_a_new_python_adapter_needs_only_the_standard_library(kit):
    kit("new", "adapter")
    assert kit("run", *BARE_PYTHON, "--depth", "fixtures").status == 0


def test_a_new_python_adapter_survives_code_that_prints_and_raises(kit):
    kit("new", "adapter")
    edit = "    print(votes)\n    assert votes[0]['voter'] != 'bo', 'lost'\n    kinds = "
    Path("adapter.py").write_text(Path("adapter.py").read_text().replace("    kinds = ", edit))
    run = kit("run", *BARE_PYTHON, *tallies("ada", "bo", "cy"))
    assert run.statuses == {"ada": "pass", "bo": "error", "cy": "pass"}
    assert "AssertionError: lost" in run.report["checks"]["bo"]["failures"][0]["message"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["X.java"], "no adapter for the ending .java"),
        (["X.java", "--language", "python"], "no adapter for the ending .java"),
        (["x.py", "--language", "go", "--profile", "gate"], ".py means python"),
        (["x_test.go"], "Go does not run"),
        (["x.py", "--profile", "gait"], "did you mean 'gate'"),
    ],
)
def test_an_adapter_that_would_not_run_is_not_written(kit, words, cause):
    outcome = kit("new", "adapter", *words)
    assert (outcome.status, list(Path().iterdir())) == (2, [])
    assert cause in outcome.err


@pytest.mark.parametrize("path", ["it's here/my.adapter.py", "-x.py"])
def test_the_next_command_takes_an_odd_path(kit, path):
    (run,) = suggested(kit("new", "adapter", "--", path))
    assert kit(*run, *tallies("ada")).statuses == {"ada": "pass"}


def test_nothing_is_overwritten(kit):
    Path("adapter.py").write_text("mine")
    assert (kit("new", "adapter").status, Path("adapter.py").read_text()) == (2, "mine")


@pytest.mark.parametrize("name", ["gate", "Ranked", "../up"])
def test_a_profile_needs_a_plain_name_of_its_own(kit, name):
    assert (kit("new", "profile", name).status, list(Path().iterdir())) == (2, [])
