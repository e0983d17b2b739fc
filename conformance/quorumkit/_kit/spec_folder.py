"""A profile from a folder that holds `spec.md` and fixtures. Nothing here runs any of its code."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.checks import Assertion, Check, Scenario
from quorumkit._kit.profile import Operation, PartialReference, Profile, Scope, fields
from quorumkit._kit.spec import Spec, profile_name
from quorumkit._kit.suites import Folder, Suite
from quorumkit._kit.values import Results, Step, Steps

PYTHON_FILE = "spec.py"
"""Not `profile.py`, which would hide a standard module from an adapter in the same folder."""

_SIGN_OF_A_PROFILE = re.compile(r"^PROFILE\b.*=|^@(sweep|walk|invariant)\(", re.MULTILINE)


def spec_path(folder: Path) -> Path:
    """Raises `FileProblem` unless this is a folder with a specification."""
    path = folder / "spec.md"
    if folder.is_file():
        raise FileProblem(folder, None, "is a file; --spec takes the folder that holds spec.md")
    if not folder.is_dir():
        raise FileProblem(folder, None, "there is no such folder")
    if not path.exists():
        raise FileProblem(folder, None, "the folder has no spec.md")
    return path


def plain_suite(spec: Spec) -> Suite:
    """The profile as far as its specification tells: no operation yet, and no reference."""
    folder = spec.path.parent
    requirements = spec.requirements.values()
    choices: dict[str, dict[str, None]] = {}
    for requirement in requirements:
        for name, value in requirement.choices.items():
            choices.setdefault(name, {})[value] = None
    profile = Profile(
        name=profile_name(spec.markdown, spec.path)[0],
        folder=folder,
        operations={},
        reference=PartialReference(),
        classify=lambda steps, choices: Scope(),
        features={name: () for each in requirements for name in sorted(each.features)},
        choices={name: tuple(values) for name, values in choices.items()},
    )
    return Suite(profile, spec, Folder(_python_file(folder)))


def _python_file(folder: Path) -> Path | None:
    """Raises `FileProblem` for checks in a file of another name, which would never run."""
    if (path := folder / PYTHON_FILE).exists() or path.is_symlink():
        return path
    for other in filter(Path.is_file, sorted(folder.glob("*.py"))):
        text = other.read_text(encoding="utf-8-sig", errors="replace")
        if "quorumkit" in text and (found := _SIGN_OF_A_PROFILE.search(text)):
            cause = f"this declares a profile or a check, and the kit reads only {PYTHON_FILE}"
            raise FileProblem(other, text.count("\n", 0, found.start()) + 1, f"{cause}; rename it")
    return None


def with_learned_operations(
    suite: Suite, checks: Iterable[Check], house: Sequence[Check] = ()
) -> Suite:
    """The suite with the operations, fields, result keys and refusals that its fixtures use.

    The checks of house rules may add an operation, but change none that the others use.
    """
    steps: dict[str, list[Step]] = {}
    refusals: dict[str, dict[str, None]] = {}
    needs: dict[str, dict[str, set[frozenset[str]]]] = {}
    scenarios: dict[Scenario, None] = {}
    for check in checks:
        for assertion in check.assertions:
            scenarios[assertion.scenario] = None
            if (op := op_of(assertion.scenario.steps[assertion.step])) is None:
                continue
            for key, expected in expected_keys(assertion):
                if key != "error":
                    needs.setdefault(op, {}).setdefault(key, set()).add(check.features)
                elif type(expected) is str:
                    refusals.setdefault(op, {})[expected] = None
    for step in (step for scenario in scenarios for step in scenario.steps):
        if op := op_of(step):
            steps.setdefault(op, []).append(step)
    operations = {
        op: _operation(alike, needs.get(op, {}), refusals.get(op, {}))
        for op, alike in steps.items()
    }
    if house:
        operations = {**with_learned_operations(suite, house).profile.operations, **operations}

    def expectation(steps: Steps, results: Results, features: frozenset[str]) -> Results:
        """A key that no claimed fixture expects may be one that only the reference gives."""
        return [
            {
                key: part
                for key, part in result.items()
                if key == "error"
                or any(each <= features for each in needs.get(step["op"], {}).get(key, ()))
            }
            for step, result in zip(steps, results, strict=True)
        ]

    profile = replace(suite.profile, operations=operations, expectation=expectation)
    return structs.replace(suite, profile=profile)


def _operation(steps: Steps, keys: Mapping[str, object], refusals: Iterable[str]) -> Operation:
    given = [key for key in dict.fromkeys(key for step in steps for key in step) if key != "op"]
    required = tuple(key for key in given if all(key in step for step in steps))
    return Operation(
        required=required,
        optional=tuple(key for key in given if key not in required),
        result=fields(*keys),
        refusals=tuple(refusals),
    )


def op_of(step: Step) -> str | None:
    """The step's operation. Lint also sees steps that have none."""
    op = step.get("op")
    return op if type(op) is str and op else None


def expected_keys(assertion: Assertion) -> Iterator[tuple[str, Any]]:
    """The top-level keys of a result that an assertion is about, each with what it expects."""
    if assertion.at:
        yield str(assertion.at[0]), assertion.expect
        return
    patterns = [assertion.expect]
    for pattern in patterns:  # The list grows as matchers are opened.
        for key, part in pattern.items() if isinstance(pattern, dict) else ():
            if key in ("$not", "$one_of"):
                patterns += part if key == "$one_of" else [part]
            elif not key.startswith("$"):
                yield key, part
