/** Extra functions and base contracts that break the specification's rules of power or accounting. */
import { addMember, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const addedBugs: Bug[] = [
  {
    name: 'unseen-merge-ignores-token-id',
    contract: 'escrow',
    description: '`mergeEscrows` does not compare token ids, so an amount of one id becomes a claim on another.',
    edits: [
      addMember(`
    event EscrowsMerged(uint256 indexed sourceId, uint256 indexed targetId, uint256 amount);
    error EscrowManager__IncompatibleEscrows();

    function mergeEscrows(uint256 sourceId, uint256 targetId) external nonReentrant {
        EscrowStorage storage $ = _storage();
        uint256 amount = $.escrows[sourceId].amount;
        Escrow storage source = _payableEscrow(sourceId, amount);
        Escrow storage target = _payableEscrow(targetId, 1);
        if (
            sourceId == targetId || source.depositor != target.depositor || source.assetType != target.assetType
                || source.tokenAddress != target.tokenAddress || source.assetType == AssetType.ERC721
        ) revert EscrowManager__IncompatibleEscrows();
        source.amount = 0;
        target.amount += amount;
        $.activeEscrows[source.moduleAddress] -= 1;
        emit EscrowsMerged(sourceId, targetId, amount);
    }`),
    ],
  },
  {
    name: 'unseen-top-up-revives-uncounted',
    contract: 'escrow',
    description:
      '`topUp` refills an emptied escrow without counting it as active, so its creator can be deactivated and its last payout panics.',
    edits: [
      addMember(`
    event ToppedUp(uint256 indexed escrowId, uint256 amount);

    function topUp(uint256 escrowId, uint256 amount) external nonReentrant {
        EscrowStorage storage $ = _storage();
        Escrow storage escrow = $.escrows[escrowId];
        if (escrow.depositor == address(0)) revert EscrowManager__EscrowNotFound(escrowId);
        if (!isAuthorizedModule(escrow.moduleType, msg.sender)) {
            revert EscrowManager__ModuleNotAuthorized(msg.sender, escrow.moduleType);
        }
        if (amount == 0) revert EscrowManager__ZeroAmount();
        IAssetManager($.assetManager).validateAsset(escrow.tokenAddress, escrow.tokenId, amount);
        escrow.amount += amount;
        $.reserved[_assetKey(escrow.assetType, escrow.tokenAddress, escrow.tokenId)] += amount;
        _collect(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, escrow.depositor);
        emit ToppedUp(escrowId, amount);
    }`),
    ],
  },
  {
    name: 'unseen-split-sweep-reuses-surplus',
    contract: 'escrow',
    description:
      '`sweepSplit` checks each share against a surplus that it reads once, so the shares together take reserved tokens.',
    edits: [
      addMember(`
    struct Share {
        address beneficiary;
        uint256 amount;
    }

    function sweepSplit(AssetType assetType, address token, uint256 tokenId, Share[] calldata shares)
        external
        onlyRoles(ADMIN)
        nonReentrant
    {
        _checkAsset(assetType, tokenId);
        uint256 surplus = _surplus(assetType, token, tokenId);
        for (uint256 i = 0; i < shares.length; ++i) {
            Share calldata share = shares[i];
            if (share.amount == 0) revert EscrowManager__InvalidSweepAmount();
            if (share.beneficiary == address(0)) revert EscrowManager__InvalidBeneficiary();
            if (share.amount > surplus) revert EscrowManager__SweepExceedsSurplus(share.amount, surplus);
            _move(assetType, token, tokenId, share.amount, address(this), share.beneficiary);
            emit Swept(assetType, token, tokenId, share.beneficiary, share.amount);
        }
    }`),
    ],
  },
  {
    name: 'unseen-surplus-approval-outlives-surplus',
    contract: 'escrow',
    description:
      '`approveSurplus` caps an allowance at the surplus of the moment, so an ADMIN can sweep that surplus and the spender still takes escrowed tokens.',
    edits: [
      addMember(`
    event SurplusApproved(address indexed token, address indexed spender, uint256 amount);

    function approveSurplus(address token, address spender, uint256 amount) external onlyRoles(ADMIN) nonReentrant {
        uint256 surplus = _surplus(AssetType.ERC20, token, 0);
        if (amount > surplus) revert EscrowManager__SweepExceedsSurplus(amount, surplus);
        IERC20(token).forceApprove(spender, amount);
        emit SurplusApproved(token, spender, amount);
    }`),
    ],
  },
  {
    name: 'unseen-postpone-revives-done',
    contract: 'timelock',
    description:
      '`postpone` accepts any known operation, so a proposer can make a done one pending and have it run again.',
    edits: [
      addMember(`
    event Postponed(bytes32 indexed id, uint256 readyAt);

    function postpone(bytes32 id, uint256 delay) external onlyRole(PROPOSER_ROLE) {
        if (!isOperation(id)) revert TimelockUnexpectedOperationState(id, _encodeStateBitmap(OperationState.Waiting));
        uint256 readyAt = block.timestamp + delay;
        if (delay < getMinDelay() || readyAt <= getTimestamp(id)) revert TimelockInsufficientDelay(delay, getMinDelay());
        _getTimelockControllerStorage()._timestamps[id] = readyAt;
        emit Postponed(id, readyAt);
    }`),
    ],
  },
  {
    name: 'unseen-amend-keeps-ready-time',
    contract: 'timelock',
    description:
      '`amend` swaps a pending operation for a new call and keeps its ready time, so the new call serves none of the delay.',
    edits: [
      addMember(`
    function amend(bytes32 oldId, address target, uint256 value, bytes calldata data, bytes32 predecessor, bytes32 salt)
        external
        onlyRole(PROPOSER_ROLE)
    {
        uint256 readyAt = getTimestamp(oldId);
        cancel(oldId);
        schedule(target, value, data, predecessor, salt, getMinDelay());
        _getTimelockControllerStorage()._timestamps[hashOperation(target, value, data, predecessor, salt)] = readyAt;
    }`),
    ],
  },
  {
    name: 'unseen-inherited-guardian-setup-is-open',
    contract: 'timelock',
    description:
      'A guardian base contract has a reinitializer with no access check, so its first caller names a canceller.',
    edits: [
      replace(
        'contract TimelockControllerUpgradeable is Initializable, AccessControlUpgradeable,',
        `abstract contract Guarded is AccessControlUpgradeable {
    error GuardianHasNoCode(address guardian);

    function initializeGuardian(address guardian) external reinitializer(2) {
        if (guardian.code.length == 0) revert GuardianHasNoCode(guardian);
        _grantRole(keccak256("CANCELLER_ROLE"), guardian);
    }
}

contract TimelockControllerUpgradeable is Initializable, AccessControlUpgradeable, Guarded,`,
      ),
    ],
  },
  {
    name: 'unseen-wallet-recovery-ignores-protection',
    contract: 'bond',
    description:
      "`recoverWallet` checks protection on the new wallet only, so the forced-transfer role can take the escrow's bonds.",
    edits: [
      addMember(`
    event WalletRecovered(address indexed lostWallet, address indexed newWallet, uint256 indexed tokenId);

    function recoverWallet(address lostWallet, address newWallet, uint256 tokenId)
        external
        onlyRoles(FORCE_TRANSFER_ROLE)
    {
        _checkCallerEnabled();
        _checkReceiverEnabled(lostWallet, newWallet, tokenId);
        if (isAddressProtected(newWallet)) revert Token__AddressProtected(newWallet);
        uint256 balance = balanceOf(lostWallet, tokenId);
        if (balance == 0) revert Token__ZeroAmount();
        uint256 frozen = frozenBalanceOf(lostWallet, tokenId);
        if (frozen != 0) _unfreeze(lostWallet, tokenId, frozen);
        _transfer(lostWallet, newWallet, tokenId, balance);
        emit WalletRecovered(lostWallet, newWallet, tokenId);
    }`),
    ],
  },
];
