"""Which `assent` scenarios are specified, at which level, and with which features."""

import contextlib
import hashlib

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from quorumkit._kit.values import replaced
from quorumkit.plugin import Scope, Unspecified
from quorumkit.profiles.assent import PROFILE
from quorumkit.profiles.assent import steps as build
from quorumkit.profiles.assent.scope import digest_of

TERMS = build.terms_of("ab", ["i1", "i2"])
OPEN = build.opening(TERMS)
RECORD = build.blank_record(TERMS)
A1, A2, B1, B2 = RECORD["answers"]
ACCEPT = build.respond("a", "i1")
DELEGATED = {"state": "ACCEPTED", "by": "e", "scope": ["i1"]}
GRANT = build.grant("a", "e", ["i1"])
NEW_ITEMS = build.amend(build.items_of(["i3"]))


def classify(*steps):
    steps = list(steps)
    return PROFILE.classify(list(map(replaced, steps, PROFILE.names(steps))), {})


def opening(**changes):
    return build.opening({**TERMS, **changes})


def with_entry(**changes):
    return build.adopt(RECORD, answers=[A1 | changes, A2, B1, B2])


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([ACCEPT], "must begin with"),
        ([OPEN, OPEN], "only one"),
        ([opening(version=0), build.DECIDE], "must be refused"),
        ([opening(id="")], "empty"),
        ([opening(recipients=["a", ""])], "empty"),
        ([opening(version=1.0)], "written as 2.0"),
        ([opening(expires=2**53)], "2\\^53"),
        ([opening(id="\ud800")], "surrogate"),
        ([opening(silence_agreed_by=["a", "a"])], "repeats"),
        ([opening(rule={"at_least": 1, "of": 2})], "another key"),
        ([OPEN, {**ACCEPT, "note": None}], "note"),
        ([OPEN, {**ACCEPT, "on_behalf_of": None}], "on_behalf_of"),
        ([OPEN, {**ACCEPT, "state": ["ACCEPTED"]}], "state"),
        ([OPEN, {**ACCEPT, "digest": None}], "digest"),
        ([OPEN, build.on_behalf(ACCEPT, "e", ["i1", "i3"])], "unknown item"),
        ([OPEN, NEW_ITEMS, build.on_behalf(ACCEPT, "e")], "unknown item"),
        ([OPEN, build.delegate("a", "", ["i1"])], "`to`"),
        ([OPEN, build.receipt("a", "seen")], "kind"),
        ([OPEN, build.advance(-1)], "seconds"),
        ([OPEN, build.advance(2**52), build.advance(2**52)], "clock"),
        ([OPEN, build.amend(TERMS["items"], 200.0)], "written as 2.0"),
        ([build.adopt(RECORD, signature="x")], "unknown field"),
        ([build.adopt(RECORD, answers=[A2, A1, B1, B2])], "order"),
        ([build.adopt(RECORD, answers=[A1, A2, B1, B2, A1])], "order"),
        ([build.adopt(RECORD, delegations=[GRANT, build.grant("a", "b", ["i1"])])], "order"),
        ([build.adopt(RECORD, delegations=[build.grant("a", "e", ["i2", "i1"])])], "order"),
        ([build.adopt(RECORD, delegations=[build.grant("a", "e", ["i1", "i1"])])], "repeats"),
        ([with_entry(note="Hm")], "note"),
        ([with_entry(**DELEGATED | {"by": "a"})], "not delegated"),
        ([with_entry(**DELEGATED | {"scope": ["i1", "i3"]})], "unknown item"),
    ],
)
def test_an_unspecified_step_is_named_with_its_reason(steps, reason):
    with pytest.raises(Unspecified, match=reason) as raised:
        classify(*steps)
    assert raised.value.step == len(steps) - 1


