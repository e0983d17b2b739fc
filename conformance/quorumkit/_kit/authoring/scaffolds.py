"""The fixtures and profiles that `quorumkit new` writes. They are copies of tested ones."""

import re
from collections.abc import Mapping
from pathlib import Path

from _quorumkit_common.yaml_writer import yaml_for_people
from quorumkit._kit.checks import Check
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.paths import EXAMPLES
from quorumkit._kit.report.storage import write_whole
from quorumkit._kit.suites import Suite

_PROFILE = EXAMPLES / "weighted-profile"
_PLAIN_PROFILE = EXAMPLES / "review-spec"
_FIXTURE_HEADER = """\
# Change the steps, and work out `expect` from the specification. Give the check a string that says
# what must hold, and name under `requirements` the ones that it tests.
"""


def fixture_files(path: Path, suite: Suite) -> dict[Path, str]:
    """A copy of one of the profile's shortest fixtures, under a check string of its own."""
    name = suite.profile.name
    checks = load_corpus(suites={name: suite}).checks.values()
    model = min((check for check in checks if check.assertions), key=_intricacy, default=None)
    if model is None and suite.folder:
        return {path: _FIXTURE_HEADER + yaml_for_people(_skeleton(suite), compact=True)}
    if model is None:
        raise BadUsage(f"the profile {name} has no fixture to start from")
    assertion = model.assertions[0]
    check = {
        "check": f"{' '.join(path.stem.split())}: {model.name}",
        "protects": model.protects,
        "requirements": model.requirements,
        **({"at": ".".join(map(str, assertion.at))} if assertion.at else {}),
        "expect": assertion.expect,
    }
    *setup, last = assertion.scenario.steps[: assertion.step + 1]
    needs = {"features": sorted(model.features), "choices": model.choices}
    scenario = {
        "title": assertion.scenario.title,
        **{key: value for key, value in needs.items() if value},
        "steps": [*setup, {**last, "checks": [check]}],
    }
    document = {"format": 1, "profile": name, "scenarios": [scenario]}
    return {path: _FIXTURE_HEADER + yaml_for_people(document, compact=True)}


def _skeleton(suite: Suite) -> dict[str, object]:
    """The first fixture of a specification, whose operations the kit does not know."""
    first = next(iter(suite.spec.requirements.values()))
    check = {
        "check": "say here what must hold",
        "protects": "Say here which mistake this catches",
        "requirements": [first.id],
        "expect": {"key": "value"},
    }
    needs = {"features": sorted(first.features), "choices": first.choices}
    scenario = {
        "title": "A first scenario",
        **{key: value for key, value in needs.items() if value},
        "steps": [{"op": next(iter(suite.profile.operations), "operation"), "checks": [check]}],
    }
    return {"format": 1, "profile": suite.profile.name, "scenarios": [scenario]}


def _intricacy(check: Check) -> tuple[bool, bool, bool, int]:
    assertion = check.assertions[0]
    written = str((assertion.scenario.steps, assertion.expect))
    is_special = check.features or check.choices or check.level != "MUST"
    is_odd = "$" in written or "[]" in str(assertion.scenario.steps) or "'error'" in written
    return bool(is_special), is_odd, "sha256:" in written, len(written)


def profile_files(name: str, folder: Path, taken: Mapping[str, Suite]) -> dict[Path, str]:
    """The example profile under another name, with ids and check strings of its own."""
    _require_free(name, taken)
    renames = {
        r"quorumkit_weighted": f"quorumkit_{name.replace('-', '_')}",
        r"\bweighted\b(?! voting)": name,
        r"\bWGT-": f"{name.replace('-', '').upper()}-",
        r'(- check: |^@\w+\(\n *")': rf"\g<1>in {name}, ",
    }
    return _copy(_PROFILE, folder, renames)


def plain_profile_files(name: str, folder: Path, taken: Mapping[str, Suite]) -> dict[Path, str]:
    """The example of a folder for `--spec`, under another name and with ids of its own."""
    _require_free(name, taken)
    renames = {
        r'(?<=[`"])review(?=[`"])': name,
        r"^profile: review$": f'profile: "{name}"',
        r"\bREVIEW-": f"{name.replace('-', '').upper()}-",
    }
    return _copy(_PLAIN_PROFILE, folder, renames)


def _require_free(name: str, taken: Mapping[str, Suite]) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise BadUsage(f"a profile's name is lower-case words joined by hyphens, not {name!r}")
    if name in taken:
        raise BadUsage(f"a profile named {name!r} is installed already")


def _copy(example: Path, folder: Path, renames: Mapping[str, str]) -> dict[Path, str]:
    def renamed(text: str) -> str:
        for pattern, replacement in renames.items():
            text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
        return text

    sources = [path for path in sorted(example.rglob("*.*")) if "__pycache__" not in path.parts]
    return {
        folder / renamed(path.relative_to(example).as_posix()): renamed(path.read_text("utf-8"))
        for path in sources
    }


def create(files: Mapping[Path, str]) -> None:
    for path in files:
        if path.exists():
            raise BadUsage(f"{path} exists already; nothing was written")
    for path, text in files.items():
        write_whole(path, text)
