from pathlib import Path

import pytest

from quorumkit._kit.paths import FIXTURES

GOOD = """\
profile: quorum
scenarios:
  - title: One of three
    steps:
      - {op: init, members: [a, b, c]}
      - {op: propose, id: p, type: t}
      - op: vote
        id: p
        voter: a
        vote: true
        checks:
          - check: one of three is too few
            protects: An early decision
            requirements: [QRM-11]
            expect: {status: pending}
"""
SECOND = GOOD.partition("scenarios:\n")[2]
JOIN = "      - {op: join, member: d}\n      - op: vote\n"


def problems(kit, text):
    Path("own.yaml").write_text(text)
    outcome = kit("lint", "own.yaml")
    assert outcome.status == 1
    return outcome.out.splitlines()


def test_a_right_fixture_has_no_problem(kit):
    Path("own.yaml").write_text(GOOD)
    outcome = kit("lint", "own.yaml")
    assert (outcome.status, outcome.out) == (0, "No problem in 1 check.\n")


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"op: vote": "op: vot"}, "7: unknown operation 'vot'; did you mean 'vote'?"),
        ({"voter:": "votr:"}, "9: unknown field of `vote`: 'votr'; did you mean 'voter'?"),
        ({"        voter: a\n": ""}, "7: `vote` needs the field `voter`"),
        ({"{status:": "{staus:"}, "15: unknown result key 'staus'; did you mean 'status'?"),
        ({"{status: pending}": "{error: not-membr}"}, "15: unknown refusal of `vote`: 'not-membr'"),
        ({"QRM-11": "QRM-111"}, "14: unknown requirement 'QRM-111'; did you mean"),
        ({"QRM-11": "QRM-11, QRM-28"}, "14: the check mixes the levels"),
        ({"b, c": "b, toString"}, "15: the check mixes levels"),
        ({"{status: pending}": "{}"}, "15: the check asserts nothing"),
        ({"pending": "{$nto: approved}"}, "15: unknown matcher '$nto'"),
        ({"protects: An early decision": "protects: ''"}, "15: say under `protects`"),
        ({"        id: p\n": "        id: p\n        id: p\n"}, "9: the key 'id' repeats"),
        (
            {"pending}\n": f"pending}}\n{SECOND}"},
            "25: the check string 'one of three is too few' repeats",
        ),
        ({"b, c": "b, b"}, "5: the input is unspecified"),
        ({"type: t}": "type: t, wait_for_all: true}"}, "5: the scenario needs `wait-for-all`"),
        ({"QRM-11": "QRM-9"}, "5: the scenario needs `electorate: live`"),
        (
            {"pending": "approved"},
            '15: expects "approved" at status, but the reference gives "pending"',
        ),
        (
            {"      - op: vote\n": JOIN, "status: pending": "voters: 3"},
            "16: expects 3 at voters, but the reference gives 4 under electorate=live",
        ),
    ],
)
def test_each_kind_of_problem_is_named_once_with_its_line(kit, changes, said):
    text = GOOD
    for old, new in changes.items():
        text = text.replace(old, new)
    (problem,) = problems(kit, text)
    assert problem.startswith(f"own.yaml:{said}")


def test_every_problem_is_reported_at_once(kit):
    text = GOOD.replace("title:", "titel: x\n    title:").replace("pending", "approved")
    text += SECOND.replace("op: init", "op: innit").replace("QRM-11", "QRN-11").replace("few", "f")
    assert [line.split(":")[1] for line in problems(kit, text)] == ["3", "16", "19", "28"]


def test_a_path_that_does_not_exist_is_wrong_usage(kit):
    assert kit("lint", "gone.yaml").status == 2


def remarks(kit, text, status=1):
    Path("own.yaml").write_text(text)
    outcome = kit("lint", "own.yaml")
    assert outcome.status == status, outcome.out
    return [line.removeprefix("own.yaml:") for line in outcome.out.splitlines()]


def changed(text, changes):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return text


