"""`quorumkit export`: its selection, its replays, and the verdicts that its vectors give."""

import contextlib
import functools
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

from quorumkit._kit.authoring.exporting import Export
from quorumkit._kit.authoring.schemas import export_schema
from quorumkit._kit.authoring.vectors import as_line, expected_result
from quorumkit._kit.cli import running
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import Settings
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports import Claim
from quorumkit._kit.transports.inprocess import claimable_features
from quorumkit.plugin import ABSENT, Shape, fields, one_of
from tests_support import weighted
from tests_support.freedoms import free_spirit
from tests_support.programs import GO, NODE, parsed, replies_of
from tests_support.samples import HALF_APPROVES, ROOT, TIE, adapter, tallies
from tests_support.strength import corpus_of

SUITES = Suites()
EXAMPLES = ROOT / "conformance/examples"
RUNNER = EXAMPLES / "vectors-node/vectors.test.mjs"
FREEST = {"motion": {"early": "certain"}}
"""The choices under which several results are right."""


@functools.cache
def three_profiles():
    parts = [corpus_of(name) for name in ("gate", "quorum", "threshold")]
    suites = {name: suite for part in parts for name, suite in part.suites.items()}
    checks = {name: check for part in parts for name, check in part.checks.items()}
    return replace(parts[0], suites=suites, checks=checks)


@pytest.fixture(autouse=True)
def _built_in_fixtures_loaded_once(monkeypatch):
    def load(fixtures, **named):
        return load_corpus(fixtures, **named) if fixtures else three_profiles()

    monkeypatch.setattr(running, "load_corpus", load)


def exported(profile, choices, **settings):
    """Yields the vectors for every feature and these choices."""
    features = tuple(claimable_features(SUITES[profile].profile))
    chosen = tuple(f"{name}={value}" for name, value in choices.items())
    export = Export(corpus_of(profile), Settings(features=features, choices=chosen, **settings))
    return (json.loads(as_line(vector)) for vector in export.of_checks())


@functools.cache
def vectors_of(profile):
    return list(exported(profile, FREEST.get(profile, {}), depth="fixtures"))


def check_of(profile, kind, *, having=lambda check: True):
    checks = corpus_of(profile).checks.values()
    return next(check for check in checks if check.kind == kind and having(check))


def test_by_default_it_gives_what_a_run_sends_an_adapter_that_claims_nothing(kit):
    outcome = kit("export", "--profile", "threshold")
    vectors, run = parsed(outcome.out), kit("run", *adapter(), "--depth", "fixtures")
    ran = {name for name, status in run.statuses.items() if status == "pass"}
    assert {check["check"] for vector in vectors for check in vector["checks"]} == ran
    assert [each["id"] for each in vectors] == list(range(1, run.report["totals"]["scenarios"] + 1))
    assert re.fullmatch(
        r"quorumkit: left out \d+ checks of threshold, for want of --feature validation\n"
        r"quorumkit: left out \d+ generated checks: add --depth standard\n",
        outcome.err,
    )


def test_features_and_choices_change_what_is_expected(kit):
    plain = kit("export", "--profile", "gate")
    other = kit(
        "export", "--profile", "gate", "--feature", "explain", "--choice", "even-median=upper"
    )
    first, second = parsed(plain.out)[0], parsed(other.out)[0]
    assert (first["features"], first["choices"]["even-median"]) == ([], "lower")
    assert (second["features"], second["choices"]["even-median"]) == (["explain"], "upper")
    assert '"gates"' not in plain.out and '"gates"' in other.out
    assert "checks of gate: the kit tests that by running a command" in plain.err


def test_a_named_check_or_requirement_brings_what_it_needs(kit):
    chain, *_ = parsed(kit("export", "--requirement", "QRM-26").out)
    assert chain["features"] == ["audit", "audit-chain"]
    live = check_of("quorum", "fixture", having=lambda c: c.choices.get("electorate") == "live")
    assert parsed(kit("export", "--check", live.name).out)[0]["choices"]["electorate"] == "live"
    invariant = check_of("threshold", "property").name
    vectors = parsed(kit("export", "--check", invariant).out)
    assert vectors and all(v["checks"][0]["check"] == invariant and v["expected"] for v in vectors)
    assert parsed(kit("export", "--check", invariant, "--seed", "1").out) != vectors


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--requirement", "QRM-9", "--choice", "electorate=snapshot"], "needs electorate=live"),
        (["--requirement", "GAT-21"], "cannot be exported: the kit tests that by running"),
        (["--feature", "cli"], "tested only by running the command"),
        (["--feature", "validation"], "write quorum:validation or threshold:validation"),
        (["--feature", "gait:explain"], "did you mean 'gate'"),
        (["--profile", "quorum", "--match", "tamper"], "nothing to export"),
        (["--failures", "missing.json"], "missing.json"),
        (["--failures", "report.json", "--seed", "1"], "--seed does not go with --failures"),
    ],
)
def test_what_cannot_be_exported_is_an_error(kit, words, cause):
    outcome = kit("export", *words)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("{approve: 1}", "{approve: 2}", "tallies.yaml:8 contradicts the reference"),
        ("vote: approve", "vote: maybe", "its input is unspecified"),
    ],
)
def test_a_doubtful_fixture_of_your_own_gets_no_expected_results(kit, right, wrong, cause):
    own, path = tallies("ada"), Path("tallies.yaml")
    path.write_text(path.read_text().replace(right, wrong))
    outcome = kit("export", *own)
    assert "expected" not in json.loads(outcome.out)
    assert f"line 1 (ada) has no `expected`: {cause}" in outcome.err


