"""The committed reports under `reports/` describe the present suite."""

import re

import msgspec
import pytest

from mutation.scores import Scores
from quorumkit import __version__
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.digests import corpus_digest, digests_of
from tests_support.samples import ROOT

REPORTS = sorted((ROOT / "reports/implementations").glob("*.md"))
REFRESH = "run: reports/implementations/refresh.sh"


@pytest.fixture(scope="module")
def corpus():
    return load_corpus()


@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
def test_an_implementation_was_run_on_the_present_checks(corpus, path):
    text = path.read_text()
    claimed = set(re.findall(r"^\| (\w+) \|", text, re.MULTILINE)) & corpus.suites.keys()
    digests = {
        check: digests_of(check, corpus.suites[check.profile], corpus.edition)
        for check in corpus.checks.values()
        if check.profile in claimed
    }
    assert f"quorumkit {__version__}, corpus `{corpus_digest(digests)}`" in text, REFRESH


@pytest.mark.parametrize("matrix", ["matrix.md", "matrix.html"])
def test_the_matrix_is_of_those_runs(corpus, matrix):
    text = (ROOT / "reports" / matrix).read_text()
    assert len(REPORTS) >= 6
    for path in REPORTS:
        assert re.search(r"^([\d,]+) scenarios, edition", path.read_text(), re.M)[1] in text, (
            REFRESH
        )
    for suite in corpus.suites.values():
        assert all(id in text for id in suite.spec.requirements), REFRESH


def test_the_strength_was_measured_on_the_present_checks_and_faults(corpus):
    scores = msgspec.json.decode((ROOT / "reports/strength.json").read_bytes(), type=Scores)
    assert scores.profiles.keys() == corpus.suites.keys()
    for name, score in scores.profiles.items():
        profile = corpus.suites[name].profile
        checks = [
            check
            for check in corpus.checks.values()
            if check.profile == name and check.features.isdisjoint(profile.command_features)
        ]
        measured = (score.checks.by_fault + score.checks.by_mutant, score.faults_by_fixtures.total)
        assert measured == (len(checks), len(profile.faults())), "run: tox -e mutation"
        assert not score.problems()


@pytest.mark.parametrize(
    ("kind", "share"), [("one_at_standard", 0.85), ("three_by_fixtures", 0.65)]
)
def test_most_reports_were_measured_to_have_one_cause_for_each_bug(kind, share):
    scores = msgspec.json.decode((ROOT / "reports/strength.json").read_bytes(), type=Scores)
    counts = [getattr(score.causes, kind) for score in scores.profiles.values()]
    assert sum(c.one_for_each_bug for c in counts) >= share * sum(c.engines for c in counts)
