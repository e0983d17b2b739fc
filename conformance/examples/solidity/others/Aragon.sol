// SPDX-License-Identifier: MIT
pragma solidity 0.8.17;

import {IDAO} from "@aragon/osx/core/dao/IDAO.sol";
import {IMajorityVoting} from "@aragon/osx/plugins/governance/majority-voting/IMajorityVoting.sol";
import {MajorityVotingBase as Base} from "@aragon/osx/plugins/governance/majority-voting/MajorityVotingBase.sol";
import {TokenVoting} from "@aragon/osx/plugins/governance/majority-voting/token/TokenVoting.sol";
import {IVotesUpgradeable as Votes} from "@openzeppelin/contracts-upgradeable/governance/utils/IVotesUpgradeable.sol";
import {IGovernor} from "@openzeppelin/contracts/governance/IGovernor.sol";
import {ERC1967Proxy} from "@openzeppelin/contracts/proxy/ERC1967/ERC1967Proxy.sol";
import {Address} from "@openzeppelin/contracts/utils/Address.sol";

/// Stands in for the DAO, whose passed proposal would change the settings.
contract WillingDao {
    function hasPermission(address, address, bytes32, bytes calldata) external pure returns (bool) {
        return true;
    }
}

/// The proxy that TokenVoting runs behind. It adds a Governor's names for TokenVoting's functions.
abstract contract Harness is ERC1967Proxy {
    uint32 private constant PERCENT = 10_000;

    constructor(Base.VotingMode mode, Votes token, uint64 period, uint32 quorum, uint32 support)
        ERC1967Proxy(address(new TokenVoting()), "")
    {
        IDAO dao = IDAO(address(new WillingDao()));
        Base.VotingSettings memory settings = Base.VotingSettings(mode, support * PERCENT, quorum * PERCENT, period, 0);
        _forward(abi.encodeCall(TokenVoting.initialize, (dao, settings, token)));
    }

    function propose(address[] calldata, uint256[] calldata, bytes[] calldata, string calldata text)
        external
        returns (uint256)
    {
        return _voting().createProposal(bytes(text), new IDAO.Action[](0), 0, 0, 0, IMajorityVoting.VoteOption.None, false);
    }

    function castVote(uint256 id, uint8 kind) external {
        IMajorityVoting.VoteOption option =
            [IMajorityVoting.VoteOption.No, IMajorityVoting.VoteOption.Yes, IMajorityVoting.VoteOption.Abstain][kind];
        _forward(abi.encodeCall(Base.vote, (id, option, false)));
    }

    function state(uint256 id) external view returns (IGovernor.ProposalState) {
        if (_voting().canExecute(id)) return IGovernor.ProposalState.Succeeded;
        (bool open,,,,,) = _voting().getProposal(id);
        return open ? IGovernor.ProposalState.Active : IGovernor.ProposalState.Defeated;
    }

    function proposalVotes(uint256 id) external view returns (uint256, uint256, uint256) {
        (,,, Base.Tally memory tally,,) = _voting().getProposal(id);
        return (tally.no, tally.yes, tally.abstain);
    }

    function setQuorum(uint256 percent) external {
        TokenVoting voting = _voting();
        uint32 share = uint32(percent) * PERCENT;
        voting.updateVotingSettings(
            Base.VotingSettings(voting.votingMode(), voting.supportThreshold(), share, voting.minDuration(), 0)
        );
    }

    function _voting() private view returns (TokenVoting) {
        return TokenVoting(address(this));
    }

    /// Unlike a call of `_voting()`, this keeps the sender, and works during construction.
    function _forward(bytes memory data) private {
        Address.functionDelegateCall(_implementation(), data);
    }
}

contract Standard is Harness {
    constructor(Votes token, uint64 period, uint32 quorum, uint32 support)
        Harness(Base.VotingMode.Standard, token, period, quorum, support)
    {}
}

contract Early is Harness {
    constructor(Votes token, uint64 period, uint32 quorum, uint32 support)
        Harness(Base.VotingMode.EarlyExecution, token, period, quorum, support)
    {}
}

contract Replacement is Harness {
    constructor(Votes token, uint64 period, uint32 quorum, uint32 support)
        Harness(Base.VotingMode.VoteReplacement, token, period, quorum, support)
    {}
}
