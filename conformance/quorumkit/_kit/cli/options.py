"""The options that several commands share: how they are declared, and their typed values."""

import functools
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeAlias, TypeVar

import click

from quorumkit._kit.cli.console import complain
from quorumkit.profiles import COMMAND_OPTIONS

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Decorator: TypeAlias = Callable[[Any], Any]

DEFAULT_TIMEOUT = 10.0
ADAPTER_FLAGS = ("exec", "python", "url", *COMMAND_OPTIONS)
_ADAPTER_PARAMETERS = {flag.replace("-", "_"): flag for flag in ADAPTER_FLAGS}
_RUNNING_CODE = (*_ADAPTER_PARAMETERS, "reference", "allow_python")


class Options(NamedTuple):
    """The options of `run`. A command that lacks one of them gets its default."""

    adapters: Mapping[str, str] = {}
    """The value of each option that names an adapter, by its flag, such as `exec`."""
    header: Sequence[str] = ()
    feature: Sequence[str] = ()
    choice: Sequence[str] = ()
    timeout: float = DEFAULT_TIMEOUT
    need_adapter: bool = False
    profile: Sequence[str] = ()
    check: Sequence[str] = ()
    requirement: Sequence[str] = ()
    match: Sequence[str] = ()
    exclude: Sequence[str] = ()
    fixtures: Sequence[Path] = ()
    spec: Sequence[Path] = ()
    reference: Sequence[str] = ()
    allow_python: Sequence[Path] = ()
    no_builtin: bool = False
    edition: int | None = None
    depth: Literal["fixtures", "standard", "deep"] = "standard"
    seed: int = 0
    jobs: int | None = 1
    """`None` where a command has `--jobs` and it is not given."""
    shard: tuple[int, int] | None = None
    last_failed: bool = False
    fail_fast: bool = False
    strict: bool = False
    baseline: Path | None = None
    update_baseline: bool = False
    report: Sequence[Path] = ()
    save_failures: Path | None = None
    quiet: bool = False
    verbose: bool = False
    no_config: bool = False

    @classmethod
    def parsed(cls, parameters: Mapping[str, Any]) -> Self:
        """The options among the parameters that click parsed."""
        adapters = {
            flag: parameters[name]
            for name, flag in _ADAPTER_PARAMETERS.items()
            if parameters.get(name) is not None
        }
        return cls(adapters, **{name: parameters[name] for name in parameters.keys() & cls._fields})

    @property
    def processes(self) -> int:
        """The value of `--jobs`, which is by default the number of cores."""
        affinity = getattr(os, "sched_getaffinity", None)
        return self.jobs or (len(affinity(0)) if affinity else os.cpu_count() or 1)


def pass_options(function: Callable[..., None]) -> Callable[..., None]:
    """Gives a command its shared options as one `Options`, and its own ones by name."""

    @functools.wraps(function)
    def command(**parameters: Any) -> None:
        own = parameters.keys() - {*Options._fields, *_ADAPTER_PARAMETERS}
        function(Options.parsed(parameters), **{name: parameters[name] for name in own})

    return command


