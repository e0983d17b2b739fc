import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from quorumkit._kit.corpus import load_excerpt
from quorumkit._kit.report.display import printable
from quorumkit._kit.report.rerun import shell_line
from tests_support.counter import SUM, counter, without_report
from tests_support.samples import HALF_APPROVES, TIE, adapter, tallies
from tests_support.strength import corpus_of

ODD = [
    *("-h", "--help", "--no-config", "it's", 'it\'s "so"!', "$HOME `id` $(id) *", "a\\nb\\"),
    *("two  spaces", "tab\there", "\x1b[31m'%s\\c", "a\u202eb", "a\\u202eb", "nul\0", "é 投票 🗳"),
    *("##[error]", "\x7f##[x", "a [b]"),
]


def printed_commands(printed):
    return [line.partition("Run it alone: ")[2] for line in printed.split("\n") if "alone:" in line]


def arguments_from(shell, lines):
    """What `quorumkit` gets when the shell runs each line."""
    script = "quorumkit() { printf '%s\\0' \"$@\"; printf '\\1'; }\n" + "\n".join(lines)
    done = subprocess.run([shell], input=script.encode(), capture_output=True, check=True)
    return [call.split("\0")[:-1] for call in done.stdout.decode().split("\1")[:-1]]


def test_the_printed_command_repeats_a_check_whatever_its_string_holds(kit):
    checks = [{"check": name, "requirements": ["THR-1"], "expect": {"approve": 0}} for name in ODD]
    scenarios = [{"title": "Odd", "steps": [{"op": "tally", "votes": [], "checks": checks}]}]
    file = Path("odd\t'.json")
    file.write_text(json.dumps({"profile": "threshold", "scenarios": scenarios}))
    lines = printed_commands(
        kit("run", *counter("*"), "--no-builtin", "--fixtures", file, "-v").out
    )
    calls = arguments_from("sh", lines)
    assert calls == arguments_from("bash", lines)
    failed = [name for call in calls for name, s in kit(*call).statuses.items() if s == "fail"]
    assert sorted(failed) == sorted(ODD)


def test_a_command_line_can_be_printed_as_it_is():
    words = ["node -e 'a\nb'", *(name for name in ODD if "\0" not in name)]
    line = shell_line(["quorumkit", *words])
    assert printable(line) == line and arguments_from("sh", [line]) == [words]


def test_the_printed_command_keeps_its_timeout_and_ignores_the_settings(kit):
    tallies("ada")
    file = Path("tallies.yaml")
    file.write_text(file.read_text().replace("check: ada", f"check: {TIE}"))
    name = f"{TIE} [tallies.yaml]"
    words = ("run", *counter("ada"), "--fixtures", "tallies.yaml", "--timeout", "2.5")
    first = without_report(*words, "--check", name).stdout
    (line,) = printed_commands(first)
    Path("quorumkit.toml").write_text('exclude = "two"\nshard = "2/2"\nbaseline = "no.yaml"')
    again = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert "--timeout 2.5" in line and (again.returncode, again.stdout) == (1, first)


def test_shards_with_different_timeouts_merge(kit):
    for index in (1, 2):
        options = ("--shard", f"{index}/2", "--timeout", 20 * index, "--report", f"{index}.json")
        assert kit("run", *counter(), *tallies("ada", "bo"), *options).status == 0
    assert kit("merge", "1.json", "2.json").status == 0


def test_a_rerun_without_a_report_shows_the_same_failure_and_never_conforms(kit):
    words = ("run", *adapter(HALF_APPROVES), "--check", TIE)
    whole, quick = kit(*words), without_report(*words)
    assert len(whole.report["checks"]) > 1000
    assert quick.exit_code == whole.status == 1
    assert quick.stdout.partition("Only some checks")[0] in whole.out
    assert quick.stdout.splitlines()[-1] == whole.out.splitlines()[-1]
    passing = without_report("run", *counter(), "--check", SUM).stdout
    assert "counter: partial" in passing and "conforms" not in passing


def test_a_rerun_still_suggests_a_check_for_a_misspelt_one(kit):
    outcome = without_report("run", *counter(), "--check", TIE.replace("four", "fuor"))
    assert outcome.exit_code == 2 and f"did you mean {TIE!r}" in outcome.stderr


def test_an_excerpt_has_one_file_and_can_load_the_rest_of_its_profile():
    excerpt = load_excerpt([TIE])
    assert len({check.source.partition(":")[0] for check in excerpt.checks.values()}) == 1
    whole = list(corpus_of("threshold").checks)
    assert [check.name for check in excerpt.checks_of("threshold")] == whole


@pytest.mark.parametrize("profile", ["threshold", "quorum", "assent", "sensor", "gate", "motion"])
def test_each_fixture_spells_out_its_string_so_that_an_excerpt_finds_it(profile):
    checks = [check for check in corpus_of(profile).checks.values() if check.assertions]
    texts = {path: path.read_text() for path in {c.assertions[0].scenario.path for c in checks}}
    assert [c.name for c in checks if c.name not in texts[c.assertions[0].scenario.path]] == []


def test_a_rerun_imports_only_the_profile_that_is_claimed(kit):
    command = [sys.executable, "-X", "importtime", "-m", "quorumkit", "run", *counter()]
    done = subprocess.run([*command, "--check", TIE], capture_output=True, text=True)
    assert set(re.findall(r"quorumkit\.profiles\.(\w+)\.sweeps", done.stderr)) == {"threshold"}
