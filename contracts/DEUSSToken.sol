// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ERC6909Upgradeable} from "@openzeppelin/contracts-upgradeable/token/ERC6909/ERC6909Upgradeable.sol";
import {PausableUpgradeable} from "@openzeppelin/contracts-upgradeable/utils/PausableUpgradeable.sol";
import {SafeCast} from "@openzeppelin/contracts/utils/math/SafeCast.sol";
import {Administered} from "./access/Administered.sol";
import {IEntityRegistry} from "./interfaces/IEntityRegistry.sol";

/// @title DEUSSToken
/// @notice Bonds as an ERC-6909, with pausing, partial freezing and a protected custodian.
/// @dev A protected address can pull tokens in, but nobody can push tokens to it, except by minting.
contract DEUSSToken is Administered, ERC6909Upgradeable, PausableUpgradeable {
    /// @custom:storage-location erc7201:lockstep.storage.DEUSSToken
    struct TokenStorage {
        address bondRegistry;
        IEntityRegistry entityRegistry;
        mapping(address account => bool) isProtected;
        mapping(uint256 tokenId => bool) pausedIds;
        mapping(uint256 tokenId => uint208) supplies;
        mapping(address account => mapping(uint256 tokenId => uint256)) frozen;
    }

    // keccak256(abi.encode(uint256(keccak256("lockstep.storage.DEUSSToken")) - 1)) & ~bytes32(uint256(0xff))
    bytes32 private constant STORAGE_LOCATION = 0x4999b9f9d7ffafaeefea9d13fd7bbe715ecc7b16b160116bcaf712c5f0ea1000;

    /// @notice The role that freezes and unfreezes balances.
    uint256 public constant FREEZER = 2;
    uint256 private constant ALL_ROLES = 7;

    event TokensFrozen(address indexed account, uint256 indexed tokenId, uint256 indexed amount);
    event TokensUnfrozen(address indexed account, uint256 indexed tokenId, uint256 indexed amount);
    event TokenPaused(uint256 indexed tokenId, address indexed operator);
    event TokenUnpaused(uint256 indexed tokenId, address indexed operator);

    error InvalidRoles();
    error Token__ZeroAmount();
    error Token__InsufficientBalance();
    error Token__CallerNotBondRegistry(address caller);
    error Token__AddressProtected(address account);
    error Token__ProtectedReceiverTransferNotAllowed(address from, address to, address caller, uint256 tokenId);
    error Token__TokenIdIsPaused(uint256 tokenId);
    error Token__TokenIdAlreadyPaused(uint256 tokenId);
    error Token__TokenIdNotPaused(uint256 tokenId);
    error Token__RefusedByEntityRegistry();

    modifier onlyBondRegistry() {
        if (msg.sender != _storage().bondRegistry) revert Token__CallerNotBondRegistry(msg.sender);
        _;
    }

    /// @notice Sets the token up, and leaves it paused.
    /// @param bondRegistry The only account that may mint, and pause single ids.
    /// @param protectedCustody The custodian to protect from pushed transfers and from freezing.
    function initialize(address firstOwner, address bondRegistry, address entityRegistry, address protectedCustody)
        external
        initializer
    {
        _setFirstOwner(firstOwner);
        TokenStorage storage $ = _storage();
        $.bondRegistry = bondRegistry;
        $.entityRegistry = IEntityRegistry(entityRegistry);
        $.isProtected[protectedCustody] = true;
        _pause();
    }

    /// @inheritdoc Administered
    function grantRoles(address user, uint256 roles) public payable override onlyOwner {
        if (roles & ~ALL_ROLES != 0) revert InvalidRoles();
        super.grantRoles(user, roles);
    }

    /// @notice Issues bonds, even of a paused id or to a protected address. An id's supply must fit in 208 bits.
    function mint(address to, uint256 tokenId, uint256 amount) external onlyBondRegistry {
        TokenStorage storage $ = _storage();
        if (amount == 0) revert Token__ZeroAmount();
        if (!$.entityRegistry.isAccountEnabled(to)) revert Token__RefusedByEntityRegistry();
        _mint(to, tokenId, amount);
        $.supplies[tokenId] = SafeCast.toUint208($.supplies[tokenId] + amount);
    }

    /// @notice Moves the caller's unfrozen tokens.
    function transfer(address to, uint256 tokenId, uint256 amount) public override returns (bool) {
        return transferFrom(msg.sender, to, tokenId, amount);
    }

    /// @notice Moves unfrozen tokens, as their holder, as its operator, or out of an allowance.
    function transferFrom(address from, address to, uint256 tokenId, uint256 amount) public override returns (bool) {
        TokenStorage storage $ = _storage();
        if (amount == 0) revert Token__ZeroAmount();
        if ($.pausedIds[tokenId]) revert Token__TokenIdIsPaused(tokenId);
        if (amount > balanceOf(from, tokenId) - $.frozen[from][tokenId]) revert Token__InsufficientBalance();
        if (from != msg.sender && !isOperator(from, msg.sender)) _spendAllowance(from, msg.sender, tokenId, amount);
        if (to != msg.sender && $.isProtected[to]) {
            revert Token__ProtectedReceiverTransferNotAllowed(from, to, msg.sender, tokenId);
        }
        if (!$.entityRegistry.canTransfer(from, to, msg.sender, tokenId, amount)) {
            revert Token__RefusedByEntityRegistry();
        }
        _transfer(from, to, tokenId, amount);
        return true;
    }

    /// @notice Sets an allowance. The maximum is never spent.
    function approve(address spender, uint256 tokenId, uint256 amount) public override whenNotPaused returns (bool) {
        _checkApproval(spender, tokenId, amount);
        return super.approve(spender, tokenId, amount);
    }

    /// @notice Lets `spender` move any of the caller's tokens, or stops it.
    function setOperator(address spender, bool approved) public override whenNotPaused returns (bool) {
        if (approved) _checkApproval(spender, 0, type(uint256).max);
        return super.setOperator(spender, approved);
    }

    /// @notice Stops `amount` more of the account's balance from moving.
    function freezePartialTokens(address account, uint256 tokenId, uint256 amount)
        external
        onlyRoles(FREEZER)
        whenNotPaused
    {
        TokenStorage storage $ = _storage();
        if (amount == 0) revert Token__ZeroAmount();
        if ($.isProtected[account]) revert Token__AddressProtected(account);
        uint256 frozen = $.frozen[account][tokenId] + amount;
        if (frozen > balanceOf(account, tokenId)) revert Token__InsufficientBalance();
        $.frozen[account][tokenId] = frozen;
        emit TokensFrozen(account, tokenId, amount);
    }

    /// @notice Releases `amount` of the account's frozen balance.
    function unfreezePartialTokens(address account, uint256 tokenId, uint256 amount)
        external
        onlyRoles(FREEZER)
        whenNotPaused
    {
        TokenStorage storage $ = _storage();
        if (amount == 0) revert Token__ZeroAmount();
        if (amount > $.frozen[account][tokenId]) revert Token__InsufficientBalance();
        $.frozen[account][tokenId] -= amount;
        emit TokensUnfrozen(account, tokenId, amount);
    }

    /// @notice Stops transfers, minting, approvals and freezing, for every id.
    function pause() external onlyOwner {
        _pause();
    }

    /// @notice Undoes `pause`.
    function unpause() external onlyOwner {
        _unpause();
    }

    /// @notice Stops transfers of one id.
    function pauseTokenId(uint256 tokenId) external onlyBondRegistry {
        TokenStorage storage $ = _storage();
        if ($.pausedIds[tokenId]) revert Token__TokenIdAlreadyPaused(tokenId);
        $.pausedIds[tokenId] = true;
        emit TokenPaused(tokenId, msg.sender);
    }

    /// @notice Undoes `pauseTokenId`.
    function unpauseTokenId(uint256 tokenId) external onlyBondRegistry whenNotPaused {
        TokenStorage storage $ = _storage();
        if (!$.pausedIds[tokenId]) revert Token__TokenIdNotPaused(tokenId);
        $.pausedIds[tokenId] = false;
        emit TokenUnpaused(tokenId, msg.sender);
    }

    /// @notice The part of the account's balance that cannot move.
    function frozenBalanceOf(address account, uint256 tokenId) external view returns (uint256) {
        return _storage().frozen[account][tokenId];
    }

    /// @notice Whether this id is paused on its own, whatever `paused` says.
    function isTokenPaused(uint256 tokenId) external view returns (bool) {
        return _storage().pausedIds[tokenId];
    }

    function _update(address from, address to, uint256 tokenId, uint256 amount) internal override whenNotPaused {
        super._update(from, to, tokenId, amount);
    }

    function _checkApproval(address spender, uint256 tokenId, uint256 amount) private view {
        if (!_storage().entityRegistry.canApprove(msg.sender, spender, tokenId, amount)) {
            revert Token__RefusedByEntityRegistry();
        }
    }

    function _storage() private pure returns (TokenStorage storage $) {
        assembly {
            $.slot := STORAGE_LOCATION
        }
    }
}
