"""What the kit finds in each set-up here. Run it with `tox -e contracts`."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from quorumkit._kit.report.causes import causes
from quorumkit._kit.report.model import Report

HERE = Path(__file__).parent
CONFORMING = ["openzeppelin-4.7.2", "aragon-standard", "aragon-early", "aragon-replacement"]
BUGS = {"openzeppelin-4.7.1": "MOT-19", "bravo-4.3.3": "MOT-12"}
DEFAULTS = {
    "revote": "refuse",
    "weightless": "accept",
    "empty-body": "accept",
    "last-second": "open",
    "quorum-counts": "cast",
    "quorum-rounding": "exact",
    "support-of": "decisive",
    "support-bound": "more-than",
    "early": "never",
    "snapshot": "propose",
}


def kit(verb: str, setup: Path, *options: str, status: int = 0) -> str:
    adapter = shlex.join([sys.executable, str(HERE.parent / "adapter.py"), str(setup)])
    command = [sys.executable, "-m", "quorumkit", verb, "--exec", adapter, *options]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def run(name: str, folder: Path, status: int) -> Report:
    path = folder / "report.json"
    kit("run", HERE / f"{name}.json", "--quiet", "--report", str(path), status=status)
    return msgspec.json.decode(path.read_bytes(), type=Report)


def unmet(report: Report) -> dict[str, str]:
    statuses = {id: requirement.status for id, requirement in report.requirements.items()}
    return {id: status for id, status in statuses.items() if status not in ("pass", "skip")}


@pytest.mark.parametrize("name", CONFORMING)
def test_it_conforms(name: str, tmp_path: Path) -> None:
    report = run(name, tmp_path, status=0)
    assert (report.verdict, unmet(report)) == ("conforms", {})


@pytest.mark.parametrize(("name", "requirement"), BUGS.items())
def test_a_known_bug_is_one_short_finding(name: str, requirement: str, tmp_path: Path) -> None:
    report = run(name, tmp_path, status=1)
    assert (report.verdict, unmet(report)) == ("fails", {requirement: "fail"})
    [(_, [shown, *_])] = causes(report)
    assert len(shown.failure.steps) <= 7


@pytest.mark.parametrize("name", [*CONFORMING, *BUGS])
def test_the_probe_finds_what_is_declared(name: str, tmp_path: Path) -> None:
    setup = json.loads((HERE / f"{name}.json").read_text())
    declared = setup["profiles"]["motion"]
    # The probe gets a copy that declares nothing, beside the same sources and build.
    for entry in [*HERE.glob("*.sol"), HERE / "node_modules", HERE / "build"]:
        (tmp_path / entry.name).symlink_to(entry)
    blank = tmp_path / f"{name}.json"
    blank.write_text(json.dumps(setup | {"profiles": {"motion": {}}}))

    found = json.loads(kit("probe", blank, "--json"))["profiles"]["motion"]
    assert found["choices"] == DEFAULTS | declared["choices"]
    assert set(found["features"]) == set(declared["features"])
