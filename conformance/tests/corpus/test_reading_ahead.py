import tempfile
from pathlib import Path

import pytest

from quorumkit._kit import reading_ahead as ahead
from quorumkit._kit.reading_ahead import parsed_ahead, reading_ahead
from tests_support.processes import wait_until

FILE = """\
profile: threshold
scenarios:
  - title: No votes
    steps:
      - op: tally
        votes: []
        checks:
          - {{check: file {} counts none, requirements: [THR-1], expect: {{approve: 0}}}}
"""
FOLDER = Path("own")
FILES = [FOLDER / f"{number}.yaml" for number in range(5)]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ahead, "LEAST_BYTES", 1)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    FOLDER.mkdir()
    for number, path in enumerate(FILES):
        path.write_text(FILE.format(number))
    return scratch


def wait_for_the_last_file():
    wait_until(ahead._awaited[FILES[-1]].exists)


def test_a_document_from_the_other_process_has_its_values_and_lines(monkeypatch, scratch):
    with reading_ahead([FOLDER]):
        wait_for_the_last_file()
        monkeypatch.delattr(ahead, "_parse")
        documents = [parsed_ahead(path, path.read_text()) for path in FILES]
        assert not list(scratch.iterdir())
    [step] = documents[3]["scenarios"][0]["steps"]
    assert step["checks"][0]["check"] == "file 3 counts none"
    assert (step.line, step.line_of("votes"), step["checks"][0].line) == (5, 6, 8)


def test_the_kit_parses_every_file_itself_if_the_other_process_does_nothing(monkeypatch):
    monkeypatch.setattr(ahead, "_parse_all", lambda places: 1 / 0)
    with reading_ahead([FOLDER]):
        documents = [parsed_ahead(path, path.read_text()) for path in FILES]
    checks = [each["scenarios"][0]["steps"][0]["checks"][0]["check"] for each in documents]
    assert checks == [f"file {number} counts none" for number in range(5)]


def test_a_file_that_changed_meanwhile_is_parsed_again():
    with reading_ahead([FOLDER]):
        wait_for_the_last_file()
        assert parsed_ahead(FILES[0], FILE.format("new")) is None


def test_nothing_is_left_when_the_run_ends_before_it_loads(scratch):
    with reading_ahead([FOLDER]):
        assert list(scratch.iterdir())
    assert not list(scratch.iterdir()) and parsed_ahead(FILES[0], FILE.format(0)) is None


@pytest.mark.parametrize("damage", ["", "profile: gate\n", "  - [\n", "\0"])
def test_a_run_says_the_same_with_and_without_the_other_process(kit, damage):
    FILES[1].write_text(FILE.format(1) + damage)
    alone, helped = (kit("run", "--no-builtin", "--fixtures", FOLDER, "--jobs", n) for n in "12")
    assert alone == helped and alone.status == (2 if damage else 0)


def test_a_small_folder_starts_no_process(monkeypatch, scratch):
    monkeypatch.setattr(ahead, "LEAST_BYTES", 10_000)
    with reading_ahead([FOLDER]):
        assert not list(scratch.iterdir())
