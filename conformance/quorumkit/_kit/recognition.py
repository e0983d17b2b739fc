"""Tells a fixture file from the other YAML and JSON files of a project, such as `package.json`."""

import re
from collections.abc import Collection
from pathlib import Path

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import skim_text
from _quorumkit_common.yamlfile import Located, parse_yaml
from quorumkit._kit.errors import SURELY_ALIKE, likeness
from quorumkit._kit.fixture_folders import ENDINGS
from quorumkit._kit.fixtures import FILE, has_a_fixtures_key

_KEY = re.compile(r"""(?<![\w-])([\w-]{1,20})["']?\s?:(?=\s*["']?([\w-]{0,40}))""")


def is_fixture(path: Path, profiles: Collection[str]) -> bool:
    """Whether the file is meant as a fixture, however broken it is.

    No one key decides, since any may be misspelt, and other tools have `profile` and `scenarios`.
    """
    if path.suffix.lower() not in ENDINGS or not path.is_file():
        return False
    text = skim_text(path)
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


def is_emptied(path: Path) -> bool:
    """Whether it is a YAML file with nothing in it, which may be a fixture that lost its checks."""
    return path.suffix.lower() != ".json" and not skim_text(path).strip()
