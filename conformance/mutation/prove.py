"""Measures the suite against mutants of the reference and the written faults.

Writes reports/strength.md and reports/strength.json, where the profiles that are not named keep
their scores. Exits 1 when something escapes the suite, or an excuse is stale.
"""

import os
from itertools import product
from pathlib import Path

import click
import msgspec

from _quorumkit_common.errors import KitError
from mutation.cases import FalseAlarm
from mutation.excuses import Excuses, read_excuses
from mutation.kinds import fresh_catches
from mutation.measuring import Measurement
from mutation.rendering import render
from mutation.scores import FreshCatch, Score, Scores, missed
from quorumkit._kit.report.storage import write_whole
from quorumkit._kit.suites import Suites
from quorumkit_reference.protocol.engine import PROFILES

_REPORTS = Path(__file__).parents[2] / "reports"
_PARTS = ("rest", "fresh")
_COUNT = click.IntRange(min=1)


@click.command(help=__doc__)
@click.argument("profiles", nargs=-1, type=click.Choice(PROFILES))
@click.option(
    "--only", type=click.Choice(_PARTS), help="Measure just the fresh faults, or the rest."
)
@click.option("--stride", type=_COUNT, default=12, help="Run one fault in N at standard depth.")
@click.option("--jobs", type=_COUNT, default=os.cpu_count() or 1, help="How many processes.")
def main(profiles: tuple[str, ...], only: str | None, stride: int, jobs: int) -> None:
    problems = []
    for name, part in product(profiles or PROFILES, [only] if only else _PARTS):
        try:
            if part == "fresh":
                _store({}, {name: (catches := fresh_catches(Suites()[name], jobs))})
                summary, found = f"{name}: {len(catches)} fresh faults", missed(catches)
            else:
                excuses = read_excuses().get(name, Excuses())
                score = Measurement(Suites()[name], excuses, jobs=jobs).score(stride=stride)
                _store({name: score}, {})
                summary, found = _summary(name, score), score.problems()
        except (FalseAlarm, KitError, msgspec.DecodeError) as error:
            raise click.ClickException(f"{name}: {error}") from error
        problems += found
        click.echo("\n  ".join([summary, *found]))
    raise SystemExit(1 if problems else 0)


def _store(profiles: dict[str, Score], fresh: dict[str, list[FreshCatch]]) -> None:
    path = _REPORTS / "strength.json"
    if path.exists():
        earlier = msgspec.json.decode(path.read_bytes(), type=Scores)
        profiles, fresh = earlier.profiles | profiles, earlier.fresh | fresh
    scores = Scores(
        format=1,
        profiles={name: profiles[name] for name in PROFILES if name in profiles},
        fresh={name: fresh[name] for name in PROFILES if name in fresh},
    )
    write_whole(path, msgspec.json.format(msgspec.json.encode(scores)).decode() + "\n")
    if scores.profiles and scores.fresh:
        write_whole(_REPORTS / "strength.md", render(scores))


def _summary(name: str, score: Score) -> str:
    mutants, faults = score.mutants, score.faults_by_fixtures
    return (
        f"{name}: {sum(mutants.killed.values())} of {mutants.total} mutants killed, "
        f"{sum(mutants.excused.values())} excused; "
        f"{faults.caught} of {faults.total} faults caught by fixtures"
    )


if __name__ == "__main__":
    main()
