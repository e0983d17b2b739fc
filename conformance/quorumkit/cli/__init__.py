"""The `quorumkit` command. A command's module imports the kit only once the command runs."""

import errno
import sys
from importlib import import_module
from typing import Any

import click

from quorumkit.cli._console import complain, discard_output
from quorumkit_reference import __version__

_COMMANDS = (
    *("run", "list", "explain"),
    *("lint", "new", "catches", "schema"),
    *("render", "merge", "diff", "matrix"),
    *("certify", "verify"),
)
_BAD_USAGE = 2
_KIT_FAULT = 70
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}._{cmd_name}").command
        return command

    def main(self, *arguments: Any, **named: Any) -> Any:
        try:
            return super().main(*arguments, **named)
        except OSError as error:  # From --help or --version, which click prints by itself.
            sys.exit(_exit_status_for(error))

    def invoke(self, ctx: click.Context) -> object:
        """Gives every way of ending its exit status, and none a traceback but a bug of ours."""
        if sys.platform == "win32":
            complain("Windows is not supported; run it under WSL, or on Linux or macOS")
            ctx.exit(_BAD_USAGE)
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            complain("interrupted")
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            discard_output()
            ctx.exit(_PIPE_CLOSED)
        except Exception as error:
            ctx.exit(_exit_status_for(error))


def _exit_status_for(error: Exception) -> int:
    import traceback

    from quorumkit.errors import FileProblem, KitError

    if isinstance(error, KitError | FileProblem):
        complain(str(error))
        return error.exit_status if isinstance(error, KitError) else KitError.exit_status
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        discard_output()
        complain(f"{error.filename or 'standard output'} cannot be written: {error.strerror}")
        return _BAD_USAGE
    details = "".join(traceback.format_exception(error))
    complain(
        f"this is a fault of quorumkit, not of the implementation. Please report it.\n{details}"
    )
    return _KIT_FAULT


@click.group("quorumkit", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="quorumkit %(version)s")
def main() -> None:
    """A conformance kit for software that makes group decisions."""
