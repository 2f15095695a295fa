// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {AssetType} from "./IAssetManager.sol";

/// @notice One deposit. It outlives its tokens: an emptied escrow keeps every field but `amount`.
struct Escrow {
    address depositor;
    AssetType assetType;
    address tokenAddress;
    uint256 tokenId;
    uint256 amount;
    bytes32 moduleType;
    address moduleAddress;
}

/// @notice Custody of tokens on behalf of registered modules, such as marketplaces.
/// @dev The functions here, and no others, make up the ERC-165 id 0x7bc02fa3.
interface IEscrowManager {
    event EscrowCreated(
        uint256 indexed escrowId,
        bytes32 indexed moduleType,
        address indexed depositor,
        address tokenAddress,
        uint256 tokenId,
        uint256 amount,
        AssetType assetType
    );
    event Withdrawn(
        uint256 indexed escrowId,
        address indexed beneficiary,
        uint256 indexed amount,
        address tokenAddress,
        uint256 tokenId,
        AssetType assetType
    );
    event Claimed(
        uint256 indexed escrowId,
        address indexed beneficiary,
        uint256 indexed amount,
        address tokenAddress,
        uint256 tokenId,
        AssetType assetType
    );
    event Swept(
        AssetType indexed assetType, address indexed token, uint256 indexed tokenId, address beneficiary, uint256 amount
    );
    event ModuleRegistered(bytes32 indexed moduleType, address indexed moduleAddress);
    event ModuleDeactivated(bytes32 indexed moduleType, address indexed moduleAddress);
    event AssetManagerSet(address indexed previousAssetManager, address indexed assetManager);

    error EscrowManager__ZeroAmount();
    error EscrowManager__InvalidDepositor();
    error EscrowManager__InvalidTokenAddress();
    error EscrowManager__AssetManagerNotSet();
    error EscrowManager__DepositAmountMismatch();
    error EscrowManager__TokensTransferFailed();
    error EscrowManager__EscrowNotFound(uint256 escrowId);
    error EscrowManager__InsufficientBalance();
    error EscrowManager__InvalidBeneficiary();
    error EscrowManager__InvalidAssetType(AssetType assetType);
    error EscrowManager__InvalidERC721Amount(uint256 amount);
    error EscrowManager__InvalidSweepAmount();
    error EscrowManager__SweepExceedsSurplus(uint256 amount, uint256 surplus);
    error EscrowManager__InvalidModuleType();
    error EscrowManager__InvalidModuleAddress();
    error EscrowManager__ModuleTypeMismatch(bytes32 currentType, bytes32 givenType);
    error EscrowManager__ModuleAlreadyRegistered(address moduleAddress, bytes32 moduleType);
    error EscrowManager__ModuleNotRegistered(address moduleAddress);
    error EscrowManager__ModuleNotAuthorized(address moduleAddress, bytes32 moduleType);
    error EscrowManager__ModuleHasActiveEscrows(address moduleAddress, uint256 activeEscrows);

    /// @notice Takes tokens from `depositor` into a new escrow. Registered modules only.
    /// @dev Reverts if less than `amount` arrives. Anything beyond `amount` becomes surplus.
    /// @return escrowId The new escrow's id. The first is 1.
    function createEscrow(uint256 amount, address depositor, address tokenAddress, uint256 tokenId)
        external
        returns (uint256 escrowId);

    /// @notice Returns tokens to the depositor. Any module of the escrow's module type may call it.
    function withdraw(uint256 escrowId, uint256 amount) external;

    /// @notice Pays tokens to `beneficiary`. Any module of the escrow's module type may call it.
    function claim(uint256 escrowId, uint256 amount, address beneficiary) external;

    /// @notice Recovers tokens that no escrow reserves. ADMIN only.
    function sweep(AssetType assetType, address token, uint256 tokenId, uint256 amount, address beneficiary) external;

    /// @notice Registers an address under a module type. An address has at most one type. ADMIN only.
    function registerModule(bytes32 moduleType, address moduleAddress) external;

    /// @notice Removes a module once every escrow that it created is empty. ADMIN only.
    function deactivateModule(bytes32 moduleType, address moduleAddress) external;

    /// @notice Sets the contract that validates deposits. Existing escrows are unaffected. ADMIN only.
    function setAssetManager(address newAssetManager) external;

    /// @notice The escrow's record, or all zeros for an unknown id.
    function getEscrow(uint256 escrowId) external view returns (Escrow memory);

    /// @notice The id that the next escrow will get.
    function previewNextEscrowId() external view returns (uint256);

    /// @notice What is held of an asset beyond its reserve, or zero if the reserve is not covered.
    function getSweepableAmount(AssetType assetType, address token, uint256 tokenId) external view returns (uint256);
}
