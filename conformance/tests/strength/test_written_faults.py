import statistics

import pytest

from quorumkit._kit.suites import Suites
from tests_support.strength import corpus_of, failing, report_on

SUITES = Suites()


@pytest.mark.parametrize("profile", SUITES)
def test_every_written_fault_is_caught_and_its_requirement_named(profile):
    faults = SUITES[profile].profile.faults()
    named = {f.name: failing(report_on(profile, f, depth="fixtures").requirements) for f in faults}
    subtle = [fault for fault in faults if not set(named[fault.name]) & set(fault.breaks)]
    assert len(subtle) <= len(faults) / 10, "the fixtures alone must catch nine in ten"
    for fault in subtle:
        named[fault.name] = failing(
            report_on(profile, fault, requirements=fault.breaks).requirements
        )
        assert set(named[fault.name]) & set(fault.breaks), fault.name
    assert statistics.quantiles(map(len, named.values()), n=10)[-1] <= 4


@pytest.mark.parametrize("profile", SUITES)
def test_each_of_five_or_more_invariants_catches_a_written_fault(profile):
    own = corpus_of(profile).suites[profile].profile
    assert len(own.invariants) >= 5
    for invariant in own.invariants:
        faults = [
            f for f in own.faults() if invariant.choices.items() <= (_choices(own, f)).items()
        ]
        faults.sort(key=lambda fault: set(fault.breaks).isdisjoint(invariant.requirements))
        reports = (report_on(profile, fault, checks=(invariant.check,)) for fault in faults)
        assert any(failing(report.checks) for report in reports), invariant.check


def _choices(profile, fault):
    return {name: values[0] for name, values in profile.choices.items()} | dict(fault.choices)
