import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from quorumkit_reference import __version__
from quorumkit_reference.cli import main
from quorumkit_reference.gate import DEFAULT_ROLES

SNAPSHOTS = Path(__file__).parent / "snapshots"
FILES = ["--votes", "votes.yaml", "--roster", "roster.yaml", "--seed", "seed.md"]
VERDICT = ["consilium", "verdict", *FILES]
GATED = [*VERDICT, "--gate", "gate.yaml"]
NAMES = [role.name for role in DEFAULT_ROLES]
ROSTER = "roster:\n" + "".join(f"- {{name: {r.name}, group: {r.group}}}\n" for r in DEFAULT_ROLES)
REJECTS = {"verdict": "should-not-implement"}
ROLE_FILE = """\
**Name:** {name}
**Group:** customers
**Output Schema Version:** 1
## Role Prompt
Speak for the customer.
## Example Vote
```yaml
- {{verdict: abstain, confidence: low, cost: 🟢, complexity: 🟢, argument: Unsure}}
```
"""


def votes(changes=None, names=NAMES):
    """Six lines for each vote."""
    usual = {"verdict": "should-implement", "confidence": "high", "cost": "🟢", "complexity": "🟢"}
    listed = [{"role": n, **usual, "argument": "Fine", **(changes or {}).get(n, {})} for n in names]
    return yaml.safe_dump(listed, allow_unicode=True, sort_keys=False)


def save(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))


def add_abstaining_role(name):
    entry = {"name": name, "group": "customers", "path": f"{name}.md"}
    save("roster.yaml", ROSTER + yaml.safe_dump([entry]))
    save("votes.yaml", votes({name: {"verdict": "abstain"}}, [*NAMES, name]))
    save(f"{name}.md", ROLE_FILE.format(name=name))


def snapshot(name):
    return (SNAPSHOTS / f"{name}.yaml").read_text("utf-8")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    def run(arguments=GATED):
        with pytest.raises(SystemExit) as caught:
            main(arguments)
        return caught.value.code or 0, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    save("votes.yaml", votes())
    save("roster.yaml", ROSTER)
    save("gate.yaml", "gate:\n  cost_ceiling: medium\n")
    save("seed.md", "")
    return run


def assert_fails(outcome, message, status=2):
    assert outcome[:2] == (status, "")
    assert outcome[2].startswith(f"error: {message}")
    assert len(outcome[2].splitlines()) == 1


NINE_PATHS = {
    "adversary-veto": {"skeptic": REJECTS},
    "low-abstain-veto": {"ux": {"verdict": "abstain", "confidence": "low"}},
    "strict-pass": {},
    "supermajority-pass": {"qa": REJECTS},
    "median-confidence-fails": {name: {"confidence": "low"} for name in NAMES[:5]},
    "cost-ceiling-fails": {name: {"cost": "🔴"} for name in NAMES[:5]},
    "complexity-ceiling-fails": {name: {"complexity": "🔴"} for name in NAMES[:5]},
    "majority-rejects": dict.fromkeys(["engineer", "qa", "pm", "ux"], REJECTS),
    "fall-through": dict.fromkeys(["engineer", "qa"], REJECTS),
}


@pytest.mark.parametrize("path", NINE_PATHS)
def test_each_of_the_nine_paths_prints_its_snapshot(command, path):
    save("votes.yaml", votes(NINE_PATHS[path]))
    save("gate.yaml", "gate: {require_all_builders: false}")
    arguments = GATED if path == "supermajority-pass" else VERDICT
    assert command([*arguments, "--explain"]) == (0, snapshot(path), "")
    assert command(arguments) == (0, snapshot(path).partition("gates:")[0], "")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (votes(), "utf-8-sig"),
        (votes().replace("\n", "  # why\r\n"), "utf-16"),
        (votes().replace("Fine", "No"), "utf-8"),
        (votes().replace("Fine", "42"), "utf-8"),
        (votes().replace("🟢", "🟢\ufe0f"), "utf-8"),
        ("votes:\n" + votes(), "utf-8"),
    ],
    ids=["bom", "utf-16", "no", "number", "variation-selector", "wrapper"],
)
def test_votes_are_read_as_they_come(command, text, encoding):
    save("votes.yaml", text, encoding)
    assert command([*VERDICT, "--explain"]) == (0, snapshot("strict-pass"), "")


