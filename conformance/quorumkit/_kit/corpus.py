"""Loads the corpus: every check of one edition, each under its unique string."""

import dataclasses
import os
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path
from shlex import quote

from msgspec.structs import replace

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from quorumkit._kit.checks import Check
from quorumkit._kit.editions import DRAWS, NEWEST, read_lock
from quorumkit._kit.errors import BadFiles, BadUsage
from quorumkit._kit.fixture_folders import ENDINGS, fixture_files
from quorumkit._kit.fixtures import Draft, FixtureFile, level_of
from quorumkit._kit.house import SPEC, HouseRules, specs_near
from quorumkit._kit.paths import FIXTURES
from quorumkit._kit.profile import Invariant, Sweep
from quorumkit._kit.recognition import is_emptied, is_fixture
from quorumkit._kit.spec import Requirement, Spec, declared_in, profile_name, read_spec
from quorumkit._kit.spec_folder import plain_suite, spec_path, with_learned_operations
from quorumkit._kit.suites import Suite, Suites, is_shipped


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
    """For each installed third-party profile that cannot be loaded, the reason."""
    is_excerpt: bool = False
    """It lacks most built-in checks, so its report is no account of what was left out."""
    drafts: Sequence[Draft] = ()
    """Of a corpus that was loaded as `tolerant`: every scenario, even one with a problem."""
    house: HouseRules = field(default_factory=HouseRules)
    """Their checks come last in `checks`."""

    @property
    def folder_suites(self) -> list[Suite]:
        """The profiles that came from `--spec`."""
        # An excerpt has none, and imports a profile only when that is asked for.
        return [] if self.is_excerpt else [suite for suite in self.suites.values() if suite.folder]

    def checks_of(self, profile: str) -> Iterator[Check]:
        """Yields the profile's checks, but for house rules. An excerpt then loads the rest."""
        checks = dict(self.checks)
        if self.is_excerpt:
            whole = load_corpus(suites={profile: self.suites[profile]}, edition=self.edition)
            checks = {**whole.checks, **checks}
        yield from (each for each in checks.values() if each.profile == profile and not each.house)

    def without_own_fixtures(self) -> "Corpus":
        """The profiles' checks and those of house rules, as a certificate needs them."""
        checks = {name: each for name, each in self.checks.items() if each.built_in or each.house}
        return dataclasses.replace(self, checks=checks)

    def citable(self, profile: str) -> dict[str, Requirement]:
        """All that a check of the profile may cite: its requirements, and its house rules."""
        return {**self.suites[profile].spec.requirements, **self.house.rules.get(profile, {})}

    def requirements(self, profile: str) -> dict[str, Requirement]:
        """The profile's requirements, without those that a later edition adds to it."""
        checks = [check for check in self.checks.values() if check.profile == profile]
        if self.is_excerpt and not checks:
            return {}
        added = {id for check in self.later for id in check.requirements}
        if not added or not any(check.built_in for check in checks):
            return dict(self.suites[profile].spec.requirements)
        added.difference_update(*(check.requirements for check in checks))
        listed = self.suites[profile].spec.requirements
        return {id: requirement for id, requirement in listed.items() if id not in added}


def load_corpus(
    fixtures: Sequence[Path] = (),
    *,
    specs: Sequence[Path] = (),
    complete: Callable[[Suite], Suite] = lambda suite: suite,
    edition: int = NEWEST,
    built_in: bool = True,
    suites: Mapping[str, Suite] | None = None,
    tolerant: bool = False,
) -> Corpus:
    """Loads the built-in checks and the user's. Problems raise `BadFiles`, unless `tolerant`.

    `complete` adds to a profile from `specs` whatever code the user has named for it.
    """
    if edition not in DRAWS:
        raise BadUsage(f"there is no edition {edition}: the newest that this kit has is {NEWEST}")
    loader = _Loader(Suites() if suites is None else suites, edition, drafts=tolerant)
    installed = loader.add_profiles() if built_in else []
    additions = loader.add_specs(specs, complete)
    loader.add_own([*additions, *fixtures])
    loader.learn_operations()
    problems = list({str(problem): problem for problem in loader.problems}.values())
    if problems and not tolerant:
        raise BadFiles(problems)
    not_yet = {check.profile for check in loader.later}
    used = {check.profile for check in loader.checks.values()} | (set(installed) - not_yet)
    in_edition = {check.profile for check in loader.checks.values() if check.built_in}
    for name in (not_yet - in_edition) & loader.house.specs.keys():
        raise BadUsage(f"there are house rules for {name}, which is not in edition {edition}")
    used.update(loader.house.specs)
    used.update(draft.profile for draft in loader.drafts)
    used |= loader.folders.keys()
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
        drafts=loader.drafts,
        house=loader.house,
    )


