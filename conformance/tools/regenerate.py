"""Writes every file that is derived from the corpus or the code. A test fails when one is stale.

python conformance/tools/regenerate.py
"""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from quorumkit.adapters.inprocess import InProcess
from quorumkit.authoring.schemas import fixture_schema, report_schema
from quorumkit.cli import main
from quorumkit.corpus import Corpus, load_corpus
from quorumkit.reporting.storage import write_whole
from quorumkit.reporting.traceability import traceability
from quorumkit.running import Run, Settings

ROOT = Path(__file__).parents[2]
LOCK = "fixtures/checks.lock"
COMMANDS = "docs/commands.md"
_MARK = "<!-- The rest is generated from the commands' own help. -->\n"


def generated_files() -> dict[str, str]:
    corpus = load_corpus()
    profiles = [suite.profile for suite in corpus.suites.values()]
    with Run(corpus, InProcess.reference(profiles), Settings()) as run:
        report = run.report()
    introduction = _read(COMMANDS).partition(_MARK)[0]
    return {
        LOCK: _lock(corpus),
        COMMANDS: introduction + _MARK + "".join(_help(main, None, "quorumkit")),
        "docs/schemas/fixture.schema.json": _json(fixture_schema(corpus.suites)),
        "docs/schemas/report.schema.json": _json(report_schema()),
        **{f"reports/traceability/{name}.md": traceability(report, name) for name in corpus.suites},
    }


def _lock(corpus: Corpus) -> str:
    """It only grows, so that a check which was renamed or removed is noticed."""
    return "".join(f"{name}\n" for name in sorted({*_read(LOCK).splitlines(), *corpus.checks}))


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
    for name, text in generated_files().items():
        write_whole(ROOT / name, text)
