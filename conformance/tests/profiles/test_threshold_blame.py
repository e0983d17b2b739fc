import pytest

from quorumkit.plugin import Mismatch
from quorumkit.profiles.threshold import PROFILE
from quorumkit.profiles.threshold.proposals import cast, group, proposal, tally


def among_four(type_, *counts, **others):
    return proposal(type_, group(4), cast(4, *counts), **others)


def blamed(steps, actual):
    expected = PROFILE.reference(steps, {})
    results = [*expected[:-1], actual]
    return PROFILE.blame(
        Mismatch(steps=steps, expected=expected, actual=results, path=(), choices={})
    )


@pytest.mark.parametrize(
    ("step", "outcome", "requirement"),
    [
        (tally([]), None, "THR-1"),
        (among_four("majority", 0, expires=0, now=0), "inconclusive", "THR-2"),
        (among_four("majority", 0, expires=5, now=2**32), "pending", "THR-2"),
        (among_four("threshold", 0, expires=0, now=1), "pending", "THR-3"),
        (proposal("consensus", ["a", "A"], cast(1, 1)), "approved", "THR-4"),
        (proposal("majority", group(2), cast(2, 1, 1)[::-1]), "rejected", "THR-4"),
        (among_four("majority", 3, quorum=4), "approved", "THR-5"),
        (among_four("majority", 3, 0, 1, quorum=4), "pending", "THR-6"),
        (among_four("majority", 3, quorum=3), "pending", "THR-7"),
        (among_four("consensus", 3), "approved", "THR-8"),
        (among_four("consensus", 0, 1), "pending", "THR-9"),
        (among_four("consensus", 0, 0, 1), "inconclusive", "THR-10"),
        (among_four("majority", 2), "approved", "THR-11"),
        (among_four("majority", 0, 2), "rejected", "THR-12"),
        (among_four("majority", 2, 2), "pending", "THR-13"),
        (among_four("threshold", 2, threshold=2), "pending", "THR-14"),
        (among_four("threshold", 2), "approved", "THR-15"),
        (among_four("majority", 1, threshold=1), "approved", "THR-15"),
        (among_four("threshold", 0, 2, threshold=3), "pending", "THR-16"),
        (among_four("ranked", 0), "pending", "THR-17"),
        (among_four("threshold", 0, threshold=0), "pending", "THR-18"),
        (proposal("consensus", ["toString"], []), "approved", "THR-19"),
    ],
)
def test_a_wrong_outcome_is_laid_to_one_requirement(step, outcome, requirement):
    assert blamed([step], {"outcome": outcome}) == (requirement,)


def test_a_failure_that_needs_an_earlier_step_is_laid_to_independence():
    assert blamed([among_four("majority", 3), among_four("majority", 0)], {}) == ("THR-4",)


def test_refusing_valid_input_breaks_the_rule_and_validation():
    assert blamed([among_four("majority", 3)], {"error": "duplicate-vote"}) == ("THR-11", "THR-18")


@pytest.mark.parametrize("actual", [{}, {"outcome": []}, {"outcome": {"a": 1}}, {"outcome": 0}])
def test_a_result_that_is_no_outcome_is_laid_to_the_rule_that_applied(actual):
    assert blamed([among_four("majority", 0, 3)], actual) == ("THR-12",)


def test_simplifying_offers_the_same_tally_with_plain_names_in_order():
    votes = [{"voter": "É", "vote": "reject"}, {"voter": "é", "vote": "approve"}]
    offered = list(PROFILE.simplify([proposal("majority", ["名", "é", "É"], votes)]))
    assert [proposal("majority", group(3), cast(3, 1, 1))] in offered


def test_simplifying_offers_the_default_threshold_spelt_out():
    offered = list(PROFILE.simplify([among_four("threshold", 2)]))
    assert [among_four("threshold", 2, threshold=3)] in offered
