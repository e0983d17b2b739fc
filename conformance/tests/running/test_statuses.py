import json
import subprocess
from pathlib import Path

import jsonschema
import pytest

from tests_support.samples import HALF_APPROVES, ROOT, TIE, adapter, miscounts, tallies

FIXTURES = ("--depth", "fixtures")


def test_a_failure_is_shown_with_all_that_is_needed_to_mend_it(kit):
    run = kit("run", *adapter(HALF_APPROVES), "--check", TIE)
    assert (run.status, run.report["verdict"]) == (1, "fails")
    assert run.report["requirements"]["THR-11"]["status"] == "fail"
    for part in (TIE, "a wrong approval", "THR-11 (MUST) It is `approved`", "1. evaluate {"):
        assert part in run.out
    assert 'actual    "approved"' in run.out
    assert f"sample.py' --check '{TIE}'" in run.out
    schema = json.loads((ROOT / "docs/schemas/report.schema.json").read_text())
    jsonschema.validate(run.report, schema)


def test_a_check_that_did_not_run_is_a_skip_with_its_reason(kit):
    run = kit("run", *adapter(), "--check", TIE)
    ran = {name: status for name, status in run.statuses.items() if status != "skip"}
    assert (run.status, run.report["verdict"], ran) == (0, "partial", {TIE: "pass"})
    assert run.report["requirements"]["THR-11"]["in_part"] is True
    for id, reason in (
        ("THR-1", "not selected"),
        ("THR-18", "not claimed"),
        ("GAT-1", "not claimed"),
    ):
        names = run.report["requirements"][id]["checks"]
        assert {run.report["checks"][name]["reason"] for name in names} == {reason}


@pytest.mark.parametrize(
    "selection",
    [
        ("--check", TIE[:-1]),
        ("--profile", "treshold"),
        ("--requirement", "THR-99"),
        ("--profile", "gate"),
        ("--requirement", "THR-18"),
        ("--profile", "gate", "--requirement", "THR-1"),
        ("--profile", "threshold", "--profile", "quorum"),
        ("--profile", "threshold", "--profile", "quorum", "--check", TIE),
        ("--requirement", "THR-1", "--requirement", "THR-18"),
        ("--check", TIE, "--check", "a bad vote is refused even after the expiry"),
        (
            "--check",
            TIE,
            "--check",
            "renaming the participants never changes an outcome",
            *FIXTURES,
        ),
    ],
)
def test_a_selection_that_matches_no_check_exits_2(kit, selection):
    run = kit("run", *adapter(), *selection)
    assert run.status == 2
    assert "matches no check" in run.err


def test_a_should_warns_and_blocks_only_under_strict(kit):
    options = (*adapter(miscounts("constructor", "toString", "__proto__")), *FIXTURES)
    lenient, strict = kit("run", *options), kit("run", *options, "--strict")
    assert (lenient.status, strict.status) == (0, 1)
    assert lenient.statuses == strict.statuses
    assert lenient.requirements("error", "fail", "warn") == {"THR-19"}


def test_what_is_not_implemented_is_unsupported_and_exits_1(kit):
    change = miscounts("bo", result={"error": "not-implemented"})
    run = kit("run", *adapter(change), *tallies("ada", "bo"))
    assert (run.status, run.report["verdict"]) == (1, "partial")
    assert run.statuses == {"ada": "pass", "bo": "unsupported"}


def test_an_omitted_field_is_not_compared_and_never_passes(kit):
    run = kit("run", *adapter(miscounts("ada"), omits=["approve"]), *tallies("ada"))
    assert run.statuses == {"ada": "unsupported"}


