// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Administered} from "./access/Administered.sol";
import {AssetType, IAssetManager} from "./interfaces/IAssetManager.sol";
import {IAssetValidator} from "./interfaces/IAssetValidator.sol";

/// @title AssetManager
/// @notice Lists the tokens, and optionally the token ids, that may be put in escrow.
contract AssetManager is IAssetManager, Administered {
    struct Listing {
        AssetType assetType;
        bool enabled;
        bool enforceTokenId;
    }

    /// @custom:storage-location erc7201:lockstep.storage.AssetManager
    struct AssetStorage {
        mapping(address token => Listing) listings;
        mapping(address token => mapping(uint256 tokenId => bool)) allowedIds;
        mapping(address token => address) validators;
    }

    // keccak256(abi.encode(uint256(keccak256("lockstep.storage.AssetManager")) - 1)) & ~bytes32(uint256(0xff))
    bytes32 private constant STORAGE_LOCATION = 0x8323b443b75f2cc53fbb699bb7cfa483de4f7328da9671a5756b5313961cd000;

    /// @notice Sets the owner.
    function initialize(address firstOwner) external initializer {
        if (firstOwner == address(0)) revert ZeroAddress();
        _setFirstOwner(firstOwner);
    }

    /// @inheritdoc IAssetManager
    function setAsset(address token, AssetType assetType, bool enabled, bool enforceTokenId) external onlyRoles(ADMIN) {
        if (token == address(0)) revert ZeroAddress();
        if (enabled && assetType == AssetType.NONE) revert AssetManager__InvalidAssetType();
        _storage().listings[token] = Listing(assetType, enabled, enforceTokenId);
        emit AssetConfigured(token, assetType, enabled, enforceTokenId);
    }

    /// @inheritdoc IAssetManager
    function setAssetTokenId(address token, uint256 tokenId, bool enabled) external onlyRoles(ADMIN) {
        AssetStorage storage $ = _storage();
        Listing storage listing = $.listings[token];
        if (!listing.enabled) revert AssetManager__AssetNotSupported(token, tokenId);
        if (!listing.enforceTokenId) revert AssetManager__TokenIdAllowlistDisabled(token);
        $.allowedIds[token][tokenId] = enabled;
        emit AssetTokenIdConfigured(token, tokenId, enabled);
    }

    /// @inheritdoc IAssetManager
    function setAssetValidator(address token, address validator) external onlyRoles(ADMIN) {
        AssetStorage storage $ = _storage();
        if (!$.listings[token].enabled) revert AssetManager__AssetNotSupported(token, 0);
        $.validators[token] = validator;
        emit AssetValidatorConfigured(token, validator);
    }

    /// @inheritdoc IAssetManager
    function validateAsset(address token, uint256 tokenId, uint256 amount) external view returns (AssetType assetType) {
        AssetStorage storage $ = _storage();
        Listing storage listing = $.listings[token];
        if (!listing.enabled) revert AssetManager__AssetNotSupported(token, tokenId);
        if (listing.enforceTokenId && !$.allowedIds[token][tokenId]) {
            revert AssetManager__TokenIdNotSupported(token, tokenId);
        }
        assetType = listing.assetType;
        if (assetType == AssetType.ERC20 && tokenId != 0) revert AssetManager__InvalidTokenId(tokenId);
        if (assetType == AssetType.ERC721 && amount != 1) revert AssetManager__InvalidAmountForERC721(amount);
        address validator = $.validators[token];
        if (validator != address(0)) IAssetValidator(validator).validate(token, tokenId, amount);
    }

    /// @notice The standard under which an enabled token is listed.
    function getAssetType(address token) external view returns (AssetType) {
        Listing storage listing = _storage().listings[token];
        if (!listing.enabled) revert AssetManager__AssetNotSupported(token, 0);
        return listing.assetType;
    }

    /// @notice Whether the token is enabled, and the id allowed if it must be. The validator is not asked.
    function isAssetSupported(address token, uint256 tokenId) external view returns (bool) {
        AssetStorage storage $ = _storage();
        Listing storage listing = $.listings[token];
        return listing.enabled && (!listing.enforceTokenId || $.allowedIds[token][tokenId]);
    }

    /// @notice What `setAsset` last stored.
    function getAssetConfig(address token)
        external
        view
        returns (AssetType assetType, bool enabled, bool enforceTokenId)
    {
        Listing storage listing = _storage().listings[token];
        return (listing.assetType, listing.enabled, listing.enforceTokenId);
    }

    /// @notice What `setAssetValidator` last stored.
    function getAssetValidator(address token) external view returns (address) {
        return _storage().validators[token];
    }

    /// @notice What `setAssetTokenId` last stored.
    function isTokenIdAllowed(address token, uint256 tokenId) external view returns (bool) {
        return _storage().allowedIds[token][tokenId];
    }

    function _storage() private pure returns (AssetStorage storage $) {
        assembly {
            $.slot := STORAGE_LOCATION
        }
    }
}
