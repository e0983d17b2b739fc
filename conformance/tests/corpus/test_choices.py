"""Thousands of combinations of choices are covered exactly, at the cost of a few."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from quorumkit._kit.choices import branches, combinations, defaults

OPTIONS = {"a": ("0", "1"), "b": ("0", "1", "2"), "c": ("0", "1"), "d": ("0", "1", "2")}


def _deciding(inner):
    return st.sampled_from(list(OPTIONS)).flatmap(
        lambda name: st.tuples(
            st.just(name), st.fixed_dictionaries(dict.fromkeys(OPTIONS[name], inner))
        )
    )


def decide(tree, choices):
    return decide(tree[1][choices[tree[0]]], choices) if type(tree) is tuple else tree


@given(st.recursive(st.integers(0, 9), _deciding))
def test_each_combination_has_the_outcome_of_exactly_one_branch(tree):
    found = list(branches(OPTIONS, lambda choices: decide(tree, choices)))
    for choices in combinations(OPTIONS):
        outcomes = [outcome for read, outcome in found if read.items() <= choices.items()]
        assert outcomes == [decide(tree, choices)]


def test_choices_that_are_not_read_cost_nothing():
    options = {f"c{number}": ("x", "y") for number in range(40)}
    found = list(branches(options, lambda choices: choices["c7"] == "y" and choices.get("c9")))
    assert [outcome for _, outcome in found] == [False, "x", "y"]


def test_a_function_that_copies_the_choices_gets_every_combination():
    copies = [copy for _, copy in branches(OPTIONS, dict)]
    assert copies[0] == defaults(OPTIONS)
    assert sorted(map(str, copies)) == sorted(map(str, combinations(OPTIONS)))


LOST = """\
profile: motion
scenarios:
  - title: Half reject
    choices: {{{choices}}}
    steps:
      - {{op: init, members: [{{voter: a, weight: "1"}}, {{voter: b, weight: "1"}}], period: 3600}}
      - {{op: propose, id: m}}
      - {{op: vote, id: m, voter: a, vote: {vote}}}
      - op: status
        id: m
        checks:
          - {{check: c, protects: p, requirements: [MOT-17], expect: {{outcome: {outcome}}}}}
"""
CERTAIN = "early: certain, revote: refuse, snapshot: propose, support-bound: more-than"


def linted(kit, **blanks):
    Path("own.yaml").write_text(LOST.format(**blanks))
    return kit("lint", "own.yaml").out


def test_lint_finds_a_fixture_that_is_wrong_only_under_several_choices_together(kit):
    said = linted(kit, choices="", vote="approve", outcome="pending")
    assert 'but the reference gives "approved" under' in said
    assert "early=certain" in said
    assert "support-bound=at-least" in said


def test_lint_refuses_a_fixture_that_takes_only_one_of_two_right_results(kit):
    for one, other in (("pending", "rejected"), ("rejected", "pending")):
        said = linted(kit, choices=CERTAIN, vote="reject", outcome=one)
        assert f'but "{other}" is right too' in said
    both = "{$one_of: [pending, rejected]}"
    assert "No problem" in linted(kit, choices=CERTAIN, vote="reject", outcome=both)


def test_one_of_needs_a_list(kit):
    for wrong in ("[]", "pending"):
        said = linted(kit, choices="", vote="reject", outcome=f"{{$one_of: {wrong}}}")
        assert "own.yaml:12: `$one_of` takes a list" in said
