// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice The compliance checks that the bond token delegates.
interface IEntityRegistry {
    /// @notice Whether the account may be issued bonds, and make or receive a forced transfer.
    function isAccountEnabled(address account) external view returns (bool);

    /// @notice Whether `operator` may make this transfer.
    function canTransfer(address from, address to, address operator, uint256 tokenId, uint256 amount)
        external
        view
        returns (bool);

    /// @notice Whether `owner` may let `spender` move its bonds.
    function canApprove(address owner, address spender, uint256 tokenId, uint256 amount) external view returns (bool);
}
