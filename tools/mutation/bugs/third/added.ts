/** Functions that the specification lacks, and that break one of its safety rules. */
import { addMember } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const addedBugs: Bug[] = [
  {
    name: 'third-adopt-escrow-of-other-type',
    contract: 'escrow',
    description:
      'adoptEscrow asks only that the caller is some module, so one of another type takes an escrow over and can claim it.',
    edits: [
      addMember(`
    event EscrowAdopted(uint256 indexed escrowId, address indexed previousModule, address indexed newModule);

    function adoptEscrow(uint256 escrowId) external nonReentrant {
        EscrowStorage storage $ = _storage();
        Escrow storage escrow = $.escrows[escrowId];
        if (escrow.amount == 0) revert EscrowManager__EscrowNotFound(escrowId);
        bytes32 moduleType = $.moduleTypes[msg.sender];
        if (!isAuthorizedModule(moduleType, msg.sender)) {
            revert EscrowManager__ModuleNotAuthorized(msg.sender, escrow.moduleType);
        }
        emit EscrowAdopted(escrowId, escrow.moduleAddress, msg.sender);
        $.activeEscrows[escrow.moduleAddress] -= 1;
        $.activeEscrows[msg.sender] += 1;
        escrow.moduleAddress = msg.sender;
        escrow.moduleType = moduleType;
    }`),
    ],
  },
  {
    name: 'third-sweep-to-many-checks-each-share',
    contract: 'escrow',
    description:
      'sweepToMany compares each share with a surplus read once, so two shares that each fit it together take reserved tokens.',
    edits: [
      addMember(`
    function sweepToMany(
        AssetType assetType,
        address token,
        uint256 tokenId,
        address[] calldata beneficiaries,
        uint256[] calldata amounts
    ) external onlyRoles(ADMIN) nonReentrant {
        _checkAsset(assetType, tokenId);
        if (beneficiaries.length != amounts.length) revert EscrowManager__InvalidSweepAmount();
        uint256 surplus = _surplus(assetType, token, tokenId);
        for (uint256 i = 0; i < amounts.length; ++i) {
            if (amounts[i] == 0) revert EscrowManager__InvalidSweepAmount();
            if (beneficiaries[i] == address(0)) revert EscrowManager__InvalidBeneficiary();
            if (amounts[i] > surplus) revert EscrowManager__SweepExceedsSurplus(amounts[i], surplus);
            _move(assetType, token, tokenId, amounts[i], address(this), beneficiaries[i]);
            emit Swept(assetType, token, tokenId, beneficiaries[i], amounts[i]);
        }
    }`),
    ],
  },
  {
    name: 'third-merge-ignores-token-id',
    contract: 'escrow',
    description:
      'mergeEscrows compares the tokens but not their ids, so merging escrows of two ids records more of one id than is held.',
    edits: [
      addMember(`
    error EscrowManager__NotMergeable();
    event EscrowsMerged(uint256 indexed sourceId, uint256 indexed targetId, uint256 amount);

    function mergeEscrows(uint256 sourceId, uint256 targetId) external nonReentrant {
        EscrowStorage storage $ = _storage();
        uint256 amount = $.escrows[sourceId].amount;
        Escrow storage source = _payableEscrow(sourceId, amount);
        Escrow storage target = _payableEscrow(targetId, 1);
        if (
            sourceId == targetId || source.depositor != target.depositor || source.tokenAddress != target.tokenAddress
                || source.assetType != target.assetType || source.assetType == AssetType.ERC721
        ) revert EscrowManager__NotMergeable();
        source.amount = 0;
        target.amount += amount;
        $.activeEscrows[source.moduleAddress] -= 1;
        emit EscrowsMerged(sourceId, targetId, amount);
    }`),
    ],
  },
  {
    name: 'third-top-up-without-reserve',
    contract: 'escrow',
    description: 'topUp raises an escrow but not the reserve, so what was added shows as surplus and can be swept.',
    edits: [
      addMember(`
    event EscrowToppedUp(uint256 indexed escrowId, uint256 amount);

    function topUp(uint256 escrowId, uint256 amount) external nonReentrant {
        Escrow storage escrow = _payableEscrow(escrowId, 1);
        if (amount == 0) revert EscrowManager__ZeroAmount();
        IAssetManager(_storage().assetManager).validateAsset(escrow.tokenAddress, escrow.tokenId, escrow.amount + amount);
        escrow.amount += amount;
        _collect(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, escrow.depositor);
        emit EscrowToppedUp(escrowId, amount);
    }`),
    ],
  },
  {
    name: 'third-migrator-approval',
    contract: 'escrow',
    description:
      'approveMigrator lets an ADMIN give out an ERC-20 allowance, with which the spender pulls reserved tokens from the escrow.',
    edits: [
      addMember(`
    event MigratorApproved(address indexed token, address indexed migrator, uint256 amount);

    function approveMigrator(address token, address migrator, uint256 amount) external onlyRoles(ADMIN) {
        if (migrator == address(0)) revert ZeroAddress();
        IERC20(token).forceApprove(migrator, amount);
        emit MigratorApproved(token, migrator, amount);
    }`),
    ],
  },
  {
    name: 'third-accept-own-handover',
    contract: 'escrow',
    description:
      'acceptOwnership takes a handover request for a nomination, so anyone who requests a handover can then make itself the owner.',
    edits: [
      addMember(`
    function acceptOwnership() external {
        if (block.timestamp > ownershipHandoverExpiresAt(msg.sender)) revert NoHandoverRequest();
        cancelOwnershipHandover();
        _setOwner(msg.sender);
    }`),
    ],
  },
  {
    name: 'third-postpone-revives-done',
    contract: 'timelock',
    description:
      'postpone accepts any known operation, so one that is done becomes pending again and runs a second time.',
    edits: [
      addMember(`
    event Postponed(bytes32 indexed id, uint256 readyAt);

    function postpone(bytes32 id, uint256 delay) external onlyRole(PROPOSER_ROLE) {
        if (!isOperation(id)) revert TimelockUnexpectedOperationState(id, _encodeStateBitmap(OperationState.Waiting));
        uint256 readyAt = block.timestamp + delay;
        if (delay < getMinDelay() || readyAt < getTimestamp(id)) revert TimelockInsufficientDelay(delay, getMinDelay());
        _getTimelockControllerStorage()._timestamps[id] = readyAt;
        emit Postponed(id, readyAt);
    }`),
    ],
  },
  {
    name: 'third-proposer-batch-calls-self',
    contract: 'timelock',
    description:
      'batch uses call in place of delegatecall, so a proposer acts as the timelock and changes the delay or roles at once.',
    edits: [
      addMember(`
    function batch(bytes[] calldata calls) external onlyRole(PROPOSER_ROLE) returns (bytes[] memory results) {
        results = new bytes[](calls.length);
        for (uint256 i = 0; i < calls.length; ++i) {
            results[i] = Address.functionCall(address(this), calls[i]);
        }
    }`),
    ],
  },
  {
    name: 'third-rotate-role-not-held',
    contract: 'timelock',
    description:
      'rotateKey checks that the caller is an executor, not that it holds the role passed on, so an executor can give out the admin role.',
    edits: [
      addMember(`
    function rotateKey(bytes32 role, address newKey) external onlyRole(EXECUTOR_ROLE) {
        if (newKey == address(0) || newKey == _msgSender()) revert AccessControlBadConfirmation();
        _revokeRole(role, _msgSender());
        _grantRole(role, newKey);
    }`),
    ],
  },
  {
    name: 'third-try-execute-skips-predecessor',
    contract: 'timelock',
    description: 'executeIfReady checks only the time, so it runs an operation whose predecessor is not done.',
    edits: [
      addMember(`
    function executeIfReady(address target, uint256 value, bytes calldata payload, bytes32 predecessor, bytes32 salt)
        external
        onlyRoleOrOpenRole(EXECUTOR_ROLE)
        returns (bool executed)
    {
        bytes32 id = hashOperation(target, value, payload, predecessor, salt);
        if (!isOperationReady(id)) return false;
        _execute(target, value, payload);
        emit CallExecuted(id, 0, target, value, payload);
        _afterCall(id);
        return true;
    }`),
    ],
  },
  {
    name: 'third-id-list-without-role',
    contract: 'assets',
    description: 'setAssetTokenIds has no role check, so anyone changes the allowed ids of a token that enforces them.',
    edits: [
      addMember(`
    function setAssetTokenIds(address token, uint256[] calldata tokenIds, bool enabled) external {
        AssetStorage storage $ = _storage();
        Listing storage listing = $.listings[token];
        if (!listing.enabled) revert AssetManager__AssetNotSupported(token, 0);
        if (!listing.enforceTokenId) revert AssetManager__TokenIdAllowlistDisabled(token);
        for (uint256 i = 0; i < tokenIds.length; ++i) {
            $.allowedIds[token][tokenIds[i]] = enabled;
            emit AssetTokenIdConfigured(token, tokenIds[i], enabled);
        }
    }`),
    ],
  },
  {
    name: 'third-wallet-recovery-ignores-protection',
    contract: 'bond',
    description:
      'recoverWallet does not check that the lost wallet is unprotected, so the forced-transfer role empties the protected escrow.',
    edits: [
      addMember(`
    function recoverWallet(address lost, address replacement, uint256 tokenId) external onlyRoles(FORCE_TRANSFER_ROLE) {
        _checkCallerEnabled();
        _checkReceiverEnabled(lost, replacement, tokenId);
        if (isAddressProtected(replacement)) revert Token__AddressProtected(replacement);
        uint256 balance = balanceOf(lost, tokenId);
        if (balance == 0) revert Token__ZeroAmount();
        uint256 frozen = frozenBalanceOf(lost, tokenId);
        if (frozen != 0) _unfreeze(lost, tokenId, frozen);
        _transfer(lost, replacement, tokenId, balance);
    }`),
    ],
  },
];
