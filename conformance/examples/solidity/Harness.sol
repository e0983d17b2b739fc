// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Governor} from "@openzeppelin/contracts/governance/Governor.sol";
import {GovernorCountingSimple} from "@openzeppelin/contracts/governance/extensions/GovernorCountingSimple.sol";
import {GovernorVotes} from "@openzeppelin/contracts/governance/extensions/GovernorVotes.sol";
import {GovernorVotesQuorumFraction} from "@openzeppelin/contracts/governance/extensions/GovernorVotesQuorumFraction.sol";
import {IVotes} from "@openzeppelin/contracts/governance/utils/IVotes.sol";
import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC20Votes} from "@openzeppelin/contracts/token/ERC20/extensions/ERC20Votes.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";

contract Token is ERC20Votes {
    constructor() ERC20("Weight", "W") EIP712("Weight", "1") {}

    function setWeight(address voter, uint256 weight) external {
        // Tokens carry no votes until their holder delegates.
        if (delegates(voter) != voter) _delegate(voter, voter);
        uint256 held = balanceOf(voter);
        if (weight > held) _mint(voter, weight - held);
        if (weight < held) _burn(voter, held - weight);
    }
}

contract Harness is GovernorCountingSimple, GovernorVotesQuorumFraction {
    uint256 private immutable _period;

    /// The adapter fills these parameters by name, from the step `init`.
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

    /// Stands in for a passed proposal that changes the quorum.
    function setQuorum(uint256 percent) external {
        _updateQuorumNumerator(percent);
    }
}
