"""Turns the scores into `reports/strength.md`."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

import jinja2
from msgspec import Struct
from msgspec.structs import astuple

from mutation.blame import STEPS_OF_A_SWEEP, SWEEPS_OF_A_FAULT
from mutation.faults import TRIPLES
from mutation.killing import SECONDS
from mutation.scores import BlameScore, CauseScore, CheckScore, FaultScore, MutantScore, Score

_TEMPLATE = Path(__file__).with_name("strength.md.jinja")
_NOT_SUMMED = ("Median requirements named", "Most named")

_Row = dict[str, float]


def render(scores: Mapping[str, Score]) -> str:
    environment = jinja2.Environment(
        trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["code"] = "`{}`".format
    each = scores.items()
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        profiles=scores,
        mutant_table=_table({name: _mutants(score.mutants) for name, score in each}),
        fixtures_table=_table({name: _faults(score.faults_by_fixtures) for name, score in each}),
        standard_table=_table({name: _faults(score.faults_at_standard) for name, score in each}),
        cause_tables=[
            _cause_table({name: astuple(score.causes)[place] for name, score in each})
            for place in range(3)
        ],
        triples=TRIPLES,
        blame_table=_blame_table({name: score.blame for name, score in each}),
        steps=f"{STEPS_OF_A_SWEEP:,}",
        sweeps=SWEEPS_OF_A_FAULT,
        check_table=_table({name: _checks(score.checks) for name, score in each}),
        sample=_sample({score.stride for score in scores.values()}),
        problems=[problem for score in scores.values() for problem in score.problems()],
        mutmut=version("mutmut"),
        seconds=f"{SECONDS:g}",
    )


def _mutants(score: MutantScore) -> _Row:
    killed = sum(score.killed.values())
    return {
        "Mutants": score.total,
        "Killed": killed,
        "By fixtures alone": killed - len(score.missed_by_fixtures),
        "Excused": sum(score.excused.values()),
        "Survived": len(score.survived),
        "Wrong answers": score.killed.get("wrong answer", 0),
        "Crashes": score.killed.get("crash", 0),
        "Time-outs": score.killed.get("time-out", 0),
    }


def _faults(score: FaultScore) -> _Row:
    return {
        "Faults": score.total,
        "Caught": score.caught,
        "Rightly named": score.rightly_named,
        **dict(zip(_NOT_SUMMED, (score.median_named, score.most_named), strict=True)),
    }


def _checks(score: CheckScore) -> _Row:
    return {
        "Checks": score.by_fault + score.by_mutant + len(score.idle),
        "Shown by a fault": score.by_fault,
        "Else by a mutant": score.by_mutant,
        "Not shown": len(score.idle),
    }


def _with_sums(scores: Mapping[str, Struct]) -> dict[str, tuple[int, ...]]:
    rows = {f"`{name}`": astuple(score) for name, score in scores.items()}
    return {**rows, "all": tuple(map(sum, zip(*rows.values(), strict=True)))}


def _cause_table(scores: Mapping[str, CauseScore]) -> str:
    (bugs,) = {score.bugs for score in scores.values()}
    return "\n".join(
        [
            "| Profile | Engines | One cause for each bug | Too many | Too few "
            "| Bugs rightly named | Causes with a lookalike | Wrong lookalikes |",
            "| --- |" + " ---: |" * 7,
            *(
                f"| {name} | {n} | {right / n:.0%} | {many} | {n - right - many} "
                f"| {named / n / bugs:.0%} | {alike} of {causes} | {wrong} |"
                for name, (_, n, right, many, named, causes, alike, wrong) in _with_sums(
                    scores
                ).items()
            ),
        ]
    )


def _blame_table(scores: Mapping[str, BlameScore]) -> str:
    rows = _with_sums(scores)
    return "\n".join(
        [
            "| Profile | Failures | Rightly named | If no fixture fails | Requirements named |",
            "| --- | ---: | ---: | ---: | ---: |",
            *(
                f"| {name} | {n} | {right / n:.0%} | {blind / n:.0%} | {named / n:.2f} |"
                for name, (n, right, blind, named) in rows.items()
            ),
        ]
    )


def _sample(strides: set[int]) -> str:
    if strides == {1}:
        return "every fault"
    return (
        f"one fault in {' or '.join(map(str, sorted(strides)))}, evenly spaced, and each that the "
        "fixtures miss or misname. `--stride 1` runs them all"
    )


def _table(rows: Mapping[str, _Row]) -> str:
    titles = list(next(iter(rows.values())))
    totals = [
        "" if title in _NOT_SUMMED else f"{sum(row[title] for row in rows.values()):g}"
        for title in titles
    ]
    lines = [
        ["Profile", *titles],
        ["---", *["---:"] * len(titles)],
        *([f"`{name}`", *(f"{cell:g}" for cell in row.values())] for name, row in rows.items()),
        ["all", *totals],
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
