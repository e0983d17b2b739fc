import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from tests_support.samples import ROOT

HOOK, SPEC_HOOK = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
OURS = """\
profile: threshold
scenarios:
  - title: No votes
    steps:
      - op: tally
        votes: []
        checks:
          - {check: none, protects: A count, requirements: [THR-1], expect: {approve: 0}}
"""


@pytest.fixture
def hook(kit):
    return lambda *files: kit(*HOOK["entry"].split()[1:], *files)


def written(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("users.json", '{"users": [{"name": "ada", "profile": "quorum"}]}'),
        ("users.json", '[{"id": 1}]'),
        ("user.json", '{"name": "ada", "profile": "admin"}'),
        ("device.yaml", "profile: sensor\ntemperature: 3\n"),
        ("load.yaml", "profile: smoke\nscenarios:\n  - name: login\n    steps: [{get: /}]\n"),
        ("broken.json", '{"users": [}'),
        ("several.yaml", "a: !Ref b\n---\nc: d\n"),
        ("empty.yaml", ""),
        ("binary.json", b"\xff\xfe\xfa\x00\x01"),
        ("report.json", (ROOT / "conformance/tests/samples/report-1.json").read_text()),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_another_tools_file_is_left_alone(hook, kit, name, content):
    path = written(f"tests/fixtures/{name}", content)
    outcome = hook(path, written("tests/fixtures/ours.yaml", OURS))
    assert (outcome.status, outcome.out) == (0, "")
    assert kit("lint", path).status == 1


def test_by_hand_it_is_said_to_be_no_fixture(kit):
    (said,) = kit("lint", written("users.json", '{"users": [], "groups": []}')).out.splitlines()
    assert said.startswith("users.json:1: this is no fixture")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", OURS.replace("votes: []", "votes: [")),
        ("a.yaml", OURS.replace("profile", "profle").replace("scenarios", "senarios")),
        ("a.yaml", OURS.replace("profile: threshold\n", "")),
        ("a.yaml", OURS.replace("profile:", "profile")),
        ("a.yaml", OURS.replace("threshold", "other")),
        ("a.yaml", OURS.replace("No", "Nö").encode("latin-1")),
        ("a.yaml", "profile: quorum\n"),
        ("a.json", json.dumps(yaml.safe_load(OURS))[:-9]),
    ],
    ids=range(8),
)
def test_a_broken_file_of_ours_is_reported(hook, name, content):
    outcome = hook(written(f"fixtures/{name}", content))
    assert (outcome.status, outcome.out.partition(":")[0]) == (1, f"fixtures/{name}")


@pytest.mark.parametrize("other", ["fixtures/z/old.yaml", "app/fixtures/old.yml", "rules/old.yaml"])
def test_a_string_that_an_unchanged_file_has_is_reported_in_the_changed_one(hook, other):
    written(other, OURS.replace("approve: 0", "aprove: 0"))
    written("build/fixtures/copy.yaml", OURS)
    written("quorumkit.toml", 'fixtures = ["rules"]')
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", other], check=True)
    outcome = hook(written("fixtures/a/new.yaml", OURS))
    said = f"fixtures/a/new.yaml:8: the check string 'none' repeats that at {other}:8\n"
    assert (outcome.status, outcome.out) == (1, said)


def test_the_hook_for_a_specification_lints_the_folder_of_the_settings(kit):
    kit("new", "profile", "review", "--plain")
    Path("quorumkit.toml").write_text('spec = "review"')
    with Path("review/spec.md").open("a") as spec:
        spec.write("- **REVIEW-99** (MUST) New.\n")
    assert re.search(SPEC_HOOK["files"], "review/spec.md") and not SPEC_HOOK["pass_filenames"]
    done = kit(*SPEC_HOOK["entry"].split()[1:])
    assert done.status == 1 and "REVIEW-99 is a MUST with no check" in done.out