WIDE = """\
profile: threshold
scenarios:
  - title: Two tallies
    rows: [{who: ada}]
    steps:
      - op: tally
        votes:
          - voter: ${who}
            vote: approve
        checks:
          - check: one approval
            protects: A count
            requirements: [THR-1]
            expect:
              approve: 1
              reject: 0
              abstain: 0
      - op: evaluate
        type: majority
        participants: [a, b]
        votes:
          - {voter: a, vote: reject}
        expires: 100
        now: 0
        checks:
          - check: open
            protects: An early end
            requirements: [THR-13]
            at: outcome
            expect: pending
"""
SLIPS = [
    ("profile:", "profle:", "1: unknown key of a fixture file: 'profle'; did you mean 'profile'?"),
    ("threshold", "treshold", "1: unknown profile 'treshold'"),
    ("scenarios:", "senarios:", "2: unknown key of a fixture file: 'senarios'"),
    ("title:", "titel:", "3: unknown key of a scenario: 'titel'"),
    ("rows:", "row:", "4: unknown key of a scenario: 'row'"),
    ("steps:", "step:", "5: unknown key of a scenario: 'step'"),
    ("op: tally", "op: taly", "6: unknown operation 'taly'"),
    ("votes:", "vots:", "7: unknown field of `tally`: 'vots'; did you mean 'votes'?"),
    ("${who}", "${woh}", "8: unknown variable 'woh'"),
    ("checks:", "cheks:", "10: unknown field of `tally`: 'cheks'; did you mean 'checks'?"),
    ("check: one", "chek: one", "11: unknown key of a check: 'chek'"),
    ("protects:", "protect:", "12: unknown key of a check: 'protect'"),
    ("THR-1]", "THR-100]", "13: unknown requirement 'THR-100'"),
    ("expect:", "expected:", "14: unknown key of a check: 'expected'"),
    ("approve: 1", "approve: 2", "15: expects 2 at approve, but the reference gives 1"),
    ("reject: 0", "rejct: 0", "16: unknown result key 'rejct'"),
    ("abstain: 0", "abstain: 3", "17: expects 3 at abstain"),
    ("op: evaluate", "po: evaluate", "18: unknown key of a step: 'po'; did you mean 'op'?"),
    ("[a, b]", "[a, 2]", "20: the input is unspecified: each of `participants` must be non-"),
    ("{voter: a,", "{votr: a,", "22: unknown key in `votes`: 'votr'; did you mean 'voter'?"),
    ("vote: reject", "vot: reject", "22: unknown key in `votes`: 'vot'; did you mean 'vote'?"),
    ("expires: 100", "expires: soon", "23: the input is unspecified: `expires` must be an integer"),
    ("now:", "nwo:", "24: unknown field of `evaluate`: 'nwo'; did you mean 'now'?"),
    ("protects: An early end", "protects: 5", "27: `protects` must be text"),
    ("[THR-13]", "THR-13", "28: `requirements` must be a list"),
    ("at: outcome", "ta: outcome", "29: unknown key of a check: 'ta'; did you mean 'at'?"),
]


@pytest.mark.parametrize("slips", [*([slip] for slip in SLIPS), SLIPS], ids=lambda s: s[-1][1])
def test_each_slip_gives_one_line_alone_and_among_all_the_others(kit, slips):
    said = remarks(kit, changed(WIDE, [slip[:2] for slip in slips]))
    assert len(said) == len(slips), said
    for line, (_, _, start) in zip(said, slips, strict=True):
        assert line.startswith(start)


def test_a_value_under_a_misspelt_key_is_examined_too(kit):
    said = remarks(kit, changed(WIDE, [("expires: 100", "expirs: soon")]))
    assert [line[:22] for line in said] == ["23: unknown field of `", "23: the input is unspe"]


def test_a_step_that_cannot_be_made_out_does_not_make_later_checks_look_wrong(kit):
    (said,) = remarks(kit, changed(GOOD, [("op: propose", "op: xyzzy")]))
    assert said.startswith("6: unknown operation")


def test_a_macro_with_a_problem_hides_nothing_else(kit):
    changes = [("${who}", "${chair}"), ("THR-1]", "X-1]"), ("now:", "nwo:")]
    assert [line[:2] for line in remarks(kit, changed(WIDE, changes))] == ["8:", "13", "24"]


def test_a_missing_feature_does_not_hide_a_wrong_expectation(kit):
    changes = [("type: t}", "type: t, wait_for_all: true}"), ("pending", "approved")]
    assert [line[:2] for line in remarks(kit, changed(GOOD, changes))] == ["5:", "15"]


def test_a_key_that_makes_the_reference_refuse_is_named(kit):
    kit("new", "fixture", "gate.yaml", "--profile", "gate")
    text = Path("gate.yaml").read_text()
    (said,) = remarks(kit, text.replace("confidence:", "confidnce:", 1))
    assert "unknown key in `votes`: 'confidnce'" in said


STRANGER = "      - {op: vote, id: p, voter: x, vote: true%s}\n      - op: vote\n"


def test_a_refused_step_with_no_check_is_a_warning(kit):
    warning, summary = remarks(kit, changed(GOOD, [("      - op: vote\n", STRANGER % "")]), 0)
    assert warning.startswith('7: warning: this `vote` is refused with "not-member"')
    assert summary == "No problem in 1 check, and 1 warning."


def test_a_check_says_that_a_refusal_is_meant(kit):
    check = "{check: x, protects: y, requirements: [QRM-11], expect: {error: not-member}}"
    text = changed(GOOD, [("      - op: vote\n", STRANGER % f", checks: [{check}]")])
    assert remarks(kit, text, 0) == ["No problem in 2 checks."]


def test_the_refusals_that_follow_from_one_are_not_warned_of(kit):
    changes = [("type: t}", "type: t, strategy: majorty}"), ("      - op: vote\n", STRANGER % "")]
    warnings = [line for line in remarks(kit, changed(GOOD, changes)) if "warning" in line]
    assert [line[:2] for line in warnings] == ["6:"]


def test_built_in_fixtures_give_no_warning_even_when_they_are_copied(kit):
    (said,) = remarks(kit, (FIXTURES / "quorum/finality.yaml").read_text(), 0)
    assert "warning" not in said
