"""`$digest` and `$previous-digest` follow the terms that are in force."""

import pytest

from quorumkit.profiles.assent import PROFILE
from quorumkit.profiles.assent import steps as build

ITEMS = build.items_of(["i1"], "Order 40 kg of resin")
TERMS = build.terms_of("abcd", [], items=ITEMS, expires=3600)
PUBLISHED = "sha256:d6c3776f1d0dfa8788043b9391f1394d67aaa6b127133f50a31ad0fb7225e881"
OPEN = build.opening(TERMS)
AMEND = build.amend(ITEMS, 3600)


def names(*steps):
    return list(PROFILE.names(list(steps)))[-1]


@pytest.mark.parametrize("start", [OPEN, build.adopt(build.blank_record(TERMS))])
def test_the_first_terms_have_a_digest_and_no_previous_one(start):
    assert names(start) == {"$digest": PUBLISHED}


def test_an_amendment_moves_both_names_on():
    second = names(build.opening({**TERMS, "version": 2}))["$digest"]
    assert names(OPEN, build.advance(3600), AMEND) == {
        "$digest": second,
        "$previous-digest": PUBLISHED,
    }
    assert names(OPEN, AMEND, AMEND)["$previous-digest"] == second


@pytest.mark.parametrize(
    "steps",
    [
        [OPEN, build.amend([], 3600)],
        [OPEN, build.amend(ITEMS, 3599)],
        [OPEN, build.advance(3601), build.amend(ITEMS, 9000)],
        [build.adopt(build.blank_record(TERMS), as_of=3601), AMEND],
    ],
)
def test_a_refused_amendment_moves_neither(steps):
    assert names(*steps) == {"$digest": PUBLISHED}


def test_terms_with_no_canonical_form_have_no_digest():
    assert names(build.opening({**TERMS, "expires": 2**60})) == {}
