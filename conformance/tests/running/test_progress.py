import sys

import pytest

from quorumkit._kit import run_generated
from quorumkit._kit.cli.progress import ProgressLine
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import Settings
from quorumkit._kit.pool import _mixed
from quorumkit._kit.progress import Meter
from quorumkit._kit.run import Run
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports import Traits
from quorumkit._kit.transports.executable import Executable
from quorumkit._kit.transports.inprocess import full_claim
from tests_support import weighted
from tests_support.samples import adapter
from tests_support.strength import corpus_of


def counts_of(run):
    seen = []
    report = run.execute(lambda done, total: seen.append((done, total())))
    return seen, sum(check.cases.passed for check in report.checks.values() if check.cases)


@pytest.mark.parametrize("depth", ["standard", "deep"])
def test_an_exhaustive_sweep_has_as_many_scenarios_as_it_declares(depth):
    declared, made = {}, {}
    for name, suite in Suites().items():
        judge = Judge(suite, full_claim(suite.profile, {}))
        for sweep in suite.profile.sweeps:
            if sweep.exhaustive and sweep.counts:
                check = corpus_of(name).checks[sweep.check]
                context = run_generated.context_for(check, judge, Settings(depth=depth))
                declared[sweep.check] = sweep.counts[context.deep]
                made[sweep.check] = sum(1 for _ in sweep.scenarios(context))
    assert declared and made == declared


def test_progress_counts_each_scenario_against_all_that_are_planned(monkeypatch):
    monkeypatch.setattr(run_generated, "_TELL_EVERY", -1)
    with weighted.start(weighted.correct) as run:
        seen, cases = counts_of(run)
    assert {total for _, total in seen} == {cases}
    assert [done for done, _ in seen] == sorted(done for done, _ in seen)
    assert seen[-1][0] == cases > 10 * len(run.plan.checks)
    assert len(seen) > cases / 2


def test_workers_tell_how_far_they_are_within_a_check(kit):
    adapter(
        "import time\ndef change(step, result): return time.sleep(0.0004) or result",
        profile="motion",
    )
    transport = Executable([sys.executable, "sample.py"], Traits(name="exec"), 10)
    corpus = corpus_of("motion")
    checks = [name for name in corpus.checks if name.startswith("every order of weighted")]
    checks += [name for name in corpus.checks if name.startswith("every short run of repeated")]
    with Run(corpus, transport, Settings(jobs=2, checks=tuple(checks))) as run:
        seen, cases = counts_of(run)
    assert len(seen) > len(checks) == 2
    assert seen[-1] == (cases, cases)


def shown(capsys, moments):
    """What is printed when the run is at each of these seconds, doing 10 of 6,000 in a second."""
    now = 0
    with ProgressLine(lambda: now) as progress:
        for now in moments:
            progress(int(10 * now), lambda: 6000)
    return capsys.readouterr().err


def test_a_log_gets_a_line_now_and_then(capsys):
    assert shown(capsys, [1, 9, 10, 11, 39, 40, 41, 570, 600]).splitlines() == [
        "quorumkit: 100 of 6,000 scenarios (1%), about 10 min left",
        "quorumkit: 400 of 6,000 scenarios (6%), about 9 min left",
        "quorumkit: 5,700 of 6,000 scenarios (95%), about 30 s left",
    ]


def test_a_quick_run_shows_nothing_and_counts_nothing(capsys):
    with ProgressLine(lambda: 0) as progress:
        progress(5, lambda: pytest.fail("counting takes time"))
    assert capsys.readouterr().err == ""


def test_a_terminal_gets_one_line_that_is_erased(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    _, first, second, blank, end = shown(capsys, [0.5, 2, 2.1, 599]).split("\r")
    assert first == "20 of 6,000 scenarios (0%), about 10 min left"
    assert second.rstrip() == "5,990 of 6,000 scenarios (99%), about 1 s left"
    assert (blank, end) == (" " * len(second), "")


def test_a_check_that_outgrows_its_estimate_is_not_past_the_total():
    seen = []
    check = next(iter(corpus_of("gate").checks.values()))
    meter = Meter([check], lambda check: 10, lambda done, total: seen.append((done, total())))
    meter.reach(check.name, 25)
    assert seen == [(25, 25)]


def test_mixed_tasks_all_start_and_each_group_stays_together_before_the_end():
    groups = [None] * 40 + ["a"] * 5 + [None] * 40 + ["b"] * 5
    order = _mixed(groups)
    assert sorted(order) == list(range(90)) != order
    for first in (40, 85):
        start = order.index(first)
        assert order[start : start + 5] == list(range(first, first + 5)) and start < 72
