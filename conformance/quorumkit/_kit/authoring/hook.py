"""Lints the files of a commit: it picks out the fixtures, and finds the project's other ones."""

import os
import re
import subprocess
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import MAX_BYTES, read_text
from _quorumkit_common.yamlfile import Located, parse_yaml
from quorumkit._kit.authoring.lint import Remark, remarks
from quorumkit._kit.corpus import ENDINGS, fixture_files, load_corpus
from quorumkit._kit.errors import SURELY_ALIKE, likeness
from quorumkit._kit.fixtures import FILE, has_a_fixtures_key
from quorumkit._kit.suites import Suites

_KEY = re.compile(r"""(?<![\w-])([\w-]{1,20})["']?\s?:(?=\s*["']?([\w-]{0,40}))""")
_FOLDER = "fixtures"


def remarks_on_changed(
    changed: Sequence[Path], named: Sequence[Path], specs: Sequence[Path]
) -> list[Remark]:
    """The remarks on those of the files that are fixtures. `named` is from the settings."""
    profiles = list(Suites())
    files = [
        each for path in changed for each in (fixture_files(path) if path.is_dir() else [path])
    ]
    own = [path for path in files if is_fixture(path, profiles)]
    if not own:
        return []
    others = [path for path in _neighbours(own, [*named, *specs]) if is_fixture(path, profiles)]
    # The others come first, so that a repeated string is reported in the file that changed.
    corpus = load_corpus([*others, *own], built_in=False, tolerant=True)
    return remarks(corpus, only={path.resolve() for path in own})


def is_fixture(path: Path, profiles: Collection[str]) -> bool:
    """Whether the file is meant as a fixture, however broken it is.

    No one key decides, since any may be misspelt, and other tools have `profile` and `scenarios`.
    """
    if path.suffix.lower() not in ENDINGS or not path.is_file():
        return False
    text = _text_of(path)
    pairs = set(_KEY.findall(text))
    keys = {key for key, _ in pairs}
    like_profile = {key for key in keys if likeness(key, "profile") >= SURELY_ALIKE}
    names_a_profile = any(
        key in like_profile and any(likeness(value, name) >= SURELY_ALIKE for name in profiles)
        for key, value in pairs
    )
    has_steps = {"steps", "op"} <= keys
    has_checks = len(keys & {"checks", "check", "protects", "requirements", "expect"}) >= 3
    if names_a_profile:
        is_just_begun = all(key in FILE.kinds or key in like_profile for key in keys)
        is_alike = is_just_begun or "scenarios" in keys or has_steps or has_checks
    else:
        is_alike = has_steps and (has_checks or keys >= FILE.required)
    if not is_alike:
        return False
    try:
        document = parse_yaml(text, path, repeats=[])
    except FileProblem:
        return True
    # A report has all those keys too, further down.
    return type(document) is not Located or has_a_fixtures_key(document)


def _text_of(path: Path) -> str:
    with suppress(FileProblem):
        return read_text(path)
    with suppress(OSError), path.open("rb") as file:
        return file.read(MAX_BYTES).decode(errors="replace")
    return ""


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
