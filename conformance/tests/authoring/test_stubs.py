"""The stubs of `quorumkit new adapter --profile`, as they are written and once filled in."""

import functools
import json
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import pytest

from quorumkit._kit.authoring import adapters, stubs
from quorumkit._kit.authoring.adapters import AdapterFile
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.suites import Suite, Suites
from quorumkit.plugin import Object, Operation, StepType, StepTypes, fields, valid
from tests_support import weighted
from tests_support.programs import GO, NODE, replies_of
from tests_support.strength import corpus_of

SUITES = Suites()
ENDINGS = ["py", pytest.param("js", marks=NODE), pytest.param("go", marks=GO)]
COMMANDS = {"py": [sys.executable, "-I", "-S"], "js": ["node"], "go": ["go", "run"]}
NOT_IMPLEMENTED = {"error": "not-implemented"}
EMPTY_RESULT = {"py": "return {}", "js": "return {};", "go": "return nil, nil"}


@functools.cache
def operations_of(profile):
    return stubs.operations_of(SUITES[profile])


@pytest.fixture(autouse=True)
def _each_profile_loaded_and_described_once(tmp_path, monkeypatch):
    def loaded(suites):
        (name,) = suites
        return corpus_of(name) if name in SUITES else load_corpus(suites=suites)

    def described(suite):
        name = suite.profile.name
        return operations_of(name) if name in SUITES else stubs.operations_of(suite)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(stubs, "load_corpus", loaded)
    monkeypatch.setattr(adapters, "operations_of", described)


def stub(suite, ending, bodies=None):
    """Writes a stub with these bodies for its operations, and returns the command that runs it."""
    path = Path(f"{suite.profile.name}_stub.{ending}")
    text = AdapterFile.named(path, None).stub(suite)
    for op, body in (bodies or {}).items():
        (unfilled,) = re.findall(rf"\S.* TODO: {re.escape(op)}\n", text)
        text = text.replace(unfilled, f"{body}\n")
    path.write_text(text)
    return [*COMMANDS[ending[-2:]], str(path)]


def requests(profile, *scenarios):
    runs = [
        {"cmd": "run", "id": id, "profile": profile, "steps": steps}
        for id, steps in enumerate(scenarios)
    ]
    return "\n".join(json.dumps(run, ensure_ascii=False) for run in runs)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_stub_runs_at_once_with_the_command_that_is_printed(kit, ending):
    written = kit("new", "adapter", f"my stub.{ending}", "--profile", "motion")
    _, *run = shlex.split(written.out.splitlines()[-1])
    Path("own.yaml").write_text(
        "profile: motion\nscenarios:\n- title: Two steps\n  steps:\n"
        "  - {op: init, members: [], period: 3600}\n"
        "  - {op: propose, id: m, checks: [{check: taken, requirements: [MOT-6], expect: {}}]}"
    )
    outcome = kit(*run, "--no-builtin", "--fixtures", "own.yaml")
    assert (outcome.report["verdict"], outcome.statuses) == ("partial", {"taken": "unsupported"})
    choices = {name: values[0] for name, values in SUITES["motion"].profile.choices.items()}
    assert outcome.report["claims"] == {"motion": {"features": [], "choices": choices, "omits": []}}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("profile", SUITES)
def test_each_step_of_the_fixtures_reaches_its_method(profile, ending):
    """In Go, this shows that the types take invalid input and the largest numbers too."""
    ops = [operation.op for operation in operations_of(profile)]
    checks = corpus_of(profile).checks.values()
    scenarios = dict.fromkeys(each.scenario for check in checks for each in check.assertions)
    sent = [each.steps for each in scenarios if "cli" not in each.features]
    sent = sent if ending == "go" else sent[::10]
    command = stub(SUITES[profile], ending, dict.fromkeys(ops, EMPTY_RESULT[ending]))
    expected = [{"id": id, "results": [{}] * len(steps)} for id, steps in enumerate(sent)]
    assert replies_of(command, requests(profile, *sent)) == expected


def test_a_comment_lists_fields_result_and_refusals():
    comments = {
        f"{profile} {each.op}": " ".join(" ".join(each.comment).split())
        for profile in SUITES
        for each in operations_of(profile)
    }
    for op, words in [
        ("quorum propose", "- wait_for_all: true or false; optional, by default false; feature `w"),
        ("quorum propose", '"unanimous"); optional, by default that of `init`'),
        ("quorum propose", "in order: unknown-strategy, duplicate-proposal, empty-roster"),
        ("quorum vote", "- vote: any JSON (valid: true or false) Result: {counted, status,"),
        ("quorum audit_list", "only if you declare `audit`. Fields: none Result: {records: [{id,"),
        ("motion init", "- quorum_weight: a whole number below 2^96 as text"),
        ("sensor input", "sources: exactly {ID: {value, lastSeen, stale, seen}, ...}"),
    ]:
        assert words in comments[op]
    assert "gate command" not in comments
    for op, comment in comments.items():
        assert "another type" not in comment and not comment.startswith("Fields"), op
        assert re.search(r"(Its|A) result: \{", comment), op


