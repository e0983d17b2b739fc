"""Reads the checks of one fixture file, and notes every problem instead of stopping at one."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.yamlfile import Located, parse_yaml
from quorumkit._kit.checks import Assertion, Check, Scenario
from quorumkit._kit.errors import SURELY_ALIKE, likeness, nearest, unknown
from quorumkit._kit.house import HouseRules, how_to_declare
from quorumkit._kit.macros import MACRO, Expander
from quorumkit._kit.matching import matcher_problems, parse_path
from quorumkit._kit.profile import Level, misspelling
from quorumkit._kit.reading_ahead import parsed_ahead
from quorumkit._kit.spec import Requirement
from quorumkit._kit.spelling import Note, respelt, respelt_step
from quorumkit._kit.suites import Suite
from quorumkit._kit.values import ABSENT, Choices, replaced, without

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
            if not part or ((kind := kinds.get(key)) is not type(part) and kind is not object):
                return False
        return value.keys() >= self.required

    def read(self, value: Any, line: int, note: Note) -> Located | None:
        """Notes every problem of a mapping's own keys, and returns the keys that can be used."""
        if self.fits(value):
            return value  # type: ignore[no-any-return]
        if type(value) is not Located:
            note(line, f"a {self.name} must be a mapping, with the keys {', '.join(self.kinds)}")
            return None
        usable = respelt(value, self.kinds, f"key of a {self.name}:", note)
        for key in sorted(self.required - usable.keys()):
            cause = f"a {self.name} needs `{key}`"
            note(value.line, f"{cause}, or it asserts nothing" if key == "expect" else cause)
        for key, part in list(usable.items()):
            kind = self.kinds[key]
            if kind is not object and type(part) is not kind:
                note(usable.line_of(key), f"`{key}` must be {_WORDS[kind]}")
                del usable[key]
            elif key in self.required and kind is not object and not part:
                note(usable.line_of(key), f"`{key}` is empty")
                del usable[key]
        return usable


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


class Draft(NamedTuple):
    """A scenario as far as it could be read, so that lint can look for its other problems."""

    profile: str
    scenario: Scenario
    written: Sequence[Located]
    """Its steps with their lines and checks. One whose operation is not known has no `op`."""
    checks: Sequence[Check]
    """One with a problem may lack its string or its requirements."""
    sound: int
    """How many of the first steps are surely as they were meant."""
    has_all_needs: bool = True
    """False if a feature or a choice that it names may have been lost to a problem."""


class _Needs(Struct, frozen=True, eq=False):
    features: frozenset[str]
    choices: Choices
    is_whole: bool = True