def load_excerpt(names: Collection[str], fixtures: Sequence[Path] = ()) -> Corpus | None:
    """Loads just enough of the newest edition to run these checks, which is much quicker.

    It is `None` if a check is not found or anything is wrong, which `load_corpus` then explains.
    """
    loader = _Loader(Suites(), NEWEST)
    loader.add_mentions(names)
    loader.add_own(fixtures)
    if loader.problems or loader.broken or not loader.checks.keys() >= set(names):
        return None
    return Corpus(
        NEWEST, loader.suites, loader.checks, [], True, [], {}, is_excerpt=True, house=loader.house
    )


def has_house_rules(path: Path, specs: Sequence[Path] = ()) -> bool:
    """Whether a path, as for `--fixtures`, brings house rules with it. `specs` is `--spec`."""
    loader = _Loader(Suites(), NEWEST)
    loader.add_specs(specs, lambda suite: suite)
    with suppress(FileProblem):
        near = specs_near(path, fixture_files(path) if path.is_dir() else ())
        return any(loader.house.add(spec, loader.suites) for spec in near)
    return False


def generated_checks(suite: Suite) -> Iterator[Check]:
    """Yields the profile's sweeps and invariants. A wrong declaration raises `FileProblem`."""
    profile = suite.profile
    generators: list[Sweep | Invariant] = [*profile.sweeps, *profile.invariants]
    for generator in generators:
        problems: list[str] = []
        level = level_of(generator.requirements, suite, problems.append)
        if problems:
            raise FileProblem(suite.spec.path, None, f"{generator.check}: {'; '.join(problems)}")
        yield Check(
            name=generator.check,
            profile=profile.name,
            level=level,
            requirements=generator.requirements,
            protects=generator.protects,
            features=frozenset(generator.features),
            choices=generator.choices,
            built_in=True,
            source=_source_of(generator, suite),
            generator=generator,
        )


def _source_of(generator: Sweep | Invariant, suite: Suite) -> str:
    if suite.folder is None:
        return f"the profile {suite.profile.name}"
    path, line = suite.folder.places[generator.check]
    return f"{_label(path)}:{line or 1}"


