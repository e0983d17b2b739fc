"""Reads the checks of one fixture file, and notes every problem instead of stopping at one."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.yamlfile import Located, parse_yaml
from quorumkit._kit.checks import Assertion, Check, Scenario
from quorumkit._kit.errors import unknown
from quorumkit._kit.macros import MACRO, Expander
from quorumkit._kit.matching import matcher_problem, parse_path
from quorumkit._kit.profile import Level, misspelling
from quorumkit._kit.suites import Suite
from quorumkit._kit.values import Choices, replaced

FORMAT = 1

_WORDS = {str: "text", list: "a list", Located: "a mapping", int: "a number", bool: "true or false"}


class Form(Struct, frozen=True):
    name: str
    required: frozenset[str]
    kinds: Mapping[str, type]
    """`object` stands for any value."""

    def fits(self, value: Any) -> bool:
        """A quick test, which accepts most valid values and no invalid one."""
        if type(value) is not Located:
            return False
        kinds = self.kinds
        for key, part in value.items():
            if not part or kinds.get(key) not in (type(part), object):
                return False
        return self.required <= value.keys()

    def problems(self, value: Any, line: int) -> Iterator[tuple[int, str]]:
        """Yields the line and a message for each known key that is missing or has a wrong value."""
        if type(value) is not Located:
            yield line, f"a {self.name} must be a mapping, with the keys {', '.join(self.kinds)}"
            return
        for key, part in value.items():
            kind = self.kinds.get(key, object)
            if kind is not object and type(part) is not kind:
                yield value.line_of(key), f"`{key}` must be {_WORDS[kind]}"
            elif key in self.required and kind is not object and not part:
                yield value.line_of(key), f"`{key}` is empty"
        if not self.required <= value.keys():
            for key in sorted(self.required - value.keys()):
                cause = f"a {self.name} needs `{key}`"
                yield value.line, f"{cause}, or it asserts nothing" if key == "expect" else cause


_NEEDS = {"features": list, "choices": Located}
FILE = Form(
    "fixture file",
    frozenset({"profile", "scenarios"}),
    {"format": int, "profile": str, **_NEEDS, "define": object, "scenarios": list},
)
SCENARIO = Form(
    "scenario",
    frozenset({"title", "steps"}),
    {"title": str, **_NEEDS, "rows": list, "illustrate": bool, "steps": list},
)
CHECK = Form(
    "check",
    frozenset({"check", "requirements", "expect"}),
    {"check": str, "protects": str, "requirements": list, "at": object, "expect": object},
)


_ESCAPED_LETTER = re.compile(r"\\(x|u00|U000000)(24|6|7)")
"""An escape may spell `$` or a small letter, and so hide a macro or a matcher from a search."""


class FixtureFile:
    """One file's checks and problems. `label` is what reports call the file."""

    def __init__(self, path: Path, label: str, *, built_in: bool) -> None:
        self.checks: list[Check] = []
        self.problems: list[FileProblem] = []
        self._path = path
        self._label = label
        self._built_in = built_in
        self._expander = Expander(path)

    def read(self, text: str, suites: Mapping[str, Suite]) -> None:
        try:
            document = parse_yaml(text, self._path, repeats=self.problems)
            if suite := self._suite(document, suites):
                has_escapes = "\\" in text and bool(_ESCAPED_LETTER.search(text))
                self._has_macros = has_escapes or bool(MACRO.search(text))
                self._has_matchers = has_escapes or "$" in text
                self._shared = _needs_of(document, suite, self._note)
                for scenario in document["scenarios"]:
                    if self._is(SCENARIO, scenario, document.line_of("scenarios")):
                        self._read_scenario(scenario, suite)
        except FileProblem as problem:
            self.problems.append(problem)

    def _suite(self, document: Any, suites: Mapping[str, Suite]) -> Suite | None:
        version = document.get("format") if type(document) is Located else None
        if type(version) is int and version != FORMAT:
            cause = f"format {version!r:.40} is not {FORMAT}; upgrade quorumkit"
            raise FileProblem(self._path, document.line_of("format"), cause)
        if not self._is(FILE, document, 1):
            return None
        if document["profile"] not in suites:
            self._note(document.line_of("profile"), unknown("profile", document["profile"], suites))
            return None
        return suites[document["profile"]]

    def _read_scenario(self, written: Located, suite: Suite) -> None:
        """Reads a scenario. Rows that give a check the same string all add to that one check."""
        known_problems = len(self.problems)
        first = len(self.checks)
        earlier: dict[tuple[str, str], int] = {}
        for steps, title in self._rows(written):
            merged = set()
            for check in self._checks(written, title, steps, suite):
                key = (check.name, check.source)
                if key in earlier and key not in merged:
                    same = self.checks[earlier[key]]
                    self.checks[earlier[key]] = replace(
                        same, assertions=same.assertions + check.assertions
                    )
                else:
                    earlier[key] = len(self.checks)
                    self.checks.append(check)
                merged.add(key)
        if len(self.checks) == first and len(self.problems) == known_problems:
            self._note(written.line, "the scenario has no check, so it asserts nothing")

    def _rows(self, written: Located) -> Iterator[tuple[list[Any], str]]:
        if "rows" not in written and not self._has_macros:
            yield written["steps"], written["title"]
            return
        expand = self._expander.expand
        for row in expand(written.get("rows", [{}]), {}, written.line):
            if not isinstance(row, dict):
                self._note(written.line_of("rows"), "each row must be a mapping")
                continue
            title = str(expand(written["title"], row, written.line))
            yield expand(written["steps"], row, written.line), title

    def _checks(self, written: Located, title: str, raw: list[Any], suite: Suite) -> list[Check]:
        listed = self._flattened(raw, written.line_of("steps"))
        steps = [{key: part for key, part in step.items() if key != "checks"} for step in listed]
        spelt_right = True
        for step, located in zip(steps, listed, strict=True):
            if misspelt := misspelling(step, suite.profile.operations):
                self._note(located.line_of(misspelt[0]), misspelt[1])
                spelt_right = False
        names = list(suite.profile.names(steps)) if suite.profile.names and spelt_right else []
        features, choices = self._shared
        if "features" in written or "choices" in written:
            own_features, own_choices = _needs_of(written, suite, self._note)
            features, choices = features | own_features, {**choices, **own_choices}
        scenario = Scenario(
            title,
            list(map(replaced, steps, names)) if names else steps,
            features,
            choices,
            self._path,
            [step.line for step in listed],
            written.get("illustrate", False),
        )
        return [
            check
            for index, step in enumerate(listed)
            for entry in self._entries(step)
            if (check := self._check(entry, scenario, index, names[index] if names else {}, suite))
        ]

    def _flattened(self, steps: list[Any], line: int) -> list[Located]:
        flat: list[Located] = []
        for step in steps:
            if type(step) is Located:
                flat.append(step)
            elif type(step) is list:
                flat += self._flattened(step, line)
            else:
                self._note(line, "each step must be a mapping with `op`")
        return flat

    def _entries(self, step: Located) -> list[Located]:
        entries = step.get("checks", [])
        if type(entries) is not list:
            self._note(step.line_of("checks"), "`checks` must be a list")
            return []
        return [entry for entry in entries if self._is(CHECK, entry, step.line_of("checks"))]

    def _check(
        self, entry: Located, scenario: Scenario, step: int, names: Mapping[str, Any], suite: Suite
    ) -> Check | None:
        known_problems = len(self.problems)
        name, ids, expect = entry["check"], tuple(entry["requirements"]), entry["expect"]
        if name != name.strip() or name.splitlines() != [name]:
            self._note(entry.line_of("check"), "a check string is one line with no space around it")
        level = level_of(ids, suite, lambda cause: self._note(entry.line_of("requirements"), cause))
        at = parse_path(entry["at"]) if "at" in entry else ()
        if at is None:
            self._note(entry.line_of("at"), "`at` must be a path such as sends.0.3, or a list")
        elif not at and type(expect) is not Located:
            self._note(entry.line_of("expect"), "without `at`, `expect` must be a mapping")
        if self._has_matchers and (problem := matcher_problem(expect)):
            self._note(entry.line_of("expect"), problem)
        if at is None or len(self.problems) > known_problems:
            return None
        features, choices = _conditions_of(ids, suite, scenario.features, scenario.choices)
        expect = replaced(expect, names) if names else expect
        return Check(
            name=name,
            profile=suite.profile.name,
            level=level,
            requirements=ids,
            protects=entry.get("protects", ""),
            features=features,
            choices=choices,
            built_in=self._built_in,
            source=f"{self._label}:{entry.line_of('check')}",
            assertions=(Assertion(scenario, step, at, expect, entry.line_of("expect")),),
        )

    def _is(self, form: Form, value: Any, line: int) -> bool:
        """Whether the value has this form. An unknown key is noted, and reading goes on."""
        if form.fits(value):
            return True
        if type(value) is Located:
            for key in [key for key in value if key not in form.kinds]:
                self._note(value.line_of(key), unknown(f"key of a {form.name}:", key, form.kinds))
        known_problems = len(self.problems)
        for problem in form.problems(value, line):
            self._note(*problem)
        return len(self.problems) == known_problems

    def _note(self, line: int, cause: str) -> None:
        self.problems.append(FileProblem(self._path, line, cause))


