"""The `quorumkit` command. A subcommand imports the kit only when it runs, so `--help` is quick."""

import errno
import sys
from importlib import import_module
from typing import Any

import click

from _quorumkit_common import __version__
from _quorumkit_common.errors import BAD_USAGE, KIT_BUG, KitError
from quorumkit._kit.cli.console import complain, discard_output

_COMMANDS = {
    "run": "run_commands:run",
    "probe": "run_commands:probe",
    "explore": "explore_command:explore",
    "list": "author_commands:list_checks",
    "explain": "author_commands:explain",
    "export": "author_commands:export",
    "lint": "author_commands:lint_files",
    "new": "author_commands:new",
    "catches": "author_commands:catches",
    "schema": "author_commands:schema",
    "render": "report_commands:render",
    "merge": "report_commands:merge",
    "diff": "report_commands:diff",
    "matrix": "report_commands:matrix",
    "certify": "run_commands:certify",
    "verify": "run_commands:verify",
}
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        return command

    def main(self, *arguments: Any, **named: Any) -> Any:
        try:
            return super().main(*arguments, **named)
        except OSError as error:  # From --help or --version, which click prints by itself.
            sys.exit(_exit_status_for(error))

    def invoke(self, ctx: click.Context) -> object:
        """Turns each error into its exit status. Only a bug in the kit gets a traceback."""
        if sys.platform == "win32":
            complain("Windows is not supported; run it under WSL, or on Linux or macOS")
            ctx.exit(BAD_USAGE)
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

    from quorumkit._kit.errors import mistake_in_spec_code

    if isinstance(error, KitError) and error.exit_status != KIT_BUG:
        complain(str(error))
        return error.exit_status
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        discard_output()
        complain(f"{error.filename or 'standard output'} cannot be written: {error.strerror}")
        return BAD_USAGE
    if mistake := mistake_in_spec_code(error):
        complain(str(mistake))
        return BAD_USAGE
    details = "".join(traceback.format_exception(error))
    complain(
        f"this is a fault of quorumkit, not of the implementation. Please report it.\n{details}"
    )
    return KIT_BUG


@click.group("quorumkit", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="quorumkit %(version)s")
def main() -> None:
    """A conformance kit for software that makes group decisions."""
