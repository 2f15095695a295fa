/** Bugs that take an unusual token, an unusual receiver or re-entrancy. */
import { addMember, insertAfter, insertBefore, remove, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

const PAYOUT = '_move(escrow.assetType, escrow.tokenAddress, escrow.tokenId, amount, address(this), recipient);';
const RELEASE = '$.reserved[_assetKey(escrow.assetType, escrow.tokenAddress, escrow.tokenId)] -= amount;';

export const counterpartyBugs: Bug[] = [
  {
    name: 'third-surplus-covers-transfer-fee',
    contract: 'escrow',
    description:
      'A short deposit is accepted if the balance still covers the reserve, so an earlier donation pays the fee of a fee-on-transfer token.',
    edits: [
      replace(
        'if (received < amount) revert',
        'if (received < amount && heldBefore + received < _storage().reserved[_assetKey(assetType, token, tokenId)]) revert',
      ),
    ],
  },
  {
    name: 'third-payout-capped-at-balance',
    contract: 'escrow',
    description:
      'An ERC-20 payout is capped at the balance, so after a negative rebase it pays less than it logs where it should revert.',
    edits: [
      insertBefore(
        PAYOUT,
        `if (escrow.assetType == AssetType.ERC20) {
            uint256 held = _held(AssetType.ERC20, escrow.tokenAddress, 0);
            if (held < amount) amount = held;
        }`,
      ),
    ],
  },
  {
    name: 'third-blocked-beneficiary-refunds-depositor',
    contract: 'escrow',
    description:
      'An ERC-20 payout that fails goes to the depositor instead, so a claim for a blocklisted beneficiary succeeds and logs a payment never made.',
    edits: [
      insertBefore(
        PAYOUT,
        `if (escrow.assetType == AssetType.ERC20 && recipient != escrow.depositor) {
            if (IERC20(escrow.tokenAddress).trySafeTransfer(recipient, amount)) return;
            recipient = escrow.depositor;
        }`,
      ),
    ],
  },
  {
    name: 'third-reserve-released-after-hook',
    contract: 'escrow',
    description:
      "The reserve falls only after the tokens have moved, so getSweepableAmount understates a surplus when read from the receiver's hook.",
    edits: [remove(RELEASE), insertAfter(PAYOUT, RELEASE)],
  },
  {
    name: 'third-lock-per-escrow',
    contract: 'escrow',
    description:
      "claim locks only its own escrow, so a module that is paid by it can re-enter from the token's hook to pay out another one.",
    edits: [
      replace(
        'function claim(uint256 escrowId, uint256 amount, address beneficiary) external nonReentrant {',
        'function claim(uint256 escrowId, uint256 amount, address beneficiary) external nonReadReentrant locks(escrowId) {',
      ),
      replace(
        'function withdraw(uint256 escrowId, uint256 amount) external nonReentrant {',
        'function withdraw(uint256 escrowId, uint256 amount) external nonReentrant locks(escrowId) {',
      ),
      insertAfter('mapping(bytes32 assetKey => uint256) reserved;', 'mapping(uint256 escrowId => bool) busy;'),
      addMember(`
    modifier locks(uint256 escrowId) {
        if (_storage().busy[escrowId]) revert Reentrancy();
        _storage().busy[escrowId] = true;
        _;
        _storage().busy[escrowId] = false;
    }`),
    ],
  },
  {
    name: 'third-dust-assumes-decimals',
    contract: 'escrow',
    description:
      'The ERC-20 surplus is rounded down to 18 decimals, so a small surplus of a token with more decimals shows as 0 and cannot be swept.',
    edits: [
      replace(
        'return held > reserved ? held - reserved : 0;',
        `uint256 surplus = held > reserved ? held - reserved : 0;
        if (assetType == AssetType.ERC20) {
            (bool success, bytes memory answer) = token.staticcall(abi.encodeWithSignature("decimals()"));
            uint256 decimals = success && answer.length == 32 ? abi.decode(answer, (uint256)) : 18;
            if (decimals > 18) surplus -= surplus % 10 ** (decimals - 18);
        }
        return surplus;`,
      ),
    ],
  },
  {
    name: 'third-done-before-the-call',
    contract: 'timelock',
    description:
      'execute marks an operation done before its call, so a target that re-enters sees it done and can run its successor early.',
    edits: [
      replace(
        /(_execute\(target, value, payload\);\s+emit CallExecuted\(id, 0, target, value, payload\);)\s+_afterCall\(id\);/,
        '_afterCall(id);\n$1',
      ),
    ],
  },
  {
    name: 'third-false-from-transfer-reverts',
    contract: 'timelock',
    description:
      'The timelock reverts when a call of transfer answers false, so an operation on a token that fails softly never becomes done.',
    edits: [
      insertAfter(
        'Address.verifyCallResult(success, returndata);',
        `if (bytes4(data) == 0xa9059cbb && returndata.length == 32 && bytes32(returndata) == 0) {
            Address.verifyCallResult(false, "");
        }`,
      ),
    ],
  },
];