@pytest.mark.parametrize(
    "command",
    [
        ["quorumkit-reference", "serve"],
        [sys.executable, EXAMPLES / "threshold-python/adapter.py"],
        pytest.param(["node", EXAMPLES / "threshold-js/adapter.cjs"], marks=NODE),
        pytest.param(["go", "run", EXAMPLES / "threshold-go/adapter.go"], marks=GO),
    ],
    ids=["reference", "python", "javascript", "go"],
)
def test_an_adapter_replays_a_line_with_no_hello(kit, command):
    replies = replies_of(command, kit("export", "--check", TIE).out)
    assert replies == [{"id": 1, "results": [{"outcome": "pending"}]}]


@pytest.mark.parametrize("profile", [[], ["--profile", "threshold"]], ids=["finished", "stub"])
def test_a_python_adapter_replays_a_file_under_pdb(kit, profile):
    kit("new", "adapter", *profile)
    Path("one.jsonl").write_text(kit("export", "--check", TIE).out)
    commands = f"break {'perform' if profile else 'evaluate'}\ncontinue\nargs\nquit\n"
    debugger = [sys.executable, "-m", "pdb", "adapter.py", "one.jsonl"]
    done = subprocess.run(debugger, input=commands, capture_output=True, text=True)
    assert "'type': 'majority'" in done.stderr


def test_the_shrunk_failures_of_a_report_replay(kit):
    faulty = adapter(HALF_APPROVES, features=["validation"])
    walk = "shuffled proposals of larger groups have the right outcome"
    report = kit("run", *faulty, "--check", TIE, "--check", walk).report
    failures = [each for name in (TIE, walk) for each in report["checks"][name]["failures"]]
    Path("report.json").write_text(json.dumps(report))
    lines = kit("export", "--failures", "report.json").out
    vectors = parsed(lines)
    assert [each["steps"] for each in vectors] == [each["steps"] for each in failures]
    assert len(vectors) > 1 and all(each["features"] == ["validation"] for each in vectors)
    for vector, reply in zip(
        vectors, replies_of([sys.executable, "sample.py"], lines), strict=True
    ):
        assert reply["results"][-1] == {"outcome": "approved"} != vector["expected"][-1]
    assert len(parsed(kit("export", "--failures", "report.json", "--check", TIE).out)) == 1


def test_a_failure_that_needs_an_earlier_scenario_comes_after_it():
    report = weighted.report_on(weighted.leaks, checks=(weighted.SWEEP,))
    (failure,) = report.checks[weighted.SWEEP].failures
    export = Export(load_corpus(suites=weighted.SUITES), Settings())
    vectors = export.of_failures(report, Path("report.json"))
    assert [each.steps for each in vectors] == [failure.after, failure.steps]


def test_the_bytes_depend_on_nothing_else_and_a_closed_pipe_is_quiet(kit):
    own, path = tallies(*(f"voter{number}" for number in range(400))), Path("tallies.yaml")
    path.write_text(path.read_text().replace("voter: voter0", "voter: é\u2028😀"))
    variables = os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONHASHSEED": "7"}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["quorumkit", "export", *own], stdout=pipe, stderr=pipe, env=variables
    ) as p:
        first = p.stdout.readline().decode()
        p.stdout.close()
        assert (p.stderr.read(), p.wait()) == (b"", 141)
    assert "é\\u2028😀" in first and kit("export", *own).out.startswith(first)


