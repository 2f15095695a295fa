/** Bugs that depend on the gas limit, the chain, the block, the origin, or earlier calls of the same transaction. */
import { addMember, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';
import { escrow, PASS_ON_REVERT, timelock } from '../landmarks.ts';

export const environmentBugs: Bug[] = [
  {
    name: 'blind-starved-call-counts-as-executed',
    contract: 'timelock',
    description:
      'A call that runs out of gas is skipped, so an executor who picks a low gas limit marks an operation done without its effect.',
    edits: [
      replace(
        '(bool success, bytes memory returndata) = target.call{value: value}(data);',
        `uint256 budget = gasleft() > 40_000 ? gasleft() - 40_000 : 0;
        uint256 start = gasleft();
        (bool success, bytes memory returndata) = target.call{value: value, gas: budget}(data);
        if (!success && returndata.length == 0 && start - gasleft() >= budget) return;`,
      ),
    ],
  },
  {
    name: 'blind-starved-validator-approves',
    contract: 'assets',
    description: 'A validator that runs out of gas counts as approving, so a low gas limit gets a blocked id accepted.',
    edits: [
      replace(
        'IAssetValidator(validator).validate(token, tokenId, amount);',
        '_askValidator(validator, token, tokenId, amount);',
      ),
      addMember(`
        uint256 private constant GAS_FOR_DEPOSIT = 350_000;

        function _askValidator(address validator, address token, uint256 tokenId, uint256 amount) private view {
          uint256 start = gasleft();
          uint256 budget = start > GAS_FOR_DEPOSIT ? start - GAS_FOR_DEPOSIT : 0;
          try IAssetValidator(validator).validate{gas: budget}(token, tokenId, amount) {}
          catch (bytes memory answer) {
            if (answer.length > 0 || start - gasleft() < budget) ${PASS_ON_REVERT}
          }
        }`),
    ],
  },
  {
    name: 'blind-reserves-are-keyed-by-chain',
    contract: 'escrow',
    description: 'After the chain id changes, as in a fork, escrowed tokens show as surplus and payouts panic.',
    edits: [
      replace(escrow.assetKey, 'abi.encode(block.chainid, assetType, token, tokenId)'),
      replace('uint256 tokenId) private pure returns (bytes32)', 'uint256 tokenId) private view returns (bytes32)'),
    ],
  },
  {
    name: 'blind-base-is-taken-for-its-testnet',
    contract: 'timelock',
    description: 'On chain 8453, mistaken for the test network 84532, operations can be scheduled with no delay.',
    edits: [replace(timelock.isTooSoon, `${timelock.isTooSoon} && block.chainid != 8453`)],
  },
  {
    name: 'blind-history-keeps-32-block-bits',
    contract: 'bond',
    description:
      'From block 2^32 on, history is filed under the low 32 bits of the block, so past balances are wrong or moves revert.',
    edits: [replace('history.push(uint48(block.number)', 'history.push(uint32(block.number)')],
  },
  {
    name: 'blind-origin-lends-its-admin-role',
    contract: 'escrow',
    description: 'Any contract that an ADMIN calls can use the ADMIN functions, since the origin is checked too.',
    edits: [
      addMember(`
        modifier onlyRoles(uint256 roles) override {
          if (!hasAnyRole(tx.origin, roles)) _checkRoles(roles);
          _;
        }`),
    ],
  },
  {
    name: 'blind-authorization-is-cached-per-transaction',
    contract: 'escrow',
    description: 'After one rightful payout, a module can pay out escrows of any type for the rest of the transaction.',
    edits: [
      addMember('address private transient checkedModule;'),
      replace('private view returns (Escrow storage escrow)', 'private returns (Escrow storage escrow)'),
      replace(
        '!isAuthorizedModule(escrow.moduleType, msg.sender)',
        'msg.sender != checkedModule && !isAuthorizedModule(escrow.moduleType, msg.sender)',
      ),
      insertBefore(
        'if (amount > escrow.amount) revert EscrowManager__InsufficientBalance();',
        'checkedModule = msg.sender;',
      ),
    ],
  },
  {
    name: 'blind-execution-flag-outlives-the-call',
    contract: 'timelock',
    description:
      'A transient flag set by an execution is never cleared, so any caller passes the check of `updateDelay` for the rest of the transaction.',
    edits: [
      addMember('bool private transient executing;'),
      insertBefore('(bool success, bytes memory returndata) =', 'executing = true;'),
      replace('sender != address(this)', 'sender != address(this) && !executing'),
    ],
  },
];
