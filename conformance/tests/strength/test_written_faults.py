import statistics

import pytest

from quorumkit._kit.editions import NEWEST
from quorumkit._kit.failures import FailedCase
from quorumkit._kit.judge import Judge
from quorumkit._kit.oracles import InvariantOracle
from quorumkit._kit.plan import Settings
from quorumkit._kit.run_generated import context_for, drawn
from quorumkit._kit.session import Session
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports.inprocess import InProcess, full_claim
from tests_support.strength import corpus_of, failing, report_on

SUITES = Suites()


@pytest.mark.parametrize("profile", SUITES)
def test_a_sample_of_the_written_faults_is_caught_and_rightly_named(profile):
    """`tox -e mutation` runs them all, and `test_stored_reports.py` fails if that is due again."""
    faults = SUITES[profile].profile.faults()[::4]
    named = {f.name: failing(report_on(profile, f, depth="fixtures").requirements) for f in faults}
    subtle = [fault for fault in faults if not set(named[fault.name]) & set(fault.breaks)]
    assert len(subtle) <= len(faults) / 10, "the fixtures alone must catch nine in ten"
    for fault in subtle:
        named[fault.name] = failing(
            report_on(profile, fault, requirements=fault.breaks).requirements
        )
        assert set(named[fault.name]) & set(fault.breaks), fault.name
    assert statistics.quantiles(map(len, named.values()), n=5)[-1] <= 4


@pytest.mark.parametrize("profile", SUITES)
def test_a_profile_has_five_or_more_invariants(profile):
    assert len(SUITES[profile].profile.invariants) >= 5


# `tox -e mutation` shows this for every check of every profile.
@pytest.mark.parametrize("profile", ["threshold"])
def test_each_invariant_catches_a_written_fault(profile):
    corpus = corpus_of(profile)
    suite = corpus.suites[profile]
    invariants = [check for check in corpus.checks.values() if check.kind == "property"]
    for check in invariants:
        faults = suite.profile.faults()
        related_first = sorted(faults, key=lambda f: set(f.breaks).isdisjoint(check.requirements))
        assert any(_violates(fault, check, suite) for fault in related_first), check.name


def _violates(fault, check, suite):
    """Stops at the first violation, since shrinking it would take most of the time."""
    judge = Judge(suite, full_claim(suite.profile, fault.choices))
    if not check.choices.items() <= judge.claim.choices.items():
        return False
    context = context_for(check, judge, Settings())
    oracle = InvariantOracle(judge, check.level, check.generator, context)
    with Session(InProcess.faulty(suite.profile, fault)) as session:
        outcomes = (
            oracle.attempt(each, session) for each in drawn(check.generator, context, NEWEST)
        )
        return any(isinstance(outcome, FailedCase) for outcome in outcomes)