@pytest.mark.parametrize(
    "adoption",
    [
        build.adopt(RECORD, digest="sha256:0"),
        build.adopt(RECORD, as_of=-1),
        build.adopt(RECORD, terms={**TERMS, "rule": "any"}),
        build.adopt(RECORD, answers=[A1, A1, B1, B2]),
        build.adopt(RECORD, delegations=[GRANT, GRANT]),
        build.adopt(RECORD, delegations=[build.grant("a", "a", ["i1"])]),
        with_entry(state="ACCEPTED"),
        with_entry(by="a"),
        with_entry(**DELEGATED | {"scope": None}),
    ],
)
def test_a_damaged_record_is_specified_but_nothing_may_follow_it(adoption):
    assert classify(adoption) == Scope()
    with pytest.raises(Unspecified, match="must be refused"):
        classify(adoption, build.DECIDE)


@pytest.mark.parametrize(
    ("steps", "features"),
    [
        ([with_entry(**DELEGATED), build.DECIDE], set()),
        ([opening(silence_agreed_by=["a"])], set()),
        ([opening(recipients=[])], set()),
        ([opening(silence_agreed_by=["b", "a"])], {"silence-consent"}),
        (
            [build.adopt(RECORD, terms={**TERMS, "silence_agreed_by": ["a", "b"]})],
            {"silence-consent"},
        ),
        ([OPEN, build.revoke("a", "e"), build.amend([])], {"revoke", "amend"}),
    ],
)
def test_a_scenario_needs_just_the_features_that_it_uses(steps, features):
    assert classify(*steps) == Scope("MUST", frozenset(features))


@pytest.mark.parametrize(
    "steps",
    [
        [opening(recipients=["__proto__"])],
        [OPEN, build.respond("a", "toString")],
        [OPEN, build.delegate("a", "constructor", ["i1"])],
        [with_entry(**DELEGATED | {"by": "valueOf"})],
    ],
)
def test_a_built_in_name_anywhere_makes_a_scenario_a_should(steps):
    assert classify(*steps).level == "SHOULD"


def test_a_built_in_name_in_free_text_does_not():
    assert classify(OPEN, {**ACCEPT, "note": "constructor"}).level == "MUST"


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "a", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "at_least"]), inner)
    ),
    max_leaves=3,
)


def spoiled(value, junk):
    """The value with junk in each of its places in turn."""
    yield junk
    if isinstance(value, dict | list):
        for key in value.keys() - {"op"} if isinstance(value, dict) else range(len(value)):
            for part in spoiled(value[key], junk):
                copy = value.copy()
                copy[key] = part
                yield copy


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(JUNK)
def test_junk_in_any_field_is_either_unspecified_or_answered_by_the_reference(junk):
    adoption = build.adopt(RECORD, answers=[A1 | DELEGATED, A2, B1, B2], delegations=[GRANT])
    later = [build.on_behalf(ACCEPT, "e"), build.delegate("a", "e", ["i1"]), build.revoke("a", "e")]
    later += [build.receipt("a"), build.advance(1), NEW_ITEMS]
    for *before, last in [[OPEN], [adoption], *([OPEN, step] for step in later)]:
        for step in list(spoiled(last, junk))[1:]:
            steps = [*before, step]
            bound = list(map(replaced, steps, PROFILE.names(steps)))
            with contextlib.suppress(Unspecified):
                PROFILE.classify(bound, {})
                assert len(PROFILE.reference(bound, {})) == len(steps)


@given(st.text(), st.integers(0, 2**53 - 1))
def test_a_digest_is_that_of_the_canonical_form(text, expires):
    items = [{"text": text + "".join(map(chr, range(256))) + "\u2028😀", "id": "i"}]
    terms = {**TERMS, "items": items, "expires": expires, "rule": {"at_least": 1}}
    assert digest_of(terms) == "sha256:" + hashlib.sha256(rfc8785.dumps(terms)).hexdigest()


def test_terms_with_an_unsafe_integer_have_no_digest():
    assert digest_of({**TERMS, "expires": 2**53}) is None
