"""House rules on top of a profile that comes from `--spec`."""

import subprocess
from pathlib import Path

import pytest

from tests_support.review import CAREFUL, HASTY, SPEC, copy, edit, variant

RULES = """\
profile: review
scenarios:
  - title: Nobody needs to approve
    steps:
      - {op: open, author: ann, required: 0}
      - op: merge
        checks:
          - {check: unreviewed, protects: x, requirements: [BYLAW-1], expect: {error: unreviewed}}
"""
HOUSE = ("--fixtures", "bylaws")
SETTINGS = 'spec = "review"\nfixtures = "bylaws"'


@pytest.fixture(autouse=True)
def _folders(kit):
    copy()
    Path("bylaws").mkdir()
    Path("bylaws/spec.md").write_text("# Profile `review`\n- **BYLAW-1** (MUST) Somebody approves.")
    Path("bylaws/a.yaml").write_text(RULES)


@pytest.mark.parametrize("engine", [CAREFUL, HASTY], ids=["careful", "hasty"])
def test_they_gate_the_run_and_leave_the_verdict_alone(kit, engine):
    options = (*SPEC, "--exec", engine, "--reference", CAREFUL)
    alone, ruled = kit("run", *options), kit("run", *options, *HOUSE)
    assert (ruled.status, ruled.report["house"]["verdict"]) == (1, "fails")
    assert [cause["requirements"] for cause in ruled.report["house"]["causes"]] == [["BYLAW-1"]]
    for key in ("verdict", "causes", "totals"):
        assert ruled.report.get(key) == alone.report.get(key)
    assert ruled.report["run"]["corpus_digest"] == alone.report["run"]["corpus_digest"]


def test_one_may_use_an_operation_that_no_fixture_of_the_profile_does(kit):
    edit("bylaws/a.yaml", "op: merge", "op: land")
    lands = "    def land(self):\n        raise Refused('unreviewed')\n\n    def push("
    done = kit("run", *SPEC, *HOUSE, "--exec", variant("    def push(", lands))
    assert (done.status, done.statuses["unreviewed"]) == (0, "pass")


def test_as_a_second_spec_they_are_refused_with_advice(kit):
    done = kit("list", *SPEC, "--spec", "bylaws")
    assert done.status == 2 and "give that folder to --fixtures" in done.err


@pytest.mark.parametrize(
    "words", [(), ("--changed", "bylaws/a.yaml"), ("--changed", "bylaws/spec.md")]
)
def test_lint_and_the_hook_find_them(kit, words):
    Path("quorumkit.toml").write_text(SETTINGS)
    assert kit("lint", *words).status == 0
    edit("bylaws/spec.md", "BYLAW-1", "BYLAW-2")
    done = kit("lint", *words)
    assert done.status == 1 and "a.yaml:8: unknown requirement 'BYLAW-1'" in done.out


def test_a_certificate_mentions_them(kit):
    Path("quorumkit.toml").write_text(SETTINGS)
    for words in ("genpkey -algorithm ed25519 -out key", "pkey -in key -pubout -out pub"):
        subprocess.run(["openssl", *words.split()], check=True)
    options = ("--jobs", 1, "--subject", "review", "--key", "key", "--output", "c")
    assert kit("certify", "--exec", CAREFUL, *options).status == 0
    assert "not attested (BYLAW-1 fail)" in kit("verify", "c", "--key", "pub").out
