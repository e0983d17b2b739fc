import runpy
from pathlib import Path

import pytest

pytest.importorskip("macp_sdk", reason="pip install -r conformance/examples/macp/requirements.txt")

ADAPTER = Path(__file__).parents[2] / "examples" / "macp" / "adapter.py"
PROPOSAL = {
    "op": "evaluate",
    "type": "threshold",
    "participants": ["a", "b", "c"],
    "votes": [],
    "expires": 100,
    "now": 99,
}


@pytest.fixture(scope="module")
def perform():
    adapter = runpy.run_path(str(ADAPTER))["MacpAdapter"]()
    return lambda step: adapter.run("threshold", [step])[0]


def votes(*kinds):
    return [{"voter": voter, "vote": kind} for voter, kind in zip("abc", kinds, strict=False)]


def test_the_package_is_partial_with_no_failure(kit):
    outcome = kit("run", "--python", f"{ADAPTER}:MacpAdapter", "--depth", "fixtures")
    assert outcome.report["verdict"] == "partial"
    assert set(outcome.statuses.values()) == {"pass", "unsupported", "skip"}


def test_the_package_tallies(perform):
    step = {"op": "tally", "votes": votes("approve", "abstain", "abstain")}
    assert perform(step) == {"approve": 1, "reject": 0, "abstain": 2}


@pytest.mark.parametrize(
    ("kinds", "outcome"),
    [
        (("approve", "approve"), "approved"),
        (("approve", "reject"), "pending"),
        (("abstain", "reject"), "rejected"),
    ],
)
def test_the_package_decides_an_explicit_threshold(perform, kinds, outcome):
    step = PROPOSAL | {"threshold": 2, "quorum": 0, "votes": votes(*kinds)}
    assert perform(step) == {"outcome": outcome}


@pytest.mark.parametrize(
    "fields",
    [
        pytest.param({}, id="the default threshold"),
        pytest.param({"threshold": 2, "type": "majority"}, id="another type"),
        pytest.param({"threshold": 2, "type": "ranked"}, id="a type to refuse"),
        pytest.param({"threshold": 2, "quorum": 1}, id="a quorum"),
        pytest.param({"threshold": 2, "now": 100}, id="the second of expiry"),
        pytest.param({"threshold": 2, "now": 101}, id="an expired proposal"),
    ],
)
def test_the_adapter_does_not_supply_what_the_package_lacks(perform, fields):
    assert perform(PROPOSAL | fields) == {"error": "not-implemented"}
