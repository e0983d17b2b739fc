import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from quorumkit._kit import corpus
from quorumkit._kit.cli import main
from quorumkit._kit.collector import tune_for_scenarios
from quorumkit._kit.paths import FIXTURES

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

LONGEST_FIRST = (
    "test_lock.py",
    "test_written_faults.py",
    "test_no_false_alarm.py",
    "test_packaging.py",
    "test_blame.py",
    "test_upgrade.py",
    "test_solidity.py",
    "test_docs.py",
)


def pytest_collection_modifyitems(items):
    """A worker takes a whole file, so a long one at the end would leave the other workers idle."""
    place = {name: index for index, name in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: place.get(item.path.name, len(place)))


@dataclass
class Outcome:
    status: int
    out: str
    err: str
    report: dict | None

    @property
    def statuses(self):
        return {name: check["status"] for name, check in self.report["checks"].items()}

    def requirements(self, *statuses):
        found = self.report["requirements"].items()
        return {id for id, requirement in found if requirement["status"] in statuses}


@pytest.fixture(autouse=True, scope="session")
def _quick_runs():
    """Hundreds of tests run the kit in this process, so each built-in file is parsed only once."""
    parsed = {}

    class Remembered(corpus.FixtureFile):
        def read(self, text, suites):
            key = self._path, self._label, self._built_in, text
            if key in parsed:
                self.checks = list(parsed[key])
                return
            super().read(text, suites)
            if self._path.is_relative_to(FIXTURES) and not self.problems:
                parsed[key] = list(self.checks)

    tune_for_scenarios()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus, "FixtureFile", Remembered)
        yield


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in (
        "PYTHONDONTWRITEBYTECODE",  # Each child process would compile the kit again.
        "PYTHONUNBUFFERED",  # It would hide a missing flush.
        "GITHUB_ACTIONS",
        "NO_COLOR",
        "FORCE_COLOR",
        "QUORUMKIT_HEADER",
        "QUORUMKIT_NEED_ADAPTER",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def kit(tmp_path, monkeypatch):
    """Calls the command in an empty folder. A `run` also gives its JSON report."""
    monkeypatch.chdir(tmp_path)

    def call(*words):
        words = [str(word) for word in words]
        report = tmp_path / "last.json"
        report.unlink(missing_ok=True)
        if words[0] == "run":
            words += ["--report", str(report)] + ([] if "--jobs" in words else ["--jobs", "1"])
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code != 70, result.stderr
        stored = json.loads(report.read_text()) if report.exists() else None
        return Outcome(result.exit_code, result.stdout, result.stderr, stored)

    return call


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skip would be a test that never runs."""
    report = yield
    if report.skipped and os.environ.get("QUORUMKIT_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped where none may: {report.longrepr}"
    return report
