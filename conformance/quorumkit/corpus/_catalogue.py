"""Gathers every check of one edition under its unique string."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from quorumkit.corpus._fixtures import FixtureFile
from quorumkit.corpus._folders import ENDINGS, fixture_files
from quorumkit.corpus._model import Check
from quorumkit.corpus._needs import level_of
from quorumkit.corpus._suites import Suite, Suites, is_shipped
from quorumkit.corpus.editions import DRAWS, NEWEST, read_lock
from quorumkit.errors import BadFiles, BadUsage, FileProblem
from quorumkit.plugin import Invariant, Sweep
from quorumkit.spec import Requirement
from quorumkit_reference.textfile import read_text


@dataclass(frozen=True, slots=True)
class Corpus:
    edition: int
    suites: Mapping[str, Suite]
    checks: Mapping[str, Check]
    later: Sequence[Check]
    """The checks that later editions add."""
    built_in: bool
    problems: Sequence[FileProblem]
    broken: Mapping[str, str]
    """Why each third-party profile that is installed, and is not among `suites`, is of no use."""

    def requirements(self, profile: str) -> dict[str, Requirement]:
        """The profile's requirements, without those that a later edition adds to it."""
        checks = [check for check in self.checks.values() if check.profile == profile]
        added = {id for check in self.later for id in check.requirements}
        if not added or not any(check.built_in for check in checks):
            return dict(self.suites[profile].spec.requirements)
        added.difference_update(*(check.requirements for check in checks))
        listed = self.suites[profile].spec.requirements
        return {id: requirement for id, requirement in listed.items() if id not in added}


def load_corpus(
    fixtures: Sequence[Path] = (),
    *,
    edition: int = NEWEST,
    built_in: bool = True,
    suites: Mapping[str, Suite] | None = None,
    tolerant: bool = False,
) -> Corpus:
    """The built-in checks and the user's. Raises `BadFiles`, unless `tolerant` of problems."""
    if edition not in DRAWS:
        raise BadUsage(f"there is no edition {edition}: the newest that this kit has is {NEWEST}")
    loader = _Loader(Suites() if suites is None else suites, edition)
    installed = loader.add_profiles() if built_in else []
    loader.add_own(fixtures)
    problems = list({str(problem): problem for problem in loader.problems}.values())
    if problems and not tolerant:
        raise BadFiles(problems)
    not_yet = {check.profile for check in loader.later}
    used = {check.profile for check in loader.checks.values()} | (set(installed) - not_yet)
    for name in used & loader.broken.keys():
        raise BadUsage(loader.broken[name])
    return Corpus(
        edition=edition,
        suites={name: loader.suites[name] for name in sorted(used)},
        checks=loader.checks,
        later=loader.later,
        built_in=built_in,
        problems=problems,
        broken=loader.broken,
    )


def generated_checks(suite: Suite) -> Iterator[Check]:
    """The profile's sweeps and invariants. Raises `FileProblem` for one that is declared wrong."""
    profile = suite.profile
    generators: list[Sweep | Invariant] = [*profile.sweeps, *profile.invariants]
    for generator in generators:
        faults: list[str] = []
        level = level_of(generator.requirements, suite, faults.append)
        if faults:
            raise FileProblem(suite.spec.path, None, f"{generator.check}: {'; '.join(faults)}")
        yield Check(
            name=generator.check,
            profile=profile.name,
            level=level,
            requirements=generator.requirements,
            protects=generator.protects,
            features=frozenset(generator.features),
            choices=generator.choices,
            built_in=True,
            source=f"the profile {profile.name}",
            generator=generator,
        )


