"""The pytest plug-in. Until one of its options or test ids is given, it only declares them."""

import os
import sys

import pytest

from quorumkit.profiles import COMMAND_OPTIONS

_OPTIONS = {
    "exec": "CMD",
    "python": "MODULE:NAME",
    "url": "URL",
    "header": "'NAME: VALUE'",
    **dict.fromkeys(COMMAND_OPTIONS, "CMD"),
    "feature": "NAME",
    "choice": "K=V",
    "timeout": "SECONDS",
    "profile": "NAME",
    "check": "TEXT",
    "requirement": "ID",
    "match": "TEXT",
    "exclude": "TEXT",
    "fixtures": "PATH",
    "spec": "DIR",
    "reference": "CMD",
    "allow-python": "DIR",
    "edition": "N",
    "depth": "DEPTH",
    "seed": "N",
    "baseline": "FILE",
    "no-builtin": None,
    "strict": None,
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("quorumkit", "conformance checks, with the options of `quorumkit run`")
    group.addoption(
        "--quorumkit", action="store_true", help="collect the checks, with the project's settings"
    )
    for name, metavar in _OPTIONS.items():
        if metavar:
            group.addoption(f"--quorumkit-{name}", action="append", metavar=metavar)
        else:
            group.addoption(f"--quorumkit-{name}", action="store_true")


def pytest_configure(config: pytest.Config) -> None:
    arguments = []
    for name in _OPTIONS:
        given = config.getoption(f"--quorumkit-{name}") or []
        arguments += [f"--{name}"] if given is True else [f"--{name}={value}" for value in given]
    names = _take_check_strings(config)
    if arguments or names or config.getoption("--quorumkit"):
        if sys.platform == "win32":
            raise pytest.UsageError("quorumkit: Windows is not supported")
        from quorumkit._kit.cli.pytest_items import Conformance

        config.pluginmanager.register(Conformance(arguments, names))


def _take_check_strings(config: pytest.Config) -> list[str]:
    """Takes our test ids out of the arguments, where pytest would look for a file `quorumkit`."""
    # Run in a subfolder, pytest prints the id as a path from there, such as `../quorumkit::…`.
    roots = (
        "quorumkit",
        os.path.relpath(config.rootpath / "quorumkit", config.invocation_params.dir),
    )
    prefixes = tuple(f"{root}::" for root in roots)
    ids = [argument for argument in config.args if argument.startswith(prefixes)]
    config.args = [argument for argument in config.args if not argument.startswith(prefixes)]
    return [id.partition("::")[2] for id in ids]
