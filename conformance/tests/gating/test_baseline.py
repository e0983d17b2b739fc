from pathlib import Path

import pytest

from quorumkit.gating.baseline import applied
from quorumkit.gating.recording import updated
from quorumkit.gating.baseline_file import Baseline, read_baseline, write_baseline
from quorumkit.reporting.grading import exit_status
from tests_support.samples import TIE, adapter, miscounts, tallies
from tests_support.weighted import SWEEP, correct, large_third, loses_total, report_on

BASELINE = ("--baseline", "known.yaml")
UPDATE = (*BASELINE, "--update-baseline")


def run(kit, change, *options):
    return kit("run", *adapter(change), *tallies("ada", "bo", "cy"), *options)


def test_a_known_failure_exits_0_and_the_verdict_is_still_fails(kit):
    assert run(kit, miscounts("bo"), *UPDATE).status == 0
    again = run(kit, miscounts("bo"), *BASELINE)
    assert (again.status, again.statuses["bo"], again.report["verdict"]) == (0, "known", "fails")


def test_a_new_failure_exits_1(kit):
    run(kit, miscounts("bo"), *UPDATE)
    worse = run(kit, miscounts("bo", "cy"), *BASELINE)
    assert (worse.status, worse.statuses) == (1, {"ada": "pass", "bo": "known", "cy": "fail"})


def test_an_entry_that_now_passes_is_stale_only_if_it_ran(kit):
    run(kit, miscounts("bo"), *UPDATE)
    fixed = run(kit, miscounts(), *BASELINE)
    assert (fixed.status, fixed.report["stale"]) == (1, ["'bo' now passes"])
    assert run(kit, miscounts(), *BASELINE, "--check", "ada").status == 0


def test_an_entry_that_no_longer_exists_is_stale(kit):
    Path("known.yaml").write_text("checks:\n  long gone:\n")
    outcome = kit("run", *adapter(), "--check", TIE, *BASELINE)
    assert (outcome.status, outcome.report["stale"]) == (1, ["'long gone' no longer exists"])


def test_a_dropped_claim_exits_1(kit):
    kit("run", *adapter(features=["validation"]), *tallies("ada"), *UPDATE)
    outcome = kit("run", *adapter(), *tallies("ada"), *BASELINE)
    assert outcome.status == 1
    assert "threshold:validation is no longer claimed" in outcome.out


def test_updating_keeps_reasons_and_the_entries_that_did_not_run(kit):
    Path("known.yaml").write_text("checks:\n  bo: {reason: 'No: by design'}\n  cy:\n  ada:\n")
    run(kit, miscounts("bo"), *UPDATE, "--check", "ada", "--check", "bo")
    entries = read_baseline(Path("known.yaml")).checks
    assert {name: entry.reason for name, entry in entries.items()} == {
        "bo": "No: by design",
        "cy": None,
    }


def test_a_listed_unsupported_check_exits_0_until_it_fails(kit):
    unable = miscounts("bo", result={"error": "not-implemented"})
    run(kit, unable, *UPDATE)
    again = run(kit, unable, *BASELINE)
    assert (again.status, again.statuses["bo"]) == (0, "unsupported")
    assert run(kit, miscounts("bo"), *BASELINE).status == 1


def test_an_error_is_never_in_a_baseline(kit):
    outcome = run(kit, "change = None", *UPDATE)
    assert (outcome.status, read_baseline(Path("known.yaml")).checks) == (1, {})


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("format: 3", "known.yaml:1: format 3 is not one from 1 to 2; upgrade"),
        ("format: 2\nedition: 9", "known.yaml:2: edition 9 is not one from 1 to 2; upgrade"),
        ("reasons:\n- {reason: Ours}", "known.yaml:1: Object missing required field `covers`"),
        ("checks:\n  bo:\n    raeson: x", "known.yaml:3: unknown key 'raeson'; did you mean"),
        ("checks:\n  bo: {status: error}", "known.yaml:2: Invalid enum value 'error'"),
        ("checks: [bo]", "known.yaml:1: `checks` must be a mapping"),
    ],
)
def test_a_bad_baseline_is_refused_and_not_overwritten(kit, text, said):
    Path("known.yaml").write_text(text)
    outcome = run(kit, miscounts(), *UPDATE)
    assert (outcome.status, Path("known.yaml").read_text()) == (2, text)
    assert said in outcome.err


def test_a_missing_baseline_is_refused(kit):
    assert run(kit, miscounts(), *BASELINE).status == 2


@pytest.fixture
def with_a_sweep(tmp_path):
    report = report_on(loses_total(large_third), checks=(SWEEP,))
    write_baseline(updated(Baseline(), report), tmp_path / "known.yaml")
    baseline = read_baseline(tmp_path / "known.yaml")
    return lambda change, **settings: applied(
        baseline, report_on(change, checks=(SWEEP,), **settings)
    )


@pytest.mark.parametrize(
    ("when", "seed", "status"),
    [
        (large_third, 0, "known"),
        (large_third, 1, "known"),
        (lambda holders: large_third(holders) and len(holders) > 5, 0, "known"),
        (lambda holders: large_third(holders) or len(holders) == 1, 0, "fail"),
        (lambda holders: len(holders) == 1, 0, "fail"),
    ],
)
def test_a_listed_sweep_excuses_only_the_cases_that_failed(with_a_sweep, when, seed, status):
    assert with_a_sweep(loses_total(when), seed=seed).checks[SWEEP].status == status


def test_a_sweep_is_stale_only_with_the_cases_that_it_was_listed_for(with_a_sweep):
    assert exit_status(with_a_sweep(correct)) == 1
    assert exit_status(with_a_sweep(correct, seed=1)) == 0
