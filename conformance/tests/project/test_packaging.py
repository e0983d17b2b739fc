"""Installs the kit elsewhere, as a user would. uv does it, for speed."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml

from quorumkit import __version__
from quorumkit._kit.authoring.adapters import LANGUAGES
from tests_support.samples import ROOT

SHIPPED = (
    "conformance",
    "reference",
    "common",
    "fixtures",
    "pyproject.toml",
    "README.md",
    "LICENSE",
)


def call(*words, cwd, status=0, **variables):
    done = subprocess.run(
        words, cwd=cwd, capture_output=True, text=True, env=os.environ | variables
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def install(folder, *requirements):
    call("uv", "venv", "--allow-existing", "--python", sys.executable, "venv", cwd=folder)
    call("uv", "pip", "install", "--python", "venv", *requirements, cwd=folder)
    return folder / "venv/bin/quorumkit"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "uv", "build", "--out-dir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_runs_the_whole_suite_far_from_the_checkout(wheel, tmp_path):
    kit = install(tmp_path, wheel)
    serve = f"{kit}-reference serve"
    call(kit, "run", "--exec", serve, "--report", "r.json", "--report", "r.html", cwd=tmp_path)
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["verdict"], len(report["claims"])) == ("conforms", 6)
    assert report["totals"]["scenarios"] >= 100_000
    without_extra = call(kit, "verify", "r.json", "--key", "r.json", cwd=tmp_path, status=2)
    assert "need the extra `sign`" in without_extra
    assert {path.name for path in tmp_path.iterdir()} == {"venv", "r.json", "r.html"}


def test_a_profile_installed_beside_it_gets_every_command(wheel, tmp_path):
    kit = install(tmp_path, wheel)
    call(kit, "new", "profile", "share-vote", cwd=tmp_path)
    install(tmp_path, "./share-vote", ROOT / "conformance/examples/weighted-profile")
    (tmp_path / "faulty.py").write_text(
        "from quorumkit_share_vote import reference\n"
        "class Faulty:\n"
        "    def hello(self):\n"
        "        return {'implementation': {'name': 'f'}, 'profiles': {'share-vote': {}}}\n"
        "    def run(self, profile, steps):\n"
        "        return reference.run([{'holders': s['holders'][:5]} for s in steps], {})\n"
    )
    assert "No problem" in call(kit, "lint", "share-vote/quorumkit_share_vote", cwd=tmp_path)
    both = call(kit, "run", "--profile", "weighted", "--profile", "share-vote", cwd=tmp_path)
    assert "weighted   conforms" in both and "share-vote conforms" in both
    reports = ("--report", "r.json", "--report", "r.html")
    call(kit, "run", "--python", "faulty:Faulty", *reports, cwd=tmp_path, status=1)
    checks = json.loads((tmp_path / "r.json").read_text())["checks"].values()
    failures = [failure for check in checks for failure in check.get("failures", ())]
    assert {id for failure in failures for id in failure["requirements"]} == {"SHAREVOTE-1"}
    assert min(len(failure["steps"][0]["holders"]) for failure in failures) <= 6
    call(kit, "render", "r.json", "--traceability", "trace", cwd=tmp_path)
    assert "SHAREVOTE-3" in (tmp_path / "trace/share-vote.md").read_text()


def test_the_wheel_has_every_example_and_template_that_new_adapter_writes(wheel):
    shipped = zipfile.ZipFile(wheel).namelist()
    for language in LANGUAGES.values():
        assert f"quorumkit/{language.example.relative_to(ROOT / 'conformance')}" in shipped
        assert f"quorumkit/_kit/authoring/templates/{language.template}" in shipped


def test_it_installs_from_a_git_url(tmp_path):
    repository = tmp_path / "repository"
    repository.mkdir()
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            clutter = shutil.ignore_patterns("__pycache__", "node_modules")
            shutil.copytree(ROOT / name, repository / name, ignore=clutter)
        else:
            shutil.copy(ROOT / name, repository)
    identity = "-c user.name=test -c user.email=test@example.invalid"
    call("sh", "-c", f"git init -q && git add . && git {identity} commit -qm all", cwd=repository)
    kit = install(tmp_path, f"git+{repository.as_uri()}")
    assert call(kit, "--version", cwd=tmp_path) == f"quorumkit {__version__}\n"
    call(kit, "run", "--depth", "fixtures", "--quiet", cwd=tmp_path)


def test_the_pre_commit_hook_lints_the_files_that_it_is_given(tmp_path):
    hook, _ = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    (tmp_path / "bad.yaml").write_text("profile: treshold\nscenarios: [1]\n")
    good = ROOT / "fixtures/threshold/tally.yaml"
    call(*hook["entry"].split(), good, cwd=tmp_path)
    assert "bad.yaml:1" in call(*hook["entry"].split(), good, "bad.yaml", cwd=tmp_path, status=1)


def test_the_shell_completes_commands_and_values(tmp_path):
    def completions(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
        return call("quorumkit", cwd=tmp_path, _QUORUMKIT_COMPLETE="bash_complete", **words).split()

    assert completions("quorumkit ce") == ["plain,certify"]
    assert completions("quorumkit run --depth f") == ["plain,fixtures"]