ROSTER = {
    "py": {
        "init": "print('noise'); self.roster = getattr(self, 'roster', []) + step['members']\n"
        "        return {'members': self.roster}",
        "join": "self.roster[0] = step['member']; return {}",
        "leave": "raise Refusal('not-member')",
        "restart": "raise OSError('disk lost')",
        "audit_list": "return {'records': float('nan')}",
    },
    "js": {
        "init": "console.log('noise'); this.roster = [...this.roster ?? [], ...step.members];"
        "return Promise.resolve({members: this.roster});",
        "join": "this.roster[0] = step.member; return {};",
        "leave": "throw new Refusal('not-member');",
        "restart": "throw new Error('disk lost');",
        "audit_list": "return {records: 1n};",
    },
    "go": {
        "init": 'fmt.Println("noise"); s.roster = append(s.roster, step.Members...)\n'
        'return Object{"members": s.roster}, nil',
        "join": "s.roster[0] = step.Member; return nil, nil",
        "leave": 'return nil, fmt.Errorf("wrapped: %w", Refusal("not-member"))',
        "restart": 'panic("disk lost")',
        "audit_list": 'return Object{"records": func() {}}, nil',
    },
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_filled_stub_refuses_crashes_prints_and_starts_afresh(ending):
    command = stub(SUITES["quorum"], ending, ROSTER[ending])
    path = Path(command[-1])
    path.write_text(
        path.read_text().replace("Scenario struct{}", "Scenario struct{roster []string}")
    )
    init, long = {"op": "init", "members": ["ada"]}, "é😀" * 200_000
    leave, join = {"op": "leave", "member": "bo"}, {"op": "join", "member": "bo"}
    lines = requests(
        "quorum",
        [init, leave, join, {"op": "status", "id": "p"}, {"op": "restart"}],
        [init, {"op": "restart"}],
        [init, {"op": "audit_list"}],
        [{"op": "init", "members": [long]}, {"op": "constructor"}],
    )
    first, crashed, no_json, last, other = replies_of(command, f"{lines}\n\n{requests('gate', [])}")
    refused = {"error": "not-member"}
    assert first["results"] == [{"members": ["ada"]}, refused, {}, *[NOT_IMPLEMENTED] * 2]
    assert "disk lost" in crashed["fault"] and no_json.keys() == {"id", "fault"}
    assert last == {"id": 3, "results": [{"members": [long]}, NOT_IMPLEMENTED]}
    assert "for the profile quorum, not gate" in other["fault"]


@NODE
@pytest.mark.parametrize(("ending", "package"), [("js", "module"), ("cjs", "module"), ("mjs", "")])
def test_the_javascript_stub_is_a_script_and_a_module(ending, package):
    Path("package.json").write_text(json.dumps({"type": package or "commonjs"}))
    replies = replies_of(stub(SUITES["gate"], ending), requests("gate", [{"op": "verdict"}]))
    assert replies == [{"id": 0, "results": [NOT_IMPLEMENTED]}]


class Node(Object, frozen=True):
    children: "list[Node]"
    odd: int = msgspec.field(name="a, `c`", default=0)


class Import(StepType, frozen=True, tag="import"):
    '''Ends a comment */ or a "docstring""" with \\.'''

    tree: Annotated[Any, valid(Node)]
    root: Node | None = None
    a_b: float = 0.5
    aB: tuple[int, ...] = ()


class ImportAgain(StepType, frozen=True, tag="Import!\n"):
    pass


def third_party(operations):
    profile = replace(weighted.PROFILE, operations={**weighted.PROFILE.operations, **operations})
    return Suite(profile, weighted.SUITES["weighted"].spec)


UNTYPED = third_party(
    {"__proto__": Operation(required=("x",), optional=("y",), result=fields("z"))}
)
ODD_TYPES = Suite(
    replace(
        weighted.PROFILE,
        operations=StepTypes(*weighted.PROFILE.operations.classes.values(), Import, ImportAgain),
    ),
    UNTYPED.spec,
)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("suite", [UNTYPED, ODD_TYPES], ids=["untyped", "odd types"])
def test_a_third_partys_profile_gets_a_stub(suite, ending):
    op = list(suite.profile.operations)[1]
    command = stub(suite, ending, {op: EMPTY_RESULT[ending]})
    steps = [{"op": op, "root": {"children": []}}, {"op": "count", "holders": []}]
    (reply,) = replies_of(command, requests("weighted", steps))
    assert reply["results"] == [{}, NOT_IMPLEMENTED]
    listed = "- y: optional" if suite is UNTYPED else "- a_b: a number; optional, by default 0.5"
    assert listed in Path(command[-1]).read_text()


@GO
def test_the_go_files_are_formatted_and_vetted(kit):
    Path("go.mod").write_text("module stubs\n\ngo 1.18\n")
    kit("new", "adapter", "finished", "--language", "go")
    for number, suite in enumerate([*SUITES.values(), UNTYPED, ODD_TYPES]):
        Path(f"p{number}").mkdir()
        Path(stub(suite, "go")[-1]).rename(f"p{number}/adapter.go")
    for command in (["gofmt", "-d", "."], ["go", "vet", "./..."]):
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, done.stdout + done.stderr) == (0, "")
