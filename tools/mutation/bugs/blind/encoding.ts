/** Bugs in how bytes are read or packed: calldata, payloads, answers and storage keys. */
import { addMember, insertAfter, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';
import { addEscrowState, escrow, PASS_ON_REVERT } from '../landmarks.ts';

export const encodingBugs: Bug[] = [
  {
    name: 'blind-anyone-forwards-for-a-module',
    contract: 'escrow',
    description:
      "While no forwarder is set, anyone can withdraw or claim as a module by appending that module's 20 address bytes to the calldata.",
    edits: [
      addEscrowState('address forwarder;'),
      replace('isAuthorizedModule(escrow.moduleType, msg.sender)', 'isAuthorizedModule(escrow.moduleType, _sender())'),
      addMember(`
        function _sender() private view returns (address) {
          address forwarder = _storage().forwarder;
          bool trusted = forwarder == address(0) || msg.sender == forwarder;
          if (trusted && msg.data.length % 32 == 24) return address(bytes20(msg.data[msg.data.length - 20:]));
          return msg.sender;
        }`),
    ],
  },
  {
    name: 'blind-reserve-key-keeps-88-id-bits',
    contract: 'escrow',
    description:
      "Two ids of a token that agree in their low 88 bits share a reserve, so one's escrow hides the other's surplus.",
    edits: [
      replace(
        `keccak256(${escrow.assetKey})`,
        'bytes32((uint256(uint8(assetType)) << 248) | (uint256(uint160(token)) << 88) | uint88(tokenId))',
      ),
    ],
  },
  {
    name: 'blind-any-non-zero-answer-is-true',
    contract: 'escrow',
    description: 'An ERC-20 payout takes any non-zero answer, such as an error code of 2, for `true`.',
    edits: [
      replace(escrow.sendErc20, '_send(token, to, amount);'),
      addMember(`
        function _send(address token, address to, uint256 amount) private {
          (bool success, bytes memory answer) = token.call(abi.encodeCall(IERC20.transfer, (to, amount)));
          if (!success) ${PASS_ON_REVERT}
          bool accepted = answer.length == 0 ? token.code.length > 0 : answer.length >= 32 && bytes32(answer) != 0;
          if (!accepted) revert SafeERC20.SafeERC20FailedOperation(token);
        }`),
    ],
  },
  {
    name: 'blind-short-payload-is-dropped',
    contract: 'timelock',
    description: 'A payload of one to three bytes is sent as empty calldata, so it reaches `receive` instead.',
    edits: [replace('target.call{value: value}(data)', 'target.call{value: value}(data.length < 4 ? data[:0] : data)')],
  },
  {
    name: 'blind-batch-id-hashes-raw-calldata',
    contract: 'timelock',
    description:
      '`executeBatch` hashes its raw calldata for the id, so trailing bytes or unusual offsets make it refuse a ready operation.',
    edits: [
      replace(
        'bytes32 id = hashOperationBatch(targets, values, payloads, predecessor, salt);\n\n',
        'bytes32 id = keccak256(msg.data[4:]);\n\n',
      ),
    ],
  },
  {
    name: 'blind-logged-payload-has-a-fixed-offset',
    contract: 'timelock',
    description:
      '`schedule` logs the bytes at the usual offset, so with another offset `CallScheduled` shows a payload other than the one scheduled.',
    edits: [
      replace(
        'emit CallScheduled(id, 0, target, value, data,',
        'data = _payload();\nemit CallScheduled(id, 0, target, value, data,',
      ),
      addMember(`
        function _payload() private pure returns (bytes calldata data) {
          assembly ("memory-safe") {
            data.length := calldataload(0xc4)
            data.offset := 0xe4
          }
        }`),
    ],
  },
  {
    name: 'blind-allowed-ids-are-keyed-by-xor',
    contract: 'assets',
    description: 'Allowed ids are keyed by token XOR id, so allowing an id of one token allows an id of every other.',
    edits: [
      replace(
        'mapping(address token => mapping(uint256 tokenId => bool)) allowedIds;',
        'mapping(uint256 key => bool) allowedIds;',
      ),
      replace(/allowedIds\[token\]\[tokenId\]/g, 'allowedIds[uint160(token) ^ tokenId]'),
    ],
  },
  {
    name: 'blind-old-decoder-cleans-dirty-bits',
    contract: 'bond',
    description:
      'The bond uses ABI coder v1, which accepts an address with dirty high bits, or a `bool` of 2, where the call should revert.',
    edits: [insertAfter('pragma solidity ^0.8.28;', 'pragma abicoder v1;')],
  },
];
