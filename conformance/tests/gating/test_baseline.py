import json
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from quorumkit._kit.gating.baseline import applied
from quorumkit._kit.gating.baseline_file import Baseline, read_baseline, write_baseline
from quorumkit._kit.gating.recording import updated
from quorumkit._kit.report.grading import exit_status
from tests_support import weighted
from tests_support.fuzzing import json_values
from tests_support.samples import TIE, adapter, miscounts, tallies, with_rows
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
        ("format: '2'", "known.yaml:1: `format` must be a whole number, without quotes"),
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


def test_a_worse_answer_in_a_fixture_is_a_new_failure(kit):
    def answers(outcome):
        return adapter(f"change = lambda step, result: {{'outcome': {outcome!r}}}")

    kit("run", *answers("rejected"), "--check", TIE, *UPDATE, "--report", "old.json")
    assert 'outcome is "rejected"' in Path("known.yaml").read_text()
    worse = kit("run", *answers("approved"), "--check", TIE, *BASELINE, "--report", "new.json")
    assert (worse.status, worse.statuses[TIE]) == (1, "fail")
    assert 'outcome is "approved" (known: outcome is "rejected")' in worse.out
    assert kit("diff", "old.json", "new.json").status == 1


@pytest.mark.parametrize(
    ("result", "status"),
    [
        ({"approve": 0, "reject": 0}, 0),
        ({"approve": 0.0, "reject": 0, "at": "noon"}, 0),
        ({"approve": 2, "reject": 0}, 1),
        ({"approve": 0, "reject": 1}, 1),
        ({"error": "not-implemented"}, 1),
    ],
)
def test_each_judged_field_of_an_answer_counts_and_no_other(kit, result, status):
    known = miscounts("bo", result={"approve": 0, "reject": 0})
    kit("run", *adapter(known), *with_rows("bo"), *UPDATE)
    now = adapter(miscounts("bo", result=result))
    assert kit("run", *now, *with_rows("bo"), *BASELINE).status == status


@pytest.mark.parametrize(
    ("rows", "status"), [(("ada", "bo"), 0), (("bo", "ada", "di"), 0), (("bo", "cy"), 1)]
)
def test_rows_are_known_by_their_content(kit, rows, status):
    faulty = adapter(miscounts("bo", "cy"))
    kit("run", *faulty, *with_rows("bo"), *UPDATE)
    assert kit("run", *faulty, *with_rows(*rows), *BASELINE).status == status


def test_an_entry_of_format_1_does_not_excuse_rows_that_were_added(kit):
    Path("known.yaml").write_text("claims: {threshold: {}}\nchecks: {counts: {status: fail}}")
    faulty = adapter(miscounts("bo", "cy"))
    unchanged = kit("run", *faulty, *with_rows("bo"), *BASELINE)
    assert (unchanged.status, "no recorded answers for 1 check" in unchanged.out) == (0, True)
    assert kit("run", *faulty, *with_rows("bo", "cy"), *BASELINE).status == 1


def test_answers_that_vary_can_be_excused_but_only_in_the_same_rows(kit):
    kit("run", *adapter(miscounts("bo")), *with_rows("ada", "bo"), *UPDATE)
    text = Path("known.yaml").read_text()
    Path("known.yaml").write_text(text.replace("status: fail", "any_answer: true"))
    for voters, status in ((["bo"], 0), (["ada", "bo"], 1)):
        varying = adapter(miscounts(*voters, result={"approve": 77}))
        assert kit("run", *varying, *with_rows("ada", "bo"), *BASELINE).status == status


@pytest.mark.parametrize("covered", ["[bo, cy]", "[THR-1]", "[threshold]"])
def test_one_reason_covers_many_checks_and_outlives_an_update(kit, covered):
    Path("known.yaml").write_text(f"reasons: [{{reason: By design, covers: {covered}}}]")
    run(kit, miscounts("bo", "cy"), *UPDATE)
    checks = run(kit, miscounts("bo", "cy"), *BASELINE).report["checks"]
    assert checks["bo"]["baseline"] == checks["cy"]["baseline"] == {"reason": "By design"}
    assert Path("known.yaml").read_text().count("By design") == 1


def test_a_reason_that_covers_nothing_known_is_pointed_out(kit):
    Path("known.yaml").write_text("reasons: [{reason: By design, covers: [THR-99]}]")
    assert "covers 'THR-99', which is no" in kit("run", *adapter(), "--check", TIE, *BASELINE).out


def test_writing_a_baseline_says_what_went_into_it(kit):
    run(kit, miscounts("ada", "bo"), *UPDATE)
    printed = run(kit, miscounts("bo", "cy", result={"approve": 5}), *UPDATE, "--quiet").out
    assert "excuses 2 checks (2 fail): 1 added, 1 recorded afresh, 1 removed." in printed
    assert "Added: cy [THR-1] (fail)" in printed and "gates nothing" not in printed


