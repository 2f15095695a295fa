// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
import {TimelockController} from "@openzeppelin/contracts/governance/TimelockController.sol";
import {AccessControl} from "@openzeppelin/contracts/access/AccessControl.sol";
import {AccessControlEnumerable} from "@openzeppelin/contracts/access/extensions/AccessControlEnumerable.sol";
import {TimelockControllerUpgradeable} from "@openzeppelin/contracts-upgradeable/governance/TimelockControllerUpgradeable.sol";

function only(address account) pure returns (address[] memory list) {
    list = new address[](1);
    list[0] = account;
}

contract Enumerable is TimelockController, AccessControlEnumerable {
    constructor(uint256 d, address[] memory p, address[] memory e, address[] memory cancellers, bool isOpen)
        TimelockController(d, p, e, msg.sender)
    {
        for (uint256 i; i < cancellers.length; ++i) _grantRole(CANCELLER_ROLE, cancellers[i]);
        if (isOpen) _grantRole(EXECUTOR_ROLE, address(0));
    }

    function supportsInterface(bytes4 id) public view override(TimelockController, AccessControlEnumerable) returns (bool) {
        return super.supportsInterface(id);
    }

    function _grantRole(bytes32 role, address account) internal override(AccessControl, AccessControlEnumerable) returns (bool) {
        return super._grantRole(role, account);
    }

    function _revokeRole(bytes32 role, address account) internal override(AccessControl, AccessControlEnumerable) returns (bool) {
        return super._revokeRole(role, account);
    }
}

contract TwoInitializers is TimelockControllerUpgradeable {
    constructor() {
        _disableInitializers();
    }

    function initialize(address multisig) external initializer {
        __TimelockController_init(3 days, only(multisig), only(multisig), address(0));
    }
}

contract OneExactDelay is TimelockController {
    constructor(uint64 delay, address multisig) TimelockController(delay, only(multisig), only(multisig), address(0)) {
        require(delay == 123_456, "the delay was agreed");
    }
}

contract WithoutProxy is TimelockControllerUpgradeable {}
