"""Which requirement an `assent` mismatch is put down to."""

import pytest

from quorumkit._json import replaced
from quorumkit.plugin import Mismatch
from quorumkit.profiles.assent import PROFILE
from quorumkit.profiles.assent import steps as build

TERMS = build.terms_of("a", ["i1"])
OPEN = build.opening(TERMS)
AGREED = build.opening({**TERMS, "silence_agreed_by": ["a"]})
ACCEPT = build.respond("a", "i1")
GRANT = build.delegate("a", "e", ["i1"])
DELEGATED = build.on_behalf(ACCEPT, "e")
AMEND = build.amend(TERMS["items"])


def owed(steps):
    bound = list(map(replaced, steps, PROFILE.names(steps)))
    return bound, PROFILE.reference(bound, {})


def blame(steps, actual, path=("error",)):
    bound, expected = owed(steps)
    results = [*expected[:-1], actual]
    return PROFILE.blame(
        Mismatch(steps=bound, expected=expected, actual=results, path=path, choices={})
    )


@pytest.mark.parametrize(
    ("steps", "requirement"),
    [
        ([OPEN, build.respond("a", "i1", "DECLINED")], "ASN-15"),
        ([OPEN, build.EXPIRE], "ASN-16"),
        ([AGREED], "ASN-17"),
        ([OPEN, build.receipt("a")], "ASN-7"),
        ([OPEN, GRANT], "ASN-9"),
        ([OPEN, GRANT, DELEGATED], "ASN-10"),
        ([OPEN, DELEGATED], "ASN-11"),
        ([OPEN, ACCEPT, AMEND], "ASN-19"),
        ([build.adopt(build.blank_record(TERMS))], "ASN-21"),
    ],
)
def test_one_acceptance_too_many_is_put_down_to_what_led_to_it(steps, requirement):
    steps = [*steps, build.DECIDE]
    decision = owed(steps)[1][-1]
    (item,) = decision["items"]
    actual = {**decision, "items": [{**item, "accepts": item["accepts"] + 1}]}
    assert blame(steps, actual, ("items", 0, "accepts")) == (requirement,)


@pytest.mark.parametrize(
    ("steps", "actual", "requirements"),
    [
        ([OPEN, ACCEPT, ACCEPT], {}, ("ASN-6",)),
        ([OPEN, GRANT, ACCEPT], {"error": "already-answered"}, ("ASN-9",)),
        ([OPEN, GRANT, DELEGATED], {"error": "not-recipient"}, ("ASN-10",)),
        ([OPEN, build.EXPIRE, {**ACCEPT, "digest": "x"}], {"error": "expired"}, ("ASN-2", "ASN-8")),
        ([OPEN, AMEND, {**ACCEPT, "digest": "$previous-digest"}], {}, ("ASN-2", "ASN-19")),
        ([OPEN, build.revoke("a", "e")], {}, ("ASN-13",)),
        ([OPEN, build.respond("toString", "i1")], {}, ("ASN-23",)),
    ],
)
def test_a_wrong_refusal_is_put_down_to_its_rule(steps, actual, requirements):
    assert blame(steps, actual) == requirements


@pytest.mark.parametrize("junk", [None, 7, "x", [], [None], [[]], {}, {"answers": [3]}])
def test_junk_in_a_result_is_put_down_to_its_operation(junk):
    assert blame([OPEN, ACCEPT], {"error": junk}) == ("ASN-5",)
    assert blame([OPEN, build.DECIDE], {"items": junk}, ("items",)) == ("ASN-14",)
    path = ("record", "answers", 0, "note")
    assert blame([OPEN, build.RECORD], {"record": junk}, path) == ("ASN-20",)
