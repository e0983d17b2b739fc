import pytest

from quorumkit._kit.report.github import publish
from quorumkit._kit.report.markdown import to_markdown
from quorumkit._kit.report.model import Excuse
from tests_support.sample_reports import all_failing, check, failure, mixed, passing, report
from tests_support.samples import adapter, miscounts, tallies

ON_GITHUB = {"GITHUB_ACTIONS": "true"}


def levels(lines):
    return [line.split()[0].removeprefix("::") for line in lines]


def test_nothing_happens_elsewhere(tmp_path):
    summary = tmp_path / "summary.md"
    assert publish(mixed(), {"GITHUB_STEP_SUMMARY": str(summary)}) == []
    assert not summary.exists()


def test_the_summary_is_added_to_what_is_there(tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("earlier")
    assert publish(passing(), {**ON_GITHUB, "GITHUB_STEP_SUMMARY": str(summary)}) == []
    assert summary.read_text(encoding="utf-8") == f"earlier\n{to_markdown(passing())}"


def test_a_summary_that_cannot_be_written_is_only_a_warning(tmp_path):
    [line] = publish(passing(), {**ON_GITHUB, "GITHUB_STEP_SUMMARY": str(tmp_path)})
    assert line.startswith("::warning title=No job summary::")


def test_checks_with_one_cause_get_one_annotation():
    [line] = publish(report({"one": check("fail"), "two": check("fail")}), ON_GITHUB)
    assert line.startswith("::error title=VOT-1%3A one::fail: one%0A")
    assert "%0A1 more check with this cause.%0A" in line


def test_only_what_blocks_is_an_error():
    checks = {
        "should": check("warn", "VOT-3"),
        "known": check("known"),
        "excused": check("unsupported", baseline=Excuse()),
    }
    assert levels(publish(report(checks), ON_GITHUB)) == ["warning", "notice"]
    assert levels(publish(report(checks, run={"strict": True}), ON_GITHUB)) == ["error", "notice"]


def test_whatever_blocks_without_a_failure_is_annotated_too():
    sample = report({"it": check("unsupported")}, stale=["gone"], interrupted=True)
    assert [line.split("::")[1] for line in publish(sample, ON_GITHUB)] == [
        "error title=Interrupted",
        "error title=The baseline is stale",
        "error title=Unsupported%3A 1 MUST check",
    ]


def test_a_users_own_fixture_is_annotated_at_its_line():
    own = check("fail", built_in=False, source="tests/a, b: c.yaml:7")
    [line] = publish(report({"it": own}), ON_GITHUB)
    assert line.startswith("::error file=tests/a%2C b%3A c.yaml,line=7,title=")


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("own.yaml", "file=services/votes/own.yaml,line=7,"),
        ("../../shared/own.yaml", "file=shared/own.yaml,line=7,"),
        ("{top}/repository/shared/own.yaml", "file=shared/own.yaml,line=7,"),
        ("{top}/link/shared/own.yaml", "file=shared/own.yaml,line=7,"),
        ("../../../repository-2/own.yaml", ""),
        ("{top}/own.yaml", ""),
    ],
)
@pytest.mark.parametrize("workspace", ["repository", "link/"])
def test_a_file_is_named_from_the_workspace(tmp_path, monkeypatch, workspace, source, place):
    (tmp_path / "repository/services/votes").mkdir(parents=True)
    (tmp_path / "link").symlink_to("repository")
    monkeypatch.chdir(tmp_path / "repository/services/votes")
    own = check("fail", built_in=False, source=f"{source.format(top=tmp_path)}:7")
    environ = {**ON_GITHUB, "GITHUB_WORKSPACE": f"{tmp_path}/{workspace}"}
    [line] = publish(report({"it": own}), environ)
    assert line.startswith(f"::error {place}title=")


def test_a_run_in_a_subfolder_annotates_its_fixture(kit, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    run = kit("run", *adapter(miscounts("ada")), *tallies("ada"))
    assert f"::error file={tmp_path.name}/tallies.yaml,line=8," in run.out


def test_there_are_at_most_ten_of_a_level():
    assert levels(publish(all_failing(100), ON_GITHUB)) == ["error"] * 10


def test_a_percent_sign_cannot_spell_a_line_break():
    sample = report({"it": check("fail", failures=[failure("VOT-1", message="a%0A::stop")])})
    assert "a%250A::stop" in publish(sample, ON_GITHUB)[0]
