// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice The token standard under which an asset is listed.
enum AssetType {
    NONE,
    ERC20,
    ERC721,
    ERC1155,
    ERC6909
}

/// @notice The list of assets that may be put in escrow.
interface IAssetManager {
    event AssetConfigured(address indexed token, AssetType indexed assetType, bool indexed enabled, bool enforceTokenId);
    event AssetTokenIdConfigured(address indexed token, uint256 indexed tokenId, bool indexed enabled);
    event AssetValidatorConfigured(address indexed token, address indexed validator);

    error AssetManager__InvalidAssetType();
    error AssetManager__AssetNotSupported(address token, uint256 tokenId);
    error AssetManager__TokenIdAllowlistDisabled(address token);
    error AssetManager__TokenIdNotSupported(address token, uint256 tokenId);
    error AssetManager__InvalidTokenId(uint256 tokenId);
    error AssetManager__InvalidAmountForERC721(uint256 amount);

    /// @notice Replaces a token's configuration and keeps its allowed ids and its validator. ADMIN only.
    /// @dev Nothing checks that `assetType` is the token's true standard.
    /// @param enforceTokenId Whether only the ids allowed by `setAssetTokenId` are supported.
    function setAsset(address token, AssetType assetType, bool enabled, bool enforceTokenId) external;

    /// @notice Allows or disallows one id of an enabled token that enforces ids. ADMIN only.
    function setAssetTokenId(address token, uint256 tokenId, bool enabled) external;

    /// @notice Gives an enabled token a validator, or none if that is zero. ADMIN only.
    function setAssetValidator(address token, address validator) external;

    /// @notice Reverts unless this amount of this asset may be put in escrow.
    /// @return The standard under which the token is listed.
    function validateAsset(address token, uint256 tokenId, uint256 amount) external view returns (AssetType);
}
