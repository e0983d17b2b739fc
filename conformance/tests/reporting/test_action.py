"""The composite action's scripts, run as the runner would, with stand-ins that note their words."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[3]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
INSTALL, RUN = ACTION["runs"]["steps"]


def run_step(step, temp, **inputs):
    values = {f"inputs.{k}": inputs.get(k, v["default"]) for k, v in ACTION["inputs"].items()}
    values["github.action_path"] = "/the action"
    env = {
        name: values[re.fullmatch(r"\$\{\{ (\S+) \}\}", value)[1]]
        for name, value in step["env"].items()
    }
    return subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        env={**env, "RUNNER_TEMP": str(temp), "PATH": "/usr/bin:/bin"},
        cwd=temp,
        capture_output=True,
        text=True,
    )


def stand_in(path, status=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    code = f"import json, sys; print(json.dumps(sys.argv[1:])); sys.exit({status})"
    path.write_text(f"#!/bin/sh\nexec '{sys.executable}' -c '{code}' \"$@\"\n")
    path.chmod(0o755)


@pytest.fixture
def installed(tmp_path):
    stand_in(tmp_path / "quorumkit/bin/quorumkit", status=1)
    (tmp_path / "quorumkit/bin/python").symlink_to(sys.executable)
    return tmp_path


def test_no_expression_stands_in_a_script():
    assert "${{" not in INSTALL["run"] + RUN["run"]


def test_the_kit_is_installed_from_the_action_into_its_own_environment(tmp_path):
    stand_in(tmp_path / "a python")
    stand_in(tmp_path / "quorumkit/bin/python")
    done = run_step(INSTALL, tmp_path, python=str(tmp_path / "a python"))
    assert list(map(json.loads, done.stdout.splitlines())) == [
        ["-I", "-m", "venv", "--clear", str(tmp_path / "quorumkit")],
        ["-I", "-m", "pip", "install", "--quiet", "/the action"],
    ]


def test_with_no_input_it_is_just_run_and_ends_as_the_kit_does(installed):
    done = run_step(RUN, installed)
    assert (json.loads(done.stdout), done.returncode) == (["run"], 1)


def test_inputs_are_words_and_never_shell_code(installed):
    done = run_step(RUN, installed, exec="node $(echo a); b", args="--check 'a b'\n`c` $HOME *")
    words = ["run", "--exec", "node $(echo a); b", "--check", "a b", "`c`", "$HOME", "*"]
    assert json.loads(done.stdout) == words


def test_an_open_quote_is_wrong_usage(installed):
    done = run_step(RUN, installed, args="--check 'a")
    assert done.returncode == 2
    assert done.stderr == "quorumkit: the input args cannot be split: No closing quotation\n"


def test_with_no_adapter_anywhere_it_does_not_test_the_reference(installed):
    kit = installed / "quorumkit/bin/quorumkit"
    kit.unlink()
    kit.symlink_to(Path(sys.executable).with_name("quorumkit"))
    done = run_step(RUN, installed, exec=" ", args="--depth fixtures")
    assert (done.returncode, "no adapter is named" in done.stderr) == (2, True)
