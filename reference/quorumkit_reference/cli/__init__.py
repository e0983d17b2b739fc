"""The command `quorumkit-reference`. What a subcommand needs is imported only when it runs."""

import errno
import gc
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TextIO

import click

from _quorumkit_common.errors import FileProblem
from quorumkit_reference import __version__
from quorumkit_reference.errors import EngineError

if TYPE_CHECKING:
    from quorumkit_reference.protocol.engine import Engine

__all__ = ["main"]

_PROGRAM = "quorumkit-reference"
_INVALID, _MISSING, _INTERRUPTED = 2, 3, 130
_DEFAULT_PORT = 8750


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Runs the command. A failure is one line on standard error (GAT-24)."""
    try:
        sys.exit(_root.main(arguments, _PROGRAM, standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        with suppress(OSError):
            error.show()
        sys.exit(_INVALID)
    except click.ClickException as error:
        _fail(error.format_message(), _INVALID)
    except (EngineError, FileProblem, OSError) as error:
        _fail(str(error), _INVALID)
    except click.Abort:
        sys.exit(_INTERRUPTED)
    finally:
        _discard_unwritable()


def _fail(cause: str, status: int) -> NoReturn:
    _complain(f"error: {cause}")
    sys.exit(status)


def _remember_choices(context: click.Context, _: click.Parameter, values: Sequence[str]) -> None:
    context.ensure_object(list).extend(values)


def _only_path(_: click.Context, option: click.Parameter, values: Sequence[str]) -> Path | None:
    if len(values) > 1:
        raise click.UsageError(f"{option.opts[0]} is given more than once; give one file")
    return Path(values[0]) if values else None


def _file_option(name: str, help: str, *, required: bool = True) -> Callable[[Any], Any]:
    return click.option(
        name, metavar="FILE", required=required, multiple=True, callback=_only_path, help=help
    )


_choice_option = click.option(
    "--choice",
    metavar="K=V",
    multiple=True,
    expose_value=False,
    callback=_remember_choices,
    help="Answer a choice of the specification. K may be PROFILE:K. Repeatable.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
@_choice_option
def _root() -> None:
    """The reference engine of quorumkit."""


@_root.command()
@_choice_option
@click.option("--http", is_flag=True, help="Answer POST requests, and print the URL.")
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The port to listen on; 0 takes any free one.  [default: {_DEFAULT_PORT}]",
)
@click.pass_obj
def serve(choices: list[str], http: bool, host: str | None, port: int | None) -> None:
    """Act as an adapter, on standard input and output or over HTTP."""
    import msgspec

    from _quorumkit_common import serving
    from quorumkit_reference.protocol.engine import Engine

    engine = Engine(choices)
    # What is loaded lives to the end, and a scenario's many objects die with it.
    gc.freeze()
    gc.set_threshold(50_000)
    if http:
        _serve_http(engine, host or "127.0.0.1", _DEFAULT_PORT if port is None else port)
    elif host is None and port is None:
        # The reference gives no NaN, so it can use the quicker encoder.
        serving.serve(engine.hello(), engine.run, msgspec.json.encode)
    else:
        raise click.UsageError("--host and --port need --http")


def _serve_http(engine: "Engine", host: str, port: int) -> None:
    from quorumkit_reference.protocol.http import Server

    try:
        server = Server(engine.hello(), engine.run, host=host, port=port)
    except (OSError, TypeError) as error:  # A host name that cannot be encoded is a TypeError.
        _fail(f"cannot listen on {host}, port {port}: {error}", _INVALID)
    with server:
        write(f"{server.url}\n")
        server.serve_forever()


@_root.group()
def consilium() -> None:
    """The arbiter of the profile `gate`."""


@consilium.command()
@_file_option("--votes", "The list of votes, in YAML.")
@_file_option("--roster", "The roles, under the key `roster`.")
@_file_option("--gate", "The knobs, under the key `gate`.", required=False)
@_file_option("--seed", "The idea under review. It must exist, and does not affect the verdict.")
@click.option("--explain", is_flag=True, help="Also show which of the five gates passed.")
@_choice_option
@click.pass_obj
def verdict(
    choices: list[str], votes: Path, roster: Path, gate: Path | None, seed: Path, explain: bool
) -> None:
    """Turn a panel's votes into a verdict.

    Exits 0 with any verdict, 2 for invalid input, and 3 for a missing votes, roster or seed file.
    """
    from quorumkit_reference.cli._arbiter import PanelReader, render
    from quorumkit_reference.protocol.engine import Engine

    reader = PanelReader(Engine(choices, profiles=["gate"]).choices["gate"])
    for kind, path in (("votes", votes), ("roster", roster), ("seed", seed)):
        if not path.exists():
            _fail(f"{path}: the {kind} file does not exist", _MISSING)
    if seed.is_dir():
        _fail(f"{seed}: the seed is a directory; give a file", _INVALID)
    decision = reader.decide(votes=votes, roster=roster, gate=gate)
    for warning in reader.warnings:
        _complain(f"warning: {warning}")
    write(render(decision, explain=explain))


# Output is UTF-8 whatever the locale, and a stream may be full or closed.


def write(text: str) -> None:
    try:
        _send(sys.stdout, text)
    except OSError as error:
        cause = f"cannot write to standard output: {error.strerror}"
        raise OSError(error.errno, cause) from None


def _complain(text: str) -> None:
    """One line on standard error. Control characters from a file or its name are escaped."""
    with suppress(OSError):  # The exit status is then all that can be said.
        _send(sys.stderr, "".join(map(_printable, text)) + "\n")


def _discard_unwritable() -> None:
    """Python flushes at exit, where a failure would add a second error and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())


def _send(stream: TextIO | None, text: str) -> None:
    if stream is None:  # The process was started with it closed.
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    stream.buffer.write(text.encode())
    stream.buffer.flush()


def _printable(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # Python keeps a byte of a name that is not UTF-8 so.
        return f"\\x{os.fsencode(char).hex()}"
    return char if char.isprintable() else ascii(char)[1:-1]
