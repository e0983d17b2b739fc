"""`--allow-python`: imports a folder's `spec.py`, and checks what it declares."""

import contextlib
import hashlib
import importlib.util
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from quorumkit._kit.classify import Classifier
from quorumkit._kit.errors import SPEC_MODULES, mistake_in_spec_code, unknown
from quorumkit._kit.fixtures import level_of
from quorumkit._kit.profile import Invariant, Profile, Sweep
from quorumkit._kit.spec import read_spec
from quorumkit._kit.spec_code.guarding import guarded
from quorumkit._kit.spec_code.references import CommandReference
from quorumkit._kit.spec_folder import plain_suite
from quorumkit._kit.steps import StepTypes
from quorumkit._kit.suites import Folder, Suite

_commands: ContextVar[CommandReference | None] = ContextVar("commands", default=None)
"""What `--reference` names for the file that is being imported."""


def folder_profile(file: str | Path, *, operations: StepTypes, **parts: Any) -> Profile:
    """The `PROFILE` of a folder's `spec.py`, which passes its own `__file__`.

    The name, the features and the choices come from the `spec.md` beside it. `parts` are any other
    fields of `Profile`. Without `classify`, the types alone say what is specified. The reference is
    the command that the user names with `--reference`, or else `reference`, if there is one.
    """
    plain = plain_suite(read_spec(Path(file).parent / "spec.md"))
    parts.setdefault("classify", Classifier(operations, lambda scenario: None))
    profile = replace(plain.profile, operations=operations, **parts)
    return _with_commands(Suite(profile, plain.spec), _commands.get())


def _with_commands(suite: Suite, commands: CommandReference | None) -> Profile:
    return (
        replace(suite.profile, reference=commands.for_suite(suite)) if commands else suite.profile
    )


def imported(plain: Suite, path: Path) -> Suite:
    """The suite that the file declares. Raises `FileProblem`."""
    reference, name = plain.profile.reference, plain.profile.name
    commands = reference if isinstance(reference, CommandReference) else None
    token = _commands.set(commands)
    try:
        modules = _modules(path, f"{SPEC_MODULES}{name}")
    finally:
        _commands.reset(token)
    files = {
        Path(each.__file__): read_text(Path(each.__file__)) for each in modules if each.__file__
    }
    texts = {path.parent / file.relative_to(path.parent.absolute()): files[file] for file in files}
    profile = getattr(modules[0], "PROFILE", None)
    declared_at = _place_of("PROFILE =", texts)
    if not isinstance(profile, Profile):
        cause = "it must set `PROFILE = folder_profile(__file__, operations=...)`"
        raise FileProblem(*declared_at, cause)
    if profile.name != name:
        cause = f"`PROFILE` is named {profile.name!r}, and the heading of spec.md says {name!r}"
        raise FileProblem(*declared_at, cause)
    for cause in _malformed(profile):
        raise FileProblem(*declared_at, cause)
    suite = Suite(replace(profile, folder=plain.profile.folder), plain.spec)
    generators: list[Sweep | Invariant] = [*profile.sweeps, *profile.invariants]
    places = {each.check: _place_of(each.check, texts, declared_at) for each in generators}
    for generator in generators:
        for cause in _problems(generator, generators, suite):
            raise FileProblem(*places[generator.check], f"{generator.check}: {cause}")
    for module in modules:
        for each in vars(module).values():
            if isinstance(each, Sweep | Invariant) and each.check not in places:
                cause = f"{each.check!r} is not among the sweeps or invariants of `PROFILE`"
                raise FileProblem(*_place_of(each.check, texts), cause)
    suite = Suite(_with_commands(suite, commands), plain.spec)
    digest = hashlib.sha256("\0".join(texts.values()).encode()).hexdigest()[:16]
    folder = Folder(code_digest=digest, places=places)
    return Suite(guarded(suite, places, declared_at), plain.spec, folder)


def _modules(path: Path, name: str) -> list[ModuleType]:
    """Imports the file as a package, so that `from . import steps` finds its neighbours.

    Returns it, and then those neighbours.
    """

    def loaded() -> list[str]:
        return sorted(each for each in sys.modules if each.partition(".")[0] == name)

    read_text(path)  # This explains a file that cannot be read.
    for stale in loaded():
        del sys.modules[stale]
    folder = str(path.parent.absolute())
    found = importlib.util.spec_from_file_location(
        name, path.absolute(), submodule_search_locations=[folder]
    )
    assert found and found.loader
    sys.modules[name] = module = importlib.util.module_from_spec(found)
    wrote_no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with contextlib.redirect_stdout(sys.stderr):
            found.loader.exec_module(module)
    except SyntaxError as error:
        file = Path(error.filename) if error.filename not in (None, found.origin) else path
        raise FileProblem(file, error.lineno, f"invalid Python: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise mistake_in_spec_code(error) or FileProblem(path, None, repr(error)) from None
    finally:
        sys.dont_write_bytecode = wrote_no_bytecode
    return [sys.modules[each] for each in loaded()]


def _malformed(profile: Profile) -> Iterator[str]:
    if not profile.operations:
        yield "`PROFILE` has no operation"
    for field, kind, makers in (
        ("sweeps", Sweep, "`@sweep` or `@walk`"),
        ("invariants", Invariant, "`@invariant`"),
    ):
        listed = getattr(profile, field)
        if not isinstance(listed, list | tuple) or not all(type(each) is kind for each in listed):
            yield f"`{field}` must be a list of functions under {makers}"
    if not callable(profile.reference):
        yield "`reference` must be a function; name a command with --reference"
    if not callable(profile.classify):
        yield "`classify` must be a function"


def _problems(
    generator: Sweep | Invariant, generators: list[Sweep | Invariant], suite: Suite
) -> list[str]:
    problems: list[str] = []
    level_of(generator.requirements, suite, problems.append)
    if sum(each.check == generator.check for each in generators) > 1:
        problems.append("another check has the same string")
    features = suite.profile.features
    problems += (unknown("feature", f, features) for f in generator.features if f not in features)
    problems += filter(None, (suite.choice_problem(*each) for each in generator.choices.items()))
    return problems


def _place_of(
    words: str, texts: dict[Path, str], otherwise: tuple[Path, int | None] | None = None
) -> tuple[Path, int | None]:
    """The first file and line that have these words."""
    for path, text in texts.items():
        if words in text:
            return path, text.count("\n", 0, text.index(words)) + 1
    return otherwise or (next(iter(texts)), None)
