import json
from pathlib import Path

import pytest

from quorumkit._kit.gating.changes import changes
from tests_support.samples import adapter, miscounts, tallies, with_rows
from tests_support.weighted import SWEEP, large_third, loses_total, report_on


def test_it_shows_what_broke_was_fixed_is_new_and_no_longer_runs(kit):
    kit("run", *adapter(miscounts("ada")), *tallies("ada", "bo", "cy"), "--report", "old.json")
    kit("run", *adapter(miscounts("bo")), *tallies("ada", "bo", "di"), "--report", "new.json")
    outcome = kit("diff", "old.json", "new.json")
    assert outcome.status == 1
    for part in (
        "Broke (1)\n  bo  [THR-1]  pass -> fail",
        "Fixed (1)\n  ada  [THR-1]  fail -> pass",
        "New (1)\n  di  [THR-1]  absent -> pass",
        "No longer run (1)\n  cy  [THR-1]  pass -> absent",
    ):
        assert part in outcome.out
    assert kit("diff", "new.json", "new.json").status == 0


def test_a_standing_failure_does_not_hide_a_new_one_in_the_same_sweep():
    before = report_on(loses_total(large_third), checks=(SWEEP,))
    after = report_on(loses_total(lambda h: large_third(h) or len(h) == 1), checks=(SWEEP,))
    assert (changes(before, after), changes(after, before)) == ({"Broke": [SWEEP]}, {})


def test_another_wrong_answer_in_the_same_cases_of_a_sweep_broke():
    before = report_on(loses_total(large_third), checks=(SWEEP,))
    after = report_on(lambda h, r, _: {**r, "total": -2} if large_third(h) else r, checks=(SWEEP,))
    assert changes(before, after) == {"Broke": [SWEEP]}


@pytest.mark.parametrize(
    ("wrong", "heading", "status"), [(["bo"], "Check changed", 0), (["ada", "bo"], "Broke", 1)]
)
def test_a_check_that_gains_a_row_broke_only_if_an_old_row_did(kit, wrong, heading, status):
    kit("run", *adapter(miscounts("bo")), *with_rows("ada"), "--report", "old.json")
    kit("run", *adapter(miscounts(*wrong)), *with_rows("ada", "bo"), "--report", "new.json")
    outcome = kit("diff", "old.json", "new.json")
    assert outcome.status == status
    assert f"{heading} (1)\n  counts  [THR-1]  pass -> fail" in outcome.out


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text[:200], "is not a JSON report"),
        (lambda text: "[" * 100_000, "too deep"),
        (lambda text: "[]", "no `format` number"),
        (lambda text: json.dumps({**json.loads(text), "format": 2}), "upgrade quorumkit"),
        (lambda text: text.replace("A count", "\\ud83d"), "is a damaged report"),
        (lambda text: text.replace('"pass"', '"fine"'), "is a damaged report"),
        (lambda text: text.replace('["THR-1"]', '["X-1"]'), "is a damaged report"),
    ],
)
def test_a_damaged_or_later_report_is_refused(kit, damage, said):
    kit("run", *tallies("ada"), "--report", "good.json")
    Path("bad.json").write_text(damage(Path("good.json").read_text()))
    outcome = kit("diff", "good.json", "bad.json")
    assert outcome.status == 2
    assert "bad.json" in outcome.err and said in outcome.err
