import base64
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests_support.samples import HALF_APPROVES, adapter

SPEC = """\
# Profile `threshold`

- **BYLAW-1** (MUST) A voter's name may have an accent.
- **BYLAW-2** (MUST) A vote with no name is refused.
- **BYLAW-3** (SHOULD; feature `validation`) A ranked vote is refused.
"""
RULES = """\
profile: threshold
scenarios:
  - title: An accent
    steps:
      - op: tally
        votes: [{voter: zoë-1, vote: approve}]
        checks:
          - {check: accent, protects: x, requirements: [BYLAW-1, THR-1], expect: {approve: 1}}
  - title: No name
    steps:
      - op: tally
        votes: [{voter: "", vote: approve}]
        checks:
          - {check: nameless, protects: x, requirements: [BYLAW-2], expect: {error: no-name}}
  - title: Ranked
    steps:
      - {op: evaluate, type: ranked, participants: [a], votes: [], expires: 1, now: 0,
         checks: [{check: ranked, protects: x, requirements: [BYLAW-3], at: error,
                   expect: {$present: true}}]}
"""
RUN = ("run", "--profile", "threshold", "--depth", "fixtures")
BUILT_IN_KEYS = ("verdict", "causes", "totals", "claims", "specifications", "not_run")


def on_no_name(action, otherwise="def change(step, result): return result"):
    return adapter(
        f"{otherwise}\nusual = change\ndef change(step, result):\n"
        "    if any(vote['voter'] == '' for vote in step['votes']):\n"
        f"        {action}\n    return usual(step, result)"
    )


REFUSES = "return {'error': 'no-name'}"


@pytest.fixture(autouse=True)
def rules(kit):
    def write(spec=SPEC, fixtures=RULES):
        Path("rules/deep").mkdir(parents=True, exist_ok=True)
        Path("rules/spec.md").write_text(spec)
        Path("rules/deep/a.yaml").write_text(fixtures)

    write()
    return write


def built_in(report):
    unmarked = [
        {name: each for name, each in report[key].items() if not each.get("house")}
        for key in ("checks", "requirements")
    ]
    return unmarked, [report.get(key) for key in BUILT_IN_KEYS], report["run"]["corpus_digest"]


def statuses(report):
    return {id: each["status"] for id, each in report["requirements"].items() if each.get("house")}


@pytest.mark.parametrize(
    ("action", "status", "verdict"),
    [
        (REFUSES, "pass", "conforms"),
        ("return {'approve': 1}", "fail", "fails"),
        ("raise SystemExit(9)", "error", "fails"),
        ("return {'error': 'not-implemented'}", "unsupported", "partial"),
    ],
)
def test_the_built_in_part_is_the_same_whatever_a_house_check_does(kit, action, status, verdict):
    engine = on_no_name(action)
    alone = kit(*RUN, *engine, "--report", "alone.svg")
    ruled = kit(*RUN, *engine, "--fixtures", "rules", "--report", "ruled.svg")
    assert built_in(ruled.report) == built_in(alone.report)
    assert Path("ruled.svg").read_text() == Path("alone.svg").read_text()
    assert statuses(ruled.report) == {"BYLAW-1": "pass", "BYLAW-2": status, "BYLAW-3": "skip"}
    assert (ruled.report["house"]["verdict"], ruled.status) == (verdict, int(status != "pass"))
    assert "house" not in alone.report


def test_a_house_failure_joins_no_built_in_cause(kit, rules):
    rules(fixtures=RULES.replace("{approve: 1}", "{approve: 2}"))
    engine = on_no_name(REFUSES, HALF_APPROVES)
    alone, ruled = kit(*RUN, *engine), kit(*RUN, *engine, "--spec", "rules")
    assert alone.report["causes"] and built_in(ruled.report) == built_in(alone.report)
    (cause,) = ruled.report["house"]["causes"]
    assert (cause["requirements"], cause["checks"]) == (["BYLAW-1"], ["accent"])
    assert ruled.report["checks"]["accent"]["builds_on"] == ["THR-1"]


