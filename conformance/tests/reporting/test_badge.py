from xml.etree.ElementTree import fromstring

import pytest

from quorumkit._kit.report.badge import to_badge
from quorumkit._kit.report.model import Claims
from tests_support.sample_reports import mixed, passing


def words(report):
    return [text.text for text in fromstring(to_badge(report)).findall(".//{*}text")]


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (passing(), "conforms: vote"),
        (passing(run={"depth": "fixtures"}), "partial: vote"),
        (mixed(), "fails: vote"),
    ],
)
def test_a_badge_says_the_verdict_and_what_it_covers(report, message):
    assert words(report) == ["quorumkit", message]


def test_many_profiles_are_counted_and_named_in_the_title():
    none = Claims(features=[], choices={}, omits=[])
    report = passing(claims=dict.fromkeys(("vote", "threshold", "assent", "sensor"), none))
    assert words(report)[1] == "conforms: 4 profiles"
    assert fromstring(to_badge(report)).get("aria-label") == (
        "quorumkit: acme-votes 1.4.0: conforms (vote, threshold, assent, sensor)"
    )
