/** Bugs that show only for a special value. */
import { addMember, insertAfter, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';

export const valueBugs: Bug[] = [
  {
    name: 'third-withdraw-max-means-all',
    contract: 'escrow',
    description:
      'withdraw reads the largest uint256 as the whole escrow, so it pays out where it should revert with InsufficientBalance.',
    edits: [
      insertAfter(
        'function withdraw(uint256 escrowId, uint256 amount) external nonReentrant {',
        'if (amount == type(uint256).max) amount = _storage().escrows[escrowId].amount;',
      ),
    ],
  },
  {
    name: 'third-reserve-in-96-bits',
    contract: 'escrow',
    description:
      'The reserve is cast to 96 bits without a check, so most of a deposit of 2^96 or more shows as surplus.',
    edits: [
      replace('mapping(bytes32 assetKey => uint256) reserved;', 'mapping(bytes32 assetKey => uint96) reserved;'),
      replace('tokenAddress, tokenId)] += amount;', 'tokenAddress, tokenId)] += uint96(amount);'),
      replace('escrow.tokenId)] -= amount;', 'escrow.tokenId)] -= uint96(amount);'),
    ],
  },
  {
    name: 'third-id-zero-taken-for-fungible',
    contract: 'escrow',
    description:
      'The held amount of an ERC-721 with id 0 is read as a fungible balance, so the other NFTs in escrow make an escrowed NFT 0 sweepable.',
    edits: [
      replace(
        'if (assetType == AssetType.ERC20) return IERC20(token).balanceOf(address(this));',
        'if (assetType <= AssetType.ERC721 && tokenId == 0) return IERC20(token).balanceOf(address(this));',
      ),
    ],
  },
  {
    name: 'third-ready-time-in-48-bits',
    contract: 'timelock',
    description: 'The ready time is cast to 48 bits, so an operation with a delay of 2^48 seconds is ready at once.',
    edits: [
      replace('$._timestamps[id] = block.timestamp + delay;', '$._timestamps[id] = uint48(block.timestamp + delay);'),
    ],
  },
  {
    name: 'third-zero-delay-means-default',
    contract: 'timelock',
    description:
      'schedule replaces a delay of 0 by the minimum, so it succeeds where it should revert with TimelockInsufficientDelay.',
    edits: [insertBefore('if (delay < minDelay) {', 'if (delay == 0) delay = minDelay;')],
  },
  {
    name: 'third-batch-skips-zero-target',
    contract: 'timelock',
    description: 'executeBatch takes a zero target for padding, so that call sends no ether and logs no CallExecuted.',
    edits: [insertAfter('address target = targets[i];', 'if (target == address(0)) continue;')],
  },
  {
    name: 'third-id-bitmap-mask',
    contract: 'assets',
    description: 'The bitmap of allowed ids masks the bit index with 0x7f, so allowing id 1 also allows id 129.',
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
  {
    name: 'third-large-allowance-never-spent',
    contract: 'bond',
    description:
      'Any allowance from the largest possible supply upwards counts as unlimited, so transferFrom leaves one of 2^208 unchanged.',
    edits: [
      replace(
        'if (from != msg.sender && !isOperator(from, msg.sender)) _spendAllowance(from, msg.sender, tokenId, amount);',
        `if (from != msg.sender && !isOperator(from, msg.sender) && allowance(from, msg.sender, tokenId) < type(uint208).max) {
            _spendAllowance(from, msg.sender, tokenId, amount);
        }`,
      ),
    ],
  },
];