def test_a_rule_with_no_check_leaves_only_the_house_rules_partial(kit):
    Path("rules/deep/a.yaml").unlink()
    ruled = kit(*RUN, "--fixtures", "rules")
    assert built_in(ruled.report) == built_in(kit(*RUN).report)
    assert (ruled.status, ruled.report["house"]["verdict"]) == (0, "partial")
    assert "No check tests the MUST of BYLAW-1, BYLAW-2" in ruled.out


def test_each_format_shows_them_apart(kit, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    files = [word for end in ("json", "html", "md", "xml") for word in ("--report", f"r.{end}")]
    run = kit(*RUN, *on_no_name("return {'approve': 1}"), "--spec", "rules", *files)
    assert "House cause 1 breaks BYLAW-2" in run.out and "House rules: fails" in run.out
    assert "title=House rules%3A BYLAW-2%3A nameless" in run.out
    own, house = Path("r.md").read_text().split("## House rules: ✗ fails")
    assert "BYLAW" not in own and "nameless" in house
    suites = ElementTree.parse("r.xml").getroot()
    failures = {suite.get("name"): suite.get("failures") for suite in suites}
    assert failures == {"threshold": "0", "threshold house rules": "1"}
    assert '<section id="house"' in Path("r.html").read_text()
    kit("render", "r.json", "--traceability", "t")
    assert "BYLAW" not in Path("t/threshold.md").read_text()
    assert "Status in this run: fail" in Path("t/threshold-house-rules.md").read_text()
    own, house = kit("matrix", "r.json").out.split("## `threshold house rules`")
    assert "BYLAW" not in own and "| BYLAW-2 | ✗ fail" in house
    assert kit("matrix", "r.json", "-o", "m.html").status == 0


def test_shards_diff_last_failed_and_a_baseline_take_them(kit):
    run = (*RUN, "--fixtures", "rules")
    kit(*run, *on_no_name(REFUSES), "--report", "old.json")
    engine = on_no_name("return {'approve': 1}")
    whole = kit(*run, *engine, "--report", "new.json").report
    for shard in (1, 2):
        kit(*run, *engine, "--shard", f"{shard}/2", "--report", f"{shard}.json")
    assert kit("merge", "1.json", "2.json", "--report", "merged.json").status == 1
    merged = json.loads(Path("merged.json").read_text())
    assert (merged["house"], merged["requirements"]) == (whole["house"], whole["requirements"])
    diff = kit("diff", "old.json", "new.json")
    assert diff.status == 1 and diff.out.startswith("House rules: Broke (1)\n  nameless")
    again = kit(*run, *engine, "--last-failed").statuses
    assert [name for name in again if again[name] != "skip"] == ["nameless"]
    excused = kit(*run, *engine, "--baseline", "known.yaml", "--update-baseline")
    assert (excused.status, statuses(excused.report)["BYLAW-2"]) == (0, "known")


def test_pytest_runs_them_from_the_settings(kit):
    on_no_name("return {'approve': 1}")
    settings = 'python = "sample:Adapter"\nspec = "rules"\nno-builtin = true'
    Path("quorumkit.toml").write_text(settings)
    command = [sys.executable, "-m", "pytest", "--quorumkit", "-k", "house"]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    assert "BYLAW-2 (MUST)" in printed and "1 failed, 1 passed" in printed


def test_a_certificate_mentions_them_and_attests_only_the_rest(kit):
    Path("board").mkdir()
    Path("board/spec.md").write_text("# Profile `gate`\n- **BYLAW-1** (MUST) Text.")
    check = {"check": "c", "requirements": ["BYLAW-1"], "expect": {"verdict": "never"}}
    step = {"op": "verdict", "votes": [], "roster": [], "checks": [check]}
    document = {"profile": "gate", "scenarios": [{"title": "t", "steps": [step]}]}
    Path("board/a.json").write_text(json.dumps(document))
    Path("quorumkit.toml").write_text('fixtures = "board"')
    for words in ("genpkey -algorithm ed25519 -out key", "pkey -in key -pubout -out pub"):
        subprocess.run(["openssl", *words.split()], check=True)
    options = ("--edition", 1, "--jobs", 1, "--subject", "board", "--key", "key", "--output", "c")
    assert kit("certify", *adapter(profile="gate"), *options).status == 0
    payload = json.loads(Path("c").read_text())["payload"]
    predicate = json.loads(base64.b64decode(payload))["predicate"]
    assert predicate["verdict"] == "conforms" and "BYLAW" not in json.dumps(predicate["report"])
    verified = kit("verify", "c", "--key", "pub")
    assert verified.status == 0 and "fails, and not attested (BYLAW-1 fail)" in verified.out


@pytest.mark.parametrize(
    "words", [["rules"], ["--spec", "rules"], ["rules/deep/a.yaml"], ["rules/deep"], ["."]]
)
def test_lint_finds_the_rules_and_does_not_hold_them_to_the_reference(kit, words):
    outcome = kit("lint", *words)
    assert (outcome.status, outcome.out) == (0, "No problem in 3 checks.\n")


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        ("{approve: 1}", "{approve: 2}", 0, "a.yaml:8: warning: expects 2 at approve, but the"),
        ("{approve: 1}", "{aprove: 1}", 1, "a.yaml:8: unknown result key 'aprove'"),
        ("{voter: zoë", "{votr: zoë", 1, "a.yaml:6: unknown key in `votes`: 'votr'"),
        ("op: evaluate", "op: evalute", 1, "a.yaml:17: unknown operation"),
        ("[BYLAW-2]", "[BYLAW-4]", 1, "write `- **BYLAW-4** (MUST) Its text.` in a spec.md"),
        ("`validation`", "`valid`", 1, "spec.md:5: BYLAW-3 has an unknown feature 'valid'"),
        ("feature `validation`", "choice `a: b`", 1, "spec.md:5: BYLAW-3 has an unknown choice"),
        ("(SHOULD;", "(MAY;", 1, "spec.md:5: BYLAW-3 must be followed by"),
        ("BYLAW-2", "QRM-2", 1, "spec.md:4: QRM-2 is a requirement of the profile quorum"),
        ("BYLAW-2", "THR-99", 0, "spec.md:4: warning: THR-99 has the prefix of the profile"),
    ],
)
def test_lint_says_just_what_is_wrong(kit, rules, old, new, status, said):
    rules(SPEC.replace(old, new), RULES.replace(old, new))
    outcome = kit("lint", "rules")
    assert outcome.status == status
    (line,) = [line for line in outcome.out.splitlines() if line.startswith("rules/")]
    assert said in line


