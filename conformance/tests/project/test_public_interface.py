"""What is promised to keep working. Add a line to `public_interface.txt` on purpose; drop none.

A name is public when it is in the `__all__` of a module whose path has no leading underscore.
"""

import inspect
from enum import Enum
from functools import cached_property
from pathlib import Path

import click

from quorumkit._kit.cli import main as kit
from quorumkit.pytest_plugin import _OPTIONS
from quorumkit_reference.cli import _root as reference
from tests_support.samples import source_modules


def signature(function):
    parameters = [
        each.replace(
            annotation=each.empty, default=each.empty if each.default is each.empty else ...
        )
        for each in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def described(name, value):
    if inspect.isfunction(value):
        yield name + signature(value)
    elif not inspect.isclass(value) or not value.__module__.startswith("quorumkit"):
        yield name
    elif issubclass(value, Enum):
        yield f"{name}: {' '.join(value.__members__)}"
    else:
        is_made = hasattr(value, "__struct_fields__") or inspect.isfunction(value.__init__)
        yield name + (signature(value) if is_made and not getattr(value, "_is_protocol", 0) else "")
        for member, inner in vars(value).items():
            if not member.startswith("_") and isinstance(inner, property | cached_property):
                yield f"{name}.{member}"
            elif not member.startswith("_") and inspect.isroutine(inner):
                yield f"{name}.{member}{signature(getattr(value, member))}"


def commands(name, command):
    yield " ".join([name, *(word for option in command.params for word in option.opts)])
    if isinstance(command, click.Group):
        for each in command.list_commands(None):
            yield from commands(f"{name} {each}", command.get_command(None, each))


def interface():
    for module in source_modules():
        is_private = any(part.startswith("_") for part in module.__name__.split("."))
        for name in () if is_private else getattr(module, "__all__", ()):
            yield from described(f"{module.__name__}.{name}", getattr(module, name))
    yield from commands("quorumkit", kit)
    yield from commands("quorumkit-reference", reference)
    yield " ".join(["pytest --quorumkit", *(f"--quorumkit-{name}" for name in _OPTIONS)])


def test_the_public_interface_is_the_listed_one():
    listed = Path(__file__).with_name("public_interface.txt").read_text().splitlines()
    assert list(interface()) == listed
