"""`quorumkit render` and `quorumkit matrix`."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from quorumkit._kit.cli import main
from quorumkit._kit.report.storage import write_report
from tests_support.sample_reports import mixed, passing, with_text


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_report(mixed(), Path("bad.json"))
    write_report(passing(), Path("good.json"))


def quorumkit(line):
    return CliRunner().invoke(main, line.split())


@pytest.mark.parametrize("ending", ["json", "html", "md", "xml", "svg"])
def test_a_stored_report_renders_as_it_would_have_in_the_run(ending):
    write_report(mixed(), Path(f"direct.{ending}"))
    assert quorumkit(f"render bad.json --report later.{ending}").exit_code == 0
    assert Path(f"later.{ending}").read_bytes() == Path(f"direct.{ending}").read_bytes()


def test_files_can_be_named_in_each_way():
    result = quorumkit("render bad.json a.md --output b.md -o c.md --report d.md")
    assert (result.exit_code, result.output) == (0, "")
    assert sorted(path.stem for path in Path().glob("*.md")) == ["a", "b", "c", "d"]


def test_with_no_file_it_prints_the_report():
    result = quorumkit("render bad.json")
    assert result.exit_code == 0
    assert "acme-votes 1.4.0: fails" in result.stdout


def test_a_second_report_is_not_taken_for_a_file_to_write():
    before = Path("good.json").read_bytes()
    assert quorumkit("render bad.json good.json").exit_code == 2
    assert Path("good.json").read_bytes() == before


@pytest.mark.parametrize("command", ["render", "matrix"])
def test_a_wrong_ending_is_refused_before_anything_is_written(command):
    result = quorumkit(f"{command} bad.json -o a.md -o b.pdf")
    assert result.exit_code == 2
    assert "b.pdf: unknown ending" in result.stderr
    assert not Path("a.md").exists()


@pytest.mark.parametrize("command", ["render", "matrix good.json"])
@pytest.mark.parametrize("text", ["", "{", "[]", '{"format": 1}', '{"format": 2}'])
def test_a_damaged_or_later_report_is_refused(command, text):
    Path("odd.json").write_text(text)
    result = quorumkit(f"{command} odd.json -o a.md")
    assert result.exit_code == 2
    assert result.stderr.startswith("quorumkit: odd.json")


def test_traceability_is_one_document_for_each_profile():
    assert quorumkit("render good.json --traceability docs/trace").output == ""
    assert Path("docs/trace/vote.md").read_text().startswith("# Traceability of `vote`")


def test_a_profile_name_cannot_lead_out_of_the_folder():
    write_report(with_text(passing(), "/../../out"), Path("odd.json"))
    result = quorumkit("render odd.json --traceability trace")
    assert result.exit_code == 2
    assert "cannot name a file" in result.stderr
    assert not list(Path().rglob("*.md"))


def test_a_matrix_goes_to_standard_output_or_to_files():
    printed = quorumkit("matrix good.json bad.json")
    assert quorumkit("matrix good.json bad.json --report m.md --output m.html").exit_code == 0
    assert Path("m.md").read_text(encoding="utf-8") == printed.stdout
    assert "acme-votes 1.4.0 (bad.json)" in Path("m.html").read_text(encoding="utf-8")
