import json
from pathlib import Path

import pytest

from quorumkit._kit.gating.shards import merged
from tests_support.samples import adapter, miscounts, tallies
from tests_support.weighted import large_third, loses_total, report_on


def shard(kit, which, *options, voters=("ada", "bo"), **declared):
    name = f"{len(list(Path().glob('*.json')))}.json"
    arguments = (*adapter(miscounts("bo"), **declared), *tallies(*voters), *options)
    return kit("run", *arguments, "--shard", which, "--report", name).status, name


@pytest.mark.parametrize("change", [loses_total(large_third), loses_total(lambda _: False)])
def test_merged_shards_give_the_report_of_one_run(change):
    whole = report_on(change)
    parts = [report_on(change, shard=(index, 3)) for index in (3, 1, 2)]
    assert "conforms" not in [part.verdict for part in parts]
    joined = merged([(Path("shard"), part) for part in parts])
    assert (joined.verdict, joined.run) == (whole.verdict, whole.run)
    assert (joined.checks, joined.requirements) == (whole.checks, whole.requirements)


def test_an_empty_shard_exits_0_and_the_merge_exits_as_the_run_would(kit):
    statuses, names = zip(*(shard(kit, f"{index}/3") for index in (1, 2, 3)), strict=True)
    assert statuses == (0, 1, 0)
    assert kit("merge", *names, "--report", "all.json").status == 1
    assert json.loads(Path("all.json").read_text())["checks"]["bo"]["status"] == "fail"


@pytest.mark.parametrize(
    ("which", "options", "others", "said"),
    [
        ("2/3", (), {}, "another number of shards"),
        ("1/2", (), {}, "was given before"),
        ("2/2", ("--seed", 1), {}, "another seed"),
        ("2/2", (), {"voters": ("ada", "cy")}, "another corpus"),
        ("2/2", (), {"features": ["validation"]}, "another set of claims"),
        ("2/2", ("--check", "ada"), {}, "another selection"),
        ("2/2", ("--edition", 1), {}, "another edition"),
        ("2/2", ("--exec", "python -B ./sample.py"), {}, "another command"),
    ],
)
def test_shards_of_different_runs_are_refused(kit, which, options, others, said):
    outcome = kit("merge", shard(kit, "1/2")[1], shard(kit, which, *options, **others)[1])
    assert outcome.status == 2
    assert said in outcome.err


def test_a_missing_shard_is_refused(kit):
    outcome = kit("merge", shard(kit, "1/2")[1])
    assert (outcome.status, outcome.err) == (2, "quorumkit: the shard 2/2 is missing\n")


@pytest.mark.parametrize("which", ["0/2", "3/2", "1", "a/b", "²/3"])
def test_a_shard_is_counted_from_1(kit, which):
    assert kit("run", "--shard", which).status == 2
