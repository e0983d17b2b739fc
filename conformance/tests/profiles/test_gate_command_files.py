import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from _quorumkit_common.yaml_writer import yaml_for_programs
from _quorumkit_common.yamlfile import parse_yaml
from quorumkit._kit.transports.command import anchored
from quorumkit.profiles.gate.command import _stand_ins, laid_out
from quorumkit.profiles.gate.steps import DEFAULT_ROSTER, approvals, panel

TEXT = st.text(max_size=6)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.floats(-1e20, 1e20) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


def panel_of(*names):
    roster = [*DEFAULT_ROSTER, *({"name": name, "group": "builders"} for name in names)]
    return panel(roster, approvals(roster))


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(VALUES)
@example(["no", "No", "y", "~", "007", "1e3", "12:30", "2026-01-01", 1e-7, {"<<": "="}])
@example(["a\x85b", " \u2028 ", "\ufeff", 'no: "true"\n# fine', "🙂" * 280, "\\n"])
def test_readers_of_both_versions_of_yaml_get_the_value_back(value):
    text = yaml_for_programs([value])
    assert yaml.safe_load(text) == parse_yaml(text, Path("votes.yaml")) == [value]


def test_stand_ins_differ_in_case_alone_just_when_the_names_do():
    names = _stand_ins(panel_of("a/b", "A/b", "a b", "stand-in-1", "10", "True", "no", "Auditor"))
    assert names.keys() == {"a/b", "A/b", "a b", "stand-in-1", "10", "True"}
    assert len(set(names.values())) == 6
    assert len({name.lower() for name in names.values()}) == 5
    assert names["a/b"].lower() == names["A/b"].lower()


def test_no_name_leads_a_file_out_of_the_working_directory():
    with laid_out(panel_of("../../up", "r" * 300, "a\0")) as (directory, _):
        roster = yaml.safe_load((directory / "roster.yaml").read_text())["roster"]
        paths = [directory / entry["path"] for entry in roster[9:]]
        assert sorted(directory.glob("roles/*/*.md")) == paths
    assert not directory.exists()


def test_a_gate_with_no_knob_is_left_out():
    with laid_out({**panel_of(), "gate": {}}) as (_, options):
        assert options[::2] == ["--votes", "--roster", "--seed"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    for name in ("arbiter.py", "consilium"):
        (tmp_path / name).touch(mode=0o755)
    (tmp_path / "run").mkdir()
    return tmp_path


def test_relative_paths_are_anchored_and_other_words_are_not(project):
    command = ["./consilium", "run", "arbiter.py", "--lib=./run", "x" * 999, "consilium"]
    assert anchored(command, ("consilium", "verdict")) == [
        *(f"{project}/consilium", "run", f"{project}/arbiter.py", f"--lib={project}/run"),
        *("x" * 999, "consilium"),
    ]


def test_python_still_finds_a_module_of_the_directory(project):
    command = [sys.executable, "-m", "arbiter"]
    assert anchored(command, ("consilium", "verdict")) == ["env", f"PYTHONPATH={project}", *command]
