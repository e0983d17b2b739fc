"""One sample of each format that the kit stores, as the release that brought it wrote it.

Never edit one. The reference's formats have theirs in `reference/tests/samples`.
"""

import json
from pathlib import Path

import pytest

from quorumkit._kit.authoring.lint import lint
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.gating.baseline import applied
from quorumkit._kit.gating.baseline_file import read_baseline
from quorumkit._kit.report.storage import read_report, to_json
from tests_support.samples import ROOT
from tests_support.weighted import SWEEP

SAMPLES = ROOT / "conformance/tests/samples"


def test_a_report_of_format_1_opens_whole():
    path = SAMPLES / "report-1.json"
    assert json.loads(to_json(read_report(path))) == json.loads(path.read_text())


@pytest.mark.parametrize("ending", ["html", "md", "xml"])
def test_a_report_of_format_1_renders(kit, ending):
    assert kit("render", SAMPLES / "report-1.json", "--report", f"out.{ending}").status == 0
    assert SWEEP in Path(f"out.{ending}").read_text()


def test_a_baseline_of_format_1_still_excuses_its_report():
    report = applied(
        read_baseline(SAMPLES / "baseline-1.yaml"), read_report(SAMPLES / "report-1.json")
    )
    assert {check.status for check in report.checks.values()} == {"pass", "known"}
    assert report.checks[SWEEP].baseline.reason == "Large holdings overflow"


def test_a_certificate_of_format_1_still_holds(kit):
    key, subject = SAMPLES / "certificate-1.pub", SAMPLES / "report-1.json"
    outcome = kit("verify", SAMPLES / "certificate-1.json", "--key", key, "--subject", subject)
    assert (outcome.status, outcome.err) == (0, "")


def test_a_fixture_of_format_1_still_loads_clean():
    corpus = load_corpus([SAMPLES / "fixture-1.yaml"], built_in=False)
    assert (lint(corpus), [len(check.assertions) for check in corpus.checks.values()]) == (
        [],
        [2, 2, 2],
    )