@pytest.mark.parametrize(
    ("result", "omits", "status"),
    [
        ({"error": "nope"}, [], "fail"),
        ({"error": "nope"}, ["error-codes"], "unsupported"),
        ({"outcome": "pending"}, ["error-codes"], "fail"),
        ({"error": None}, ["error-codes"], "fail"),
        ({"error": "unsupported-type", "message": "any words"}, [], "pass"),
    ],
)
def test_a_refusal_needs_its_code_unless_codes_are_omitted(kit, result, omits, status):
    change = f"change = lambda step, result: {result!r} if 'error' in result else result"
    run = kit("run", *adapter(change, omits=omits), "--requirement", "THR-17", *FIXTURES)
    assert run.report["requirements"]["THR-17"]["status"] == status


@pytest.mark.parametrize(
    "result", [{"approve": 1, "error": "x"}, {"approve": 1, "error": None}, {"approve": True}]
)
def test_an_error_key_or_a_boolean_never_passes_for_a_count(kit, result):
    assert kit("run", *adapter(miscounts("ada", result=result)), *tallies("ada")).status == 1


def test_colour_is_for_terminals_and_yields_to_no_color(kit, monkeypatch):
    assert "\x1b" not in kit("run", *tallies("ada")).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[32m" in kit("run", *tallies("ada")).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in kit("run", *tallies("ada")).out


def test_text_from_an_adapter_stays_text_in_the_terminal(kit):
    hostile = {"error": "\x1b[2J\n::error::x\x9b\u202e"}
    run = kit("run", *adapter(miscounts("ada", result=hostile)), *tallies("ada"))
    assert r"\u001b[2J\n::error::x\u009b\u202e" in run.out


def test_a_report_of_no_known_format_is_refused_before_the_run(kit):
    run = kit("run", "--exec", "no-such-program", "--report", "out.jsn")
    assert run.status == 2
    assert "did you mean '.json'" in run.err


def test_the_routing_suite_prints_its_27_lines_in_order(kit):
    routing = ROOT / "fixtures/sensor/01-routing-suite.yaml"
    strings = [line.partition("- check: ")[2] for line in Path(routing).read_text().splitlines()]
    lines = kit("run", "--profile", "sensor", *FIXTURES).out.splitlines()
    assert lines[1:28] == [f"  pass  {string.strip(chr(34))}" for string in strings if string]
    assert lines[1] == "  pass  first reading emits sourceadded then triggered"
    assert lines[27] == "  pass  missing topic is reading ignored:true"


def test_on_github_only_the_kits_own_lines_are_commands(kit, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    options = adapter(miscounts("ada", result={"error": "##[warning]x"}))
    Path("sample.py").write_text(Path("sample.py").read_text().replace('"sample"', '"::notice::x"'))
    printed = kit("run", *options, *tallies("ada")).out
    (command,) = [line for line in printed.splitlines() if line.lstrip().startswith("::")]
    assert command.startswith("::error file=tallies.yaml,line=8")
    assert "##[" not in printed.replace(command, "")
    assert "ada" in Path("summary.md").read_text()


@pytest.mark.parametrize("name", ["ada's vote", "ada's $(vote)"])
def test_the_command_that_runs_one_check_keeps_its_string_whole(kit, name):
    options = tallies("ada")
    text = Path("tallies.yaml").read_text()
    Path("tallies.yaml").write_text(text.replace("check: ada", f"check: {name}"))
    printed = kit("run", *adapter(miscounts("ada")), *options).out
    command = printed.partition("Run it alone: ")[2].splitlines()[0]
    again = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (again.returncode, again.stdout.splitlines()[1]) == (1, f"  fail  {name}")


def test_a_crash_on_a_should_that_an_edition_added_is_a_warning(kit):
    change = """
    def change(step, result):
        for vote in step["votes"]:
            vote["vote"].lower()
        return result
    """
    selection = ("--requirement", "THR-20", "--depth", "fixtures")
    run = kit("run", *adapter(change, features=["validation"]), *selection)
    assert (run.status, run.requirements("warn", "error", "pass")) == (0, {"THR-20"})
    assert run.report["requirements"]["THR-20"]["status"] == "warn"
    assert "the implementation crashed" in run.out
