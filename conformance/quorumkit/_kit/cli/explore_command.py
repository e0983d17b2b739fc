"""The command `explore`."""

import secrets
import time
from functools import partial
from pathlib import Path

import click

from quorumkit._kit.cli.options import (
    Configured,
    Options,
    adapter_options,
    not_nan,
    pass_options,
    report_option,
    spec_options,
)


@click.command("explore", cls=Configured)
@adapter_options
@spec_options
@click.option(
    "--seconds",
    type=click.FloatRange(0, 10**7, min_open=True),
    callback=not_nan,
    default=60,
    show_default=True,
    metavar="N",
    help="How long to search, in all profiles together.",
)
@click.option("--profile", multiple=True, metavar="NAME", help="Only this profile.")
@click.option(
    "--seed",
    type=click.IntRange(-(2**53), 2**53),
    default=lambda: secrets.randbelow(10**9),
    metavar="N",
    help="The seed for the search.  [default: a new one each time]",
)
@click.option(
    "--database",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where failures are kept, to be tried first.  [default: .quorumkit_cache/explore]",
)
@click.option("--strict", is_flag=True, help="Exit 1 when a SHOULD is not met.")
@report_option
@click.option(
    "--save-failures",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each failure as a fixture.",
)
@click.option("--quiet", "-q", is_flag=True, help="Leave out the line for each check.")
@click.option("--verbose", "-v", is_flag=True, help="Show every failure in full.")
@pass_options
def explore(options: Options, seconds: float, database: Path | None) -> None:
    """Search for failures in new scenarios, for as long as you like.

    It exits 1 when it finds one, and 0 when it finds none. It never says `conforms`.
    """
    from hypothesis.configuration import set_hypothesis_home_dir

    from quorumkit._kit.authoring.saving import save_failures
    from quorumkit._kit.cli.console import Stoppable, say
    from quorumkit._kit.cli.outputs import each_in_turn
    from quorumkit._kit.cli.progress import ProgressLine
    from quorumkit._kit.cli.running import corpus_from, publish, settings_from
    from quorumkit._kit.cli.starting import check_before_running, transport_from
    from quorumkit._kit.exploring.exploration import Exploration, found_a_failure

    transport = transport_from(options)
    check_before_running(options)
    database = _prepared(database)
    # Hypothesis keeps tables of its own there, and would otherwise make a folder `.hypothesis`.
    set_hypothesis_home_dir(database / "hypothesis")
    corpus, settings = corpus_from(options), settings_from(options)
    with Stoppable() as stoppable:
        with ProgressLine() as line:

            def progress(scenarios: int, findings: int) -> None:
                if stoppable.exit_status:  # Hypothesis has a hook in which Python drops the signal.
                    raise KeyboardInterrupt
                line.searching(scenarios, findings, seconds_left=end - time.monotonic())

            with Exploration(corpus, transport, settings, database, progress) as exploration:
                end = time.monotonic() + seconds
                report = exploration.for_seconds(seconds)
                stoppable.shield()
        shown = partial(publish, quiet=options.quiet, verbose=options.verbose)
        writes = [partial(shown, report, options.report)]
        if folder := options.save_failures:
            writes.append(partial(say, save_failures(report, exploration.judges, folder)))
        each_in_turn(writes)
    raise click.exceptions.Exit(stoppable.exit_status or int(found_a_failure(report)))


def _prepared(database: Path | None) -> Path:
    """The database's folder, which Git ignores if it is the kit's own. Raises `BadUsage`."""
    from quorumkit._kit.gating.last_failed import CACHE
    from quorumkit._kit.report.storage import require_writable, write_whole

    if database is None and not (CACHE / ".gitignore").exists():
        write_whole(CACHE / ".gitignore", "*\n")
    database = database or CACHE / "explore"
    require_writable(database / "failures")
    return database.absolute()
