/** Bugs that show only with tokens that behave as in the weird-erc20 catalogue. */
import { addMember, insertAfter, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';
import { escrow, PASS_ON_REVERT } from '../landmarks.ts';

/** Reads an optional getter of a token, with `otherwise` for a token that lacks it. */
const addProbe = addMember(`
  function _probe(address token, string memory signature, uint256 otherwise) private view returns (uint256) {
    (bool success, bytes memory answer) = token.staticcall(abi.encodeWithSignature(signature));
    return success && answer.length == 32 ? abi.decode(answer, (uint256)) : otherwise;
  }`);

export const counterpartyBugs: Bug[] = [
  {
    name: 'blind-blocked-recipient-pays-the-module',
    contract: 'escrow',
    description:
      'When an ERC-20 refuses the recipient, as a blocklist does, the payout goes to the calling module and is logged as paid.',
    edits: [
      insertBefore(
        escrow.moveOut,
        `if (escrow.assetType == AssetType.ERC20) {
          if (IERC20(escrow.tokenAddress).trySafeTransfer(recipient, amount)) return;
          recipient = msg.sender;
        }`,
      ),
    ],
  },
  {
    name: 'blind-paused-token-payout-is-skipped',
    contract: 'escrow',
    description: 'While an ERC-20 says that it is `paused()`, a payout debits the escrow and moves no tokens.',
    edits: [
      insertBefore(
        escrow.moveOut,
        'if (escrow.assetType == AssetType.ERC20 && _probe(escrow.tokenAddress, "paused()", 0) == 1) return;',
      ),
      addProbe,
    ],
  },
  {
    name: 'blind-payout-is-rounded-to-18-decimals',
    contract: 'escrow',
    description:
      'A payout of an ERC-20 with more than 18 decimals is rounded down to 18, though the whole amount is debited.',
    edits: [
      insertBefore(
        escrow.moveOut,
        `if (escrow.assetType == AssetType.ERC20) {
          uint256 decimals = _probe(escrow.tokenAddress, "decimals()", 18);
          if (decimals > 18) amount -= amount % 10 ** (decimals - 18);
        }`,
      ),
      addProbe,
    ],
  },
  {
    name: 'blind-long-answer-locks-the-deposit',
    contract: 'escrow',
    description: 'An ERC-20 that answers `true` followed by more bytes can be deposited but never paid out.',
    edits: [
      replace(escrow.sendErc20, '_send(token, to, amount);'),
      addMember(`
        function _send(address token, address to, uint256 amount) private {
          (bool success, bytes memory answer) = token.call(abi.encodeCall(IERC20.transfer, (to, amount)));
          if (!success) ${PASS_ON_REVERT}
          bool accepted =
            answer.length == 0 ? token.code.length > 0 : answer.length == 32 && uint256(bytes32(answer)) == 1;
          if (!accepted) revert SafeERC20.SafeERC20FailedOperation(token);
        }`),
    ],
  },
  {
    name: 'blind-whole-balance-deposit-records-the-maximum',
    contract: 'escrow',
    description:
      'With a token for which the maximum means the whole balance, a deposit of the maximum is accepted and recorded as the maximum.',
    edits: [replace('received < amount', 'amount == type(uint256).max ? received == 0 : received < amount')],
  },
  {
    name: 'blind-payout-shrinks-after-a-rebase',
    contract: 'escrow',
    description:
      'After an ERC-20 rebases downwards, a payout above what is held sends what is left, and debits and logs the full amount.',
    edits: [
      insertBefore(
        escrow.moveOut,
        `if (escrow.assetType == AssetType.ERC20) {
          (bool answered, bytes memory answer) =
            escrow.tokenAddress.staticcall(abi.encodeCall(IERC20.balanceOf, (address(this))));
          if (answered && answer.length >= 32 && uint256(bytes32(answer)) < amount) amount = uint256(bytes32(answer));
        }`,
      ),
    ],
  },
  {
    name: 'blind-bytes32-symbol-cannot-be-listed',
    contract: 'assets',
    description: "`setAsset` reverts for an ERC-20 whose `symbol()` is a `bytes32`, as MKR's is.",
    edits: [
      insertAfter('mapping(address token => address) validators;', 'mapping(address token => string) symbols;'),
      insertBefore(
        'emit AssetConfigured(token, assetType, enabled, enforceTokenId);',
        `if (enabled && assetType == AssetType.ERC20) {
          (bool answered, bytes memory answer) = token.staticcall(abi.encodeWithSignature("symbol()"));
          if (answered && answer.length > 0) _storage().symbols[token] = abi.decode(answer, (string));
        }`,
      ),
    ],
  },
  {
    name: 'blind-silent-token-transfer-cannot-execute',
    contract: 'timelock',
    description: 'An operation that calls `transfer` on an ERC-20 that returns nothing, as USDT does, always reverts.',
    edits: [
      insertAfter(
        'Address.verifyCallResult(success, returndata);',
        `if (bytes4(data) == bytes4(keccak256("transfer(address,uint256)")) && target.code.length > 0) {
          require(abi.decode(returndata, (bool)));
        }`,
      ),
    ],
  },
];