class FixtureFile:
    """One file's checks and problems. `label` is what reports call the file."""

    def __init__(
        self,
        path: Path,
        label: str,
        *,
        built_in: bool,
        drafts: bool = False,
        house: HouseRules | None = None,
    ) -> None:
        self._house = house
        self.checks: list[Check] = []
        self.problems: list[FileProblem] = []
        self.drafts: list[Draft] = []
        """Empty unless they are asked for, since they hold on to the whole document."""
        self._keeps_drafts = drafts
        self._path = path
        self._label = label
        self._built_in = built_in
        self._expander = Expander(path, self.problems)
        self._blank_checks: dict[tuple[str, _Needs], Check] = {}

    def read(self, text: str, suites: Mapping[str, Suite]) -> None:
        has_escapes = "\\" in text and bool(_ESCAPED_LETTER.search(text))
        self._has_macros = has_escapes or bool(MACRO.search(text))
        self._has_matchers = has_escapes or "$" in text
        try:
            path, problems = self._path, self.problems
            written = parsed_ahead(path, text) or parse_yaml(text, path, repeats=problems)
            self._read_document(written, suites)
        except FileProblem as problem:
            self.problems.append(problem)
        self._expander.close()

    def _read_document(self, written: Any, suites: Mapping[str, Suite]) -> None:
        version = written.get("format") if type(written) is Located else None
        if type(version) is int and version != FORMAT:
            cause = f"format {version!r:.40} is not {FORMAT}; upgrade quorumkit"
            raise FileProblem(self._path, written.line_of("format"), cause)
        if type(written) is Located and not has_a_fixtures_key(written):
            cause = "this is no fixture: a fixture file needs `profile` and `scenarios`"
            raise FileProblem(self._path, 1, cause)
        document = FILE.read(written, 1, self._note)
        if document is None:
            return
        self._suite = self._suite_of(document, suites)
        shared = self._needs_of(document, _Needs(frozenset(), {}))
        for each in document.get("scenarios", ()):
            if scenario := SCENARIO.read(each, document.line_of("scenarios"), self._note):
                self._read_scenario(scenario, self._needs_of(scenario, shared))

    def _suite_of(self, document: Located, suites: Mapping[str, Suite]) -> Suite | None:
        """Without a suite, only the form of the scenarios and checks can be examined."""
        name = document.get("profile")
        if name is not None and name not in suites:
            self._note(document.line_of("profile"), unknown("profile", name, suites))
            name = nearest(name, suites)
        return None if name is None else suites[name]

    def _needs_of(self, written: Located, shared: _Needs) -> _Needs:
        """Adds the `features` and `choices` of a file or a scenario, and notes invalid ones."""
        if not self._suite or _NEEDS.keys().isdisjoint((*written, *written.lines)):
            return shared
        known_problems = len(self.problems)
        offered = self._suite.profile.features
        features, choices = set(shared.features), dict(shared.choices)
        for feature in written.get("features", ()):
            if type(feature) is str and feature in offered:
                features.update((feature, *offered[feature]))
            else:
                self._note(written.line_of("features"), unknown("feature", feature, offered))
        for name, value in written.get("choices", {}).items():
            if problem := self._suite.choice_problem(name, value):
                self._note(written["choices"].line_of(name), problem)
            else:
                choices[name] = value
        is_lost = any(_lost(written, key) for key in _NEEDS)
        is_whole = len(self.problems) == known_problems and not is_lost
        return _Needs(frozenset(features), choices, shared.is_whole and is_whole)

    def _read_scenario(self, written: Located, needs: _Needs) -> None:
        """Reads a scenario. Rows that give a check the same string all add to that one check."""
        if "steps" not in written:
            return
        self._may_have_check = False
        known_problems, rows = len(self.problems), 0
        earlier: dict[tuple[str, str], int] = {}
        for steps, title in self._rows(written):
            rows += 1
            merged = set()
            for check in self._checks(written, title, steps, needs):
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
        if not self._may_have_check and (rows or len(self.problems) == known_problems):
            self._note(written.line, "the scenario has no check, so it asserts nothing")

    def _rows(self, written: Located) -> Iterator[tuple[list[Any], str]]:
        steps, title = written["steps"], written.get("title", "")
        if _lost(written, "rows"):
            yield [_Unexpanded(steps)], title
            return
        if "rows" not in written and not self._has_macros:
            yield steps, title
            return
        for row in self._expanded(written.get("rows", [{}]), {}, written.line):
            if isinstance(row, dict):
                filled = self._expanded([title], row, written.line)[0]
                yield self._expanded(steps, row, written.line), str(filled)
                continue
            if type(row) is not _Unexpanded:
                self._note(written.line_of("rows"), "each row must be a mapping")
            yield [_Unexpanded(steps)], title

    def _expanded(self, elements: list[Any], row: Mapping[str, Any], line: int) -> list[Any]:
        """Expands a list. An element with a problem does not stop the others."""
        try:
            return self._expander.expand(elements, row, line)  # type: ignore[no-any-return]
        except FileProblem as problem:
            if self._expander.is_spent:
                raise
            if len(elements) > 1:
                return [made for each in elements for made in self._expanded([each], row, line)]
            self.problems.append(problem)
            return [_Unexpanded(elements)]

    def _checks(self, written: Located, title: str, raw: list[Any], needs: _Needs) -> list[Check]:
        listed, sound = self._steps(raw, written.line_of("steps"))
        suite, steps = self._suite, [without(step, "checks") for step in listed]
        names: list[Mapping[str, Any]] = []
        if suite and suite.profile.names:
            names = [*suite.profile.names(steps[:sound]), *[{}] * (len(steps) - sound)]
        scenario = Scenario(
            title,
            list(map(replaced, steps, names)) if names else steps,
            needs.features,
            needs.choices,
            self._path,
            [step.line for step in listed],
            written.get("illustrate", False),
        )
        checks = []
        for index, step in enumerate(listed):
            for entry in self._entries(step):
                assertion = self._assertion(entry, scenario, index, names[index] if names else {})
                if check := self._check(entry, assertion, needs):
                    checks.append(check)
        if suite and self._keeps_drafts:
            draft = Draft(suite.profile.name, scenario, listed, checks, sound, needs.is_whole)
            self.drafts.append(draft)
        return [check for check in checks if check.name]

    def _steps(self, raw: list[Any], line: int) -> tuple[list[Located], int]:
        """The steps with their keys spelt right, and how many of the first are surely as meant."""
        steps: list[Located] = []
        doubts: list[int] = []
        operations = self._suite.profile.operations if self._suite else None
        for step, is_expanded in _flattened(raw):
            is_sure = is_expanded and operations is not None and type(step) is Located
            if type(step) is not Located or (not is_expanded and "op" not in step):
                if is_expanded:
                    self._note(line, "each step must be a mapping with `op`")
                step = None
            elif operations is not None and misspelling(without(step, "checks"), operations):
                step, is_as_meant = respelt_step(step, operations, self._note)
                is_sure = is_sure and is_as_meant
            if not is_sure:
                doubts.append(len(steps))
                self._may_have_check = True
            if step is not None:
                steps.append(step)
        return steps, min(doubts, default=len(steps))

    def _entries(self, step: Located) -> list[Located]:
        if "checks" not in step:
            return []
        entries, line = step["checks"], step.line_of("checks")
        self._may_have_check = self._may_have_check or entries != []
        if type(entries) is not list:
            self._note(line, "`checks` must be a list")
            entries = [entries] if type(entries) is Located else []
        return [usable for each in entries if (usable := CHECK.read(each, line, self._note))]

    def _check(self, entry: Located, assertion: Assertion, needs: _Needs) -> Check | None:
        """The check as far as it can be read. A file with any problem is never run."""
        name, suite = entry.get("check", ""), self._suite
        if name and (name != name.strip() or name.splitlines() != [name]):
            self._note(entry.line_of("check"), "a check string is one line with no space around it")
        if suite is None:
            return None
        return replace(
            self._blank_check(entry, suite, needs),
            name=name,
            protects=entry.get("protects") or ("?" if _lost(entry, "protects") else ""),
            source=f"{self._label}:{entry.line_of('check')}",
            assertions=(assertion,),
        )

    def _blank_check(self, entry: Located, suite: Suite, needs: _Needs) -> Check:
        """What follows from the ids that a check cites. Most checks of a file cite the same few."""
        key = str(entry.get("requirements")), needs
        if key in self._blank_checks:
            return self._blank_checks[key]
        known_problems = len(self.problems)
        cited = self._cited(entry, suite, needs)
        house = [each for each in cited if each.id not in suite.spec.requirements]
        line = entry.line_of("requirements")
        level = _level_of(house or cited, lambda cause: self._note(line, cause))
        features, choices = _conditions_of(cited, needs.features, needs.choices)
        is_whole = len(cited) == len(entry.get("requirements", ()))
        blank = Check(
            name="",
            profile=suite.profile.name,
            level=level,
            requirements=tuple(each.id for each in house or cited) if is_whole else (),
            protects="",
            features=features,
            choices=choices,
            built_in=self._built_in,
            source="",
            house=bool(house) or (not is_whole and self._may_be_house(entry, suite)),
            builds_on=tuple(each.id for each in cited if each not in house) if house else (),
        )
        if len(self.problems) == known_problems:  # A problem is noted wherever it occurs.
            self._blank_checks[key] = blank
        return blank

    def _cited(self, entry: Located, suite: Suite, needs: _Needs) -> list[Requirement]:
        """The known requirements and house rules that a check cites. It notes the others."""
        name, line, cited = suite.profile.name, entry.line_of("requirements"), []
        own, rules = suite.spec.requirements, self._house.rules.get(name, {}) if self._house else {}
        for id in entry.get("requirements", ()):
            if found := type(id) is str and (own.get(id) or rules.get(id)):
                cited.append(found)
                for choice, value in found.choices.items() if id in rules else ():
                    if (other := needs.choices.get(choice, value)) != value:
                        self._note(
                            line, f"{id} holds under `{choice}: {value}`, not under `{other}`"
                        )
                continue
            cause = unknown("requirement", id, [*own, *rules])
            if self._house and not self._built_in:
                cause += "." * (not cause.endswith("?")) + how_to_declare(id, name)
            self._note(line, cause)
        return cited

    def _may_be_house(self, entry: Located, suite: Suite) -> bool:
        """Whether it cites an unknown id with a prefix of its own, as an undeclared rule has."""
        own = suite.spec.requirements
        strange = [id for id in entry.get("requirements", ()) if type(id) is str and id not in own]
        if not strange or self._built_in:
            return False
        prefixes = {id.partition("-")[0] for id in own}
        return any(not nearest(id.partition("-")[0], prefixes) for id in strange)

    def _assertion(
        self, entry: Located, scenario: Scenario, step: int, names: Mapping[str, Any]
    ) -> Assertion:
        """Its `expect` is `ABSENT` if the path or the expectation cannot be made out."""
        expect, line = entry.get("expect"), entry.line_of("expect")
        at = parse_path(entry["at"]) if "at" in entry else ()
        if at is None:
            self._note(entry.line_of("at"), "`at` must be a path such as sends.0.3, or a list")
        elif "expect" not in entry:
            at = None
        elif not at and type(expect) is not Located:
            if entry.lines.keys() <= {*CHECK.kinds, "<<"}:  # An unknown key may be meant for `at`.
                self._note(line, "without `at`, `expect` must be a mapping")
            at = None
        for matcher, cause in matcher_problems(expect) if self._has_matchers else ():
            self._note(matcher.line, cause)
        if at is None:
            return Assertion(scenario, step, (), ABSENT, line)
        if names and (bound := replaced(expect, names)) != expect:  # A copy lacks the lines.
            expect = bound
        return Assertion(scenario, step, at, expect, line)

    def _note(self, line: int, cause: str) -> None:
        self.problems.append(FileProblem(self._path, line, cause))


