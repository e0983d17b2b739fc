"""What release 0.1.0 wrote about an adapter still holds for it. Never edit the samples."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from quorumkit._kit.editions import read_lock
from quorumkit._kit.gating.baseline_file import read_baseline
from quorumkit._kit.report.storage import read_report, to_json
from tests_support.samples import ROOT

FAULTY = ("run", "--exec", "python -B adapter.py faulty", "--baseline", "baseline.yaml")
LISTED_SWEEP = "random panels get the arbiter's verdict as votes and knobs change"
VERIFY = ("verify", "certificate.json", "--key", "key.pub", "--subject", "subject.txt")


@pytest.fixture(autouse=True)
def _samples(kit):
    shutil.copytree(ROOT / "conformance/tests/samples/release-0.1.0", ".", dirs_exist_ok=True)
    for packed in Path().glob("*.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))


def test_edition_1_is_just_the_checks_of_that_release():
    released = json.loads(Path("report.json").read_text())["checks"]
    assert {name for name, entry in read_lock().items() if entry.edition == 1} == released.keys()


def test_its_report_is_written_back_byte_for_byte():
    assert to_json(read_report(Path("report.json"))) == Path("report.json").read_text()


def test_its_baseline_exits_0_nothing_broke_and_the_gate_can_move_on(kit):
    pinned = kit(*FAULTY, "--report", "new.json")
    assert (pinned.status, pinned.report["run"]["edition"]) == (0, 1)
    assert "The baseline pins edition 1. Edition 2 adds" in pinned.out
    differences = kit("diff", "report.json", "new.json")
    assert (differences.status, "Broke" in differences.out) == (0, False)

    before = json.loads(Path("report.json").read_text())["checks"]
    for name, check in pinned.report["checks"].items():
        if check["kind"] != "property":
            counts = {how: n for how, n in check.get("cases", {}).items() if isinstance(n, int)}
            assert check["status"] == before[name]["status"]
            assert counts == before[name].get("cases", {})

    move = ("--edition", 2, "--update-baseline", "--requirement", "GAT-20")
    assert kit(*FAULTY, *move, "--report", "new.json").status == 0
    assert kit("diff", "report.json", "new.json").status == 0
    assert "format: 2\nedition: 2\n" in Path("baseline.yaml").read_text()


def test_its_baseline_and_its_report_still_show_a_new_bug(kit):
    source = Path("adapter.py").read_text()
    Path("adapter.py").write_text(source.replace("len(roles) % 3 == 1", "len(roles) % 3"))
    assert kit(*FAULTY, "--check", LISTED_SWEEP, "--report", "new.json").status == 1
    assert kit("diff", "report.json", "new.json").status == 1


def test_its_baseline_excuses_no_invariant_in_a_profile_where_it_lists_nothing(kit):
    Path("baseline.yaml").write_text("format: 1\nclaims: {gate: {}}\nchecks: {}")
    assert (
        kit(*FAULTY, "--check", "a trace without a veto ends in the verdict that was given").status
        == 1
    )


def test_its_certificate_holds_with_a_repeated_run(kit):
    outcome = kit(*VERIFY, "--exec", "python -B adapter.py", "--jobs", 2)
    assert (outcome.status, "a repeated run" in outcome.out) == (0, True)


def test_a_baseline_of_format_2_still_has_the_answers_of_its_adapter(kit):
    """The words for a wrong answer, and the digests of rows, are part of the format."""
    stored = ROOT / "conformance/tests/samples/baseline-2.yaml"
    selection = [word for name in read_baseline(stored).checks for word in ("--check", name)]
    run = kit(*FAULTY, "--baseline", stored, *selection)
    assert (run.status, run.report["notes"]) == (0, [])
    assert {run.statuses[name] for name in selection[1::2]} == {"known", "unsupported"}
