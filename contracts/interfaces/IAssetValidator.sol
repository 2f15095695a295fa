// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice A further check on the deposits of one token.
interface IAssetValidator {
    /// @notice Reverts unless this amount of this asset may be put in escrow.
    function validate(address token, uint256 tokenId, uint256 amount) external view;
}
