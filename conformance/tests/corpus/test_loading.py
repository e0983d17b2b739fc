import json
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from quorumkit._kit.authoring.lint import lint
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.errors import BadFiles
from quorumkit._kit.suites import Suites
from tests_support.fuzzing import damaged, with_a_part_replaced
from tests_support.samples import TIE, tallies

SUITES = Suites()
CLEAN = """\
# A comment
profile: threshold
define:
  - &yes {vote: approve}
scenarios:
  - title: ${n} approvals
    rows: [{n: 1}, {n: 2}]
    steps:
      - - op: tally
          votes:
            - {<<: *yes, voter: no}
            - {$splice: [{voter: 2026-01-01, vote: reject}]}
            - {$for: i, from: 2, to: "${n}", give: {<<: *yes, voter: "é${i}"}}
          checks:
            - check: approvals are counted
              protects: A count
              requirements: [THR-1]
              expect: {approve: "${n}"}
"""
VOTES = [{"vote": "approve", "voter": "no"}, {"voter": "2026-01-01", "vote": "reject"}]


def load(path, **options):
    return load_corpus([path], built_in=False, suites=SUITES, **options)


def written(folder, content, name="own.yaml"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        f"---\n{CLEAN}\n\n...\n".encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    folder = tmp_path / "mes règles"
    folder.mkdir()
    written(folder, content, "own.yml")
    (check,) = load(folder).checks.values()
    assert [(assertion.scenario.title, assertion.expect) for assertion in check.assertions] == [
        ("1 approvals", {"approve": 1}),
        ("2 approvals", {"approve": 2}),
    ]
    votes = [*VOTES, {"vote": "approve", "voter": "é2"}]
    assert check.assertions[1].scenario.steps == [{"op": "tally", "votes": votes}]


def test_json_with_tabs_and_escaped_emoji_is_read(tmp_path):
    check = {"check": "😀", "requirements": ["THR-1"], "expect": {"approve": 0}}
    scenario = {"title": "t", "steps": [{"op": "tally", "votes": [], "checks": [check]}]}
    text = json.dumps({"profile": "threshold", "scenarios": [scenario]}, indent="\t")
    assert list(load(written(tmp_path, text, "own.json")).checks) == ["😀"]


def test_a_macro_that_is_spelt_with_an_escape_is_expanded(tmp_path):
    check = {"check": "c", "requirements": ["THR-1"], "expect": {"approve": 0}}
    step = {"op": "tally", "votes": [{"$splice": []}], "checks": [check]}
    text = json.dumps({"profile": "threshold", "scenarios": [{"title": "t", "steps": [step]}]})
    corpus = load(written(tmp_path, text.replace("$", "\\u0024"), "own.json"))
    assert corpus.checks["c"].assertions[0].scenario.steps == [{"op": "tally", "votes": []}]


BOMB = "a: &a [1,1,1,1,1,1,1,1,1,1]\n" + "".join(f"a{n}: &a [{'*a,' * 10}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", ":1: the file is empty"),
        ("# only a comment\n", ":1: the file is empty"),
        ("scenarios:\n\t- title: a\n", ":2: a tab is used to indent"),
        (f"{CLEAN}---\nprofile: gate\n", ":19: a second document"),
        (f"{CLEAN}profile: gate\n", ":19: the key 'profile' repeats that on line 2"),
        (f"format: 2\n{CLEAN}", ":1: format 2 is not 1; upgrade quorumkit"),
        (f"format: '1'\n{CLEAN}", ":1: `format` must be a number"),
        (f"```yaml\n{CLEAN}```\n", ":1: a Markdown fence"),
        (CLEAN.replace("profile: ", "profile:\xa0"), ":2: a no-break space"),
        ("- a\n", ":1: a fixture file must be a mapping"),
        (CLEAN.encode("latin-1"), ":13: is not valid UTF-8"),
        ("a: !!python/object x", ":1: the tag"),
        ("[" * 70 + "]" * 70, ":1: nesting is deeper than the limit of 64"),
        ("[" * 100_000, "nesting"),
        (BOMB, "aliases expand past the limit"),
        (CLEAN.replace('to: "${n}"', "to: 999999999999"), ":13: repetition expands past the limit"),
        (b"#" * (2**24 + 1), "larger than the limit of 16 MiB"),
        (CLEAN.replace('"${n}"}\n', '"${m}"}\n'), ":18: unknown variable 'm'"),
        (CLEAN.replace("threshold", "treshold"), ":2: unknown profile 'treshold'; did you mean"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_refused_with_its_line_and_the_cause(tmp_path, content, said):
    with pytest.raises(BadFiles, match=r"own\.yaml") as raised:
        load(written(tmp_path, content))
    assert said in str(raised.value)


def test_a_folder_with_no_fixture_and_a_missing_file_exit_2(kit):
    Path("empty").mkdir()
    run = kit("run", "--no-builtin", "--fixtures", "empty", "--fixtures", "gone.yaml")
    assert run.status == 2
    assert "empty: the folder has no fixture" in run.err
    assert "gone.yaml: cannot be read" in run.err


@pytest.mark.parametrize("alone", [[], ["--no-builtin"]])
def test_a_users_check_with_a_built_in_string_is_keyed_by_its_file(kit, alone):
    tallies("ada")
    Path("own.yaml").write_text(
        Path("tallies.yaml").read_text().replace("check: ada", f"check: {TIE}")
    )
    run = kit(
        "run",
        "--fixtures",
        Path("own.yaml").absolute(),
        "--requirement",
        "THR-1",
        *alone,
        "--depth",
        "fixtures",
    )
    assert run.statuses[f"{TIE} [own.yaml]"] == "pass"


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    damaged(CLEAN.encode())
    | with_a_part_replaced(yaml.safe_load(CLEAN.replace("2026-", "x"))).map(json.dumps)
    | st.binary()
)
def test_any_file_gives_checks_or_named_problems(tmp_path, content):
    corpus = load(written(tmp_path, content), tolerant=True)
    assert corpus.checks or corpus.problems
    assert all(problem.cause for problem in lint(corpus))
