// SPDX-License-Identifier: MIT
pragma solidity ^0.8.9;

import {Governor} from "@openzeppelin/contracts/governance/Governor.sol";
import {GovernorCompatibilityBravo} from "@openzeppelin/contracts/governance/compatibility/GovernorCompatibilityBravo.sol";
import {GovernorVotes} from "@openzeppelin/contracts/governance/extensions/GovernorVotes.sol";
import {ERC20Votes} from "@openzeppelin/contracts/token/ERC20/extensions/ERC20Votes.sol";

/// CompatibilityBravo with a quorum that is a fixed weight.
contract Harness is GovernorVotes, GovernorCompatibilityBravo {
    uint256 private immutable _period;
    uint256 private immutable _quorum;

    constructor(ERC20Votes token_, uint256 period_, uint256 quorum_weight_)
        Governor("Harness")
        GovernorVotes(token_)
    {
        _period = period_;
        _quorum = quorum_weight_;
    }

    function votingDelay() public pure override returns (uint256) {
        return 0;
    }

    function votingPeriod() public view override returns (uint256) {
        return _period;
    }

    function quorum(uint256) public view override returns (uint256) {
        return _quorum;
    }

    function proposalThreshold() public pure override returns (uint256) {
        return 0;
    }

    /// Bravo shows the sums under another name, and in another order.
    function proposalVotes(uint256 id) external view returns (uint256 no, uint256 yes, uint256 abstain) {
        (,,,,, yes, no, abstain,,) = proposals(id);
    }

    // The rest is only what the compiler demands. Nothing is ever queued.

    function propose(address[] memory targets, uint256[] memory values, bytes[] memory calls, string memory text)
        public
        override(Governor, GovernorCompatibilityBravo)
        returns (uint256)
    {
        return super.propose(targets, values, calls, text);
    }

    function timelock() public pure override returns (address) {}

    function proposalEta(uint256) public pure override returns (uint256) {}

    function queue(address[] memory, uint256[] memory, bytes[] memory, bytes32) public pure override returns (uint256) {}
}
