"""The built-in profiles, one package each. They are written with `quorumkit.plugin` alone."""

from typing import NamedTuple

from quorumkit._kit import paths

FIXTURES = paths.FIXTURES


class CommandOption(NamedTuple):
    """An option of `quorumkit run` that tests a profile's own command line, with no adapter."""

    help: str
    transport: str
    """The class that runs the command, as `module:name`, so that `--help` need not import it."""


COMMAND_OPTIONS = {
    "gate-cli": CommandOption(
        "Test a command-line tool for the profile gate. Give its command up to --votes.",
        "quorumkit.profiles.gate.transport:ArbiterCommand",
    )
}