def test_updating_from_the_settings_says_that_it_gates_nothing(kit):
    Path("quorumkit.toml").write_text('baseline = "known.yaml"\nupdate-baseline = true')
    printed = run(kit, miscounts("bo"), "--quiet").out
    assert "Added: bo" in printed and "gates nothing" in printed


@pytest.mark.parametrize("seed", [0, 1])
def test_a_wrong_approval_in_a_listed_sweep_is_a_new_failure(tmp_path, seed):
    def carried(value):
        return lambda holders, result, _: result if holders else {**result, "carried": value}

    baseline = updated(Baseline(), report_on(carried(None), checks=(SWEEP,)))
    for value, status in ((None, "known"), (True, "fail")):
        report = applied(baseline, report_on(carried(value), checks=(SWEEP,), seed=seed))
        assert report.checks[SWEEP].status == status
    assert "only by kind" in " ".join(
        applied(baseline, report_on(carried(None), checks=(SWEEP,), seed=2)).notes
    )


def test_a_second_wrong_field_in_a_listed_case_is_a_new_failure(with_a_sweep):
    def also_in_favour(holders, result, _):
        return {**result, "total": -1, "in_favour": -1} if large_third(holders) else result

    assert with_a_sweep(also_in_favour).checks[SWEEP].status == "fail"


def test_a_sweep_that_gains_scenarios_is_no_longer_excused(with_a_sweep, monkeypatch):
    sweep = weighted.PROFILE.sweeps[0]
    longer = replace(sweep, scenarios=lambda c: [*sweep.scenarios(c), *sweep.scenarios(c)])
    weighted.change_profile(monkeypatch, sweeps=[longer])
    report = with_a_sweep(loses_total(large_third))
    assert report.checks[SWEEP].status == "fail"
    assert "has other scenarios" in " ".join(report.notes)


def test_a_baseline_does_not_depend_on_blame(monkeypatch):
    before = updated(Baseline(), report_on(loses_total(large_third)))
    weighted.change_profile(monkeypatch, blame=lambda mismatch: ["WGT-3"])
    report = report_on(loses_total(large_third))
    assert report.checks[SWEEP].requirements == ["WGT-3"]
    assert updated(Baseline(), report) == before
    assert exit_status(applied(before, report)) == 0


@pytest.mark.parametrize(("name", "parse"), [("b.yaml", yaml.safe_load), ("b.json", json.loads)])
def test_the_file_reads_back_as_it_was_written(tmp_path, name, parse):
    def varying(holders, result, _):
        return {**result, "total": result["total"] + 1}

    baseline = updated(Baseline(), report_on(varying))
    write_baseline(baseline, tmp_path / name)
    assert read_baseline(tmp_path / name) == baseline
    text = (tmp_path / name).read_text()
    assert parse(text)["checks"][SWEEP] == {
        "status": "fail",
        "failed": 500,
        "kinds": ["count total"],
    }
    assert name.endswith(".json") or max(map(len, text.splitlines())) <= 110


def test_a_damaged_recording_excuses_nothing(tmp_path):
    report = report_on(loses_total(large_third), checks=(SWEEP,))
    write_baseline(updated(Baseline(), report), tmp_path / "known.yaml")
    text = (tmp_path / "known.yaml").read_text()
    (tmp_path / "known.yaml").write_text(text.replace("answers: e", "answers: A"))
    assert applied(read_baseline(tmp_path / "known.yaml"), report).checks[SWEEP].status == "fail"


@settings(max_examples=40)
@given(st.dictionaries(st.sampled_from(["total", "carried", "error", "other"]), json_values))
def test_whatever_the_answers_a_stored_baseline_excuses_them(tmp_path_factory, wrong):
    path = tmp_path_factory.mktemp("baseline") / "known.yaml"
    report = report_on(lambda _, result, __: {**result, **wrong}, depth="fixtures")
    write_baseline(updated(Baseline(), report), path)
    assert exit_status(applied(read_baseline(path), report)) == 0


@pytest.mark.parametrize(
    ("result", "answers"),
    [
        ({"approve": 2.0, "reject": 1 / 3}, ["approve is 2", "reject is 0.333333333"]),
        (
            {"reject": {"b": None, "a": "é"}},
            ["approve is absent", 'reject is {"a": "\\u00e9", "b": null}'],
        ),
        ({"error": "nope", "message": "any words"}, ['refused with "nope"']),
        ({"approve": "x" * 99, "reject": 0}, [f'approve is "{"x" * 59}... 3d2838ac']),
    ],
)
def test_the_words_for_a_wrong_answer_are_part_of_the_format(kit, result, answers):
    kit("run", *adapter(miscounts("bo", result=result)), *with_rows("bo"), *UPDATE)
    assert list(read_baseline(Path("known.yaml")).checks["counts"].rows.values()) == [answers]
