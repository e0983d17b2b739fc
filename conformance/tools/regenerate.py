"""Writes every file that is derived from the corpus or the code. A test fails when one is stale."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from quorumkit._kit.authoring.schemas import export_schema, fixture_schema, report_schema
from quorumkit._kit.cli import main
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.digests import scenario_hash
from quorumkit._kit.disguises.checks import is_disguise
from quorumkit._kit.editions import DISGUISED_EDITION, LOCK, NEWEST, Locked, lock_text, read_lock
from quorumkit._kit.plan import Settings
from quorumkit._kit.report.storage import write_whole
from quorumkit._kit.report.traceability import traceability
from quorumkit._kit.run import Run
from quorumkit._kit.transports.inprocess import reference_transport

ROOT = Path(__file__).parents[2]
COMMANDS = "docs/commands.md"
_MARK = "<!-- The rest is generated from the commands' own help. -->\n"


@click.command(help=__doc__)
@click.option(
    "--mended",
    multiple=True,
    metavar="CHECK",
    help="A check that was wrong, and whose hash in the lock file is to be taken afresh.",
)
def regenerate(mended: Sequence[str]) -> None:
    write_whole(LOCK, lock_text(grown_lock(mended)))
    read_lock.cache_clear()
    for name, text in generated_files().items():
        write_whole(ROOT / name, text)


def grown_lock(mended: Sequence[str]) -> dict[str, Locked]:
    """New checks join the newest edition. No unrelated line changes, so drift is noticed."""
    corpus, lock = load_corpus(), dict(read_lock())
    for name in set(mended) - corpus.checks.keys():
        raise click.BadParameter(f"there is no check {name!r}")
    changed = [check for name, check in corpus.checks.items() if name not in lock or name in mended]
    # The disguises are made from the checks of their edition, and change with those.
    is_open = NEWEST == DISGUISED_EDITION
    remade = {check.profile for check in changed if is_open or check.name in mended}
    for name, check in corpus.checks.items():
        if check in changed or (is_disguise(name) and check.profile in remade):
            hash = scenario_hash(check, corpus.suites[check.profile], with_deep=True)
            lock[name] = Locked(lock[name].edition if name in lock else NEWEST, hash)
    return lock


def generated_files() -> dict[str, str]:
    corpus = load_corpus()
    with Run(corpus, reference_transport(corpus), Settings()) as run:
        report = run.report()
    introduction = _read(COMMANDS).partition(_MARK)[0]
    return {
        COMMANDS: introduction + _MARK + "".join(_help(main, None, "quorumkit")),
        "docs/schemas/export.schema.json": _json(export_schema()),
        "docs/schemas/fixture.schema.json": _json(fixture_schema(corpus.suites)),
        "docs/schemas/report.schema.json": _json(report_schema()),
        **{f"reports/traceability/{name}.md": traceability(report, name) for name in corpus.suites},
    }


def _help(command: click.Command, parent: click.Context | None, name: str) -> Iterator[str]:
    settings = {"terminal_width": 100, "max_content_width": 100, **command.context_settings}
    context = click.Context(command, parent, name, **settings)
    if isinstance(command, click.Group):
        for each in command.list_commands(context):
            yield from _help(command.get_command(context, each) or command, context, each)
    else:
        yield f"\n## `{context.command_path}`\n\n```text\n{command.get_help(context)}\n```\n"


def _json(value: object) -> str:
    return json.dumps(value, indent=1) + "\n"


def _read(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")


if __name__ == "__main__":
    regenerate()
