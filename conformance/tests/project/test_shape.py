"""The rules of `docs/architecture.md` that the import contracts cannot state."""

import ast
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

from _quorumkit_common.errors import KitError
from quorumkit._kit.suites import Suites
from quorumkit_reference.errors import EngineError
from tests_support.samples import ROOT, source_modules

PROFILE_FILES = {"__init__", "steps", "scope", "sweeps", "invariants", "blame"}
REFERENCE = ROOT / "reference/quorumkit_reference"


def imports_of(module):
    for node in ast.walk(ast.parse(Path(module.__file__).read_text())):
        if isinstance(node, ast.ImportFrom) and "quorumkit" in node.module:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_a_name_with_an_underscore_is_imported_only_inside_the_package_that_holds_it():
    for module in source_modules():
        for imported in imports_of(module):
            for found in re.finditer(r"\._(?!_)", imported):
                owner = imported[: found.start()]
                assert f"{module.__name__}.".startswith(f"{owner}."), (module.__name__, imported)


def test_each_package_has_one_root_error():
    for module in source_modules():
        root = EngineError if module.__name__.startswith("quorumkit_reference") else KitError
        for value in vars(module).values():
            is_error = isinstance(value, type) and issubclass(value, Exception)
            if is_error and value.__module__ == module.__name__:
                assert issubclass(value, root), value


@pytest.mark.parametrize("profile", Suites())
def test_every_profile_has_the_same_files(profile):
    package = import_module(f"quorumkit.profiles.{profile}")
    files = {"__init__", *(each.name for each in pkgutil.iter_modules(package.__path__))}
    assert files - {"figure", "command", "transport"} == PROFILE_FILES


def test_a_new_profile_has_them_too():
    example = ROOT / "conformance/examples/weighted-profile/quorumkit_weighted"
    assert {path.stem for path in example.glob("*.py")} == {*PROFILE_FILES, "reference"}


@pytest.mark.parametrize("profile", Suites())
def test_the_reference_follows_the_headings_of_its_specification(profile):
    spec = Suites()[profile].spec.markdown
    source = REFERENCE / ("quorum/_manager.py" if profile == "quorum" else f"{profile}.py")
    written = re.findall(r"# --- (.*) ---", source.read_text())
    sections = re.findall(r"^#+ (.*)\n((?s:.*?))(?=^#|\Z)", spec, re.MULTILINE)
    assert written == [heading for heading, _ in sections if heading in written]
    with_rules = {
        heading for heading, text in sections if re.search(r"^- \*\*", text, re.MULTILINE)
    }
    assert with_rules - {"The command line"} <= set(written)


def test_no_docstring_is_only_a_list_of_requirements():
    for module in source_modules():
        text = Path(module.__file__).read_text()
        assert not re.search(r'"""([A-Z]+-\d+|, | and | to )+\."""', text), module.__name__