class _Loader:
    def __init__(self, suites: Mapping[str, Suite], edition: int) -> None:
        self.suites = suites
        self.checks: dict[str, Check] = {}
        self.later: list[Check] = []
        self.problems: list[FileProblem] = []
        self.broken: dict[str, str] = {}
        self._edition = edition
        self._read: set[Path] = set()
        self._owners: dict[str, str] = {}

    def add_profiles(self) -> list[str]:
        """Adds the kit's own first, so that it is the third party that loses a clash of names."""
        for name in sorted(self.suites, key=lambda name: not is_shipped(name)):
            if is_shipped(name):
                self._add_suite(self.suites[name])
            else:
                self._add_third_party(name)
        return [name for name in self.suites if name not in self.broken]

    def add_own(self, paths: Sequence[Path]) -> None:
        taken = {*self.checks, *filter(self._is_in_edition, read_lock())} if paths else set()
        own: dict[str, Check] = {}
        for given in paths:
            for path in self._files(given) if given.is_dir() else [given]:
                label = _label(path)
                for check in self._checks_in(path, label, built_in=False):
                    name = f"{check.name} [{label}]" if check.name in taken else check.name
                    self._add(check if name == check.name else replace(check, name=name), own)
        self.checks.update(own)

    def _add_third_party(self, name: str) -> None:
        """Adds all of the profile, or else none of it and the reason."""
        checks, owners, known_problems = dict(self.checks), dict(self._owners), len(self.problems)
        try:
            self._add_suite(self.suites[name])
            if problems := self.problems[known_problems:]:
                raise BadFiles(problems)
        except BadUsage as error:
            self.broken[name] = str(error)
        except Exception as error:
            self.broken[name] = f"the profile {name!r} cannot be loaded: {error}"
        if name in self.broken:
            self.checks, self._owners = checks, owners
            del self.problems[known_problems:]

    def _add_suite(self, suite: Suite) -> None:
        profile = suite.profile
        for id, requirement in suite.spec.requirements.items():
            if (owner := self._owners.setdefault(id, profile.name)) != profile.name:
                cause = f"{id} is also a requirement of the profile {owner}; use another prefix"
                self.problems.append(FileProblem(suite.spec.path, requirement.line, cause))
        checks = []
        for path in fixture_files(profile.folder):
            label = f"fixtures/{profile.name}/{path.relative_to(profile.folder).as_posix()}"
            checks += self._checks_in(path, label, built_in=True)
        for check in (*checks, *generated_checks(suite)):
            if not is_shipped(profile.name) or self._is_in_edition(check.name):
                self._add(check, self.checks)
            else:
                self.later.append(check)

    def _is_in_edition(self, name: str) -> bool:
        """A built-in check that is not in the lock file yet belongs to the newest edition."""
        locked = read_lock().get(name)
        return (locked.edition if locked else NEWEST) <= self._edition

    def _files(self, folder: Path) -> list[Path]:
        try:
            if files := fixture_files(folder):
                return files
            cause = f"the folder has no fixture: no file in it ends in {', '.join(ENDINGS)}"
            self.problems.append(FileProblem(folder, None, cause))
        except FileProblem as problem:
            self.problems.append(problem)
        return []

    def _checks_in(self, path: Path, label: str, *, built_in: bool) -> list[Check]:
        if path.resolve() in self._read:
            return []
        self._read.add(path.resolve())
        try:
            text = read_text(path)
        except FileProblem as problem:
            self.problems.append(problem)
            return []
        file = FixtureFile(path, label, built_in=built_in)
        file.read(text, self.suites)
        self.problems += file.problems
        return file.checks

    def _add(self, check: Check, checks: dict[str, Check]) -> None:
        first = checks.setdefault(check.name, check)
        if first is not check:
            cause = f"the check string {check.name!r} repeats that at {first.source}"
            if check.probes:
                line = int(check.source.rpartition(":")[2])
                self.problems.append(FileProblem(check.probes[0].scenario.path, line, cause))
            else:
                self.problems.append(FileProblem(self.suites[check.profile].spec.path, None, cause))


def _label(path: Path) -> str:
    """The same for a relative and an absolute path, so that check strings are too."""
    absolute = path.absolute()
    near = absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else path
    return os.fsencode(near.as_posix()).decode(errors="replace")
