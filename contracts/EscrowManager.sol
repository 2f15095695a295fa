// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IERC6909} from "@openzeppelin/contracts/interfaces/IERC6909.sol";
import {IERC1155} from "@openzeppelin/contracts/token/ERC1155/IERC1155.sol";
import {ERC1155Holder} from "@openzeppelin/contracts/token/ERC1155/utils/ERC1155Holder.sol";
import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {IERC721} from "@openzeppelin/contracts/token/ERC721/IERC721.sol";
import {ERC721Holder} from "@openzeppelin/contracts/token/ERC721/utils/ERC721Holder.sol";
import {ReentrancyGuard} from "solady/src/utils/ReentrancyGuard.sol";
import {Administered} from "./access/Administered.sol";
import {AssetType, IAssetManager} from "./interfaces/IAssetManager.sol";
import {Escrow, IEscrowManager} from "./interfaces/IEscrowManager.sol";

/// @title EscrowManager
/// @notice Holds ERC-20, ERC-721, ERC-1155 and ERC-6909 tokens for registered modules.
/// @dev Reserves are keyed by asset type, so they protect only a token that is listed under its true standard.
contract EscrowManager is IEscrowManager, Administered, ReentrancyGuard, ERC721Holder, ERC1155Holder {
    using SafeERC20 for IERC20;

    /// @custom:storage-location erc7201:lockstep.storage.EscrowManager
    struct EscrowStorage {
        uint256 lastEscrowId;
        address assetManager;
        mapping(uint256 escrowId => Escrow) escrows;
        mapping(address module => bytes32) moduleTypes;
        mapping(bytes32 moduleType => mapping(address module => bool)) authorized;
        mapping(address module => uint256) activeEscrows;
        mapping(bytes32 assetKey => uint256) reserved;
    }

    // keccak256(abi.encode(uint256(keccak256("lockstep.storage.EscrowManager")) - 1)) & ~bytes32(uint256(0xff))
    bytes32 private constant STORAGE_LOCATION = 0x7f8ce4a56a63386913bfe9d86cd511e2651e1b451e69db296b2757a5435cdb00;

    bytes32 public constant MARKETPLACE_MODULE = keccak256("MARKETPLACE");
    bytes32 public constant ORDERBOOK_MARKETPLACE_MODULE = keccak256("ORDERBOOK_MARKETPLACE");

    /// @notice Sets the owner and registers the two marketplaces. A zero marketplace is left out.
    function initialize(address firstOwner, address marketplace, address orderbook) external initializer {
        if (marketplace != address(0)) _register(MARKETPLACE_MODULE, marketplace);
        if (orderbook != address(0)) _register(ORDERBOOK_MARKETPLACE_MODULE, orderbook);
        _setFirstOwner(firstOwner);
    }

    /// @inheritdoc IEscrowManager
    function createEscrow(uint256 amount, address depositor, address tokenAddress, uint256 tokenId)
        external
        nonReentrant
        returns (uint256 escrowId)
    {
        EscrowStorage storage $ = _storage();
        bytes32 moduleType = $.moduleTypes[msg.sender];
        if (moduleType == bytes32(0)) revert EscrowManager__ModuleNotRegistered(msg.sender);
        if (amount == 0) revert EscrowManager__ZeroAmount();
        if (depositor == address(0)) revert EscrowManager__InvalidDepositor();
        if (tokenAddress == address(0)) revert EscrowManager__InvalidTokenAddress();
        if ($.assetManager == address(0)) revert EscrowManager__AssetManagerNotSet();
        AssetType assetType = IAssetManager($.assetManager).validateAsset(tokenAddress, tokenId, amount);

        escrowId = ++$.lastEscrowId;
        $.escrows[escrowId] = Escrow(depositor, assetType, tokenAddress, tokenId, amount, moduleType, msg.sender);
        $.activeEscrows[msg.sender] += 1;
        $.reserved[_assetKey(assetType, tokenAddress, tokenId)] += amount;

        _collect(assetType, tokenAddress, tokenId, amount, depositor);
        emit EscrowCreated(escrowId, moduleType, depositor, tokenAddress, tokenId, amount, assetType);
    }

    /// @inheritdoc IEscrowManager
    function withdraw(uint256 escrowId, uint256 amount) external nonReentrant {
        Escrow storage escrow = _payableEscrow(escrowId, amount);
        _payOut(escrow, amount, escrow.depositor);
        emit Withdrawn(escrowId, escrow.depositor, amount, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
    }

    /// @inheritdoc IEscrowManager
    function claim(uint256 escrowId, uint256 amount, address beneficiary) external nonReentrant {
        Escrow storage escrow = _payableEscrow(escrowId, amount);
        if (beneficiary == address(0)) revert EscrowManager__InvalidBeneficiary();
        _payOut(escrow, amount, beneficiary);
        emit Claimed(escrowId, beneficiary, amount, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
    }

    /// @inheritdoc IEscrowManager
    function sweep(AssetType assetType, address token, uint256 tokenId, uint256 amount, address beneficiary)
        external
        onlyRoles(ADMIN)
        nonReentrant
    {
        _checkAsset(assetType, tokenId);
        if (amount == 0) revert EscrowManager__InvalidSweepAmount();
        if (beneficiary == address(0)) revert EscrowManager__InvalidBeneficiary();
        if (assetType == AssetType.ERC721 && amount != 1) revert EscrowManager__InvalidERC721Amount(amount);
        uint256 surplus = _surplus(assetType, token, tokenId);
        if (amount > surplus) revert EscrowManager__SweepExceedsSurplus(amount, surplus);

        _move(assetType, token, tokenId, amount, address(this), beneficiary);
        emit Swept(assetType, token, tokenId, beneficiary, amount);
    }

    /// @inheritdoc IEscrowManager
    function registerModule(bytes32 moduleType, address moduleAddress) external onlyRoles(ADMIN) {
        _register(moduleType, moduleAddress);
    }

    /// @inheritdoc IEscrowManager
    function deactivateModule(bytes32 moduleType, address moduleAddress) external onlyRoles(ADMIN) {
        _checkModule(moduleType, moduleAddress);
        EscrowStorage storage $ = _storage();
        bytes32 currentType = $.moduleTypes[moduleAddress];
        if (currentType == bytes32(0)) revert EscrowManager__ModuleNotRegistered(moduleAddress);
        if (currentType != moduleType) revert EscrowManager__ModuleTypeMismatch(currentType, moduleType);
        uint256 active = $.activeEscrows[moduleAddress];
        if (active > 0) revert EscrowManager__ModuleHasActiveEscrows(moduleAddress, active);

        delete $.moduleTypes[moduleAddress];
        delete $.authorized[moduleType][moduleAddress];
        emit ModuleDeactivated(moduleType, moduleAddress);
    }

    /// @inheritdoc IEscrowManager
    function setAssetManager(address newAssetManager) external onlyRoles(ADMIN) {
        if (newAssetManager == address(0)) revert ZeroAddress();
        EscrowStorage storage $ = _storage();
        emit AssetManagerSet($.assetManager, newAssetManager);
        $.assetManager = newAssetManager;
    }

    /// @inheritdoc IEscrowManager
    function getEscrow(uint256 escrowId) external view returns (Escrow memory) {
        return _storage().escrows[escrowId];
    }

    /// @notice The fields of `getEscrow`, as separate values.
    function escrows(uint256 escrowId)
        external
        view
        returns (address, AssetType, address, uint256, uint256, bytes32, address)
    {
        Escrow storage escrow = _storage().escrows[escrowId];
        return (
            escrow.depositor,
            escrow.assetType,
            escrow.tokenAddress,
            escrow.tokenId,
            escrow.amount,
            escrow.moduleType,
            escrow.moduleAddress
        );
    }

    /// @notice Despite its name, the last id issued. Zero before the first escrow.
    function nextEscrowId() external view returns (uint256) {
        return _storage().lastEscrowId;
    }

    /// @inheritdoc IEscrowManager
    function previewNextEscrowId() external view returns (uint256) {
        return _storage().lastEscrowId + 1;
    }

    /// @notice The type under which an address is registered, or zero.
    function moduleTypeOf(address moduleAddress) external view returns (bytes32) {
        return _storage().moduleTypes[moduleAddress];
    }

    /// @notice Whether the address may pay out escrows of this module type.
    function isAuthorizedModule(bytes32 moduleType, address moduleAddress) public view returns (bool) {
        return _storage().authorized[moduleType][moduleAddress];
    }

    /// @inheritdoc IEscrowManager
    function getSweepableAmount(AssetType assetType, address token, uint256 tokenId) external view returns (uint256) {
        _checkAsset(assetType, tokenId);
        return _surplus(assetType, token, tokenId);
    }

    /// @notice The contract that validates deposits, or zero before it is set.
    function assetManager() external view returns (address) {
        return _storage().assetManager;
    }

    /// @inheritdoc ERC1155Holder
    function supportsInterface(bytes4 interfaceId) public view override returns (bool) {
        return interfaceId == type(IEscrowManager).interfaceId || super.supportsInterface(interfaceId);
    }

    function _register(bytes32 moduleType, address moduleAddress) private {
        _checkModule(moduleType, moduleAddress);
        EscrowStorage storage $ = _storage();
        bytes32 currentType = $.moduleTypes[moduleAddress];
        if (currentType == moduleType) revert EscrowManager__ModuleAlreadyRegistered(moduleAddress, moduleType);
        if (currentType != bytes32(0)) revert EscrowManager__ModuleTypeMismatch(currentType, moduleType);

        $.moduleTypes[moduleAddress] = moduleType;
        $.authorized[moduleType][moduleAddress] = true;
        emit ModuleRegistered(moduleType, moduleAddress);
    }

    /// @dev Takes a deposit, and measures it, since a token may deliver less than it was asked to.
    function _collect(AssetType assetType, address token, uint256 tokenId, uint256 amount, address depositor) private {
        uint256 heldBefore = _held(assetType, token, tokenId);
        _move(assetType, token, tokenId, amount, depositor, address(this));
        uint256 received = _held(assetType, token, tokenId) - heldBefore;
        if (received < amount) revert EscrowManager__DepositAmountMismatch();
    }

    /// @dev Settles the books before the tokens move, so that a token hook sees them settled.
    function _payOut(Escrow storage escrow, uint256 amount, address recipient) private {
        EscrowStorage storage $ = _storage();
        escrow.amount -= amount;
        $.reserved[_assetKey(escrow.assetType, escrow.tokenAddress, escrow.tokenId)] -= amount;
        if (escrow.amount == 0) $.activeEscrows[escrow.moduleAddress] -= 1;
        _move(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, address(this), recipient);
    }

    function _move(AssetType assetType, address token, uint256 tokenId, uint256 amount, address from, address to)
        private
    {
        if (assetType == AssetType.ERC20) {
            if (from == address(this)) IERC20(token).safeTransfer(to, amount);
            else IERC20(token).safeTransferFrom(from, to, amount);
        } else if (assetType == AssetType.ERC721) {
            IERC721(token).safeTransferFrom(from, to, tokenId);
        } else if (assetType == AssetType.ERC1155) {
            IERC1155(token).safeTransferFrom(from, to, tokenId, amount, "");
        } else {
            bool moved = IERC6909(token).transferFrom(from, to, tokenId, amount);
            if (!moved) revert EscrowManager__TokensTransferFailed();
        }
    }

    /// @dev The escrow, provided that the caller may take `amount` out of it.
    function _payableEscrow(uint256 escrowId, uint256 amount) private view returns (Escrow storage escrow) {
        escrow = _storage().escrows[escrowId];
        if (escrow.depositor == address(0)) revert EscrowManager__EscrowNotFound(escrowId);
        if (!isAuthorizedModule(escrow.moduleType, msg.sender)) {
            revert EscrowManager__ModuleNotAuthorized(msg.sender, escrow.moduleType);
        }
        if (amount == 0) revert EscrowManager__ZeroAmount();
        if (amount > escrow.amount) revert EscrowManager__InsufficientBalance();
    }

    function _surplus(AssetType assetType, address token, uint256 tokenId) private view returns (uint256) {
        uint256 held = _held(assetType, token, tokenId);
        uint256 reserved = _storage().reserved[_assetKey(assetType, token, tokenId)];
        return held > reserved ? held - reserved : 0;
    }

    function _held(AssetType assetType, address token, uint256 tokenId) private view returns (uint256) {
        if (assetType == AssetType.ERC20) return IERC20(token).balanceOf(address(this));
        if (assetType == AssetType.ERC721) {
            // `ownerOf` reverts for an id that is burnt or not yet minted.
            try IERC721(token).ownerOf(tokenId) returns (address holder) {
                return holder == address(this) ? 1 : 0;
            } catch {
                return 0;
            }
        }
        // ERC-1155 has the same `balanceOf`.
        return IERC6909(token).balanceOf(address(this), tokenId);
    }

    /// @dev An ERC-20 has one balance, so any id but zero would get round its reserve.
    function _checkAsset(AssetType assetType, uint256 tokenId) private pure {
        if (assetType == AssetType.NONE) revert EscrowManager__InvalidAssetType(assetType);
        if (assetType == AssetType.ERC20 && tokenId != 0) revert IAssetManager.AssetManager__InvalidTokenId(tokenId);
    }

    function _checkModule(bytes32 moduleType, address moduleAddress) private pure {
        if (moduleType == bytes32(0)) revert EscrowManager__InvalidModuleType();
        if (moduleAddress == address(0)) revert EscrowManager__InvalidModuleAddress();
    }

    function _assetKey(AssetType assetType, address token, uint256 tokenId) private pure returns (bytes32) {
        return keccak256(abi.encode(assetType, token, tokenId));
    }

    function _storage() private pure returns (EscrowStorage storage $) {
        assembly {
            $.slot := STORAGE_LOCATION
        }
    }
}
