from pathlib import Path

import pytest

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