def test_a_copy_of_the_built_in_specification_declares_no_house_rule(kit):
    Path("rules/spec.md").write_text(kit(*RUN).report["specifications"]["threshold"])
    Path("rules/deep/a.yaml").write_text(RULES.split("  - title: No")[0].replace("BYLAW-1, ", ""))
    run = kit(*RUN, "--fixtures", "rules")
    assert "house" not in run.report and "accent" in run.report["requirements"]["THR-1"]["checks"]


def test_the_hook_lints_the_fixtures_of_rules_that_changed(kit, rules):
    assert kit("lint", "--changed", "rules/deep/a.yaml").out == ""
    rules(SPEC.replace("BYLAW-2", "BYLAW-7"))
    outcome = kit("lint", "--changed", "rules/spec.md")
    assert outcome.status == 1 and "a.yaml:14: unknown requirement 'BYLAW-2'" in outcome.out


def test_a_rule_can_be_selected_explained_and_exported(kit):
    own = ("--fixtures", "rules", "--no-builtin")
    ran = kit("run", *own, "--requirement", "BYLAW-1").statuses
    assert [name for name in ran if ran[name] != "skip"] == ["accent"]
    assert "THR-1 (MUST)" in kit("explain", "accent", *own).out
    assert "nameless" in kit("explain", "BYLAW-2", *own).out
    assert "zoë" in kit("export", *own, "--requirement", "BYLAW-1").out


def test_no_written_fault_counts_as_caught_by_a_house_check(kit):
    printed = kit("catches", "rules").out
    assert printed.count("not tried") == 3 and "Caught 0 of" in printed
