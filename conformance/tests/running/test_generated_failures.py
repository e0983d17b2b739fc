from itertools import count

import pytest

from quorumkit._kit.authoring.saving import save_failures
from quorumkit._kit.run_generated import _batches
from tests_support.weighted import (
    INVARIANT,
    SWEEP,
    correct,
    large_third,
    leaks,
    loses_total,
    report_on,
    start,
)


def test_a_correct_engine_with_keys_of_its_own_conforms():
    serial = count()
    report = report_on(lambda holders, result, _: {**result, "serial": next(serial)})
    assert report.verdict == "conforms"


def test_a_failure_names_only_the_broken_requirement():
    report = report_on(loses_total(large_third))
    statuses = {id: requirement.status for id, requirement in report.requirements.items()}
    assert statuses == {"WGT-1": "fail", "WGT-2": "pass", "WGT-3": "pass"}
    assert report.checks[SWEEP].requirements == report.checks[INVARIANT].requirements == ["WGT-1"]


def test_a_failure_is_shrunk_to_the_least_steps_and_values_that_are_specified():
    (failure,) = report_on(loses_total(large_third)).checks[SWEEP].failures
    (step,) = failure.steps
    assert [holder["shares"] for holder in step["holders"]] == [0, 0, 70_000]
    assert (failure.difference.expected, failure.difference.actual) == (70_000, -1)


def test_a_crash_is_an_error_and_is_shrunk_too():
    check = report_on(loses_total(lambda holders: large_third(holders) and 1 / 0)).checks[SWEEP]
    assert check.status == "error"
    assert len(check.failures[0].steps[0]["holders"]) == 3


def test_leaked_state_is_shown_with_the_scenario_that_it_came_from():
    (failure,) = report_on(leaks).checks[SWEEP].failures
    assert not failure.recurs
    assert len(failure.after[0]["holders"]) == 5


def test_a_failure_that_never_recurs_still_fails():
    calls = count()
    check = report_on(loses_total(lambda _: next(calls) == 100), checks=(SWEEP,)).checks[SWEEP]
    assert (check.status, check.cases.failed) == ("fail", 1)
    assert (check.failures[0].recurs, check.failures[0].after) == (False, [])


def test_a_missing_field_fails_an_invariant_and_does_not_crash_it():
    assert report_on(lambda *_: {"total": 0}).checks[INVARIANT].status == "fail"


def test_a_sweep_counts_both_what_passed_and_what_was_unsupported():
    unable = {"error": "not-implemented"}
    report = report_on(lambda holders, result, _: unable if len(holders) > 6 else result)
    cases = report.checks[SWEEP].cases
    assert (report.verdict, report.checks[SWEEP].status) == ("partial", "unsupported")
    assert cases.passed + cases.unsupported == 500 and min(cases.passed, cases.unsupported) > 100


def test_the_report_depends_on_the_seed():
    faulty = loses_total(large_third)
    assert report_on(faulty) == report_on(faulty)
    assert report_on(faulty, seed=1).checks[SWEEP] != report_on(faulty).checks[SWEEP]


def test_a_run_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report_on(correct)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("faulty", [loses_total(large_third), leaks])
def test_a_saved_failure_passes_on_the_reference_and_fails_on_that_engine(tmp_path, faulty):
    with start(faulty, checks=(SWEEP,)) as run:
        assert len(list(save_failures(run.execute(), run.judges, tmp_path))) == 1
    again = {"fixtures": [tmp_path], "depth": "fixtures"}
    assert report_on(correct, **again).requirements["WGT-1"].status == "pass"
    assert report_on(faulty, **again).requirements["WGT-1"].status == "fail"


def test_shrinking_does_not_slide_from_one_fault_to_a_simpler_one():
    def two_faults(holders, result, _):
        return (
            loses_total(large_third)(holders, result, _) if holders else {**result, "carried": True}
        )

    check = report_on(two_faults, checks=(SWEEP,)).checks[SWEEP]
    assert check.requirements == ["WGT-3", "WGT-1"]
    assert [failure.wrong_approval for failure in check.failures] == [True, False]


def test_the_process_that_confirms_a_failure_carries_on_with_the_run():
    processes = []

    def change(holders, result, memory):
        processes.extend([memory] * all(each is not memory for each in processes))
        return loses_total(large_third)(holders, result, memory)

    with start(change) as run:
        checks = [run.corpus.checks[name] for name in (SWEEP, INVARIANT)]
        outcomes = list(run._outcomes(checks, lambda *_: None))
    assert [len(outcome.findings) for _, outcome in outcomes] == [1, 1]
    assert len(processes) == 3


@pytest.mark.parametrize(
    ("length", "steps", "sizes"),
    [(10, 1, [251, 250, 14]), (50_000, 1, [4] * 128 + [3]), (1, 200, [4] * 128 + [3])],
)
def test_large_scenarios_are_sent_in_small_batches_and_none_is_lost(length, steps, sizes):
    scenarios = [(number, [{"op": "x" * length}] * steps) for number in range(515)]
    batches = list(_batches(iter(scenarios)))
    assert list(map(len, batches)) == sizes
    assert [each for batch in batches for each in batch] == scenarios
