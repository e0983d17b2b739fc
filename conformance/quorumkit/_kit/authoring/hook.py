"""Lints the files of a commit: it picks out the fixtures, and finds the project's other ones."""

import os
import subprocess
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.authoring.lint import Remark, remarks
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.fixture_folders import fixture_files
from quorumkit._kit.house import SPEC, specs_near
from quorumkit._kit.recognition import is_fixture
from quorumkit._kit.spec import declared_in
from quorumkit._kit.suites import Suites

_FOLDER = "fixtures"


def remarks_on_changed(
    changed: Sequence[Path],
    named: Sequence[Path],
    specs: Sequence[Path],
    load: Callable[[Sequence[Path], Sequence[Path]], Corpus],
) -> list[Remark]:
    """The remarks on those of the files that are fixtures. `named` is from the settings.

    `load` takes fixtures, and folders as for `--spec`.
    """
    installed = list(Suites())
    files = [
        each for path in changed for each in (fixture_files(path) if path.is_dir() else [path])
    ]
    # Any other `spec.md` that names one of these profiles holds house rules.
    known = [*installed, *filter(None, map(declared_in, specs))]
    folders = dict(_spec_folders(files, installed))
    given = {folder.resolve() for folder in specs}
    folders = {f: name for f, name in folders.items() if name not in known or f.resolve() in given}
    profiles = [*known, *folders.values()]
    rules = [path for path in files if path.name == SPEC and declared_in(path.parent) in profiles]
    # A change to a specification can break any fixture that cites them.
    files += (each for path in rules for each in fixture_files(path.parent))
    own = [path for path in dict.fromkeys(files) if is_fixture(path, profiles)]
    if not (own or rules):
        return []
    near = (path for place in (*named, *specs, *own) for path in specs_near(place, ()))
    others = [path for path in _neighbours(own, [*named, *specs]) if is_fixture(path, profiles)]
    specs = [folder for folder in specs if declared_in(folder) not in installed]
    whole = {folder.resolve() for folder in specs}
    declared = [
        path
        for path in (*rules, *near)
        if declared_in(path.parent) in known and path.parent.resolve() not in whole
    ]
    # The others come first, so that a repeated string is reported in the file that changed.
    corpus = load([*declared, *others, *own], [*specs, *folders])
    # A specification's folder is read in its own order, so a repeat may show in any of its files.
    shown = [*own, *declared, *(each / SPEC for each in (*specs, *folders))]
    shown += (path for folder in folders for path in fixture_files(folder))
    return remarks(corpus, only={path.resolve() for path in shown})


def _spec_folders(files: Sequence[Path], installed: Collection[str]) -> Iterator[tuple[Path, str]]:
    """The folders above these files whose `spec.md` declares a profile, each with its name."""
    for folder in dict.fromkeys(folder for path in files for folder in path.parents):
        if (name := declared_in(folder)) and name not in installed:
            yield folder, name


def _neighbours(changed: Sequence[Path], named: Sequence[Path]) -> list[Path]:
    """The other files that may be fixtures, whichever batch of the changed ones this is.

    They are in a folder named `fixtures`, in the folder of a changed file, or in one of `named`.
    """
    found = [path for path in _tracked() if _FOLDER in path.parent.parts]
    for place in dict.fromkeys([*named, *map(_home_of, changed)]):
        with suppress(FileProblem):
            if place == Path():
                found += sorted(place.iterdir())
            else:
                found += fixture_files(place) if place.is_dir() else [place]
    known = {path.resolve() for path in changed}
    return [path for path in dict.fromkeys(found) if path.resolve() not in known]


def _home_of(path: Path) -> Path:
    """The folder named `fixtures` that the file is in, or else its own."""
    return next((folder for folder in path.parents if folder.name == _FOLDER), path.parent)


def _tracked() -> Iterator[Path]:
    """The files that Git knows, which leaves out copies in build folders and environments."""
    with suppress(FileNotFoundError):
        listed = subprocess.run(["git", "ls-files", "-z"], capture_output=True, check=False).stdout
        yield from (Path(os.fsdecode(name)) for name in listed.split(b"\0") if name)
