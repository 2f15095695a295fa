// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ERC6909Upgradeable} from "@openzeppelin/contracts-upgradeable/token/ERC6909/ERC6909Upgradeable.sol";
import {PausableUpgradeable} from "@openzeppelin/contracts-upgradeable/utils/PausableUpgradeable.sol";
import {SafeCast} from "@openzeppelin/contracts/utils/math/SafeCast.sol";
import {Checkpoints} from "@openzeppelin/contracts/utils/structs/Checkpoints.sol";
import {Owned} from "./access/Administered.sol";
import {IEntityRegistry} from "./interfaces/IEntityRegistry.sol";

/// @title DEUSSToken
/// @notice Bonds as an ERC-6909, with pausing, partial freezing, forced transfers, history and protected custodians.
/// @dev A protected address can pull tokens in. Nobody can push tokens to it, except by minting, or take any from it.
contract DEUSSToken is Owned, ERC6909Upgradeable, PausableUpgradeable {
    using Checkpoints for Checkpoints.Trace208;

    /// @custom:storage-location erc7201:lockstep.storage.DEUSSToken
    struct TokenStorage {
        address bondRegistry;
        IEntityRegistry entityRegistry;
        mapping(address account => bool) isProtected;
        mapping(uint256 tokenId => bool) pausedIds;
        mapping(uint256 tokenId => Checkpoints.Trace208) supplies;
        mapping(address account => mapping(uint256 tokenId => Checkpoints.Trace208)) frozen;
        mapping(address account => mapping(uint256 tokenId => Checkpoints.Trace208)) balances;
    }

    // keccak256(abi.encode(uint256(keccak256("lockstep.storage.DEUSSToken")) - 1)) & ~bytes32(uint256(0xff))
    bytes32 private constant STORAGE_LOCATION = 0x4999b9f9d7ffafaeefea9d13fd7bbe715ecc7b16b160116bcaf712c5f0ea1000;

    /// @notice Nothing reads this role.
    uint256 public constant BURNER_ROLE = 1;
    uint256 public constant TOKEN_FREEZER_ROLE = 2;
    uint256 public constant FORCE_TRANSFER_ROLE = 4;
    uint256 public constant ALL_ROLES = 7;
    string public constant TOKEN_VERSION = "1.0.0";

    // The ids of the two interfaces that DEUSS declares for its token.
    bytes4 private constant FIRST_INTERFACE = 0x11bbc964;
    bytes4 private constant SECOND_INTERFACE = 0xb793e9d2;

    event BondRegistryUpdated(address indexed bondRegistry);
    event EntityRegistryUpdated(address indexed entityRegistry);
    event ProtectedAddressSet(address indexed account, bool indexed isProtected);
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
    error Token__AddressAlreadyProtected(address account);
    error Token__ApprovalNotAllowed(address sender, address spender, uint256 tokenId, uint256 amount);
    error Token__BlockInFuture(uint256 currentBlock, uint256 queriedBlock);
    error Token__CallerNotEnabled(address caller);
    error Token__InvalidArrayLength();
    error Token__OperatorNotEnabled(address operator);
    error Token__TransferNotAllowed(address from, address to, uint256 tokenId);
    error BaseToken__BondRegistryAlreadySet();
    error BaseToken__EntityRegistryAlreadySet();

    modifier onlyBondRegistry() {
        if (msg.sender != _storage().bondRegistry) revert Token__CallerNotBondRegistry(msg.sender);
        _;
    }

    /// @notice Sets the token up, and leaves it paused.
    /// @param issuer The bond registry: the only account that may mint, burn, and pause single ids.
    /// @param protectedCustody The first address to protect.
    function initialize(address firstOwner, address issuer, address registry, address protectedCustody)
        external
        initializer
    {
        _setFirstOwner(firstOwner);
        TokenStorage storage $ = _storage();
        $.bondRegistry = issuer;
        emit BondRegistryUpdated(issuer);
        $.entityRegistry = IEntityRegistry(registry);
        emit EntityRegistryUpdated(registry);
        _protect(protectedCustody);
        _pause();
    }

    /// @notice Always reverts, since `initialize` has set the bond registry.
    function setBondRegistry(address issuer) external onlyOwner {
        if (issuer == address(0)) revert ZeroAddress();
        revert BaseToken__BondRegistryAlreadySet();
    }

    /// @notice Always reverts, since `initialize` has set the entity registry.
    function setEntityRegistry(address registry) external onlyOwner {
        if (registry == address(0)) revert ZeroAddress();
        revert BaseToken__EntityRegistryAlreadySet();
    }

    /// @inheritdoc Owned
    function grantRoles(address user, uint256 roles) public payable override onlyOwner {
        _checkGrantable(roles);
        super.grantRoles(user, roles);
    }

    /// @notice Adds `roles` to each user's mask, in order. Owner only.
    function grantRoles(address[] calldata users, uint256 roles) public payable override onlyOwner {
        _checkGrantable(roles);
        super.grantRoles(users, roles);
    }

    /// @notice Protects an address for good. What is frozen of its balance stays frozen.
    function protectAddress(address account) external onlyOwner {
        _protect(account);
    }

    /// @notice Issues bonds, even of a paused id or to a protected address. An id's supply must fit in 208 bits.
    function mint(address to, uint256 tokenId, uint256 amount) external onlyBondRegistry {
        if (amount == 0) revert Token__ZeroAmount();
        _checkReceiverEnabled(address(0), to, tokenId);
        _mint(to, tokenId, amount);
    }

    /// @notice Destroys bonds, frozen ones too.
    function burn(address from, uint256 tokenId, uint256 amount) public onlyBondRegistry {
        _seize(from, address(0), tokenId, amount);
        _burn(from, tokenId, amount);
    }

    /// @notice `burn` for each holder, in order.
    function burnBatch(address[] calldata froms, uint256 tokenId, uint256[] calldata amounts)
        external
        onlyBondRegistry
    {
        _checkLengths(froms.length, amounts.length);
        for (uint256 i = 0; i < froms.length; ++i) {
            burn(froms[i], tokenId, amounts[i]);
        }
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
        if (!$.entityRegistry.canTransfer(from, to, msg.sender, tokenId, amount)) {
            revert Token__TransferNotAllowed(from, to, tokenId);
        }
        if (amount > balanceOf(from, tokenId) - frozenBalanceOf(from, tokenId)) revert Token__InsufficientBalance();
        if (from != msg.sender && !isOperator(from, msg.sender)) _spendAllowance(from, msg.sender, tokenId, amount);
        if (to != msg.sender && $.isProtected[to]) {
            revert Token__ProtectedReceiverTransferNotAllowed(from, to, msg.sender, tokenId);
        }
        _transfer(from, to, tokenId, amount);
        return true;
    }

    /// @notice `transferFrom` for each id, in order.
    function batchTransferFrom(address from, address to, uint256[] calldata tokenIds, uint256[] calldata amounts)
        external
    {
        _checkLengths(tokenIds.length, amounts.length);
        for (uint256 i = 0; i < tokenIds.length; ++i) {
            transferFrom(from, to, tokenIds[i], amounts[i]);
        }
    }

    /// @notice `transferFrom` for each receiver, in order.
    function batchTransferFrom(address from, address[] calldata tos, uint256 tokenId, uint256[] calldata amounts)
        external
    {
        _checkLengths(tos.length, amounts.length);
        for (uint256 i = 0; i < tos.length; ++i) {
            transferFrom(from, tos[i], tokenId, amounts[i]);
        }
    }

    /// @notice Moves tokens without their holder's consent, frozen ones too.
    function forcedTransfer(address from, address to, uint256 tokenId, uint256 amount)
        external
        onlyRoles(FORCE_TRANSFER_ROLE)
        returns (bool)
    {
        _checkCallerEnabled();
        _force(from, to, tokenId, amount);
        return true;
    }

    /// @notice `forcedTransfer` for each pair of accounts, in order.
    function batchForcedTransfer(
        address[] calldata froms,
        address[] calldata tos,
        uint256 tokenId,
        uint256[] calldata amounts
    ) external onlyRoles(FORCE_TRANSFER_ROLE) {
        _checkLengths(froms.length, tos.length);
        _checkLengths(froms.length, amounts.length);
        _checkCallerEnabled();
        for (uint256 i = 0; i < froms.length; ++i) {
            _force(froms[i], tos[i], tokenId, amounts[i]);
        }
    }

    /// @notice Sets an allowance. The maximum is never spent.
    function approve(address spender, uint256 tokenId, uint256 amount) public override whenNotPaused returns (bool) {
        if (amount != 0 && !_storage().entityRegistry.canApprove(msg.sender, spender, tokenId, amount)) {
            revert Token__ApprovalNotAllowed(msg.sender, spender, tokenId, amount);
        }
        return super.approve(spender, tokenId, amount);
    }

    /// @notice Lets `spender` move any of the caller's tokens, or stops it.
    function setOperator(address spender, bool approved) public override whenNotPaused returns (bool) {
        if (approved && !_storage().entityRegistry.canApprove(msg.sender, spender, 0, 0)) {
            revert Token__OperatorNotEnabled(spender);
        }
        return super.setOperator(spender, approved);
    }

    /// @notice Stops `amount` more of the account's balance from moving.
    function freezePartialTokens(address account, uint256 tokenId, uint256 amount)
        public
        onlyRoles(TOKEN_FREEZER_ROLE)
        whenNotPaused
    {
        TokenStorage storage $ = _storage();
        if (amount == 0) revert Token__ZeroAmount();
        if ($.isProtected[account]) revert Token__AddressProtected(account);
        uint256 frozen = frozenBalanceOf(account, tokenId) + amount;
        if (frozen > balanceOf(account, tokenId)) revert Token__InsufficientBalance();
        _record($.frozen[account][tokenId], frozen);
        emit TokensFrozen(account, tokenId, amount);
    }

    /// @notice `freezePartialTokens` for each account, in order.
    function batchFreezePartialTokens(address[] calldata accounts, uint256 tokenId, uint256[] calldata amounts)
        external
        onlyRoles(TOKEN_FREEZER_ROLE)
    {
        _checkLengths(accounts.length, amounts.length);
        for (uint256 i = 0; i < accounts.length; ++i) {
            freezePartialTokens(accounts[i], tokenId, amounts[i]);
        }
    }

    /// @notice Releases `amount` of the account's frozen balance.
    function unfreezePartialTokens(address account, uint256 tokenId, uint256 amount)
        public
        onlyRoles(TOKEN_FREEZER_ROLE)
    {
        _unfreeze(account, tokenId, amount);
    }

    /// @notice `unfreezePartialTokens` for each account, in order.
    function batchUnfreezePartialTokens(address[] calldata accounts, uint256 tokenId, uint256[] calldata amounts)
        external
        onlyRoles(TOKEN_FREEZER_ROLE)
    {
        _checkLengths(accounts.length, amounts.length);
        for (uint256 i = 0; i < accounts.length; ++i) {
            _unfreeze(accounts[i], tokenId, amounts[i]);
        }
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
    function frozenBalanceOf(address account, uint256 tokenId) public view returns (uint256) {
        return _storage().frozen[account][tokenId].latest();
    }

    /// @notice What was minted, less what was burned.
    function totalSupply(uint256 tokenId) public view returns (uint256) {
        return _storage().supplies[tokenId].latest();
    }

    /// @notice The balance at the end of a block.
    function balanceOfAt(address account, uint256 tokenId, uint256 blockNumber) public view returns (uint256) {
        return _valueAt(_storage().balances[account][tokenId], blockNumber);
    }

    /// @notice The frozen balance at the end of a block.
    function frozenBalanceOfAt(address account, uint256 tokenId, uint256 blockNumber) public view returns (uint256) {
        return _valueAt(_storage().frozen[account][tokenId], blockNumber);
    }

    /// @notice The balance that was not frozen at the end of a block.
    function availableBalanceOfAt(address account, uint256 tokenId, uint256 blockNumber)
        external
        view
        returns (uint256)
    {
        return balanceOfAt(account, tokenId, blockNumber) - frozenBalanceOfAt(account, tokenId, blockNumber);
    }

    /// @notice The supply at the end of a block.
    function totalSupplyAt(uint256 tokenId, uint256 blockNumber) external view returns (uint256) {
        return _valueAt(_storage().supplies[tokenId], blockNumber);
    }

    /// @notice Whether the address is safe from pushed transfers, freezing, forced transfers and burns.
    function isAddressProtected(address account) public view returns (bool) {
        return _storage().isProtected[account];
    }

    /// @notice The account that mints and burns.
    function bondRegistry() external view returns (address) {
        return _storage().bondRegistry;
    }

    /// @notice The contract that says which accounts are enabled.
    function entityRegistry() external view returns (IEntityRegistry) {
        return _storage().entityRegistry;
    }

    /// @notice The same as `TOKEN_VERSION`.
    function version() external pure returns (string memory) {
        return TOKEN_VERSION;
    }

    /// @notice True for ERC-165, ERC-6909 and the token's own two interfaces.
    function supportsInterface(bytes4 interfaceId) public view override returns (bool) {
        return interfaceId == FIRST_INTERFACE || interfaceId == SECOND_INTERFACE || super.supportsInterface(interfaceId);
    }

    /// @notice Whether this id is paused on its own, whatever `paused` says.
    function isTokenPaused(uint256 tokenId) external view returns (bool) {
        return _storage().pausedIds[tokenId];
    }

    function _update(address from, address to, uint256 tokenId, uint256 amount) internal override whenNotPaused {
        TokenStorage storage $ = _storage();
        super._update(from, to, tokenId, amount);
        if (from == address(0)) _record($.supplies[tokenId], totalSupply(tokenId) + amount);
        else _record($.balances[from][tokenId], balanceOf(from, tokenId));
        if (to == address(0)) _record($.supplies[tokenId], totalSupply(tokenId) - amount);
        else _record($.balances[to][tokenId], balanceOf(to, tokenId));
    }

    function _force(address from, address to, uint256 tokenId, uint256 amount) private {
        _seize(from, to, tokenId, amount);
        _transfer(from, to, tokenId, amount);
    }

    /// @dev Checks a forced transfer or a burn, and unfreezes as much as it needs.
    function _seize(address from, address to, uint256 tokenId, uint256 amount) private {
        if (amount == 0) revert Token__ZeroAmount();
        _checkReceiverEnabled(from, to, tokenId);
        if (from == address(0)) revert ERC6909InvalidSender(from);
        if (isAddressProtected(from)) revert Token__AddressProtected(from);
        if (isAddressProtected(to)) revert Token__ProtectedReceiverTransferNotAllowed(from, to, msg.sender, tokenId);
        uint256 balance = balanceOf(from, tokenId);
        if (amount > balance) revert Token__InsufficientBalance();
        uint256 free = balance - frozenBalanceOf(from, tokenId);
        if (amount > free) _unfreeze(from, tokenId, amount - free);
    }

    function _unfreeze(address account, uint256 tokenId, uint256 amount) private whenNotPaused {
        if (amount == 0) revert Token__ZeroAmount();
        uint256 frozen = frozenBalanceOf(account, tokenId);
        if (amount > frozen) revert Token__InsufficientBalance();
        _record(_storage().frozen[account][tokenId], frozen - amount);
        emit TokensUnfrozen(account, tokenId, amount);
    }

    function _protect(address account) private {
        if (account == address(0)) revert ZeroAddress();
        if (isAddressProtected(account)) revert Token__AddressAlreadyProtected(account);
        _storage().isProtected[account] = true;
        emit ProtectedAddressSet(account, true);
    }

    function _record(Checkpoints.Trace208 storage history, uint256 value) private {
        history.push(uint48(block.number), SafeCast.toUint208(value));
    }

    function _valueAt(Checkpoints.Trace208 storage history, uint256 blockNumber) private view returns (uint256) {
        if (blockNumber > block.number) revert Token__BlockInFuture(block.number, blockNumber);
        return history.upperLookup(uint48(blockNumber));
    }

    function _checkReceiverEnabled(address from, address to, uint256 tokenId) private view {
        if (to != address(0) && !_storage().entityRegistry.isAccountEnabled(to)) {
            revert Token__TransferNotAllowed(from, to, tokenId);
        }
    }

    function _checkCallerEnabled() private view {
        if (!_storage().entityRegistry.isAccountEnabled(msg.sender)) revert Token__CallerNotEnabled(msg.sender);
    }

    function _checkGrantable(uint256 roles) private pure {
        if (roles & ~ALL_ROLES != 0) revert InvalidRoles();
    }

    function _checkLengths(uint256 one, uint256 other) private pure {
        if (one != other) revert Token__InvalidArrayLength();
    }

    function _storage() private pure returns (TokenStorage storage $) {
        assembly {
            $.slot := STORAGE_LOCATION
        }
    }
}
