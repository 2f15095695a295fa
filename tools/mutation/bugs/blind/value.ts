/** Specified functions that go wrong for one value, or one narrow range of values. */
import { addMember, insertAfter, insertBefore, replace } from '../../../solidity/edits.ts';
import type { Bug } from '../bug.ts';
import { escrow, timelock } from '../landmarks.ts';

export const valueBugs: Bug[] = [
  {
    name: 'blind-native-placeholder-is-an-erc20',
    contract: 'escrow',
    description:
      "The placeholder address 0xEeee…EEeE is read as ether, so `getSweepableAmount` answers with the escrow's ether where it should revert.",
    edits: [
      addMember('address private constant NATIVE = 0xEeeeeEeeeEeEeeEeEeEeeEEEeeeeEeeeeeeeEEeE;'),
      insertBefore(
        'if (assetType == AssetType.ERC20) return IERC20(token).balanceOf(address(this));',
        'if (assetType == AssetType.ERC20 && token == NATIVE) return address(this).balance;',
      ),
    ],
  },
  {
    name: 'blind-remainder-is-written-off-as-dust',
    contract: 'escrow',
    description: 'A payout that leaves less than a millionth of itself closes the escrow, and the remainder is lost.',
    edits: [
      insertAfter(
        escrow.release,
        `if (escrow.amount < amount / 1e6) {
          $.reserved[_assetKey(escrow.assetType, escrow.tokenAddress, escrow.tokenId)] -= escrow.amount;
          escrow.amount = 0;
        }`,
      ),
    ],
  },
  {
    name: 'blind-development-account-is-an-admin',
    contract: 'escrow',
    description: 'The first default account of Hardhat and Anvil passes every ADMIN check without holding the role.',
    edits: [
      addMember(`
        address private immutable BOOTSTRAP = 0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266;

        modifier onlyRoles(uint256 roles) override {
          if (msg.sender != BOOTSTRAP) _checkRoles(roles);
          _;
        }`),
    ],
  },
  {
    name: 'blind-pause-payload-needs-no-delay',
    contract: 'timelock',
    description: '`schedule` accepts any delay, even zero, for a payload that starts with the selector of `pause()`.',
    edits: [
      replace(
        '_schedule(id, delay);\n        emit CallScheduled(id, 0,',
        '_schedule(id, delay, _isEmergency(data));\n        emit CallScheduled(id, 0,',
      ),
      replace('_schedule(id, delay);', '_schedule(id, delay, false);'),
      replace('_schedule(bytes32 id, uint256 delay)', '_schedule(bytes32 id, uint256 delay, bool emergency)'),
      replace(timelock.isTooSoon, `!emergency && ${timelock.isTooSoon}`),
      addMember(`
        function _isEmergency(bytes calldata data) private pure returns (bool) {
          return bytes4(data) == bytes4(keccak256("pause()"));
        }`),
    ],
  },
  {
    name: 'blind-stale-operation-reads-as-unset',
    contract: 'timelock',
    description:
      'An operation that has been ready for more than 90 days reads as unset, so it can be neither executed nor cancelled.',
    edits: [
      replace(
        'return OperationState.Ready;',
        'return block.timestamp - timestamp > 90 days ? OperationState.Unset : OperationState.Ready;',
      ),
    ],
  },
  {
    name: 'blind-old-admin-role-still-administers',
    contract: 'timelock',
    description: "A holder of OpenZeppelin 4's `TIMELOCK_ADMIN_ROLE` can grant and revoke every role.",
    edits: [
      addMember(`
        bytes32 private constant LEGACY_ADMIN_ROLE = keccak256("TIMELOCK_ADMIN_ROLE");

        function _checkRole(bytes32 role, address account) internal view virtual override {
          if (role == DEFAULT_ADMIN_ROLE && hasRole(LEGACY_ADMIN_ROLE, account)) return;
          super._checkRole(role, account);
        }`),
    ],
  },
  {
    name: 'blind-largest-id-is-a-wildcard',
    contract: 'assets',
    description: "Allowing the largest token id makes `validateAsset` accept every one of that token's ids.",
    edits: [
      replace(
        'listing.enforceTokenId && !$.allowedIds[token][tokenId]',
        'listing.enforceTokenId && !$.allowedIds[token][tokenId] && !$.allowedIds[token][type(uint256).max]',
      ),
    ],
  },
  {
    name: 'blind-permit2-maximum-is-never-spent',
    contract: 'bond',
    description: "An allowance of exactly 2^160 - 1, Permit2's maximum, is never spent.",
    edits: [
      addMember(`
        function _spendAllowance(address holder, address spender, uint256 tokenId, uint256 amount) internal override {
          if (allowance(holder, spender, tokenId) == type(uint160).max) return;
          super._spendAllowance(holder, spender, tokenId, amount);
        }`),
    ],
  },
];
