"""`--spec` with nothing but a specification and fixtures."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests_support.review import CAREFUL, HASTY, KEEPING, SPEC, copy, edit, variant

STANCES, PUSHING = "review/fixtures/stances.yaml", "review/fixtures/pushing.yaml"


@pytest.fixture(autouse=True)
def folder(kit):
    return copy()


def causes(outcome):
    return sorted(cause["requirements"] for cause in outcome.report["causes"])


@pytest.mark.parametrize("more", [("--spec", "review"), SPEC, (*SPEC, "--depth", "fixtures")])
def test_it_conforms_and_says_that_there_were_only_fixtures(kit, more):
    done = kit("run", *more, "--exec", KEEPING, "--report", "r.md", "--report", "r.html")
    assert (done.status, done.report["verdict"]) == (0, "conforms")
    assert done.report["claims"]["review"]["choices"] == {"on-push": "keep"}
    for text in (done.out, *(Path(name).read_text() for name in ("r.md", "r.html", "last.json"))):
        assert "there were only fixtures" in text


def test_junit_and_the_matrix_say_so_too(kit):
    kit("run", *SPEC, "--exec", CAREFUL, "--report", "r.xml", "--report", "r.json")
    kit("matrix", "r.json", "--report", "m.md")
    assert all("only fixtures" in Path(name).read_text() for name in ("r.xml", "m.md"))


def test_the_folder_given_as_fixtures_points_to_the_option(kit):
    assert "name it with --spec" in kit("lint", "review").out


def test_a_must_with_no_check_is_named_and_never_conforms(kit):
    place = edit("review/spec.md", "- **REVIEW-7**", "- **REVIEW-70** (MUST) New.\n- **REVIEW-7**")
    linted = kit("lint", "--spec", "review")
    assert linted.status == 1 and f"{place}: REVIEW-70 is a MUST with no check" in linted.out
    assert kit("run", *SPEC, "--exec", CAREFUL).report["verdict"] == "partial"


def test_later_failures_of_a_scenario_join_the_cause_of_its_first(kit):
    adapter = variant(' if each == "objects"}', " if False}")
    edit("variant.py", "reviewer == self.author", "False")
    done = kit("run", *SPEC, "--exec", adapter)
    assert causes(done) == [["REVIEW-4"], ["REVIEW-7"]]


def test_the_printed_command_and_last_failed_repeat_a_failure(kit):
    first = kit("run", *SPEC, "--exec", HASTY)
    assert kit(*first.report["run"]["command"][1:]).statuses == first.statuses
    again = kit("run", *SPEC, "--exec", HASTY, "--last-failed")
    assert set(again.statuses.values()) == {"fail", "skip"}


def test_shards_merge_and_a_baseline_excuses(kit):
    whole = kit("run", *SPEC, "--exec", HASTY)
    for index in (1, 2):
        kit("run", *SPEC, "--exec", HASTY, "--shard", f"{index}/2", "--report", f"{index}.json")
    kit("merge", "1.json", "2.json", "--report", "m.json")
    merged = json.loads(Path("m.json").read_text())
    assert (merged["causes"], merged["notes"]) == (whole.report["causes"], whole.report["notes"])
    gate = ("run", *SPEC, "--exec", HASTY, "--baseline", "review/known.yaml")
    kit(*gate, "--update-baseline", "--report", "review/report.json")
    assert kit(*gate).status == 0


def test_probe_and_advice_find_a_choice_from_the_fixtures(kit):
    adapter = variant('{"features": ["dismissal"], "choices": {"on-push": ON_PUSH}}', "{}")
    found = json.loads(kit("probe", "--spec", "review", "--exec", f"{adapter} keep", "--json").out)
    assert found["profiles"]["review"] == {
        "features": ["dismissal"],
        "choices": {"on-push": "keep"},
    }
    checks = kit("run", *SPEC, "--exec", f"{adapter} keep").report["checks"]
    assert checks["a push removes an approval"]["failures"][0]["passes_with"] == ["on-push=keep"]


def test_a_bug_is_not_taken_for_another_choice(kit):
    adapter = variant('stances.count("approves")', "7")
    assert "passes_with" not in json.dumps(kit("run", *SPEC, "--exec", adapter).report)


def test_export_gives_only_what_the_fixtures_expect(kit):
    done = kit("export", *SPEC)
    lines = list(map(json.loads, done.out.splitlines()))
    assert lines and all("expected" not in line and "expect" in line["checks"][0] for line in lines)
    assert done.err.count("have no `expected`") == 1


def test_with_no_adapter_or_no_claim_nothing_runs(kit):
    done = kit("run", *SPEC)
    assert done.status == 2 and "there is nothing to run" in done.err
    done = kit("run", "--spec", "review", "--exec", variant('"review":', '"threshold":'))
    assert done.status == 2 and "does not claim the profile review" in done.err


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "op: dismiss",
            "op: dismis",
            "operation 'dismis' is used only here; did you mean 'dismiss'",
        ),
        ("dismiss, reviewer", "dismiss, reveiwer", "the field 'reveiwer' is used only here"),
        ("{objections: 0}", "{objection: 0}", "the result key 'objection' is used only here"),
    ],
)
def test_lint_warns_of_a_likely_misspelling(kit, old, new, said):
    assert "warning" not in kit("lint", "--spec", "review").out
    place = edit(STANCES, old, new)
    done = kit("lint", "--spec", "review")
    assert done.status == 0 and f"{place}: warning" in done.out and said in done.out


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("review/spec.md", "# Profile `review`", "# Reviews", "the first heading must name"),
        ("review/spec.md", "# Profile `review`", "# Profile `Re view`", "lower-case words"),
        ("review/spec.md", "**REVIEW-1**", "**THR-1**", "also a requirement of the profile"),
        (PUSHING, "profile: review", "profile: threshold", "unknown profile 'threshold'"),
        (PUSHING, "scenarios:", "senarios:", "unknown key"),
        (PUSHING, "on-push: keep", "on-push: kept", "did you mean 'keep'"),
        (STANCES, "{op: dismiss,", "{", "a step needs `op`"),
        (STANCES, "op: dismiss", "op: [1]", "`op` must name an operation"),
        (STANCES, "checks:", "cheks:", "a check belongs in a list under"),
    ],
)
def test_a_mistake_has_its_file_and_line(kit, file, old, new, said):
    place = edit(file, old, new)
    ran, linted = kit("run", *SPEC, "--exec", CAREFUL), kit("lint", "--spec", "review")
    assert (ran.status, linted.status) == (2, 1)
    for text in (ran.err, linted.out):
        assert any(f"{place}: " in line and said in line for line in text.splitlines()), text


@pytest.mark.parametrize(
    ("given", "said"),
    [("nowhere", "no such folder"), ("review/spec.md", "is a file"), (".", "has no spec.md")],
)
def test_what_is_no_such_folder_is_refused(kit, given, said):
    done = kit("list", "--no-builtin", "--spec", given)
    assert done.status == 2 and said in done.err


def test_a_folder_with_no_fixture_is_helped_to_its_first(kit):
    shutil.rmtree("review/fixtures")
    done = kit("run", *SPEC, "--exec", CAREFUL)
    assert done.status == 2 and "new fixture --spec review" in done.err
    assert "REVIEW-10 is a MUST with no check" in kit("lint", "--spec", "review").out
    assert kit("new", "fixture", "--spec", "review").status == 0
    assert "[REVIEW-1]" in kit("list", *SPEC).out


def test_other_files_and_other_encodings_change_nothing(kit, folder):
    before = kit("run", *SPEC, "--exec", CAREFUL).report
    (folder / "package.json").write_text('{\n  "name": "x",\n  "config": {"profile": "a"}\n}')
    (folder / "tsconfig.json").write_text("// a comment\n{}")
    (folder / "node_modules").mkdir()
    (folder / "node_modules/x.yaml").write_text("profile: x")
    spec = folder / "spec.md"
    spec.write_bytes(b"\xef\xbb\xbf" + spec.read_bytes().replace(b"\n", b"\r\n"))
    assert kit("run", *SPEC, "--exec", CAREFUL).report == before
    assert "review/package.json: passed over" in kit("lint", "--spec", "review").out


def test_an_emptied_fixture_file_is_not_passed_over(kit, folder):
    (folder / "merging.yaml").write_text("\n")
    done = kit("list", *SPEC)
    assert done.status == 2 and "merging.yaml:1: the file is empty" in done.err


def test_two_folders_need_their_own_names_and_ids(kit):
    assert kit("list", *SPEC, "--spec", Path("review").absolute()).status == 0
    copy("twin")
    assert (
        "twin/spec.md:1: the profile 'review' is also" in kit("list", *SPEC, "--spec", "twin").err
    )
    kit("new", "profile", "second", "--plain")
    both = (*SPEC, "--spec", "second")
    done = kit("run", *both, "--exec", f"{sys.executable} second/adapter.py")
    assert done.statuses["the author cannot approve [second]"] == "pass"
    assert "does not claim the profile review" in done.out
    edit("second/spec.md", "SECOND-1*", "REVIEW-1*")
    assert "REVIEW-1 is also a requirement of the profile review" in kit("list", *both).err


def test_text_from_the_specification_stays_text(kit):
    edit(
        "review/spec.md", "An objection outlasts", "<script>x()</script> \x1b[2J [a](javascript:x)"
    )
    done = kit("run", *SPEC, "--exec", HASTY, "--report", "r.html", "--report", "r.md")
    kit("matrix", "last.json", "--report", "m.html")
    assert "\x1b" not in done.out + kit("explain", "REVIEW-7", *SPEC).out
    page = Path("r.html").read_text()
    assert "&lt;script&gt;x()" in page and "<script>x" not in page and 'href="javas' not in page


def test_a_stub_a_new_fixture_and_catches_know_the_folder(kit):
    assert "--spec review" in kit("new", "adapter", "stub.py", "--spec", "review").out
    stubbed = kit("run", *SPEC, "--exec", f"{sys.executable} stub.py")
    assert stubbed.report["verdict"] == "partial" and "own-change" in Path("stub.py").read_text()
    kit("new", "fixture", "mine.yaml", "--spec", "review")
    done = kit("run", *SPEC, "--fixtures", "mine.yaml", "--exec", CAREFUL)
    assert [s for name, s in done.statuses.items() if name.startswith("mine: ")] == ["pass"]
    assert "Caught 1 of 1" in kit("catches", PUSHING, "--spec", "review", "--exec", HASTY).out


def test_a_certificate_is_tied_to_the_checks_of_the_folder(kit):
    key, plain = Ed25519PrivateKey.generate(), pem.NoEncryption()
    Path("key").write_bytes(key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, plain))
    public = key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
    Path("key.pub").write_bytes(public)
    spec, adapter = ("--spec", "review"), ("--exec", CAREFUL)
    signing = ("--subject", "review/adapter.py", "--key", "key", "--output", "c.json")
    assert kit("certify", *spec, *adapter, *signing).status == 0
    verify = ("verify", "c.json", "--key", "key.pub")
    assert "by fixtures only" in kit(*verify).out
    assert kit(*verify, *spec, *adapter).status == 0
    assert "name its folder with --spec" in kit(*verify, *adapter).err
    edit(STANCES, "reviewer: bobby", "reviewer: cy")
    for done in (kit(*verify, *spec), kit(*verify, *spec, *adapter)):
        assert done.status == 1 and "two reviewers count twice" in done.err


def test_the_hook_finds_the_folder_of_a_changed_fixture(kit):
    assert kit("lint", "--changed", STANCES).status == 0
    place = edit(STANCES, "[REVIEW-3]", "[REVIEW-33]")
    done = kit("lint", "--changed", STANCES)
    assert done.status == 1 and f"{place}: unknown requirement" in done.out


def test_pytest_takes_the_folder():
    options = ["--quorumkit-spec=review", "--quorumkit-no-builtin", f"--quorumkit-exec={HASTY}"]
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", *options], capture_output=True)
    assert b"2 failed, 16 passed" in done.stdout
