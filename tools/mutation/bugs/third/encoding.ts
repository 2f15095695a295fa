/** Bugs in the encoding of calldata, payloads, answers and storage keys. */
import { addMember, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const encodingBugs: Bug[] = [
  {
    name: 'third-batch-id-from-raw-calldata',
    contract: 'timelock',
    description:
      'executeBatch hashes its raw calldata to save gas, so a call with trailing bytes does not find its ready operation.',
    edits: [
      replace(
        /bytes32 id = hashOperationBatch\(targets, values, payloads, predecessor, salt\);(\s+_beforeCall)/,
        'bytes32 id = keccak256(msg.data[4:]);$1',
      ),
    ],
  },
  {
    name: 'third-selector-slice-of-short-payload',
    contract: 'timelock',
    description:
      'A guard against re-initialization slices four bytes off every non-empty payload, so an operation with one to three bytes cannot be executed.',
    edits: [
      insertBefore(
        '(bool success, bytes memory returndata) = target.call{value: value}(data);',
        `if (data.length != 0 && bytes4(data[:4]) == this.initialize.selector && target == address(this)) {
            revert InvalidInitialization();
        }`,
      ),
    ],
  },
  {
    name: 'third-revert-data-cut-short',
    contract: 'timelock',
    description:
      'A guard against return bombs keeps only 128 bytes, so a longer revert of the target, such as an error with four arguments, comes out cut.',
    edits: [
      insertBefore(
        'Address.verifyCallResult(success, returndata);',
        `if (returndata.length > 128) {
            assembly ("memory-safe") {
                mstore(returndata, 128)
            }
        }`,
      ),
    ],
  },
  {
    name: 'third-erc20-answer-exactly-one-word',
    contract: 'escrow',
    description:
      'An ERC-20 payout accepts only an empty answer or one of exactly 32 bytes, so a token that pads its true can be deposited but not paid out.',
    edits: [
      replace('IERC20(token).safeTransfer(to, amount);', '_send(token, to, amount);'),
      addMember(`
    function _send(address token, address to, uint256 amount) private {
        (bool success, bytes memory answer) = token.call(abi.encodeCall(IERC20.transfer, (to, amount)));
        if (!success) {
            assembly ("memory-safe") {
                revert(add(answer, 32), mload(answer))
            }
        }
        bool moved = answer.length == 0 ? token.code.length != 0 : answer.length == 32 && uint256(bytes32(answer)) == 1;
        if (!moved) revert SafeERC20.SafeERC20FailedOperation(token);
    }`),
    ],
  },
  {
    name: 'third-erc6909-silence-is-success',
    contract: 'escrow',
    description:
      'An ERC-6909 move borrows the ERC-20 rule that no answer is success, so a token that returns nothing passes where it should give an empty revert.',
    edits: [
      replace(
        'bool moved = IERC6909(token).transferFrom(from, to, tokenId, amount);',
        `(bool success, bytes memory answer) = token.call(abi.encodeCall(IERC6909.transferFrom, (from, to, tokenId, amount)));
            if (!success) {
                assembly ("memory-safe") {
                    revert(add(answer, 32), mload(answer))
                }
            }
            bool moved = answer.length == 0 || abi.decode(answer, (bool));`,
      ),
    ],
  },
  {
    name: 'third-asset-key-packed-in-a-word',
    contract: 'escrow',
    description:
      'The reserve key keeps only the low 88 bits of the id, so ids that differ only in their high bits share a reserve and report a wrong surplus.',
    edits: [
      replace(
        'return keccak256(abi.encode(assetType, token, tokenId));',
        'return bytes32(abi.encodePacked(uint8(assetType), token, uint88(tokenId)));',
      ),
    ],
  },
  {
    name: 'third-erc1155-data-is-encoded-empty',
    contract: 'escrow',
    description:
      'ERC-1155 moves pass abi.encode("") as their data, so a receiver gets 64 bytes where it should get none, and one that checks its data refuses.',
    edits: [
      replace(
        'safeTransferFrom(from, to, tokenId, amount, "");',
        'safeTransferFrom(from, to, tokenId, amount, abi.encode(""));',
      ),
    ],
  },
];