class _Unexpanded(NamedTuple):
    """Elements of a list as they are written, since a problem kept them from being expanded."""

    elements: list[Any]


def _flattened(steps: list[Any], is_expanded: bool = True) -> Iterator[tuple[Any, bool]]:
    for step in steps:
        if type(step) is list:
            yield from _flattened(step, is_expanded)
        elif type(step) is _Unexpanded:
            yield from _flattened(step.elements, False)
        else:
            yield step, is_expanded


def _lost(usable: Located, key: str) -> bool:
    """Whether the key was written, but with a value that `Form.read` had to drop."""
    return key not in usable and key in usable.lines


def has_a_fixtures_key(document: Located) -> bool:
    """Whether a document has `profile` or `scenarios`, even misspelt."""
    return not FILE.required.isdisjoint(document) or any(
        likeness(key, own) >= SURELY_ALIKE for key in document for own in FILE.required
    )


def level_of(ids: Sequence[Any], suite: Suite, note: Callable[[str], None]) -> Level:
    """Returns the level of these requirements. It notes unknown ones, and a mix of levels."""
    known = suite.spec.requirements
    for id in ids:
        if type(id) is not str or id not in known:
            note(unknown("requirement", id, known))
    return _level_of([known[id] for id in ids if type(id) is str and id in known], note)


def _level_of(cited: Sequence[Requirement], note: Callable[[str], None]) -> Level:
    levels = {each.level for each in cited}
    if len(levels) > 1:
        note("the check mixes the levels MUST and SHOULD; split it in two")
    return min(levels, default="MUST")


def _conditions_of(
    cited: Sequence[Requirement], features: frozenset[str], choices: Choices
) -> tuple[frozenset[str], Choices]:
    """Adds the features and choices under which these requirements apply."""
    for requirement in cited:
        if requirement.features or requirement.choices:
            features, choices = features | requirement.features, {**requirement.choices, **choices}
    return features, choices
