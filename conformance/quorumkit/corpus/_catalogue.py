"""Gathers every check under its unique string."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from quorumkit._paths import FIXTURES
from quorumkit.corpus._fixtures import FixtureFile
from quorumkit.corpus._model import Check
from quorumkit.corpus._needs import level_of
from quorumkit.corpus._suites import Suite, Suites
from quorumkit.errors import BadFiles, FileProblem
from quorumkit.plugin import Invariant, Sweep
from quorumkit_reference.textfile import read_text

LOCK = FIXTURES / "checks.lock"
"""Every built-in check string, one a line, so that none is renamed by accident."""

_ENDINGS = (".yaml", ".yml", ".json")


@dataclass(frozen=True, slots=True)
class Corpus:
    suites: Mapping[str, Suite]
    """The profiles that have a check here."""
    checks: Mapping[str, Check]
    built_in: bool
    digest: str
    """Of the specifications, the fixture files and each generated check's string and bounds."""
    problems: Sequence[FileProblem]


def load_corpus(
    fixtures: Sequence[Path] = (),
    *,
    built_in: bool = True,
    suites: Mapping[str, Suite] | None = None,
    tolerant: bool = False,
) -> Corpus:
    """The built-in checks and the user's. Raises `BadFiles`, unless `tolerant` of problems."""
    loader = _Loader(Suites() if suites is None else suites)
    if built_in:
        for suite in loader.suites.values():
            loader.add_suite(suite)
    loader.add_own(fixtures)
    problems = list({str(problem): problem for problem in loader.problems}.values())
    if problems and not tolerant:
        raise BadFiles(problems)
    used = sorted({check.profile for check in loader.checks.values()})
    for name in used:
        loader.digest(loader.suites[name].spec.markdown)
    return Corpus(
        suites={name: loader.suites[name] for name in used},
        checks=loader.checks,
        built_in=built_in,
        digest=f"sha256:{loader.hash.hexdigest()}",
        problems=problems,
    )


class _Loader:
    def __init__(self, suites: Mapping[str, Suite]) -> None:
        self.suites = suites
        self.checks: dict[str, Check] = {}
        self.problems: list[FileProblem] = []
        self.hash = hashlib.sha256()
        self._read: set[Path] = set()
        self._owners: dict[str, str] = {}

    def add_suite(self, suite: Suite) -> None:
        profile = suite.profile
        for id, requirement in suite.spec.requirements.items():
            if (owner := self._owners.setdefault(id, profile.name)) != profile.name:
                cause = f"{id} is also a requirement of the profile {owner}; use another prefix"
                self.problems.append(FileProblem(suite.spec.path, requirement.line, cause))
        for path in _fixture_files(profile.folder):
            label = f"fixtures/{profile.name}/{path.relative_to(profile.folder).as_posix()}"
            for check in self._checks_in(path, label, built_in=True):
                self._add(check, self.checks)
        generators: list[Sweep | Invariant] = [*profile.sweeps, *profile.invariants]
        for generator in generators:
            self._add(self._generated(generator, suite), self.checks)

    def add_own(self, paths: Sequence[Path]) -> None:
        taken = {*self.checks, *read_text(LOCK).splitlines()} if paths else set()
        own: dict[str, Check] = {}
        for given in paths:
            files = list(_fixture_files(given)) if given.is_dir() else [given]
            if not files:
                cause = f"the folder has no fixture: no file in it ends in {', '.join(_ENDINGS)}"
                self.problems.append(FileProblem(given, None, cause))
            for path in files:
                label = _label(path)
                for check in self._checks_in(path, label, built_in=False):
                    name = f"{check.name} [{label}]" if check.name in taken else check.name
                    self._add(check if name == check.name else replace(check, name=name), own)
        self.checks.update(own)

    def digest(self, text: str) -> None:
        self.hash.update(hashlib.sha256(text.encode()).digest())

    def _checks_in(self, path: Path, label: str, *, built_in: bool) -> list[Check]:
        if path.resolve() in self._read:
            return []
        self._read.add(path.resolve())
        try:
            text = read_text(path)
        except FileProblem as problem:
            self.problems.append(problem)
            return []
        self.digest(text)
        file = FixtureFile(path, label, built_in=built_in)
        file.read(text, self.suites)
        self.problems += file.problems
        return file.checks

    def _generated(self, generator: Sweep | Invariant, suite: Suite) -> Check:
        def note(cause: str) -> None:
            self.problems.append(FileProblem(suite.spec.path, None, f"{generator.check}: {cause}"))

        if isinstance(generator, Sweep):
            self.digest(f"{generator.check}\n{generator.bound}\n{generator.deep_bound}")
        else:
            self.digest(generator.check)
        return Check(
            name=generator.check,
            profile=suite.profile.name,
            level=level_of(generator.requirements, suite, note),
            requirements=generator.requirements,
            protects=generator.protects,
            features=frozenset(generator.features),
            choices=generator.choices,
            built_in=True,
            source=f"the profile {suite.profile.name}",
            generator=generator,
        )

    def _add(self, check: Check, checks: dict[str, Check]) -> None:
        first = checks.setdefault(check.name, check)
        if first is not check:
            cause = f"the check string {check.name!r} repeats that at {first.source}"
            if check.probes:
                line = int(check.source.rpartition(":")[2])
                self.problems.append(FileProblem(check.probes[0].scenario.path, line, cause))
            else:
                self.problems.append(FileProblem(self.suites[check.profile].spec.path, None, cause))


def _fixture_files(folder: Path) -> Iterator[Path]:
    """In the same order on every machine. Hidden files, such as an editor's, are passed over."""
    for path in sorted(folder.rglob("*"), key=lambda path: path.parts):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in _ENDINGS and not hidden and not path.is_dir():
            yield path


def _label(path: Path) -> str:
    """The same for a relative and an absolute path, so that check strings are too."""
    absolute = path.absolute()
    near = absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else path
    return os.fsencode(near.as_posix()).decode(errors="replace")
