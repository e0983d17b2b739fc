"""An adapter for the profile `motion` that runs a Governor on an EVM in this process.

    quorumkit run --exec "python adapter.py [SETUP.json]"

It translates and decides nothing. All that belongs to one Governor is in its set-up and harness.
"""

import hashlib
import json
import os
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

import quorumkit

HERE = Path(os.path.relpath(Path(__file__).parent))

try:
    from eth_abi.abi import decode, encode
    from pyrevm import EVM, BlockEnv, CfgEnv, Env
except ModuleNotFoundError as error:
    sys.exit(f"{error}; with Python 3.11 or 3.12, run: pip install -r {HERE / 'requirements.txt'}")

Json = dict[str, Any]

SET_WEIGHT = "setWeight(address,uint256)"
SET_QUORUM = "setQuorum(uint256)"
PROPOSE = "propose(address[],uint256[],bytes[],string)"
CAST_VOTE = "castVote(uint256,uint8)"
STATE = "state(uint256)"
PROPOSAL_VOTES = "proposalVotes(uint256)"

VOTES = {"reject": 0, "approve": 1, "abstain": 2}
OUTCOMES = {1: "pending", 3: "rejected", 4: "approved"}
DEFAULTS = {"quorum": 0, "quorum_weight": 0, "support": 50}
REFUSED = {"error": "refused"}
NOT_IMPLEMENTED = {"error": "not-implemented"}

# Accounts start well above the precompiled contracts. The first deploys and proposes.
FIRST_ACCOUNT = 0x10000
OPERATOR = f"0x{FIRST_ACCOUNT:040x}"
# Some calls look at the block before, so the chain cannot start at 0.
FIRST_BLOCK = 1000
GAS = 30_000_000
PANIC = "output: 0x4e487b71"


class Crash(Exception):
    """The contract panicked, halted or ran out of gas, or its answer has no translation."""


class Revert(Exception):
    """The contract said no."""


class Contract:
    """One contract as `build.js` compiled it."""

    def __init__(self, built: Json) -> None:
        self.code = bytes.fromhex(built["code"])
        self.parameters = {each["name"].strip("_"): each["type"] for each in built["parameters"]}
        self.selectors = {name: bytes.fromhex(text) for name, text in built["selectors"].items()}


class Deployed:
    """A contract on a chain."""

    def __init__(self, evm: EVM, address: str, selectors: dict[str, bytes]) -> None:
        self.evm, self.address, self.selectors = evm, address, selectors

    def call(self, signature: str, *arguments: object, sender: str = OPERATOR) -> bytes:
        types = signature[signature.index("(") + 1 : -1]
        data = self.selectors[signature] + encoded(types, *arguments)
        # pyrevm never ends a transaction, so it would keep this storage from call to call.
        self.evm.reset_transient_storage()
        try:
            return self.evm.message_call(sender, self.address, data)
        except RuntimeError as error:
            # pyrevm gives the data of a revert only in this text.
            said, result = str(error), self.evm.result
            # A halt in an inner call comes out as a revert, but only after it has burnt the gas.
            reverted = said.startswith("Revert") and result and result.gas_used < GAS // 2
            kind = Revert if reverted and PANIC not in said else Crash
            raise kind(f"{signature}: {said}") from None


@lru_cache(maxsize=4096)
def encoded(types: str, *values: object) -> bytes:
    """Encoding can take longer than the call itself, and most values recur."""
    return encode(types.split(","), values) if types else b""


