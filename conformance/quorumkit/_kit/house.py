"""Finds and reads house rules: a team's own requirements on top of a profile.

They stand in a `spec.md` whose heading names that profile. The profile's own `Spec` never has them,
so nothing that judges or explains the built-in checks can meet one.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text, skim_text
from quorumkit._kit.errors import BadUsage, unknown
from quorumkit._kit.spec import Requirement, Spec, declared_in
from quorumkit._kit.suites import Suite

SPEC = "spec.md"
_ID = re.compile(r"[A-Z][A-Z0-9]*-[0-9]+")


def specs_near(given: Path, files: Iterable[Path]) -> list[Path]:
    """Each `spec.md` in a given folder or beside its files, and the nearest one above it."""
    folders = [above for file in files for above in file.parents if above.is_relative_to(given)]
    start = given if given.is_dir() else given.parent
    nearest = next((folder for folder in _upwards(start) if (folder / SPEC).is_file()), start)
    candidates = (folder / SPEC for folder in dict.fromkeys([nearest, *folders]))
    return [path for path in candidates if path.is_file()]


def _upwards(folder: Path) -> Iterator[Path]:
    """The folder and those above it, up to the root of its repository."""
    for above in (folder.absolute(), *folder.absolute().parents):
        yield above.relative_to(Path.cwd()) if above.is_relative_to(Path.cwd()) else above
        if (above / ".git").exists():
            return


def how_to_declare(id: object, profile: str) -> str:
    """Advice on an unknown requirement, as the end of a message."""
    example = id if type(id) is str and _ID.fullmatch(id) and len(id) < 40 else "BYLAW-1"
    return (
        f" To declare a house rule, write `- **{example}** (MUST) Its text.` in a {SPEC} beside "
        f"this file, under the heading # Profile `{profile}`"
    )


class HouseRules:
    """The house rules of a corpus."""

    def __init__(self) -> None:
        self.specs: dict[str, list[Spec]] = {}
        self.rules: dict[str, dict[str, Requirement]] = {}
        """Both are by profile."""
        self.paths: dict[str, Path] = {}
        """The file that declares each id."""
        self.problems: list[FileProblem] = []
        self._read: dict[Path, bool] = {}

    def add(self, path: Path, suites: Mapping[str, Suite]) -> bool:
        """Reads a `spec.md`, and says whether it is one of house rules."""
        if path.resolve() not in self._read:
            self._read[path.resolve()] = self._add(path, suites)
        return self._read[path.resolve()]

    def _add(self, path: Path, suites: Mapping[str, Suite]) -> bool:
        name = declared_in(path.parent)
        if name is None or name not in suites or path.samefile(suites[name].spec.path):
            return False
        suite = suites[name]
        try:
            spec = Spec(path, read_text(path))
            declared = spec.requirements
        except FileProblem as problem:
            self.problems.append(problem)
            # The fixtures that cite its ids are not to be blamed as well.
            ids = (id for id in _ID.findall(skim_text(path)) if id not in suite.spec.requirements)
            stand_ins = {id: Requirement(id, "MUST", "", frozenset(), {}, 1, 1) for id in ids}
            self.rules[name] = stand_ins | self.rules.get(name, {})
            return True
        own = suite.spec.requirements.keys()
        if declared.keys() <= own and 2 * len(declared) > len(own):
            return False  # It is the profile's own specification, or a copy of some release's.
        self.specs.setdefault(name, []).append(spec)
        owners = _owners(suites)
        for id, rule in declared.items():
            causes = list(_tag_problems(rule, suite))
            if id in owners:
                causes.append(f"is a requirement of the profile {owners[id]}; use another prefix")
            elif id in self.paths:
                causes.append(f"is also a house rule in {self.paths[id]}")
            self.problems += (FileProblem(path, rule.line, f"{id} {cause}") for cause in causes)
            if id not in own:
                self.paths.setdefault(id, path)
                self.rules.setdefault(name, {})[id] = _with_valid_conditions(rule, suite)
        return True


def _owners(suites: Mapping[str, Suite]) -> dict[str, str]:
    """The profile of each requirement. A report has the ids of all in one table."""
    owners: dict[str, str] = {}
    for name in suites:
        with suppress(BadUsage, FileProblem):
            owners |= dict.fromkeys(suites[name].spec.requirements, name)
    return owners


def _tag_problems(rule: Requirement, suite: Suite) -> Iterator[str]:
    for feature in sorted(rule.features - suite.profile.features.keys()):
        yield f"has an {unknown('feature', feature, suite.profile.features)}"
    for name, value in rule.choices.items():
        if problem := suite.choice_problem(name, value):
            yield f"has an {problem}"


def _with_valid_conditions(rule: Requirement, suite: Suite) -> Requirement:
    """The rule with the features that its own need, and without what the profile lacks."""
    offered = suite.profile.features
    features = {each for name in rule.features & offered.keys() for each in (name, *offered[name])}
    choices = {name: v for name, v in rule.choices.items() if not suite.choice_problem(name, v)}
    return replace(rule, features=frozenset(features), choices=choices)
