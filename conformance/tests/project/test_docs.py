"""Runs each page of the manual, in order, in an empty folder.

A block with `title="NAME"` is saved as that file. In a `console` block, a command ends with
`# exits N` unless it exits 0, and each other line is part of what it prints.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from tests_support.samples import ROOT, adapter

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKDOWN = [
    *PAGES,
    *ROOT.glob("reports/*.md"),
    *ROOT.glob("conformance/examples/*/*.md"),
]


def blocks(page):
    tokens = MarkdownIt().parse(page.read_text())
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


def saved(page, name):
    return next(content for info, content in blocks(page) if f'title="{name}"' in info)


def shell(command):
    return subprocess.run(
        ["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def converse(transcript):
    for exchange in re.split(r"^\$ ", transcript.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *expected = exchange.splitlines()
        done = shell(command)
        status = re.search(r"# exits (\d+)$", command)
        assert done.returncode == (int(status[1]) if status else 0), f"{command}\n{done.stdout}"
        for line in expected:
            assert line in done.stdout, command


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(console|python)", page.read_text())],
    ids=lambda page: page.name,
)
def test_the_commands_and_the_code_of_a_page_work(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for info, content in blocks(page):
        if title := re.search(r'title="(.+?)"', info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            with Path(title[1]).open("a" if info.endswith("append") else "w") as file:
                file.write(content)
        elif info == "python":
            exec(content, names)
        elif info == "console":
            converse(content)


def test_ci_runs_the_test_command_of_the_readme():
    _, test_command = [content for info, content in blocks(ROOT / "README.md") if info == "sh"]
    assert (ROOT / ".ci/run").read_text().endswith(test_command)


def test_the_readme_shows_its_failure_as_the_kit_prints_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = next(text for info, text in blocks(ROOT / "README.md") if info == "console").split("\n")
    *setup, command = [line[2:] for line in lines if line.startswith("$ ")]
    shown = "\n".join(line for line in lines if not line.startswith("$ "))
    assert shell(" && ".join(setup)).returncode == 0
    assert "Cause 1" in shown
    assert shell(command).stdout[: len(shown)] == shown


def test_the_workflow_fits_the_action_and_uploads_its_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workflow = yaml.safe_load(saved(ROOT / "docs/ci.md", ".github/workflows/conformance.yml"))
    _, action, upload = workflow["jobs"]["conformance"]["steps"]
    inputs = action["with"]
    assert inputs.keys() <= yaml.safe_load((ROOT / "action.yml").read_text())["inputs"].keys()
    shell("quorumkit new adapter adapter.py")
    done = shell(f"quorumkit run --depth fixtures --exec '{inputs['exec']}' {inputs['args']}")
    assert done.returncode == 0, done.stdout
    assert Path(upload["with"]["path"]).exists()


def test_the_commit_hook_stops_a_bug(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = yaml.safe_load(saved(ROOT / "docs/ci.md", ".pre-commit-config.yaml"))
    command = config["repos"][0]["hooks"][0]["entry"]
    shell("quorumkit new adapter adapter.py")
    Path("quorumkit.toml").write_text('exec = "python adapter.py"')
    assert shell(command).returncode == 0
    source = Path("adapter.py")
    source.write_text(source.read_text().replace('"now"] > ', '"now"] >= '))
    assert shell(command).returncode == 1


def test_the_tox_and_gitlab_snippets_write_their_reports(kit, monkeypatch):
    page = ROOT / "docs/ci.md"
    adapter()
    Path("quorumkit.toml").write_text('exec = "python sample.py"\ndepth = "fixtures"')
    Path("tox.ini").write_text(saved(page, "tox.ini"))
    monkeypatch.setenv("QUORUMKIT", str(ROOT))
    done = shell(f"{sys.executable} -m tox -e conformance")
    assert done.returncode == 0, done.stdout
    Path("junit.xml").unlink()
    monkeypatch.setenv("PATH", str(Path(".tox/conformance/bin").absolute()), prepend=os.pathsep)
    job = yaml.safe_load(saved(page, ".gitlab-ci.yml"))["conformance"]
    done = shell(" && ".join(job["script"]))
    assert done.returncode == 0, done.stdout
    assert Path(job["artifacts"]["reports"]["junit"]).exists()
    assert all(Path(name).exists() for name in job["artifacts"]["paths"])


@pytest.mark.parametrize("page", MARKDOWN, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_within_the_project_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
