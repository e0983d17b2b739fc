import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quorumkit.plugin import Scope, Unspecified
from quorumkit.profiles.threshold import PROFILE
from quorumkit.profiles.threshold.steps import cast, group, proposal, tally

VALID = proposal("threshold", group(3), cast(3, 1, 1))
VALIDATION = frozenset({"validation"})


def vote(voter, kind="approve"):
    return {"voter": voter, "vote": kind}


def scope_of(**changes):
    return PROFILE.classify([{**VALID, **changes}], {})


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"threshold": 3, "quorum": 0},
        {"type": "majority", "threshold": 1, "quorum": 3},
        {"type": "ranked"},
        {"type": "allocation", "quorum": 2},
        {"expires": 0, "now": 2**53},
        {"participants": ["a", "A", "b", "名"]},
    ],
    ids=str,
)
def test_valid_input_needs_no_feature(changes):
    assert scope_of(**changes) == Scope()


@pytest.mark.parametrize(
    "changes",
    [
        {"type": ""},
        {"type": "ranked", "participants": []},
        {"participants": ["a", "b", "a"]},
        *({"threshold": value} for value in (0, 4, -1, 1.5, "2", True)),
        *({"quorum": value} for value in (4, -1, -0.5, "0", False)),
        {"votes": [vote("a", "maybe")]},
        {"votes": [vote("z")]},
        {"votes": [vote("a"), vote("a", "reject")]},
    ],
    ids=str,
)
def test_input_that_is_refused_needs_validation(changes):
    assert scope_of(**changes) == Scope("MUST", VALIDATION)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"type": "ranked", "quorum": 3}, "not met"),
        ({"type": "plurality", "quorum": -1}, "not valid"),
        ({"type": "ranked", "quorum": 2, "votes": [vote("a"), vote("a")]}, "not met"),
        ({"type": "majority", "threshold": 0}, "another type"),
        ({"type": "ranked", "threshold": 4}, "another type"),
        ({"type": "majority", "threshold": 2, "participants": ["a", "a"]}, "another type"),
        ({"type": 7}, "`type`"),
        ({"participants": ["a", ""]}, "`participants`"),
        ({"participants": ["\ud800"]}, "lone surrogate"),
        ({"votes": None}, "`votes`"),
        ({"votes": [{"voter": "a"}]}, "lacks the required field `vote`"),
        ({"votes": [vote("a", 1.0)]}, "`vote`"),
        *(({"now": value}, "`now`") for value in (-1, 1.0, 2**53 + 1, "5", True)),
        *(({"threshold": value}, "`threshold`") for value in (None, 2.0, 2**53 + 1, 1e300)),
        ({"quorum": None}, "`quorum`"),
    ],
    ids=ascii,
)
def test_unspecified_input_is_reported_with_its_step_and_reason(changes, reason):
    with pytest.raises(Unspecified, match=reason) as raised:
        PROFILE.classify([VALID, {**VALID, **changes}], {})
    assert raised.value.step == 1


@pytest.mark.parametrize("kind", [True, 0, 0.5, None, ["approve"], {}], ids=str)
def test_refusing_a_vote_that_is_not_text_is_recommended(kind):
    assert scope_of(votes=[vote("a", kind)]) == Scope("SHOULD", VALIDATION)


@pytest.mark.parametrize(
    "votes", [[vote("a", "maybe")], [vote("a", [])], [vote("a"), vote("a", "reject")]]
)
def test_a_tally_of_bad_votes_is_unspecified(votes):
    with pytest.raises(Unspecified, match="`tally`"):
        PROFILE.classify([tally(votes)], {})


def test_a_built_in_name_in_any_step_lowers_the_level():
    assert PROFILE.classify([tally([vote("toString")]), VALID], {}) == Scope("SHOULD")
    assert scope_of(participants=["a", "b", "__proto__"]) == Scope("SHOULD")


def test_a_type_or_a_kind_of_vote_is_no_identifier_and_stays_a_must():
    assert scope_of(type="constructor") == Scope("MUST", VALIDATION)
    assert scope_of(votes=[vote("a", "valueOf")]) == Scope("MUST", VALIDATION)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "a", "ranked"]),
    lambda inner: st.lists(inner, max_size=3) | st.builds(vote, inner, inner),
    max_leaves=5,
)
FIELDS = st.sampled_from([*sorted(VALID.keys() - {"op"}), "threshold", "quorum"])


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.dictionaries(FIELDS, JUNK, min_size=1, max_size=2))
def test_any_json_is_unspecified_or_has_a_result_that_fits_its_scope(changes):
    with contextlib.suppress(Unspecified):
        scope = scope_of(**changes)
        [result] = PROFILE.reference([{**VALID, **changes}], {})
        assert ("error" in result) == bool(scope.features or changes.get("type") == "ranked")
