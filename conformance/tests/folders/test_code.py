"""The reference and the Python file of a `--spec`, and who may make them run."""

import json
import sys
from pathlib import Path

import pytest

from tests_support.review import (
    ALLOWED,
    CAREFUL,
    HASTY,
    INVARIANT,
    KEEPING,
    SPEC,
    WALK,
    add_python,
    copy,
    edit,
    variant,
)

REFERENCE = ("--reference", CAREFUL)
WHOLE = (*SPEC, *ALLOWED, *REFERENCE)
LINT = ("lint", "--spec", "review")
LEAVES_A_MARK = "open('ran', 'w').close()"
EXTRA_KEY = ('"state": self.state,', '"state": self.state, "id": id(self),')


@pytest.fixture(autouse=True)
def folder(kit):
    return copy()


def test_the_reference_is_lints_second_witness_under_its_own_choices(kit):
    place = edit("review/fixtures/pushing.yaml", "{approvals: 1}", "{approvals: 2}")
    done = kit(*LINT, *REFERENCE)
    assert done.status == 0 and "No reference has the features and choices of 1 check" in done.out
    done = kit(*LINT, *REFERENCE, "--reference", KEEPING)
    assert done.status == 1 and f"{place}: expects 2 at approvals" in done.out


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        ("import json", "raise SystemExit", 2, "did not start"),
        ('"review":', '"other":', 2, "does not claim the profile review"),
        ('"features"', '"omits": ["state"], "features"', 2, "omits 'state'"),
        ('else "reset"', 'else "drop"', 2, "unknown value of `on-push`"),
        ("self.stances.pop(reviewer, None)", "sys.exit(3)", 1, "stances.yaml:"),
        ("self.stances.pop(reviewer, None)", "raise Refused('not-implemented')", 1, "`dismiss`"),
    ],
)
def test_a_broken_reference_is_named(kit, old, new, status, said):
    done = kit(*LINT, "--reference", variant(old, new))
    assert done.status == status and said in done.out + done.err
    assert "the reference `" in done.out + done.err


def test_what_only_the_reference_gives_is_not_expected(kit):
    reference = ("--reference", variant(*EXTRA_KEY))
    done = kit("export", *SPEC, *reference, "--check", "two reviewers count twice")
    status = {"state": "open", "approvals": 2, "objections": 0}
    assert json.loads(done.out)["expected"] == [{}, {}, {}, status]
    add_python()
    done = kit("run", *SPEC, *ALLOWED, *reference, "--exec", CAREFUL)
    assert done.report["verdict"] == "conforms" and "only fixtures" not in done.out


@pytest.mark.parametrize(
    "command",
    [
        ("run", "--exec", CAREFUL, "--no-builtin"),
        ("probe", "--exec", CAREFUL),
        ("explore", "--exec", CAREFUL),
        ("list", "--no-builtin"),
        ("explain", "REVIEW-1", "--no-builtin"),
        ("export", "--no-builtin"),
        ("lint",),
        ("lint", "--allow-python", "another"),
        ("new", "fixture"),
        ("new", "adapter"),
        ("schema", "fixture"),
    ],
)
def test_python_that_is_not_allowed_never_runs_and_is_always_named(kit, command):
    Path("review/spec.py").write_text(LEAVES_A_MARK)
    done = kit(*command, "--spec", "review")
    assert "--allow-python review" in done.err and not Path("ran").exists()
    if done.report:
        assert (done.status, done.report["verdict"]) == (1, "partial")
        assert "review/spec.py" in done.report["not_run"][0]


@pytest.mark.parametrize("command", [("lint",), ("run", "--no-builtin"), ("list", "--spec", ".")])
def test_settings_in_the_folder_name_no_code(kit, monkeypatch, command):
    monkeypatch.chdir("review")
    Path("spec.py").write_text(LEAVES_A_MARK)
    code = f"{sys.executable} spec.py"
    settings = f'spec = "."\nallow-python = "."\nreference = "{code}"\nexec = "{code}"'
    Path("quorumkit.toml").write_text(settings)
    assert "cannot name code to run" in kit(*command).err
    assert not Path("ran").exists()
    kit(*command, "--allow-python", ".", *(("--exec", "true") if "run" in command else ()))
    assert Path("ran").exists()


def test_nor_do_they_for_a_folder_that_the_hook_finds(kit, monkeypatch):
    monkeypatch.chdir("review")
    Path("spec.py").write_text(LEAVES_A_MARK)
    Path("quorumkit.toml").write_text(f'allow-python = "."\nreference = "{sys.executable} spec.py"')
    assert "cannot name code to run" in kit("lint", "--changed", "fixtures/pushing.yaml").err
    assert not Path("ran").exists()


def test_export_says_that_it_leaves_out_what_needs_a_reference(kit):
    add_python(disguises=True)
    done = kit("export", *SPEC, *ALLOWED, "--depth", "standard")
    assert done.status == 0 and INVARIANT in done.err
    assert WALK in done.err and WALK not in done.out