@pytest.mark.parametrize("profile", SUITES)
def test_the_lines_are_requests_that_fit_the_schema(profile):
    protocol = json.loads((ROOT / "docs/schemas/protocol.schema.json").read_text())
    validators = [jsonschema.Draft202012Validator(each) for each in (protocol, export_schema())]
    vectors = vectors_of(profile)
    assert all(len(each["expected"]) == len(each["steps"]) for each in vectors)
    by_matchers = {frozenset(re.findall(r"'\$[\w-]+'", str(each))): each for each in vectors}
    assert not {"'$digest'", "'$previous-digest'"} & set().union(*by_matchers)
    for vector in [*by_matchers.values(), vectors[0]]:
        for validator in validators:
            validator.validate(vector)
    assert not validators[1].is_valid({**vectors[0], "expected": [{"x": {"$near": 1}}]})


def node_verdicts(folder, cases):
    """Whether the example's runner passes each of these vectors, given these results."""
    vectors = [{**vector, "level": "MUST", "title": "", "steps": given} for vector, given in cases]
    (folder / "vectors.jsonl").write_text("\n".join(map(json.dumps, vectors)))
    (folder / "engine.mjs").write_text("export const run = (profile, results) => results;")
    command = ["node", "--stack-trace-limit=0", "--test-reporter=tap", shutil.copy(RUNNER, folder)]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    return [word == "ok" for word in re.findall(r"^(ok|not ok) ", printed, re.MULTILINE)]


@NODE
def test_an_engine_that_takes_every_liberty_passes_the_vectors(tmp_path):
    cases = []
    for profile in SUITES:
        vectors = vectors_of(profile)
        features, choices = frozenset(vectors[0]["features"]), vectors[0]["choices"]
        engine = free_spirit(profile, features, choices).starts[profile]()
        cases += [(vector, engine(vector["steps"], choices)) for vector in vectors]
    assert node_verdicts(tmp_path, cases) == [True] * len(cases)


@NODE
def test_a_written_fault_fails_the_vector_of_the_fixture_that_catches_it(tmp_path):
    cases = []
    for suite in SUITES.values():
        faults = [fault for fault in suite.profile.faults()[::6] if not fault.choices]
        caught = list(filter(None, (first_caught(suite, fault) for fault in faults)))
        assert len(caught) >= 0.8 * len(faults)
        cases += caught
    assert node_verdicts(tmp_path, cases) == [False] * len(cases)


def first_caught(suite, fault):
    """The first vector on which the kit's own judge sees the fault, with the fault's results."""
    engine = fault.start()
    for vector in vectors_of(suite.profile.name):
        if any(set(fault.breaks) & set(check["requirements"]) for check in vector["checks"]):
            steps, choices = vector["steps"], vector["choices"]
            judge = Judge(suite, Claim(vector["profile"], frozenset(vector["features"]), choices))
            with contextlib.suppress(Exception):
                results = engine(steps, choices)
                if judge.scenario(steps, judge.expected_results(steps), results).difference:
                    return vector, results
    return None


@NODE
def test_each_rule_of_comparison_holds_on_both_sides(tmp_path):
    shape = fields(near=Shape(tolerance=1e-9), exact=Shape(exact=True))
    rules = [
        ({}, {"extra": 1}, {"error": "refused"}),
        ({"error": "a", "message": "why"}, {"error": "a"}, {"error": "b"}),
        ({"x": 1}, {"x": 1.0}, {"x": True}),
        ({"x": None}, {"x": None}, {}),
        ({"x": [{}]}, {"x": [{"extra": 1}]}, {"x": [{}, {}]}),
        ({"constructor": ABSENT}, {}, {"constructor": None}),
        ({"x": one_of(1, 2)}, {"x": 2}, {"x": 3}),
        ({"near": 1000}, {"near": 1000 + 9e-7}, {"near": 1000 + 11e-7}),
        ({"near": 0}, {"near": -9e-10}, {"near": None}),
        (
            {"exact": {"a": {}, "b": ABSENT}},
            {"exact": {"a": {"c": 1}}},
            {"exact": {"a": {}, "c": 1}},
        ),
        ({"x": {"$near": [1, 1]}}, {"x": {"$near": [1, 1]}}, {"x": 1}),
    ]
    cases = [
        ({"format": 1, "expected": [expected_result(expected, shape)]}, [result])
        for expected, *results in rules
        for result in results
    ]
    assert node_verdicts(tmp_path, cases) == [True, False] * len(rules)


@NODE
def test_the_example_of_the_manual_passes_and_notices_a_bug(kit):
    assert RUNNER.read_text() in (ROOT / "docs/vectors.md").read_text()
    shutil.copytree(RUNNER.parent, ".", dirs_exist_ok=True)
    Path("vectors.jsonl").write_text(kit("export", "--profile", "threshold").out)
    assert subprocess.run(["node", "--test"], capture_output=True).returncode == 0
    engine = Path("engine.mjs")
    engine.write_text(engine.read_text().replace("now <= expires", "now < expires"))
    assert subprocess.run(["node", "--test"], capture_output=True).returncode == 1
