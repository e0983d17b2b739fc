// SPDX-License-Identifier: MIT
pragma solidity ^0.8.9;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC20Permit} from "@openzeppelin/contracts/token/ERC20/extensions/draft-ERC20Permit.sol";
import {ERC20Votes} from "@openzeppelin/contracts/token/ERC20/extensions/ERC20Votes.sol";

/// The token of every set-up here, on that set-up's release of OpenZeppelin 4.
contract Token is ERC20Votes {
    constructor() ERC20("Weight", "W") ERC20Permit("Weight") {}

    function setWeight(address voter, uint256 weight) external {
        // Tokens carry no votes until their holder delegates.
        if (delegates(voter) != voter) _delegate(voter, voter);
        uint256 held = balanceOf(voter);
        if (weight > held) _mint(voter, weight - held);
        if (weight < held) _burn(voter, held - weight);
    }
}