def test_checks_under_another_file_name_are_not_passed_over(kit):
    add_python().rename("review/checks.py")
    done = kit("run", *SPEC, "--exec", CAREFUL)
    assert done.status == 2 and "review/checks.py:" in done.err


def test_workers_load_the_folder_and_disguises_find_what_fixtures_miss(kit, folder):
    add_python(disguises=True)
    (folder / "package.json").write_text("{}")
    done = kit("run", *WHOLE, "--exec", HASTY, "--jobs", "2", "--save-failures", "saved")
    assert sorted(c["requirements"] for c in done.report["causes"]) == [["REVIEW-3"], ["REVIEW-7"]]
    assert "not_run" not in done.report
    assert {"--reference", "--allow-python"} <= set(done.report["run"]["base_command"])
    saved = kit("run", *SPEC, "--fixtures", "saved", "--match", "REVIEW-3 holds", "--exec", HASTY)
    assert "fail" in saved.statuses.values()


@pytest.mark.parametrize("reference", [(), REFERENCE])
def test_with_no_fitting_reference_invariants_run_and_sweeps_are_not_run(kit, reference):
    add_python()
    adapter = variant(' or status["objections"]', "")
    done = kit("run", *SPEC, *ALLOWED, *reference, "--exec", f"{adapter} keep")
    assert (done.statuses[WALK], done.statuses[INVARIANT]) == ("skip", "fail")
    (why,) = done.report["not_run"]
    assert "a sweep needs a reference" in why and "on-push=keep" in why
    assert len(done.report["checks"][INVARIANT]["failures"][0]["steps"]) <= 5


def test_a_reference_in_a_neighbour_is_tested_when_no_adapter_is_named(kit):
    path = add_python()
    edit(path, "    sweeps=", "    reference=lambda steps, _: reference(steps),\n    sweeps=")
    edit(path, "from msgspec", "from .engine import reference\nfrom msgspec")
    Path("review/engine.py").write_text(
        "from .adapter import Change, results\n"
        "reference = lambda steps: list(results([dict(step) for step in steps], Change))\n"
    )
    first = kit("run", *SPEC, *ALLOWED).report
    assert (first["verdict"], first["checks"][WALK]["status"]) == ("conforms", "pass")
    edit("review/engine.py", "dict(step)", "step.copy()")
    second = kit("run", *SPEC, *ALLOWED).report
    assert first["run"]["corpus_digest"] != second["run"]["corpus_digest"]


@pytest.mark.parametrize(
    ("old", "new", "at", "said"),
    [
        ("class Push(", "class Push((", None, "invalid Python"),
        ("from msgspec", "from no_such_module", None, "ModuleNotFoundError"),
        ("from msgspec", "raise SystemExit(0)\nfrom msgspec", None, "SystemExit"),
        ("random.randint(1, 8)", "1 // 0", None, "ZeroDivisionError"),
        ('result["objections"]', 'result["objection"]', None, "KeyError"),
        ("return history(context)", "return {'op': 'open'}", WALK, "must be a list of steps"),
        ("REVIEW-5, REVIEW-6", "REVIEW-50", INVARIANT, "unknown requirement"),
        ("[merged_without_objection]", "[]", INVARIANT, "is not among"),
        ("[histories]", "[history]", "PROFILE =", "`sweeps` must be a list of"),
    ],
)
def test_a_mistake_in_the_python_has_its_file_and_line(kit, old, new, at, said):
    place = edit(add_python(), old, new)
    place = edit("review/spec.py", at, at) if at else place
    for done in (kit(*LINT, *ALLOWED, *REFERENCE), kit("run", *WHOLE, "--exec", CAREFUL)):
        text = done.out + done.err
        assert done.status and f"{place}: " in text and said in text and "Traceback" not in text


def test_a_mistake_that_only_the_shrinker_meets_has_its_line_too(kit):
    path = add_python()
    rule = "def rules(scenario):\n    scenario.steps[-1]['op'] == 'status' or {}['slip']\n"
    edit(path, "    walk,", "    walk,\n    classifier,")
    edit(path, "PROFILE =", f"{rule}\nPROFILE =")
    types = "StepTypes(Open, Approve, Object, Push, Dismiss, Merge, Status)"
    edit(path, "    sweeps=", f"    classify=classifier({types})(rules),\n    sweeps=")
    done = kit("run", *WHOLE, "--exec", HASTY, "--check", WALK)
    assert done.status == 1 and edit(path, "'slip'", "'slip'") in done.report["not_run"][0]


def test_explore_searches_a_folder_that_has_types_and_a_reference(kit):
    add_python()
    explore = ("explore", "--spec", "review", *ALLOWED, "--exec", CAREFUL, "--seconds", "0.5")
    assert "--reference" in kit(*explore).err
    assert kit(*explore, *REFERENCE).status == 0
