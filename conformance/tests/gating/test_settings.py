from pathlib import Path

import pytest

from tests_support.samples import adapter, miscounts, tallies

SETTINGS = 'exec = "python sample.py"\nfixtures = "tallies.yaml"\nno-builtin = true\nseed = 4\n'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("quorumkit.toml", SETTINGS.encode()),
        (
            "quorumkit.toml",
            SETTINGS.replace("\n", "\r\n").replace("no-", "no_").encode("utf-8-sig"),
        ),
        ("pyproject.toml", f"[project]\nname = 'x'\n[tool.quorumkit]\n{SETTINGS}".encode()),
    ],
)
def test_a_gate_is_just_quorumkit_run(kit, name, text):
    adapter(miscounts("bo"))
    tallies("ada", "bo")
    Path(name).write_bytes(text)
    run = kit("run")
    assert (run.statuses, run.report["run"]["seed"]) == ({"ada": "pass", "bo": "fail"}, 4)


def test_the_command_line_wins_and_its_adapter_replaces_the_configured_one(kit):
    adapter()
    tallies("ada")
    Path("quorumkit.toml").write_text(SETTINGS)
    settings = kit("run", "--python", "sample:Adapter", "--seed", 5).report["run"]
    assert (settings["transport"], settings["seed"]) == ("python", 5)
    assert kit("run", "--no-config", *tallies("ada")).report["run"]["transport"] == "in-process"


def test_choices_may_be_a_table(kit):
    Path("quorumkit.toml").write_text('profile = ["gate"]\n[choice]\neven-median = "upper"\n')
    assert kit("run", "--depth", "fixtures").report["run"]["overrides"] == [
        "gate:even-median=upper"
    ]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('basline = "x"', "unknown setting 'basline'; did you mean 'baseline'?"),
        ('strict = "no"', "`strict`: must be true or false"),
        ("seed = 1.5", "`seed`: must be a whole number"),
        ('depth = "shallow"', "`depth`: 'shallow' is not one of"),
        ('shard = "0/1"', "`shard`: write I/N"),
        ("jobs = ", "invalid TOML"),
    ],
)
def test_a_wrong_setting_is_an_error_with_its_line(kit, line, said):
    Path("quorumkit.toml").write_text(f"# The gate\n{line}\n")
    run = kit("run")
    assert run.status == 2
    assert f"quorumkit.toml:2: {said}" in run.err


@pytest.mark.parametrize(
    ("name", "text"),
    [("quorumkit.toml", SETTINGS), ("pyproject.toml", f"[tool.quorumkit]\n{SETTINGS}")],
)
def test_below_the_settings_the_reference_is_not_tested_by_mistake(kit, monkeypatch, name, text):
    Path(name).write_text(text)
    Path("src/deep").mkdir(parents=True)
    monkeypatch.chdir("src/deep")
    run = kit("run", *tallies("ada"))
    assert (run.status, run.report, name in run.err) == (2, None, True)
    assert kit("run", *adapter(), *tallies("ada")).report["run"]["seed"] == 0
    assert kit("run", "--no-config", *tallies("ada")).status == 0


def test_a_run_of_the_reference_says_so(kit, monkeypatch):
    Path("pyproject.toml").write_text('[project]\ndependencies = ["quorumkit"]')
    Path("src").mkdir()
    monkeypatch.chdir("src")
    said = "own reference engine and none of your code"
    assert said in kit("run", *tallies("ada"), "--quiet", "--report", "r.md").out
    assert said in Path("r.md").read_text()
    assert said not in kit("run", *adapter(), *tallies("ada")).out
