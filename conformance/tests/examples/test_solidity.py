import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "solidity"
REQUIREMENTS = "conformance/examples/solidity/requirements.txt"
FILES = ("adapter.py", "build.js", "Harness.sol", "setup.json")

FEATURES = {"quorum-share", "wide", "reweigh", "rule-change"}
CHOICES = {
    "revote": "refuse",
    "weightless": "accept",
    "empty-body": "accept",
    "last-second": "open",
    "quorum-counts": "approve-abstain",
    "quorum-rounding": "down",
    "support-of": "decisive",
    "support-bound": "more-than",
    "early": "never",
    "snapshot": "propose",
}

INIT = {"op": "init", "members": [{"voter": "ada", "weight": "5"}], "period": 3600}
PROPOSE = {"op": "propose", "id": "m"}
STATUS = {"op": "status", "id": "m"}
NOT_IMPLEMENTED = {"error": "not-implemented"}

# It has no quorum to set. Each kind of vote goes wrong in its own way, and so does `state`.
BROKEN = """
contract Broken {
    constructor(uint256 period) {}
    function propose(address[] memory, uint256[] memory, bytes[] memory, string memory)
        external returns (uint256) {}
    function castVote(uint256, uint8 kind) external {
        require(kind != 0, "no");
        assert(kind != 1);
        this.spin();
    }
    function spin() external { while (true) {} }
    function state(uint256) external { revert("no"); }
    function proposalVotes(uint256) external {}
}
contract Token { function setWeight(address, uint256) external {} }
"""


def vote(kind):
    return {"op": "vote", "id": "m", "voter": "ada", "vote": kind}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A built copy of the example, as a team would have it."""
    for module in ("pyrevm", "eth_abi"):
        pytest.importorskip(
            module, reason=f"with Python 3.11 or 3.12: pip install -r {REQUIREMENTS}"
        )
    if not shutil.which("node"):
        pytest.skip("install Node 20 or later")
    if not (EXAMPLE / "node_modules").is_dir():
        pytest.skip("npm ci --prefix conformance/examples/solidity")
    folder = tmp_path_factory.mktemp("solidity")
    for name in FILES:
        shutil.copy(EXAMPLE / name, folder)
    (folder / "node_modules").symlink_to(EXAMPLE / "node_modules")
    (folder / "Broken.sol").write_text(BROKEN)
    setup = json.loads((folder / "setup.json").read_text())
    setup["build"] |= {"token": "Broken.sol:Token", "governor": "Broken.sol:Broken"}
    (folder / "broken.json").write_text(json.dumps(setup))
    subprocess.run(["node", "build.js", "setup.json", "broken.json"], cwd=folder, check=True)
    return folder


@pytest.fixture
def copy(folder, tmp_path):
    """The same, for a test that changes it."""
    return shutil.copytree(folder, tmp_path, symlinks=True, dirs_exist_ok=True)


def command(folder, setup="setup.json"):
    return [sys.executable, str(folder / "adapter.py"), str(folder / setup)]


def replies(command, *scenarios):
    requests = [{"cmd": "run", "id": 1, "profile": "motion", "steps": each} for each in scenarios]
    lines = "".join(f"{json.dumps(request)}\n" for request in requests)
    output = subprocess.check_output(command, input=lines, text=True)
    return [json.loads(line) for line in output.splitlines()]


def test_openzeppelin_conforms(folder, kit):
    outcome = kit("run", "--exec", shlex.join(command(folder)), "--jobs", 2, "--strict", "--quiet")
    assert (outcome.status, outcome.report["verdict"]) == (0, "conforms"), outcome.out
    assert outcome.report["run"]["depth"] == "standard"
    assert set(outcome.report["claims"]["motion"]["features"]) == FEATURES


def test_the_probe_finds_what_hello_does_not_declare(copy, kit):
    setup = json.loads((copy / "setup.json").read_text())
    (copy / "setup.json").write_text(json.dumps(setup | {"profiles": {"motion": {}}}))
    outcome = kit("probe", "--exec", shlex.join(command(copy)), "--json")
    assert outcome.status == 0, outcome.err
    found = json.loads(outcome.out)["profiles"]["motion"]
    assert (set(found["features"]), found["choices"]) == (FEATURES, CHOICES)


def test_the_adapter_does_not_supply_what_the_contract_lacks(folder):
    lacking = [{"veto": 33}, {"support": 50}, {"quorum_weight": "0"}]
    for reply in replies(command(folder), *([INIT | field, PROPOSE] for field in lacking)):
        assert reply["results"] == [NOT_IMPLEMENTED] * 2
    [reply] = replies(command(folder, "broken.json"), [INIT, {"op": "set_quorum", "quorum": 1}])
    assert reply["results"] == [{}, NOT_IMPLEMENTED]


def test_only_a_plain_revert_of_a_vote_is_a_refusal(folder):
    last_steps = [vote("approve"), vote("abstain"), STATUS, vote("reject")]
    panic, out_of_gas, other_revert, refusal = replies(
        command(folder, "broken.json"), *([INIT, PROPOSE, step] for step in last_steps)
    )
    assert "0x4e487b71" in panic["fault"]
    assert "castVote" in out_of_gas["fault"]
    assert "state" in other_revert["fault"]
    assert refusal["results"] == [{}, {}, {"error": "refused"}]


def test_a_changed_source_must_be_built_again(copy):
    with (copy / "Harness.sol").open("a") as source:
        source.write("\n")
    done = subprocess.run(command(copy), input="", capture_output=True, text=True)
    assert done.returncode == 1
    assert "out of date; run: node" in done.stderr
