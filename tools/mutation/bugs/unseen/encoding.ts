/** Specified functions that misbehave only for unusual calldata, payloads, return data or colliding keys. */
import { addMember, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const encodingBugs: Bug[] = [
  {
    name: 'unseen-asset-key-keeps-88-bits-of-id',
    contract: 'escrow',
    description: 'The asset key is packed into one word, so token ids that agree in their low 88 bits share a reserve.',
    edits: [
      replace(
        'return keccak256(abi.encode(assetType, token, tokenId));',
        'return bytes32(abi.encodePacked(assetType, token, uint88(tokenId)));',
      ),
    ],
  },
  {
    name: 'unseen-any-module-is-a-forwarder',
    contract: 'escrow',
    description:
      'Payouts trust an ERC-2771 suffix from any registered module, which can thus act as a module of another type.',
    edits: [
      replace(
        'if (!isAuthorizedModule(escrow.moduleType, msg.sender)) {',
        'if (!isAuthorizedModule(escrow.moduleType, _actingModule())) {',
      ),
      addMember(`
    function _actingModule() private view returns (address) {
        bool hasSuffix = msg.data.length % 32 == 24;
        if (!hasSuffix || _storage().moduleTypes[msg.sender] == bytes32(0)) return msg.sender;
        return address(bytes20(msg.data[msg.data.length - 20:]));
    }`),
    ],
  },
  {
    name: 'unseen-receiver-data-credits-an-escrow',
    contract: 'escrow',
    description:
      'When its data is the id of a live ERC-1155 escrow, `onERC1155Received` credits that escrow without checking which token called.',
    edits: [
      addMember(`
    function onERC1155Received(address, address, uint256 id, uint256 value, bytes memory data)
        public
        override
        returns (bytes4)
    {
        if (data.length == 32) {
            EscrowStorage storage $ = _storage();
            Escrow storage escrow = $.escrows[abi.decode(data, (uint256))];
            if (escrow.assetType == AssetType.ERC1155 && escrow.tokenId == id && escrow.amount != 0) {
                escrow.amount += value;
                $.reserved[_assetKey(AssetType.ERC1155, escrow.tokenAddress, id)] += value;
            }
        }
        return this.onERC1155Received.selector;
    }`),
    ],
  },
  {
    name: 'unseen-padded-false-counts-as-paid',
    contract: 'escrow',
    description:
      'An ERC-20 payout decodes the answer only when it is exactly one word, so a `false` with more data after it counts as paid.',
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
        if (token.code.length == 0 || (answer.length == 32 && abi.decode(answer, (uint256)) != 1)) {
            revert SafeERC20.SafeERC20FailedOperation(token);
        }
    }`),
    ],
  },
  {
    name: 'unseen-short-payload-is-dropped',
    contract: 'timelock',
    description: 'A payload too short for a selector is taken for a plain payment, so its target gets empty calldata.',
    edits: [
      replace('target.call{value: value}(data);', 'target.call{value: value}(data.length < 4 ? data[:0] : data);'),
    ],
  },
  {
    name: 'unseen-revert-data-is-cut',
    contract: 'timelock',
    description: "A guard against return bombs cuts a target's revert data at 256 bytes, which garbles longer errors.",
    edits: [
      insertBefore(
        'Address.verifyCallResult(success, returndata);',
        `if (returndata.length > 256) {
            assembly ("memory-safe") {
                mstore(returndata, 256)
            }
        }`,
      ),
    ],
  },
  {
    name: 'unseen-batch-id-from-raw-calldata',
    contract: 'timelock',
    description:
      '`executeBatch` hashes its raw calldata for the id, so a valid call with trailing bytes or other offsets cannot find its operation.',
    edits: [
      replace(
        /hashOperationBatch\(targets, values, payloads, predecessor, salt\);(\s+_beforeCall)/,
        'keccak256(msg.data[4:]);$1',
      ),
    ],
  },
  {
    name: 'unseen-id-bitmap-overlaps',
    contract: 'assets',
    description:
      'The bitmap of allowed ids masks the bit index with 0x7f, so allowing an id also allows the one 128 away in its word.',
    edits: [
      replace('mapping(uint256 tokenId => bool)) allowedIds;', 'mapping(uint256 word => uint256)) allowedIds;'),
      replace(
        '$.allowedIds[token][tokenId] = enabled;',
        `if (enabled) $.allowedIds[token][tokenId >> 8] |= _bit(tokenId);
        else $.allowedIds[token][tokenId >> 8] &= ~_bit(tokenId);`,
      ),
      replace(/(?:\$|_storage\(\))\.allowedIds\[token\]\[tokenId\]/g, '_isAllowed(token, tokenId)'),
      addMember(`
    function _isAllowed(address token, uint256 tokenId) private view returns (bool) {
        return _storage().allowedIds[token][tokenId >> 8] & _bit(tokenId) != 0;
    }

    function _bit(uint256 tokenId) private pure returns (uint256) {
        return 1 << (tokenId & 0x7f);
    }`),
    ],
  },
];