class _Loader:
    def __init__(self, suites: Mapping[str, Suite], edition: int, *, drafts: bool = False) -> None:
        self.folders: dict[str, Suite] = {}
        self.suites: Mapping[str, Suite] = ChainMap(self.folders, suites)  # type: ignore[arg-type]
        self.drafts: list[Draft] = []
        self.house = HouseRules()
        self._keeps_drafts = drafts
        self.checks: dict[str, Check] = {}
        self.later: list[Check] = []
        self.problems: list[FileProblem] = []
        self.broken: dict[str, str] = {}
        self._edition = edition
        self._read: set[Path] = set()
        self._owners: dict[str, str] = {}

    def add_profiles(self) -> list[str]:
        """Adds the kit's own profiles first, so that a third party loses a clash of names."""
        for name in sorted(self.suites, key=lambda name: not is_shipped(name)):
            if is_shipped(name):
                self._add_suite(self.suites[name])
            else:
                self._add_third_party(name)
        return [name for name in self.suites if name not in self.broken]

    def add_mentions(self, names: Collection[str]) -> None:
        """Adds the kit's files that spell out one of these strings, and third parties' profiles.

        For a string that no such file has, it also adds the generated checks.
        """
        shipped = list(filter(is_shipped, self.suites))
        for profile in shipped:
            for path, label in _labelled_files(profile, FIXTURES / profile):
                text = read_text(path)
                if any(name in text for name in names):
                    for check in self._checks_in(path, label, built_in=True):
                        self._add(check, self.checks)
        if not self.checks.keys() >= set(names):
            for profile in shipped:
                for check in generated_checks(self.suites[profile]):
                    self._add(check, self.checks)
        for profile in filterfalse(is_shipped, self.suites):
            self._add_third_party(profile)

    def add_specs(self, folders: Sequence[Path], complete: Callable[[Suite], Suite]) -> list[Path]:
        """Adds each folder's profile. Returns the folders that add to an installed one instead."""
        additions = []
        for folder in {folder.resolve(): folder for folder in folders}.values():
            try:
                markdown = read_text(path := spec_path(folder))
                name, line = profile_name(markdown, path)
                if other := self.folders.get(name):
                    cause = (
                        f"the profile {name!r} is also that of {other.spec.path}; rename it, or if "
                        "one of the two holds house rules, give that folder to --fixtures"
                    )
                    raise FileProblem(path, line, cause)
                if is_shipped(name) or self.house.add(path, self.suites):
                    additions.append(folder)
                elif name in self.suites:
                    cause = f"the profile {name!r} is also an installed one; rename it"
                    raise FileProblem(path, line, cause)
                else:
                    self.folders[name] = complete(plain_suite(Spec(path, markdown)))
            except FileProblem as problem:
                self.problems.append(problem)
        if self.folders:
            self._note_installed_requirements()
        # In any order of the options, the same profile keeps a check string that two of them have.
        for name in sorted(self.folders):
            self._add_folder(self.folders[name])
        return additions

    def learn_operations(self) -> None:
        """Gives each profile that declares no operation those that its fixtures use."""
        for name, suite in self.folders.items():
            if not suite.profile.operations:
                drafted = (check for draft in self.drafts for check in draft.checks)
                loaded = [check for check in self.checks.values() if check.profile == name]
                own = [check for check in loaded if not check.house]
                own += (check for check in drafted if check.profile == name)
                house = [check for check in loaded if check.house]
                self.folders[name] = with_learned_operations(suite, own, house)

    def add_own(self, paths: Sequence[Path]) -> None:
        taken = {*self.checks, *filter(self._is_in_edition, read_lock())} if paths else set()
        own: dict[str, Check] = {}
        # All house rules are read first, so that the order of the paths does not matter.
        listed = list(map(self._files, paths))
        self.problems += self.house.problems
        for files in listed:
            for path in files:
                label = _label(path)
                for check in self._checks_in(path, label, built_in=False):
                    name = f"{check.name} [{label}]" if check.name in taken else check.name
                    self._add(check if name == check.name else replace(check, name=name), own)
        self.checks.update(sorted(own.items(), key=lambda entry: entry[1].house))

    def _note_installed_requirements(self) -> None:
        """Their ids are taken even in a run that does not load their checks."""
        for name in self.suites.keys() - {*self.folders, *self.broken, *self._owners.values()}:
            with suppress(BadUsage, FileProblem):
                path = FIXTURES / name / "spec.md"
                spec = read_spec(path) if is_shipped(name) else self.suites[name].spec
                self._owners = dict.fromkeys(spec.requirements, name) | self._owners

    def _add_folder(self, suite: Suite) -> None:
        assert suite.folder
        name, folder, known_problems = suite.profile.name, suite.profile.folder, len(self.problems)
        self._own_requirements(suite)
        try:
            files = {
                path: is_fixture(path, [name]) or is_emptied(path) for path in fixture_files(folder)
            }
        except FileProblem as problem:
            self.problems.append(problem)
            return
        foreign = tuple(path for path in files if not files[path])
        self._read.update(path.resolve() for path in foreign)
        self.folders[name] = replace(suite, folder=replace(suite.folder, foreign=foreign))
        checks = [
            check
            for path in files
            for check in self._checks_in(path, _label(path), built_in=True, suites={name: suite})
        ]
        taken = {*self.checks, *filter(self._is_in_edition, read_lock())}
        own: dict[str, Check] = {}
        for check in checks:
            is_taken = check.name in taken
            self._add(replace(check, name=f"{check.name} [{name}]") if is_taken else check, own)
        for check in generated_checks(suite):
            if check.name in taken or own.setdefault(check.name, check) is not check:
                cause = f"the check string {check.name!r} is that of another check"
                self.problems.append(FileProblem(*suite.folder.places[check.name], cause))
        if not own and len(self.problems) == known_problems:
            start = f"`quorumkit new fixture --spec {quote(str(folder))}` writes one"
            unread = suite.folder.unread and f", apart from {suite.folder.unread_checks}"
            cause = f"the folder has no fixture{unread or f'; {start}'}"
            self.problems.append(FileProblem(folder, None, cause))
        self.checks.update(own)

    def _own_requirements(self, suite: Suite) -> None:
        name = suite.profile.name
        for id, requirement in suite.spec.requirements.items():
            if (owner := self._owners.setdefault(id, name)) != name:
                cause = f"{id} is also a requirement of the profile {owner}; use another prefix"
                self.problems.append(FileProblem(suite.spec.path, requirement.line, cause))

    def _add_third_party(self, name: str) -> None:
        """Adds the whole profile. If it has any problem, records the reason and adds nothing."""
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
            self.drafts = [draft for draft in self.drafts if draft.profile != name]

    def _add_suite(self, suite: Suite) -> None:
        profile = suite.profile
        self._own_requirements(suite)
        checks = []
        for path, label in _labelled_files(profile.name, profile.folder):
            if is_shipped(profile.name) or is_fixture(path, [profile.name]):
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
        """The fixture files that a user's path stands for. It adds the house rules near them."""
        try:
            if (name := declared_in(folder)) and name not in self.suites:
                cause = f"the folder declares the profile {name}; name it with --spec"
                raise FileProblem(folder, None, cause)
            files = fixture_files(folder) if folder.is_dir() else [folder]
            rules = [
                path for path in specs_near(folder, files) if self.house.add(path, self.suites)
            ]
            if files or any(path.parent.samefile(folder) for path in rules):
                return [path for path in files if path.name != SPEC or not declared_in(path.parent)]
            cause = f"the folder has no fixture: no file in it ends in {', '.join(ENDINGS)}"
            self.problems.append(FileProblem(folder, None, cause))
        except FileProblem as problem:
            self.problems.append(problem)
        return []

    def _checks_in(
        self, path: Path, label: str, *, built_in: bool, suites: Mapping[str, Suite] | None = None
    ) -> list[Check]:
        if path.resolve() in self._read:
            return []
        self._read.add(path.resolve())
        try:
            text = read_text(path)
        except FileProblem as problem:
            self.problems.append(problem)
            return []
        file = FixtureFile(
            path, label, built_in=built_in, drafts=self._keeps_drafts, house=self.house
        )
        file.read(text, suites or self.suites)
        self.drafts += file.drafts
        self.problems += file.problems
        return file.checks

    def _add(self, check: Check, checks: dict[str, Check]) -> None:
        first = checks.setdefault(check.name, check)
        if first is not check:
            cause = f"the check string {check.name!r} repeats that at {first.source}"
            if check.assertions:
                line = int(check.source.rpartition(":")[2])
                self.problems.append(FileProblem(check.assertions[0].scenario.path, line, cause))
            else:
                self.problems.append(FileProblem(self.suites[check.profile].spec.path, None, cause))


def _labelled_files(profile: str, folder: Path) -> Iterator[tuple[Path, str]]:
    for path in fixture_files(folder):
        yield path, f"fixtures/{profile}/{path.relative_to(folder).as_posix()}"


def _label(path: Path) -> str:
    """Names a file the same for a relative and an absolute path, since check strings include it."""
    absolute = path.absolute()
    near = absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else path
    return os.fsencode(near.as_posix()).decode(errors="replace")
