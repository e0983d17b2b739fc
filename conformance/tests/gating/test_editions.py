from pathlib import Path

import pytest

from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.editions import read_lock
from tests_support.samples import HALF_APPROVES, TIE, adapter, tallies

INVARIANT = "renaming the participants never changes an outcome"
BASELINE = ("--baseline", "known.yaml")
FIXTURES = ("--depth", "fixtures")


def add_in_edition_2(monkeypatch, *names):
    for name in names:
        monkeypatch.setitem(read_lock(), name, read_lock()[name]._replace(edition=2))


@pytest.mark.parametrize(
    ("options", "edition", "draws"), [((), 2, 200), (("--edition", 1), 1, 25)], ids=str
)
def test_the_newest_edition_runs_unless_one_is_pinned(kit, options, edition, draws):
    report = kit("run", *adapter(), "--check", INVARIANT, *options).report
    assert report["run"]["edition"] == edition
    assert report["checks"][INVARIANT]["cases"] == {"passed": draws}
    assert ("--edition" in report["run"]["command"]) == (edition == 1)


def test_the_edition_can_be_a_setting_and_must_exist(kit):
    Path("quorumkit.toml").write_text("edition = 1")
    assert kit("run", *adapter(), "--check", TIE).report["run"]["edition"] == 1
    run = kit("run", *adapter(), "--edition", 99)
    assert (run.status, "there is no edition 99" in run.err) == (2, True)


def test_an_added_check_leaves_a_baselined_gate_green_until_it_moves(kit, monkeypatch):
    add_in_edition_2(monkeypatch, TIE)
    gate = ("run", *adapter(HALF_APPROVES), *FIXTURES, *BASELINE)
    kit(*gate, "--edition", 1, "--update-baseline", "--report", "old.json")
    pinned = kit(*gate)
    assert (pinned.status, TIE in pinned.statuses) == (0, False)
    # The adapter claims `threshold` without `validation`, so THR-20 is not among them.
    later = load_corpus(edition=1).later
    added = sum(check.profile == "threshold" and not check.features for check in later)
    assert (
        f"The baseline pins edition 1. Edition 2 adds {added} checks, and 175 scenarios to each "
        "invariant; to move, run with --edition 2 --update-baseline."
    ) in pinned.out.splitlines()
    assert kit(*gate, "--update-baseline").report["run"]["edition"] == 1

    assert kit(*gate, "--edition", 2, "--report", "new.json").status == 1
    differences = kit("diff", "old.json", "new.json")
    assert (differences.status, TIE in differences.out.partition("New (")[2]) == (0, True)
    assert f"Added: {TIE}" in kit(*gate, "--edition", 2, "--update-baseline").out
    moved = kit(*gate)
    assert (moved.status, moved.statuses[TIE], "pins" in moved.out) == (0, "known", False)
    assert kit(*gate, "--edition", 1).status == 0


def test_each_edition_has_a_digest_of_its_own_that_covers_the_generators(kit, monkeypatch):
    def digests():
        runs = (kit("run", *adapter(), "--check", TIE, "--edition", number) for number in (1, 2))
        return [run.report["run"]["corpus_digest"] for run in runs]

    before = digests()
    monkeypatch.setitem(read_lock(), INVARIANT, read_lock()[INVARIANT]._replace(hash="mended"))
    assert len({*before, *digests()}) == 4


def test_a_requirement_that_a_later_edition_adds_is_not_part_of_an_earlier_one(kit, monkeypatch):
    checks = load_corpus().checks.values()
    add_in_edition_2(
        monkeypatch, *(check.name for check in checks if "THR-17" in check.requirements)
    )
    report = kit("run", *adapter(), *FIXTURES, "--edition", 1).report
    assert "THR-17" not in report["requirements"] and "THR-16" in report["requirements"]
    refused = kit("run", *adapter(), "--edition", 1, "--requirement", "THR-17")
    assert "'THR-17' is not in edition 1" in refused.err


def test_a_profile_that_a_later_edition_adds_is_not_claimed_in_an_earlier_one(kit, monkeypatch):
    checks = load_corpus().checks.values()
    add_in_edition_2(monkeypatch, *(check.name for check in checks if check.profile == "gate"))
    assert "gate" not in kit("run", "--check", TIE, "--edition", 1).report["claims"]
    assert "gate" in kit("run", "--check", TIE).report["claims"]


def test_an_own_check_keeps_its_key_when_a_later_edition_takes_its_string(kit, monkeypatch):
    add_in_edition_2(monkeypatch, TIE)
    options = tallies("ada")
    Path("tallies.yaml").write_text(
        Path("tallies.yaml").read_text().replace("check: ada", f"check: {TIE}")
    )
    assert list(kit("run", *options, "--edition", 1).statuses) == [TIE]
    assert list(kit("run", *options).statuses) == [f"{TIE} [tallies.yaml]"]