class Configured(click.Command):
    """A command whose options take their defaults from the project's settings."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        help = "Do not read quorumkit.toml or pyproject.toml."
        self.params.append(
            click.Option(
                ["--no-config"], is_flag=True, is_eager=True, callback=_configure, help=help
            )
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, args)
        if is_adapter_on_command_line(ctx):
            # Another adapter replaces the configured one, and is not sent its token.
            for name in (*_ADAPTER_PARAMETERS, "header"):
                if ctx.get_parameter_source(name) is click.core.ParameterSource.DEFAULT_MAP:
                    del ctx.params[name]
        configured = {
            name
            for name, value in ctx.params.items()
            if value and ctx.get_parameter_source(name) is click.core.ParameterSource.DEFAULT_MAP
        }
        folders = (*ctx.params.get("spec", ()), *(ctx.default_map or {}).get("spec", ()))
        for name in _untrusted_settings(configured, map(Path, folders)):
            del ctx.params[name]
        return rest


def _untrusted_settings(names: Collection[str], specs: Iterable[Path]) -> list[str]:
    """Those of these settings that run code, if the settings file is in a specification's folder.

    Such a file came with the specification, and is not the user's own. It says so.
    """
    here = Path.cwd()
    folder = next((each for each in specs if here.is_relative_to(each.resolve())), None)
    if folder is None and ("reference" in names or "allow_python" in names):
        from quorumkit._kit.spec import declared_in

        # The hook finds such a folder although no option names it.
        folder = next(filter(declared_in, (here, *here.parents)), None)
    found = [name for name in _RUNNING_CODE if name in names] if folder else []
    if found:
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in found)
        complain(
            f"the settings file is inside the folder of a specification ({folder}), so it cannot "
            f"name code to run. Not used: {flags}. If you trust it, give that on the command line."
        )
    return found


def _configure(ctx: click.Context, _: click.Parameter, no_config: bool) -> bool:
    if not no_config and not ctx.resilient_parsing:
        ctx.default_map = project_settings()
    return no_config


def project_settings() -> dict[str, Any]:
    """The settings in the working folder, as defaults for click. Raises `FileProblem`."""
    from quorumkit._kit.cli.config import read_config

    return read_config(Path(), click.command("run")(run_options(lambda: None)))


def is_adapter_on_command_line(ctx: click.Context) -> bool:
    typed = click.core.ParameterSource.COMMANDLINE
    return any(ctx.get_parameter_source(name) is typed for name in _ADAPTER_PARAMETERS)


class _Lines(click.types.StringParamType):
    envvar_list_splitter = "\n"


def _together(*options: _Decorator) -> Callable[[_Function], _Function]:
    def decorate(command: _Function) -> _Function:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _shard(ctx: click.Context, _: click.Parameter, written: str | None) -> tuple[int, int] | None:
    if written is None:
        return None
    index, _slash, count = written.partition("/")
    if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count) <= 10**6):
        raise click.BadParameter("write I/N with I from 1 to N, such as 2/4")
    return int(index), int(count)


def not_nan(ctx: click.Context, _: click.Parameter, seconds: float) -> float:
    if seconds != seconds:
        raise click.BadParameter("must be a number")
    return seconds


adapter_options = _together(
    click.option(
        "--exec", metavar="CMD", help="The command that starts the adapter. No shell runs it."
    ),
    click.option("--python", metavar="MODULE:NAME", help="An adapter that is a Python object."),
    click.option("--url", metavar="URL", help="An adapter that is an HTTP server."),
    click.option(
        "--header",
        multiple=True,
        type=_Lines(),
        envvar="QUORUMKIT_HEADER",
        metavar="'NAME: VALUE'",
        help="A header for --url, also read from QUORUMKIT_HEADER. Reports never show it.",
    ),
    *(
        click.option(f"--{flag}", metavar="CMD", help=option.help)
        for flag, option in COMMAND_OPTIONS.items()
    ),
    click.option(
        "--feature", multiple=True, metavar="[PROFILE:]NAME", help="Claim this feature too."
    ),
    click.option("--choice", multiple=True, metavar="[PROFILE:]K=V", help="Override a choice."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86400, min_open=True),
        callback=not_nan,
        default=DEFAULT_TIMEOUT,
        show_default=True,
        metavar="SECONDS",
        help="How long one reply may take. A scenario of over 500 steps gets longer.",
    ),
)

spec_options = _together(
    click.option(
        "--spec",
        multiple=True,
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="A folder with a spec.md of your own, and its fixtures.",
    ),
    click.option(
        "--reference",
        multiple=True,
        metavar="CMD",
        help="The command of an adapter that gives the right answers for a --spec.",
    ),
    click.option(
        "--allow-python",
        multiple=True,
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="Allow the kit to run the spec.py in this --spec folder.",
    ),
)

corpus_options = _together(
    click.option(
        "--fixtures",
        multiple=True,
        type=click.Path(path_type=Path),
        help="A file or folder of your own fixtures.",
    ),
    spec_options,
    click.option("--no-builtin", is_flag=True, help="Use only your own fixtures."),
)

selection_options = _together(
    click.option("--profile", multiple=True, metavar="NAME", help="Only this profile."),
    click.option("--check", multiple=True, metavar="TEXT", help="Only this exact check string."),
    click.option("--requirement", multiple=True, metavar="ID", help="Only this requirement."),
    click.option(
        "--match", multiple=True, metavar="TEXT", help="Only checks whose string contains this."
    ),
    click.option(
        "--exclude",
        multiple=True,
        metavar="TEXT",
        help="Leave out checks whose string contains this.",
    ),
)

edition_option = click.option(
    "--edition",
    type=click.IntRange(min=1),
    metavar="N",
    help="The edition of the suite.  [default: the newest, unless a run's baseline pins one]",
)


def jobs_option(default: str) -> _Decorator:
    help = f"How many adapters to run, or requests to send, at once.  [default: {default}]"
    return click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help=help)


effort_options = _together(
    click.option(
        "--depth",
        type=click.Choice(["fixtures", "standard", "deep"]),
        default="standard",
        show_default=True,
        help="How many scenarios to generate, beyond the fixtures.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(-(2**53), 2**53),
        default=0,
        metavar="N",
        help="The seed for generated scenarios.  [default: 0]",
    ),
    jobs_option("the number of cores, or 1 for --url"),
)

report_option = click.option(
    "--report",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write a report: .json, .html, .md, .xml (JUnit) or .svg (a badge).",
)

run_options = _together(
    adapter_options,
    click.option(
        "--need-adapter",
        is_flag=True,
        envvar="QUORUMKIT_NEED_ADAPTER",
        help="Exit 2 if no adapter is named; also read from QUORUMKIT_NEED_ADAPTER.",
    ),
    selection_options,
    corpus_options,
    edition_option,
    effort_options,
    click.option(
        "--shard", callback=_shard, metavar="I/N", help="Run one of N parts, counted from 1."
    ),
    click.option("--last-failed", is_flag=True, help="Only what failed last time in this folder."),
    click.option(
        "--fail-fast", is_flag=True, help="Stop at the first failure that makes the run exit 1."
    ),
    click.option("--strict", is_flag=True, help="Exit 1 when a SHOULD is not met."),
    click.option(
        "--baseline",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A file of known failures, which do not make the run exit 1.",
    ),
    click.option(
        "--update-baseline", is_flag=True, help="Write this run's failures to the baseline."
    ),
    report_option,
    click.option(
        "--save-failures",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Save each failure of a generated check as a fixture in this folder.",
    ),
    click.option("--quiet", "-q", is_flag=True, help="Leave out the line for each check."),
    click.option("--verbose", "-v", is_flag=True, help="Show every failure in full."),
)
