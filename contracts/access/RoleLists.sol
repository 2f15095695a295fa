// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {OwnableRoles} from "solady/src/auth/OwnableRoles.sol";

/// @notice Solady's roles, granted to or revoked from several accounts at once.
abstract contract RoleLists is OwnableRoles {
    /// @notice Adds `roles` to each user's mask, in order. Owner only.
    function grantRoles(address[] calldata users, uint256 roles) public payable virtual onlyOwner {
        for (uint256 i = 0; i < users.length; ++i) {
            grantRoles(users[i], roles);
        }
    }

    /// @notice Removes `roles` from each user's mask, in order. Owner only.
    function revokeRoles(address[] calldata users, uint256 roles) public payable onlyOwner {
        for (uint256 i = 0; i < users.length; ++i) {
            revokeRoles(users[i], roles);
        }
    }
}
