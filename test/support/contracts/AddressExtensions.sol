// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice Its functions are public, so a contract that uses it must be linked before it is deployed.
library AddressExtensions {
    error ZeroAddress();

    function isZero(address account) public pure returns (bool) {
        return account == address(0);
    }

    function requireNonZero(address account) public pure {
        if (isZero(account)) revert ZeroAddress();
    }
}
