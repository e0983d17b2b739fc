from dataclasses import replace

import pytest

from quorumkit._kit.authoring.lint import lint
from quorumkit._kit.disguises.checks import is_disguise
from quorumkit._kit.plan import Settings
from quorumkit._kit.report import terminal
from quorumkit._kit.run import Run
from quorumkit._kit.suites import Suites
from tests_support.freedoms import free_spirit
from tests_support.strength import corpus_of, failing, varied_choices

SUITES = Suites()
VARIED = {name: varied_choices(name) for name in SUITES}


def every_feature(profile):
    own = SUITES[profile].profile
    return frozenset(own.features) - set(own.command_features)


def report_on(profile, features, choices, *, seed=0, disguises=True, **liberties):
    """Making the disguises takes seconds for each claim, however few of them are sent."""
    corpus = corpus_of(profile)
    checks = {n: check for n, check in corpus.checks.items() if disguises or not is_disguise(n)}
    transport = free_spirit(profile, features, choices, **liberties)
    with Run(replace(corpus, checks=checks), transport, Settings(seed=seed)) as run:
        return run.execute()


def shown(report):
    return "\n".join(terminal.render(report, quiet=True))


@pytest.mark.parametrize("profile", SUITES)
def test_the_built_in_fixtures_are_clean_and_agree_with_the_reference(profile):
    assert list(map(str, lint(corpus_of(profile)))) == []


@pytest.mark.parametrize(
    ("profile", "seed"), [(name, seed) for name in SUITES for seed in range(len(VARIED[name]))]
)
def test_every_freedom_conforms_under_each_combination_of_choices(profile, seed):
    """The defaults run whole. Each other combination runs a sample, with a seed of its own."""
    choices = VARIED[profile][seed]
    report = report_on(
        profile, every_feature(profile), choices, seed=seed, sample=seed and 24, disguises=not seed
    )
    assert (report.verdict, failing(report.checks)) == ("conforms", []), shown(report)


@pytest.mark.parametrize("profile", SUITES)
def test_with_no_feature_and_no_should_it_still_conforms(profile):
    choices = VARIED[profile][0]
    report = report_on(
        profile, frozenset(), choices, keeps_shoulds=False, sample=100, disguises=profile == "gate"
    )
    assert report.verdict == "conforms", shown(report)
    assert {report.requirements[id].level for id in failing(report.requirements)} == {"SHOULD"}


@pytest.mark.parametrize(
    ("profile", "feature"),
    [(name, feature) for name in SUITES for feature in sorted(every_feature(name))],
)
def test_one_feature_alone_is_sent_nothing_of_the_others(profile, feature):
    features = frozenset({feature, *SUITES[profile].profile.features[feature]})
    report = report_on(profile, features, VARIED[profile][0], sample=24, disguises=False)
    assert report.verdict == "conforms", shown(report)
