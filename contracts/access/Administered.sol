// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Initializable} from "@openzeppelin/contracts/proxy/utils/Initializable.sol";
import {RoleLists} from "./RoleLists.sol";

/// @notice An owner and a role mask per account, for a contract that runs behind a proxy.
abstract contract Owned is Initializable, RoleLists {
    error ZeroAddress();

    /// @custom:oz-upgrades-unsafe-allow constructor
    constructor() {
        _disableInitializers();
    }

    /// @notice Adds `roles` to the user's mask. Owner only.
    function grantRoles(address user, uint256 roles) public payable virtual override onlyOwner {
        if (user == address(0)) revert ZeroAddress();
        _grantRoles(user, roles);
    }

    /// @notice Removes `roles` from the user's mask. Owner only.
    function revokeRoles(address user, uint256 roles) public payable virtual override onlyOwner {
        if (user == address(0)) revert ZeroAddress();
        _removeRoles(user, roles);
    }

    function _setFirstOwner(address firstOwner) internal onlyInitializing {
        if (firstOwner == address(0)) revert NewOwnerIsZeroAddress();
        _initializeOwner(firstOwner);
    }
}

/// @notice A contract whose one role is ADMIN.
abstract contract Administered is Owned {
    /// @notice The role that configures the contract. The owner does not have it by being the owner.
    uint256 public constant ADMIN = 1;
}
