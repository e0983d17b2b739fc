// SPDX-License-Identifier: MIT
pragma solidity ^0.8.17;

import {Governor} from "@openzeppelin/contracts/governance/Governor.sol";
import {GovernorCountingSimple} from "@openzeppelin/contracts/governance/extensions/GovernorCountingSimple.sol";
import {GovernorVotes} from "@openzeppelin/contracts/governance/extensions/GovernorVotes.sol";
import {GovernorVotesQuorumFraction} from "@openzeppelin/contracts/governance/extensions/GovernorVotesQuorumFraction.sol";
import {IVotes} from "@openzeppelin/contracts/governance/utils/IVotes.sol";

contract Harness is GovernorCountingSimple, GovernorVotesQuorumFraction {
    uint256 private immutable _period;

    constructor(IVotes token_, uint256 period_, uint256 quorum_)
        Governor("Harness")
        GovernorVotes(token_)
        GovernorVotesQuorumFraction(quorum_)
    {
        _period = period_;
    }

    function votingDelay() public pure override returns (uint256) {
        return 0;
    }

    function votingPeriod() public view override returns (uint256) {
        return _period;
    }

    function setQuorum(uint256 percent) external {
        _updateQuorumNumerator(percent);
    }
}