BAD_FILES = {
    "votes.yaml:1: the file is empty": "# nothing\n",
    "votes.yaml:55: the key 'cost' repeats": votes() + "  cost: 🔴\n",
    "votes.yaml:1: expected a list": "role: qa\n",
    "votes.yaml:1: a Markdown fence": f"```yaml\n{votes()}```\n",
    "votes.yaml:1: a no-break space": votes().replace(": ", ":\xa0", 1),
    "votes.yaml:16: malformed-vote: cost is 'low'": votes({"qa": {"cost": "low"}}),
    "votes.yaml:56: malformed-vote: a vote is a mapping": f"votes:\n{votes()}- yes\n",
    "votes.yaml:13: unknown-role: role is '\\x1b[2J'": votes({"qa": {"role": "\x1b[2J"}}),
    "votes.yaml:55: duplicate-vote: 'qa'": votes(names=[*NAMES, "qa"]),
    "votes.yaml:1: missing-vote: there is no vote from 'engineer'": votes(names=NAMES[1:]),
    "votes.yaml: is larger than the limit of 1 MiB": votes() + "#" * 2**20,
    "roster.yaml:4: invalid-roster: 'QA' differs": ROSTER.replace("qa", "QA"),
    "roster.yaml:11: invalid-roster: a role is a mapping": ROSTER + "- legal\n",
    "roster.yaml:4: invalid-roster: 'dba' is not a default role": ROSTER.replace("qa", "dba"),
    "roster.yaml:4: invalid-roster: the role file 'x.md' does not": ROSTER.replace(
        "qa", "x, path: x.md"
    ),
    "roster.yaml:4: invalid-roster: the role file 'seed.md' must": ROSTER.replace(
        "qa", "x, path: seed.md"
    ),
    "gate.yaml:1: invalid-gate: no knob": "gate:\n",
    "gate.yaml:1: invalid-gate: no knob is under": "gates: {cost_ceiling: low}\n",
    "gate.yaml:2: invalid-gate: the knob cost_ceiling must be": "gate:\ncost_ceiling: low\n",
    "gate.yaml:2: invalid-gate: there is no knob 'cost'": "gate:\n  cost: low\n",
    "gate.yaml:2: invalid-gate: cost_ceiling is 'high'": "gate:\n  cost_ceiling: high\n",
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_file_is_one_line_with_its_place_and_cause(command, message):
    save(message.partition(":")[0], BAD_FILES[message])
    assert_fails(command(), message)


@pytest.mark.parametrize(
    ("name", "status"), [("votes.yaml", 3), ("roster.yaml", 3), ("seed.md", 3), ("gate.yaml", 2)]
)
def test_a_missing_file_has_its_status(command, name, status):
    Path(name).unlink()
    assert_fails(command(), f"{name}: ", status)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (VERDICT[:-2], "Missing option '--seed'"),
        ([*VERDICT, "--votes", "more.yaml"], "--votes is given more than once"),
        ([*VERDICT, "--choice", "revote=void"], "there is no choice 'revote'"),
        (["serve", "--choice", "revote"], "'revote' is not valid; use revote=refuse|void"),
        (["serve", "--port", "0"], "--host and --port need --http"),
    ],
)
def test_wrong_usage_is_one_line(command, arguments, message):
    assert_fails(command(arguments), message)


def test_what_is_not_used_gets_a_warning(command):
    save("votes.yaml", votes({"engineer": {"weight": 2}}))
    save("roster.yaml", ROSTER + "title: Panel\n")
    save("gate.yaml", "gate: {}\n")
    status, output, errors = command([*GATED, "--explain"])
    assert (status, output) == (0, snapshot("strict-pass"))
    assert errors.splitlines() == [
        "warning: roster.yaml:11: the key 'title' is not used",
        "warning: gate.yaml:1: no knob is set",
        "warning: votes.yaml:7: the key 'weight' is not used",
    ]


