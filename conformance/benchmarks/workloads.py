"""What is measured: the same number of small cases as each tool takes them, and some bugs."""

import json
from pathlib import Path

CASES = 5000
PIPED = 200_000
BUGS = {
    "threshold": ("majority-rejects-out-of-reach", "abstentions-meet-threshold", "voters-folded"),
    "quorum": ("flags-are-sorted", "flag-bars-the-voter", "zero-min-votes-is-unset"),
    "assent": ("numeric-names-first", "deadline-must-grow", "recipients-ignore-case"),
    "sensor": ("leaving-waiting-releases", "release-rule-not-kept", "wrong-side-kept"),
    "gate": ("excluded-in-roster-order", "median-of-first-nine", "cost-is-mean"),
    "motion": ("vetoers-absent", "veto-share-in-18-decimals", "quorum-weight-must-be-exceeded"),
}
"""Three written faults of each profile, drawn at random from those that do not hide each other."""
_FILES = 50

_SCENARIO = """\
  - title: Case {number}
    steps:
      - op: evaluate
        type: majority
        participants: [a, b, c, d]
        votes:
          - {{voter: a, vote: approve}}
          - {{voter: b, vote: approve}}
        expires: {number}
        now: 0
        checks:
          - check: case {number} is pending
            protects: Taking exactly half for a majority
            requirements: [THR-11]
            expect: {{outcome: pending}}
"""
_PYTEST = f"""\
import pytest


@pytest.mark.parametrize("number", range({CASES}))
def test_trivial(number):
    assert number >= 0
"""


def write_all() -> None:
    """Into the working directory."""
    Path("test_trivial.py").write_text(_PYTEST)
    cases = (
        {"description": f"case {n}", "schema": {}, "tests": [{"description": "one", "instance": n}]}
        for n in range(CASES)
    )
    Path("cases.jsonl").write_text("".join(f"{json.dumps(case)}\n" for case in cases))
    Path("fixtures").mkdir()
    for file in range(_FILES):
        scenarios = "".join(_SCENARIO.format(number=n) for n in range(file, CASES, _FILES))
        Path(f"fixtures/{file}.yaml").write_text(f"profile: threshold\nscenarios:\n{scenarios}")