def _needs_of(
    written: Located, suite: Suite, note: Callable[[int, str], None]
) -> tuple[frozenset[str], Choices]:
    """Reads the `features` and `choices` of a file or a scenario, and notes invalid ones."""
    profile = suite.profile
    features: set[str] = set()
    for feature in written.get("features", ()):
        if type(feature) is str and feature in profile.features:
            features.update((feature, *profile.features[feature]))
        else:
            note(written.line_of("features"), unknown("feature", feature, profile.features))
    choices = {}
    for name, value in written.get("choices", {}).items():
        if problem := suite.choice_problem(name, value):
            note(written["choices"].line_of(name), problem)
        else:
            choices[name] = value
    return frozenset(features), choices


def level_of(ids: Sequence[Any], suite: Suite, note: Callable[[str], None]) -> Level:
    """Returns the level of these requirements. It notes unknown ones, and a mix of levels."""
    known = suite.spec.requirements
    levels: set[Level] = set()
    for id in ids:
        if type(id) is str and id in known:
            levels.add(known[id].level)
        else:
            note(unknown("requirement", id, known))
    if len(levels) > 1:
        note("the check mixes the levels MUST and SHOULD; split it in two")
    return min(levels, default="MUST")


def _conditions_of(
    ids: Sequence[str], suite: Suite, features: frozenset[str], choices: Choices
) -> tuple[frozenset[str], Choices]:
    """Adds the features and choices under which these requirements apply."""
    for id in ids:
        requirement = suite.spec.requirements[id]
        if requirement.features or requirement.choices:
            features, choices = features | requirement.features, {**requirement.choices, **choices}
    return features, choices