def test_a_choice_stands_before_or_after_the_command(command):
    save("votes.yaml", votes(names=NAMES[3:]))
    before, after = ["--choice", "missing-votes=ignore"], ["--choice", "gate:empty-group=passes"]
    assert command([*before, *VERDICT, *after, "--explain"]) == (0, snapshot("strict-pass"), "")


@pytest.mark.parametrize("name", ["no", "Y", "1", "0x1F", "~", "2020-01-01", 'a: "b" #c', "名🟢"])
def test_a_role_name_stays_text_for_any_reader(command, name):
    add_abstaining_role(name)
    output = command()[1]
    assert 'excluded_votes:\n    - "' in output
    assert yaml.safe_load(output)["excluded_votes"] == [name]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("**Name:** legal", "", ": the role file lacks the line `**Name:** legal`"),
        ("customers", "builders", ":2: this line must be `**Group:** customers`"),
        (":** 1", ":** 10", ":3: this line must be `**Output Schema Version:** 1`"),
        ("## Role Prompt", "~~~\n## Role Prompt\n~~~", ": the role file lacks the heading"),
        ("## Example Vote", "", ": the role file lacks the heading `## Example Vote`"),
        ("```yaml", "## Notes\n```yaml", ":6: `## Example Vote` needs a fenced block"),
        ("abstain", "maybe", ":8: malformed-vote: verdict is 'maybe'"),
        ("- {", "[] #", ":7: the example must be a list of just one vote"),
    ],
)
def test_a_role_file_needs_each_of_its_parts(command, old, new, message):
    add_abstaining_role("legal")
    save("legal.md", ROLE_FILE.format(name="legal").replace(old, new))
    assert_fails(command(), f"legal.md{message}")


def test_the_output_is_utf_8_under_any_locale(command):
    add_abstaining_role("名")
    done = subprocess.run(
        [sys.executable, "-m", "quorumkit_reference", *VERDICT],
        env={**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        timeout=60,
    )
    assert '    - "名"\n'.encode() in done.stdout


def test_it_tells_its_version(command):
    assert command(["--version"]) == (0, f"quorumkit-reference {__version__}\n", "")


def in_shell(arguments, redirection):
    """Buffered output, as a user has it, fails again when Python exits."""
    done = subprocess.run(
        [
            "sh",
            "-c",
            f'exec "$0" -m quorumkit_reference "$@" {redirection}',
            sys.executable,
            *arguments,
        ],
        env={**os.environ, "PYTHONUNBUFFERED": ""},
        input="no request\n",
        capture_output=True,
        text=True,
        timeout=60,
    )
    return done.returncode, done.stdout, done.stderr


needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


@needs_dev_full
@pytest.mark.parametrize(
    "arguments",
    [VERDICT, ["--help"], ["--version"], ["serve"], ["serve", "--http", "--port", "0"]],
    ids=" ".join,
)
def test_a_full_standard_output_is_one_line(command, arguments):
    outcome = in_shell(arguments, ">/dev/full")
    assert_fails(outcome, "")
    assert "No space left on device" in outcome[2]


def test_a_closed_standard_output_is_one_line(command):
    assert_fails(in_shell(VERDICT, ">&-"), "[Errno 9] cannot write to standard output")


@pytest.mark.parametrize("redirection", [pytest.param("2>/dev/full", marks=needs_dev_full), "2>&-"])
def test_the_status_is_kept_when_the_error_cannot_be_written(command, redirection):
    Path("seed.md").unlink()
    assert in_shell(VERDICT, redirection) == (3, "", "")


def test_a_file_name_in_latin_1_is_shown_by_its_bytes(command):
    outcome = in_shell([*VERDICT, "--gate", "café.yaml".encode("latin-1")], "")
    assert_fails(outcome, r"caf\xe9.yaml: cannot be read")
