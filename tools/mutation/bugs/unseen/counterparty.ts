/** Specified functions that misbehave only with a token, receiver or validator that has some real-world habit. */
import { addMember, insertAfter, insertBefore, remove, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const counterpartyBugs: Bug[] = [
  {
    name: 'unseen-high-decimals-lose-dust',
    contract: 'escrow',
    description:
      'For an ERC-20 with more than 18 decimals, a payout is rounded down to 18 while the books fall in full.',
    edits: [
      insertAfter(
        'if (escrow.amount == 0) $.activeEscrows[escrow.moduleAddress] -= 1;',
        'if (escrow.assetType == AssetType.ERC20) amount -= amount % _granularity(escrow.tokenAddress);',
      ),
      addMember(`
    function _granularity(address token) private view returns (uint256) {
        (bool success, bytes memory answer) = token.staticcall{gas: 30_000}(abi.encodeWithSignature("decimals()"));
        if (!success || answer.length != 32) return 1;
        uint256 decimals = abi.decode(answer, (uint256));
        return decimals > 18 && decimals <= 36 ? 10 ** (decimals - 18) : 1;
    }`),
    ],
  },
  {
    name: 'unseen-share-rounding-is-forgiven',
    contract: 'escrow',
    description:
      'An ERC-20 deposit that arrives up to two wei short, as stETH does, is credited in full if it is above 1,000 wei.',
    edits: [
      replace(
        'if (received < amount) revert',
        `uint256 tolerance = assetType == AssetType.ERC20 && amount > 1_000 ? 2 : 0;
        if (received < amount - tolerance) revert`,
      ),
    ],
  },
  {
    name: 'unseen-payout-capped-after-rebase',
    contract: 'escrow',
    description:
      'After an ERC-20 rebases down, a payout sends only what the escrow holds, but debits and logs the whole amount.',
    edits: [
      insertAfter(
        'if (escrow.amount == 0) $.activeEscrows[escrow.moduleAddress] -= 1;',
        `if (escrow.assetType == AssetType.ERC20) {
            uint256 held = _held(AssetType.ERC20, escrow.tokenAddress, 0);
            if (held != 0 && held < amount) amount = held;
        }`,
      ),
    ],
  },
  {
    name: 'unseen-module-deactivated-mid-deposit',
    contract: 'escrow',
    description:
      "The creator's active count grows only after the tokens arrive, so a transfer hook with ADMIN can deactivate a module that then owns a live escrow.",
    edits: [
      remove('$.activeEscrows[msg.sender] += 1;'),
      insertAfter(
        '_collect(assetType, tokenAddress, tokenId, amount, depositor);',
        '$.activeEscrows[msg.sender] += 1;',
      ),
    ],
  },
  {
    name: 'unseen-forwarding-receiver-is-refused',
    contract: 'escrow',
    description:
      'An ERC-721 payout insists that the recipient owns the token afterwards, so a receiver that passes it on in its hook can never be paid.',
    edits: [
      insertAfter(
        'IERC721(token).safeTransferFrom(from, to, tokenId);',
        'if (to != address(this) && IERC721(token).ownerOf(tokenId) != to) revert EscrowManager__TokensTransferFailed();',
      ),
    ],
  },
  {
    name: 'unseen-false-from-transfer-blocks-operation',
    contract: 'timelock',
    description:
      'An operation that calls `transfer` fails if the token answers `false`, so a token that does so on success, as Tether Gold does, is stuck.',
    edits: [
      insertBefore(
        'Address.verifyCallResult(success, returndata);',
        `if (success && data.length == 68 && bytes4(data) == 0xa9059cbb && returndata.length == 32) {
            if (abi.decode(returndata, (uint256)) == 0) Address.verifyCallResult(false, "");
        }`,
      ),
    ],
  },
  {
    name: 'unseen-payment-gas-is-capped',
    contract: 'timelock',
    description:
      'A plain ether payment forwards only 50,000 gas, so a receiver that keeps books on receipt cannot be paid.',
    edits: [
      replace(
        'target.call{value: value}(data);',
        'target.call{value: value, gas: value != 0 && data.length == 0 ? 50_000 : gasleft()}(data);',
      ),
    ],
  },
  {
    name: 'unseen-panicking-validator-approves',
    contract: 'assets',
    description:
      'A validator that refuses by a failed assertion or an underflow is taken to be broken, and the asset passes.',
    edits: [
      replace(
        'if (validator != address(0)) IAssetValidator(validator).validate(token, tokenId, amount);',
        `if (validator != address(0)) {
            try IAssetValidator(validator).validate(token, tokenId, amount) {}
            catch Panic(uint256) {}
            catch (bytes memory reason) {
                assembly ("memory-safe") {
                    revert(add(reason, 32), mload(reason))
                }
            }
        }`,
      ),
    ],
  },
];
