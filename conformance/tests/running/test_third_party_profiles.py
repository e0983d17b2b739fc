"""A profile from another package, sound or broken, beside the kit's own."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests_support.samples import ROOT, TIE, adapter
from tests_support.weighted import SWEEP

ONE_CHECK = ("--check", TIE)
CLAIMS_BOTH = '"profiles": {"weighted": {}, '


@pytest.fixture
def plug_in(kit, monkeypatch):
    """Installs the example profile for the commands that a test starts, and gives its package."""
    package = Path("site/quorumkit_weighted")
    shutil.copytree(
        ROOT / "conformance/tests/samples/release-0.1.0/profile" / package.name, package
    )
    metadata = Path("site/weighted-1.dist-info")
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: weighted\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(
        "[quorumkit.profiles]\nweighted = quorumkit_weighted:PROFILE\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()), prepend=":")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return package


def run(*words):
    done = subprocess.run(
        ["quorumkit", "run", *words, "--report", "r.json"], capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return done, json.loads(Path("r.json").read_text()) if Path("r.json").exists() else None


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_an_unrelated_profile_leaves_the_digest_as_it_was(kit, plug_in):
    without = kit("run", *adapter(), *ONE_CHECK).report
    _, beside = run(*adapter(), *ONE_CHECK)
    assert SWEEP in beside["checks"] and SWEEP not in without["checks"]
    assert beside["run"]["corpus_digest"] == without["run"]["corpus_digest"]


@pytest.mark.parametrize(
    ("file", "old", "new", "differs"),
    [
        ("__init__.py", "else 500))", "else 501))", True),
        ("__init__.py", '(holder["shares"] + 1) // 2}', 'holder["shares"] // 2}', True),
        ("fixtures/counting.yaml", "shares: ", "shares: 1", True),
        ("fixtures/counting.yaml", "protects: ", "protects: Reworded. ", False),
    ],
)
def test_the_digest_covers_what_is_sent_and_no_wording(plug_in, file, old, new, differs):
    _, before = run(*ONE_CHECK)
    edit(plug_in / file, old, new)
    _, after = run(*ONE_CHECK)
    assert (before["run"]["corpus_digest"] != after["run"]["corpus_digest"]) == differs


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("__init__.py", "from pathlib", "import no_such_module\nfrom pathlib"),
        ("__init__.py", "from pathlib", "raise SystemExit(0)\nfrom pathlib"),
        ("__init__.py", 'name="weighted"', 'name="other"'),
        ("__init__.py", "splitting a holding in two changes nothing", TIE),
        ("fixtures/spec.md", "WGT-3", "THR-3"),
        ("fixtures/counting.yaml", "scenarios:", "scenarios: ["),
    ],
)
def test_a_broken_profile_does_not_stop_the_built_in_ones(plug_in, file, old, new):
    edit(plug_in / file, old, new)
    done, report = run(*adapter(), *ONE_CHECK)
    assert (done.returncode, report["checks"][TIE]["status"]) == (0, "pass")
    assert "going on without a profile" in done.stderr and "weighted" in done.stderr


def test_a_broken_profile_that_is_claimed_or_selected_never_passes(plug_in):
    edit(plug_in / "__init__.py", "from pathlib", "import no_such_module\nfrom pathlib")
    options = adapter()
    edit(Path("sample.py"), '"profiles": {', CLAIMS_BOTH)
    done, report = run(*options, *ONE_CHECK)
    assert (done.returncode, report["checks"][TIE]["status"]) == (1, "pass")
    assert "no_such_module" in report["not_run"][0]
    assert run(*options, *ONE_CHECK, "--profile", "threshold")[0].returncode == 0
    assert run("--profile", "weighted")[0].returncode == 2


def test_a_profile_cannot_take_the_name_of_a_built_in_one(plug_in):
    edit(Path("site/weighted-1.dist-info/entry_points.txt"), "weighted =", "threshold =")
    assert run(*adapter(), *ONE_CHECK)[0].returncode == 0


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("when", ["True", "context.deep"])
def test_a_bug_in_its_generator_costs_only_that_check(plug_in, jobs, when):
    edit(
        plug_in / "__init__.py",
        "    return (meeting(",
        f"    {when} and 1 / 0\n    return (meeting(",
    )
    done, report = run("--profile", "weighted", "--depth", "deep", "--jobs", jobs)
    assert (done.returncode, report["verdict"]) == (1, "partial")
    (why,) = report["not_run"]
    assert SWEEP in why and "ZeroDivisionError" in why and "__init__.py:" in why
    assert report["checks"]["splitting a holding in two changes nothing"]["status"] == "pass"


@pytest.mark.parametrize("option", ["--fixtures", "--spec"])
def test_house_rules_on_it_gate_the_run_and_leave_its_verdict_alone(plug_in, option):
    Path("bylaws").mkdir()
    Path("bylaws/spec.md").write_text("# Profile `weighted`\n- **BYLAW-1** (MUST) Two must meet.")
    check = {"check": "alone", "requirements": ["BYLAW-1"], "expect": {"error": "too-few"}}
    step = {"op": "count", "holders": [{"shares": 1, "vote": "for"}], "checks": [check]}
    document = {"profile": "weighted", "scenarios": [{"title": "One holder", "steps": [step]}]}
    Path("bylaws/a.json").write_text(json.dumps(document))
    done, report = run("--profile", "weighted", "--depth", "fixtures", option, "bylaws")
    assert (done.returncode, report["verdict"], report.get("causes", [])) == (1, "partial", [])
    assert [cause["requirements"] for cause in report["house"]["causes"]] == [["BYLAW-1"]]
