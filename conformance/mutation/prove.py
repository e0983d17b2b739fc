"""Measures the suite against mutants of the reference and the written faults.

Writes reports/strength.md and reports/strength.json, where the profiles that are not named keep
their scores. Exits 1 when something escapes the suite, or an excuse is stale.
"""

import os
from pathlib import Path

import click
import msgspec

from _quorumkit_common.errors import KitError
from mutation.cases import FalseAlarm
from mutation.excuses import Excuses, read_excuses
from mutation.measuring import Measurement
from mutation.rendering import render
from mutation.scores import Score, Scores
from quorumkit._kit.report.storage import write_whole
from quorumkit._kit.suites import Suites
from quorumkit_reference.protocol.engine import PROFILES

_REPORTS = Path(__file__).parents[2] / "reports"
_COUNT = click.IntRange(min=1)


@click.command(help=__doc__)
@click.argument("profiles", nargs=-1, type=click.Choice(PROFILES))
@click.option("--stride", type=_COUNT, default=8, help="Run one fault in N at standard depth.")
@click.option("--jobs", type=_COUNT, default=os.cpu_count() or 1, help="How many processes.")
def main(profiles: tuple[str, ...], stride: int, jobs: int) -> None:
    problems = []
    for name in profiles or PROFILES:
        try:
            excuses = read_excuses().get(name, Excuses())
            score = Measurement(Suites()[name], excuses, jobs=jobs).score(stride=stride)
        except (FalseAlarm, KitError, msgspec.DecodeError) as error:
            raise click.ClickException(f"{name}: {error}") from error
        _store(name, score)
        problems += score.problems()
        click.echo("\n  ".join([_summary(name, score), *score.problems()]))
    raise SystemExit(1 if problems else 0)


def _store(name: str, score: Score) -> None:
    path = _REPORTS / "strength.json"
    earlier = msgspec.json.decode(path.read_bytes(), type=Scores).profiles if path.exists() else {}
    known = {**earlier, name: score}
    scores = {profile: known[profile] for profile in PROFILES if profile in known}
    write_whole(path, msgspec.json.format(msgspec.json.encode(Scores(1, scores))).decode() + "\n")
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
