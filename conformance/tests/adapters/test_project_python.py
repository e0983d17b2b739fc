"""Which Python runs a `--python` adapter. The tests' environment plays the kit's own."""

import os
import sys
import venv
from pathlib import Path
from textwrap import indent

import pytest

from quorumkit._kit.transports.python import host_command
from tests_support.samples import tallies

PASSES = {"ada": "pass", "bo": "pass"}


@pytest.fixture(autouse=True)
def _nothing_is_active(kit, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV"):
        monkeypatch.delenv(name, raising=False)


def environment(name, **modules):
    """Makes a virtual environment that holds only these modules, and gives its Python."""
    venv.create(name, symlinks=True)
    [packages] = Path(name).glob("lib/*/site-packages")
    for module, source in modules.items():
        (packages / f"{module}.py").write_text(source)
    return Path(name, "bin", "python").absolute()


def run(kit, *, early="", late="", result="{'approve': 1}"):
    Path("own.py").write_text(
        f"{early}\n"
        "class Adapter:\n"
        "    def hello(self):\n"
        "        return {'implementation': {'name': 'own'}, 'profiles': {'threshold': {}}}\n"
        "    def run(self, profile, steps):\n"
        f"{indent(late, ' ' * 8)}\n"
        f"        return [{result}]\n"
    )
    return kit("run", "--python", "own:Adapter", *tallies(*PASSES))


def message(outcome):
    return outcome.report["checks"]["ada"]["failures"][0]["message"]


def test_the_order_in_which_a_projects_python_is_looked_for(monkeypatch):
    def chosen():
        return Path(host_command("own:Adapter")[0])

    assert chosen() == Path(sys.executable)
    on_path = environment("on path")
    monkeypatch.setenv("PATH", str(on_path.parent), prepend=os.pathsep)
    assert chosen() == on_path
    local = environment(".venv")
    assert chosen() == local
    conda = environment("conda")
    monkeypatch.setenv("CONDA_PREFIX", str(conda.parents[1]))
    assert chosen() == conda
    monkeypatch.setenv("CONDA_DEFAULT_ENV", "base")
    assert chosen() == local
    active = environment("active")
    monkeypatch.setenv("VIRTUAL_ENV", str(active.parents[1]))
    assert chosen() == active


@pytest.mark.parametrize(
    "script", ["#!/bin/sh\nexit 127", "", f'#!/bin/sh\nexec "{sys.executable}" "$@"']
)
def test_a_python_that_is_broken_or_is_the_kits_own_is_passed_over(monkeypatch, script):
    Path("python").write_text(script)
    Path("python").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    assert host_command("own:Adapter")[0] == sys.executable


@pytest.mark.parametrize("when", ["early", "late"])
@pytest.mark.parametrize("module", ["votes", "msgspec", "yaml", "quorumkit"])
def test_the_projects_own_package_is_imported(kit, monkeypatch, when, module):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    environment(".venv", **{module: "print('noise')\nONE = 1"})
    outcome = run(kit, **{when: f"from {module} import ONE"}, result="{'approve': ONE}")
    assert outcome.statuses == PASSES


def test_the_project_is_lent_quorumkit_and_none_of_its_libraries(kit, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    environment(".venv", votes="")
    Path("json.py").write_text("raise SystemExit('this stands in for the standard library')")
    early = "import importlib.util, votes\nfrom quorumkit import Adapter, serve"
    late = "assert not importlib.util.find_spec('click')"
    assert run(kit, early=early, late=late).statuses == PASSES


@pytest.mark.parametrize("when", ["early", "late"])
def test_a_package_that_only_the_kit_has_is_imported_there(kit, when):
    environment(".venv")
    assert run(kit, **{when: "import os; os.chdir('/'); import msgspec"}).statuses == PASSES


def test_a_failed_import_names_each_python(kit):
    project = environment(".venv")
    early, late = run(kit, early="import nowhere"), run(kit, late="import nowhere")
    assert (early.status, late.statuses) == (3, dict.fromkeys(PASSES, "error"))
    for said in (early.err, message(late)):
        assert f"Python {project}" in said and f"Python {sys.executable}" in said
        assert "No module named 'nowhere'" in said and "Traceback" not in said


def test_a_late_import_that_fails_is_named_when_only_the_project_can_start_the_adapter(kit):
    project = environment(".venv", votes="")
    said = message(run(kit, early="import votes", late="import nowhere"))
    assert "No module named 'nowhere'" in said and f"Python {project}" in said


@pytest.mark.parametrize(
    ("result", "said"),
    [
        ("{'approve': 1 // ('msgspec' in sys.modules)}", "ZeroDivision"),
        ("{'approve': float('nan')}", "not JSON compliant"),
    ],
)
def test_a_crash_in_the_projects_python_gets_no_second_try(kit, result, said):
    environment(".venv")
    assert said in message(run(kit, early="import sys", result=result))


@pytest.mark.parametrize(
    ("early", "result"),
    [
        ("import votes, enum", "{'approve': enum.Enum('E', 'one').one, 'others': {1}}"),
        ("import votes, dataclasses", "dataclasses.make_dataclass('T', ['approve'])(1)"),
        ("import decimal", "{'approve': 1, 'other': decimal.Decimal(1)}"),
    ],
)
def test_a_result_need_not_be_plain_json(kit, early, result):
    environment(".venv", votes="")
    assert run(kit, early=early, result=result).statuses == PASSES
