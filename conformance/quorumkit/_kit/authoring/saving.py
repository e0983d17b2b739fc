"""Writes generated failures as fixtures."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from _quorumkit_common.yaml_writer import yaml_for_people
from quorumkit._kit.judge import Judge
from quorumkit._kit.report.display import as_written, printable
from quorumkit._kit.report.model import Failure, Report
from quorumkit._kit.report.storage import write_whole
from quorumkit._kit.values import Results, Step, Steps

_HEADER = """\
# Saved from a failure. The expected value is the reference's: check it against the specification,
# and reword the check string before you publish it.
"""


def save_failures(report: Report, judges: Mapping[str, Judge], folder: Path) -> Iterator[str]:
    """Writes a file for each distinct failure, named by its content, and yields a line for it."""
    written = set()
    for name, check in report.checks.items():
        for failure in check.failures if check.kind != "fixture" else ():
            tag = hashlib.sha256(msgspec.json.encode([failure.after, failure.steps])).hexdigest()[
                :8
            ]
            path = folder / f"{failure.requirements[0].lower()}-{tag}.yaml"
            if not judges[check.profile].known_results(failure.steps):
                yield printable(f"Not saved: {name!r}, since no reference says what to expect")
            elif path not in written:
                written.add(path)
                scenarios = _scenarios(failure, name, tag, judges[check.profile])
                document = {"format": 1, "profile": check.profile, "scenarios": scenarios}
                write_whole(path, _HEADER + yaml_for_people(document, compact=True))
                yield printable(f"Saved {path}")


def _scenarios(failure: Failure, found_by: str, tag: str, judge: Judge) -> list[dict[str, Any]]:
    name = f"{failure.requirements[0]} holds in the saved case {tag}"
    check: dict[str, Any] = {
        "check": name,
        "protects": f"A mistake found by: {found_by}",
        "requirements": failure.requirements,
    }
    own = _scenario(f"Saved case {tag}", failure.steps, check, failure, judge)
    if not failure.after:
        return [own]
    before = {**check, "check": f"{name}, in the scenario before it"}
    return [_scenario(f"Before the saved case {tag}", failure.after, before, None, judge), own]


def _scenario(
    title: str, steps: Steps, check: dict[str, Any], failure: Failure | None, judge: Judge
) -> dict[str, Any]:
    *earlier, expected = map(as_written, judge.expected_results(steps))
    if "error" in expected:
        expectation = {"expect": {"error": expected["error"]}}
    elif failure and failure.difference and failure.difference.at:
        expectation = _expectation(failure.difference.at, failure.difference.expected)
    else:
        expectation = {"expect": expected}
    features = judge.suite.scope(steps, judge.claim.choices).features
    for id in check["requirements"]:
        features |= judge.suite.spec.requirements[id].features
    if judge.suite.expected_results(steps, features, judge.claim.choices) != judge.expected_results(
        steps
    ):
        features = judge.claim.features
    needs = {"features": sorted(features), "choices": dict(judge.claim.choices)}
    written = [*_set_up(steps[:-1], earlier, check), {**steps[-1], "checks": [check | expectation]}]
    return {"title": title, **{k: v for k, v in needs.items() if v}, "steps": written}


def _set_up(steps: Steps, results: Results, check: dict[str, Any]) -> Iterator[Step]:
    """A refusal that survived shrinking is part of the failure, so it gets a check that says so.

    Without one, lint would take it for a slip.
    """
    for number, (step, result) in enumerate(zip(steps, results, strict=True), 1):
        if "error" in result:
            name = f"{check['check']}, where step {number} is refused"
            refusal = {**check, "check": name, "expect": {"error": result["error"]}}
            yield {**step, "checks": [refusal]}
        else:
            yield step


def _expectation(at: list[str | int], expected: Any) -> dict[str, Any]:
    if len(at) == 1:
        return {"expect": {at[0]: expected}}
    is_plain = all(type(key) is int or str(key).isidentifier() for key in at)
    return {"at": ".".join(map(str, at)) if is_plain else at, "expect": expected}