@lru_cache(maxsize=4096)
def numbers(data: bytes) -> tuple[int, ...]:
    return decode(["uint256"] * (len(data) // 32), data)


class Chain:
    """A chain with just a token and a Governor, on which one block is one second."""

    def __init__(self, token: Contract, governor: Contract, rule: dict[str, int]) -> None:
        # A harness may push a Governor past the size that a real chain allows.
        env = Env(cfg=CfgEnv(limit_contract_code_size=2**20))
        self.evm = EVM(env=env, gas_limit=GAS, spec_id="CANCUN")
        self.move_to(FIRST_BLOCK)
        self.token = self.deploy(token, {})
        self.governor = self.deploy(governor, DEFAULTS | rule | {"token": self.token.address})
        self.start = self.evm.snapshot()

    def deploy(self, contract: Contract, values: Json) -> Deployed:
        arguments = [values[name] for name in contract.parameters]
        code = contract.code + encoded(",".join(contract.parameters.values()), *arguments)
        return Deployed(self.evm, self.evm.deploy(OPERATOR, code), contract.selectors)

    def rewind(self) -> None:
        """Undoes all that happened after the deployment."""
        self.evm.revert(self.start)
        self.start = self.evm.snapshot()
        self.move_to(FIRST_BLOCK)

    def advance(self, seconds: int) -> None:
        self.move_to(self.now + seconds)

    def move_to(self, now: int) -> None:
        self.now = now
        block = BlockEnv(number=now, timestamp=now, prevrandao=bytes(32), excess_blob_gas=0)
        self.evm.set_block_env(block)


@lru_cache(maxsize=256)
def chain_for(token: Contract, governor: Contract, rule: frozenset[tuple[str, int]]) -> Chain:
    """Deploying takes longer than most scenarios, so those with one rule take turns on a chain."""
    return Chain(token, governor, dict(rule))


class Scenario:
    """Has a method for each operation of the profile."""

    def __init__(self, token: Contract, governor: Contract) -> None:
        self.token, self.governor = token, governor
        self.accounts: dict[str, str] = {}
        self.proposals: dict[str, int] = {}

    def init(self, step: Json) -> Json:
        rule = {name: int(step[name]) for name in step.keys() - {"op", "members"}}
        if not rule.keys() <= self.governor.parameters.keys():
            return NOT_IMPLEMENTED
        self.chain = chain_for(self.token, self.governor, frozenset(rule.items()))
        self.chain.rewind()
        for member in step["members"]:
            self.set_weight(member)
        self.chain.advance(1)
        return {}

    def propose(self, step: Json) -> Json:
        # In hex, since a Governor gives some descriptions a meaning.
        description = step["id"].encode().hex()
        try:
            answer = self.chain.governor.call(PROPOSE, (OPERATOR,), (0,), (b"",), description)
        except Revert:
            return REFUSED
        finally:
            self.chain.advance(1)
        (self.proposals[step["id"]],) = numbers(answer)
        return {}

    def vote(self, step: Json) -> Json:
        if step["id"] not in self.proposals or step["vote"] not in VOTES:
            return NOT_IMPLEMENTED
        proposal, voter = self.proposals[step["id"]], self.account(step["voter"])
        try:
            self.chain.governor.call(CAST_VOTE, proposal, VOTES[step["vote"]], sender=voter)
        except Revert:
            return REFUSED
        return {}

    def status(self, step: Json) -> Json:
        if step["id"] not in self.proposals:
            return NOT_IMPLEMENTED
        proposal = self.proposals[step["id"]]
        (state,) = numbers(self.chain.governor.call(STATE, proposal))
        if state not in OUTCOMES:
            raise Crash(f"the state {state} is not Active (1), Defeated (3) or Succeeded (4)")
        sums = numbers(self.chain.governor.call(PROPOSAL_VOTES, proposal))
        return {"outcome": OUTCOMES[state]} | {kind: str(sums[at]) for kind, at in VOTES.items()}

    def advance(self, step: Json) -> Json:
        self.chain.advance(int(step["seconds"]))
        return {}

    def reweigh(self, step: Json) -> Json:
        self.set_weight(step)
        self.chain.advance(1)
        return {}

    def set_quorum(self, step: Json) -> Json:
        if SET_QUORUM not in self.governor.selectors:
            return NOT_IMPLEMENTED
        self.chain.governor.call(SET_QUORUM, int(step["quorum"]))
        self.chain.advance(1)
        return {}

    def set_weight(self, member: Json) -> None:
        self.chain.token.call(SET_WEIGHT, self.account(member["voter"]), int(member["weight"]))

    def account(self, voter: str) -> str:
        return self.accounts.setdefault(voter, f"0x{FIRST_ACCOUNT + 1 + len(self.accounts):040x}")


class GovernorAdapter:
    def __init__(self, path: Path = HERE / "setup.json") -> None:
        try:
            self.setup: Json = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            sys.exit(f"The set-up {path} cannot be read: {error}")
        built = current_build(path, self.setup["build"])
        self.token, self.governor = Contract(built["token"]), Contract(built["governor"])
        if gaps := harness_gaps(self.token, self.governor):
            sys.exit(f"The harness of {path} does not fit: {'; '.join(gaps)}.")

    def hello(self) -> Json:
        return {key: self.setup[key] for key in ("implementation", "profiles")}

    def run(self, profile: str, steps: list[Json]) -> list[Json]:
        scenario = Scenario(self.token, self.governor)
        results: list[Json] = []
        for step in steps:
            # After a step that could not be taken, no answer would mean anything.
            stuck = results[-1:] == [NOT_IMPLEMENTED]
            results.append(NOT_IMPLEMENTED if stuck else getattr(scenario, step["op"])(step))
        return results


def current_build(setup: Path, recipe: Json) -> Json:
    """What `build.js` wrote, provided that no source or setting has changed since."""
    try:
        built: Json = json.loads((setup.parent / "build" / setup.name).read_bytes())
        if built["recipe"] == recipe and all(
            hashlib.sha256((setup.parent / name).read_bytes()).hexdigest() == digest
            for name, digest in built["digests"].items()
        ):
            return built
    except (OSError, ValueError):
        pass
    sys.exit(f"The build is missing or out of date; run: node {HERE / 'build.js'} {setup}")


def harness_gaps(token: Contract, governor: Contract) -> list[str]:
    missing = {SET_WEIGHT} - token.selectors.keys()
    missing |= {PROPOSE, CAST_VOTE, STATE, PROPOSAL_VOTES} - governor.selectors.keys()
    unknown = {*token.parameters, *governor.parameters.keys() - {"token", "period", *DEFAULTS}}
    return [
        *(f"it lacks {signature}" for signature in sorted(missing)),
        *(f"nothing fills the constructor's parameter `{name}`" for name in sorted(unknown)),
        *([] if "period" in governor.parameters else ["the constructor takes no `period`"]),
    ]


if __name__ == "__main__":
    quorumkit.serve(GovernorAdapter(*map(Path, sys.argv[1:2])))
