"""What comes before a run. It imports little, so that the adapter starts while the kit loads."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from pkgutil import resolve_name

from quorumkit._kit.cli.config import find_settings
from quorumkit._kit.cli.console import complain
from quorumkit._kit.cli.options import ADAPTER_FLAGS, Options
from quorumkit._kit.cli.outputs import prepare_reports, refuse_overwriting
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.report.storage import require_writable
from quorumkit._kit.transports import Traits, Transport
from quorumkit._kit.transports.executable import Executable
from quorumkit._kit.transports.process import split_command
from quorumkit._kit.transports.secrets import shown_command
from quorumkit.profiles import COMMAND_OPTIONS

_NO_ADAPTER = (
    "no adapter is named, so there is nothing to test. "
    f"Give --{', --'.join(ADAPTER_FLAGS[:-1])} or --{ADAPTER_FLAGS[-1]}, here or in quorumkit.toml."
)


def transport_from(options: Options) -> Transport:
    """Raises `BadUsage` unless the options name exactly one adapter."""
    if not options.adapters:
        raise BadUsage(_NO_ADAPTER)
    if len(options.adapters) > 1:
        raise BadUsage(f"--{' and --'.join(options.adapters)} each name an adapter; give one")
    ((flag, target),) = options.adapters.items()
    if flag == "url":
        from quorumkit._kit.transports.http import HttpTransport

        return HttpTransport(target, options.header, options.timeout, options.jobs or 1)
    if options.header:
        complain("only --url sends headers, so those given are not used")
    if flag == "python":
        from quorumkit._kit.transports.python import host_command

        traits = Traits(name=flag, arguments=("--python", target))
        return Executable(host_command(target), traits, options.timeout)
    command = split_command(target)
    traits = Traits(name=flag, arguments=(f"--{flag}", shown_command(command)))
    if flag == "exec":
        return Executable(command, traits, options.timeout)
    make: Callable[..., Transport] = resolve_name(COMMAND_OPTIONS[flag].transport)
    return make(command, traits, timeout=options.timeout, jobs=options.processes)


def starting_early(transport: Transport | None) -> AbstractContextManager[None]:
    return transport.starting_early() if isinstance(transport, Executable) else nullcontext()


def check_before_running(options: Options) -> None:
    """Raises `BadUsage` for what would make the run useless, and removes earlier reports."""
    _prepare_outputs(options)
    if not options.adapters:
        _check_that_the_reference_is_meant(options)


def _prepare_outputs(options: Options) -> None:
    baseline = options.baseline
    files = [path for path in (baseline, *options.fixtures) if path and not path.is_dir()]
    refuse_overwriting(options.report, [*files, *(each / "spec.md" for each in options.spec)])
    prepare_reports(options.report)
    if options.update_baseline:
        if not baseline:
            raise BadUsage("--update-baseline needs --baseline FILE")
        require_writable(baseline)
    if options.save_failures:
        require_writable(options.save_failures / "failure.yaml")


def _check_that_the_reference_is_meant(options: Options) -> None:
    """Refuses a run with no adapter where that looks like a slip, since it would pass."""
    if options.need_adapter:
        raise BadUsage(_NO_ADAPTER)
    for folder in () if options.no_config else Path.cwd().parents:
        if found := find_settings(folder):
            raise BadUsage(
                f"no adapter is named, and settings are read only from the working folder, not "
                f"from {found.path}.\nRun it in {folder}, or name an adapter. To test the kit's "
                "own reference engine, add --no-config."
            )
