"""A report has one cause for each bug, names what the bug breaks, and says so in every format."""

import dataclasses
import functools
import html
import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from _quorumkit_common.errors import FileProblem
from mutation.faults import catch, combined
from quorumkit._kit.gating.shards import merged
from quorumkit._kit.plan import Settings
from quorumkit._kit.report import terminal
from quorumkit._kit.report.causes import causes
from quorumkit._kit.report.storage import read_report, report_from, to_json, write_report
from quorumkit._kit.run import Run
from quorumkit._kit.transports.inprocess import InProcess
from quorumkit.faulty.quorum.correct import Manager
from quorumkit.plugin import Fault
from tests_support.samples import TIE, adapter, with_rows
from tests_support.strength import corpus_of

CORPUS = corpus_of("quorum")
PROFILE = CORPUS.suites["quorum"].profile
FAULTS = {fault.name: fault for fault in PROFILE.faults()}
THREE_OF_ONE_REQUIREMENT = (
    "departed-vote-counts",
    "stuck-after-a-departure",
    "nobody-is-one-voter",
)


def report_on(fault, depth="fixtures", **settings):
    with Run(CORPUS, InProcess.faulty(PROFILE, fault), Settings(depth=depth, **settings)) as run:
        return run.execute()


@functools.cache
def report_of(*names, **settings):
    return report_on(combined([FAULTS[name] for name in names]), **settings)


def fault_of(engine):
    return Fault(name="sample", mistake="", breaks=(), start=engine.start)


def test_a_passing_run_has_no_cause():
    assert report_on(fault_of(Manager)).causes == []


def test_one_bug_has_one_cause_with_the_failures_of_fixtures_and_sweeps():
    report = report_of("departed-vote-counts", depth="standard")
    (cause,) = report.causes
    failed = {name: check for name, check in report.checks.items() if check.failures}
    assert {check.kind for check in failed.values()} == {"fixture", "sweep"}
    assert set(cause.checks) == failed.keys()
    assert len(cause.failures) == sum(len(check.failures) for check in failed.values())
    assert cause.requirements == ["QRM-9"]
    assert cause.behaves_like == FAULTS["departed-vote-counts"].mistake


def test_three_bugs_against_one_requirement_have_three_causes():
    found = report_of(*THREE_OF_ONE_REQUIREMENT).causes
    assert [cause.requirements for cause in found] == [["QRM-9"]] * 3
    mistakes = {FAULTS[name].mistake for name in THREE_OF_ONE_REQUIREMENT}
    assert {cause.behaves_like for cause in found} == mistakes


def test_bugs_that_the_catalogue_lacks_are_counted_too():
    names = ("at-least-two-thirds", "late-votes-count", "records-listed-by-id")
    caught = catch(CORPUS, [FAULTS[name] for name in names], "fixtures")
    assert (caught.causes, caught.named_by_a_cause) == (3, 3)


def test_a_requirement_that_only_suffers_from_a_bug_is_marked():
    report = report_of("half-is-a-majority")
    (cause,) = report.causes
    assert cause.requirements == ["QRM-1"]
    assert "QRM-11" in cause.consequences
    assert report.requirements["QRM-11"].status == "fail"
    assert report.requirements["QRM-11"].consequence_of == ["QRM-1"]
    assert report.requirements["QRM-1"].consequence_of == []


def test_a_broken_must_comes_before_a_broken_should():
    found = report_of("proto-is-not-stored", "missing-in-locale-order").causes
    assert [cause.requirements for cause in found] == [["QRM-19"], ["QRM-28"]]


def test_state_that_leaks_between_scenarios_is_one_cause():
    (cause,) = report_of("strategy-outlives-the-scenario").causes
    assert cause.leaks


class CrashesOnReports(Manager):
    def op_report(self, step):
        raise KeyError(step["id"])


def test_a_crash_is_cut_at_its_step_and_is_one_cause_whatever_its_message_names():
    report = report_on(fault_of(CrashesOnReports))
    (group,) = causes(report)
    assert len(group.symptoms) > 5
    for symptom in group.symptoms:
        ops = [step["op"] for step in symptom.failure.steps]
        assert ops.index("report") == len(ops) - 1
    assert set(group.cause.requirements) <= {"QRM-19", "QRM-20"}


def test_a_crash_leaves_the_wrong_answers_beside_it_as_they_are():
    miscounts = FAULTS["half-is-a-majority"]
    alone = report_of(miscounts.name)
    both = report_on(combined([miscounts, fault_of(CrashesOnReports)]))
    assert both.requirements["QRM-1"].status == "fail"
    assert sorted(group.lead.status for group in causes(both)) == ["error", "fail"]
    for name in alone.requirements["QRM-1"].checks:
        assert both.checks[name].status == alone.checks[name].status


def test_a_check_keeps_each_row_that_fails_differently(kit):
    change = """
    def change(step, result):
        voter = step["votes"][0]["voter"]
        return result | ({"reject": 1} if voter == "cy" else {"approve": 0})
    """
    report = kit("run", *adapter(change), *with_rows("ada", "bo", "cy")).report
    failures = report["checks"]["counts"]["failures"]
    assert [each["difference"]["at"] for each in failures] == [["approve"], ["reject"]]


def test_merged_shards_have_the_causes_of_one_run():
    parts = [report_of(*THREE_OF_ONE_REQUIREMENT, shard=(index, 2)) for index in (2, 1)]
    joined = merged([(Path("shard"), part) for part in parts])
    assert joined.causes == report_of(*THREE_OF_ONE_REQUIREMENT).causes


@pytest.mark.parametrize("ending", [".html", ".md", ".xml", None])
def test_every_format_shows_the_same_causes(tmp_path, ending):
    report = report_of(*THREE_OF_ONE_REQUIREMENT)
    if ending:
        write_report(report, path := tmp_path / f"report{ending}")
    text = html.unescape(path.read_text()) if ending else "\n".join(terminal.render(report))
    text = " ".join(text.replace("\\", "").split()).lower()
    for cause in report.causes:
        assert cause.behaves_like[:-1].lower() in text
    assert "cause 3" in text
    assert "cause 4" not in text


def test_a_report_from_before_causes_were_stored_is_grouped_by_requirement(tmp_path):
    path = tmp_path / "old.json"
    path.write_text(to_json(replace(report_of("missing-in-locale-order"), causes=None)))
    (group,) = causes(read_report(path))
    assert group.cause.requirements == ["QRM-19"]


@pytest.mark.parametrize(
    "damage",
    [{"failures": []}, {"failures": [[TIE, 7]]}, {"checks": ["none"]}, {"requirements": ["X-1"]}],
)
def test_a_stored_cause_that_names_what_is_not_there_is_refused(damage):
    document = json.loads(to_json(report_of("missing-in-locale-order")))
    document["causes"][0] |= damage
    with pytest.raises(FileProblem, match="cause 1 names what the report does not have"):
        report_from(document, Path("report.json"))


def test_causes_need_no_written_faults():
    profile = dataclasses.replace(PROFILE, faults=tuple)
    suite = CORPUS.suites["quorum"]
    corpus = dataclasses.replace(CORPUS, suites={"quorum": type(suite)(profile, suite.spec)})
    fault = combined([FAULTS["missing-in-locale-order"], FAULTS["decision-is-unsigned"]])
    with Run(corpus, InProcess.faulty(profile, fault), Settings(depth="fixtures")) as run:
        found = run.execute().causes
    assert sorted((c.requirements, c.behaves_like) for c in found) == [
        (["QRM-19"], ""),
        (["QRM-24"], ""),
    ]
