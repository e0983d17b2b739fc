"""The checks of the feature `cli`, against commands with one mistake each."""

import functools
import sys

import pytest

from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.plan import Settings
from quorumkit._kit.run import Run
from quorumkit._kit.suites import Suites
from quorumkit.profiles.gate import transport
from quorumkit.profiles.gate.command import _run_reference
from tests_support.arbiters import arbiter_command

# Just enough of an arbiter for the `cli` fixtures. Its first argument is its mistake.
TINY = r"""
import os, sys, time
mistake, options = sys.argv[1], dict(zip(sys.argv[2::2], sys.argv[3::2]))

def refuse(status):
    noise = sys.stdout if mistake == "complains-on-stdout-too" else sys.stderr
    if mistake in ("complains-on-stdout-too", "prints-a-stack-trace"):
        print("Traceback", file=noise)
    print("cause", file=sys.stderr)
    sys.exit({"refuses-with-0": 0, "refuses-with-1": 1}.get(mistake, status))

def read(path):
    return open(path, encoding="utf-8").read() if os.path.exists(path) else refuse(3)

if not {"--votes", "--roster", "--seed"} <= options.keys():
    refuse(2)
votes, roster, seed = (read(options[name]) for name in ("--votes", "--roster", "--seed"))
text = votes + roster + (read(options["--gate"]) if "--gate" in options else "")
flaws = ("never closed", "ceiling: high", "cost: free")
if any(flaw in text for flaw in flaws) or not votes.count("role:") == roster.count("name:") < 13:
    refuse(2)
start = os.path.dirname(options["--roster"]) if mistake == "starts-at-the-roster" else ""
parts = ["**Name:**", "**Group:**", "Version:** 1", "## Role Prompt", "## Example Vote"]
parts += ["## Biography"] * (mistake == "wants-a-sixth-part")
for line in roster.splitlines():
    if "path:" in line and mistake != "ignores-role-files":
        role = read(os.path.join(start, line.split('"')[1]))
        if not all(part in role for part in parts):
            refuse(2)
against = "should-not-implement" in (votes + seed if mistake == "reads-the-seed" else votes)
print("verdict:", "needs-human-review" if against else "should-implement")
print("rule_trace: []\ndenominators: {}")
if mistake != "leaves-out-an-empty-list":
    print("excluded_votes: []")
if mistake == "prints-the-time":
    print("#", int(time.time()))
sys.exit(against and mistake == "exits-by-the-verdict")
"""

MISTAKES = {
    "reads-the-seed": {"GAT-20"},
    "exits-by-the-verdict": {"GAT-21"},
    "leaves-out-an-empty-list": {"GAT-21"},
    "prints-the-time": {"GAT-22"},
    "complains-on-stdout-too": {"GAT-23"},
    "refuses-with-0": {"GAT-23", "GAT-24", "GAT-25"},
    "refuses-with-1": {"GAT-24"},
    "prints-a-stack-trace": {"GAT-24"},
    "ignores-role-files": {"GAT-25"},
    "starts-at-the-roster": {"GAT-25"},
    # With every role file refused, no refusal of a panel that has one can be trusted.
    "wants-a-sixth-part": {"GAT-23", "GAT-24", "GAT-25"},
}


@functools.cache
def corpus():
    return load_corpus(suites={"gate": Suites()["gate"]})


def cli_checks():
    return tuple(name for name, check in corpus().checks.items() if "cli" in check.features)


def report_on(command, *, jobs=2, **settings):
    with Run(
        corpus(), arbiter_command(command, timeout=60, jobs=jobs), Settings(**settings)
    ) as run:
        return run.execute()


def failing(entries):
    return {name for name, entry in entries.items() if entry.status in ("error", "fail", "warn")}


@functools.cache
def tiny_report(mistake):
    with pytest.MonkeyPatch.context() as patch:
        if mistake != "prints-the-time":
            patch.setattr(transport, "_CLOCK_TICK", 0)
        return report_on([sys.executable, "-IS", "-c", TINY, mistake], checks=cli_checks())


def test_a_command_with_no_mistake_passes_every_cli_check():
    checks = tiny_report("none").checks
    assert {checks[name].status for name in cli_checks()} == {"pass"}


@pytest.mark.parametrize(("mistake", "requirements"), MISTAKES.items())
def test_a_mistake_is_laid_to_its_requirement(mistake, requirements):
    assert failing(tiny_report(mistake).requirements) == requirements


def test_every_cli_check_fails_on_some_mistake():
    failed = set().union(*(failing(tiny_report(mistake).checks) for mistake in MISTAKES))
    assert failed == set(cli_checks())


def test_the_reference_command_passes_the_cli_checks_and_the_nine_paths():
    paths = [name for name, check in corpus().checks.items() if "paths.yaml" in check.source]
    chosen = (*cli_checks(), *paths)
    command = [sys.executable, "-m", "quorumkit_reference", "consilium", "verdict"]
    checks = report_on(command, checks=chosen).checks
    assert {checks[name].status for name in chosen} == {"pass"}


@pytest.mark.parametrize(
    ("features", "choices"),
    [
        ((), ()),
        (("explain",), ("even-median=cautious", "empty-group=passes", "missing-votes=ignore")),
    ],
)
def test_the_reference_command_conforms(monkeypatch, features, choices):
    """In this process, since starting Python six hundred times takes minutes."""

    def run_here(command, cwd, timeout, stop):
        with monkeypatch.context() as patch:
            patch.chdir(cwd)
            return _run_reference(command[1:])

    monkeypatch.setattr(transport, "run_once", run_here)
    monkeypatch.setattr(transport, "_CLOCK_TICK", 0)
    command = ["reference", "consilium", "verdict", *(f"--choice={each}" for each in choices)]
    report = report_on(command, jobs=1, features=features, choices=choices)
    assert (report.verdict, failing(report.checks)) == ("conforms", set())
