/** Slips in the escrow that show only in unusual states. They measure how deep a search goes. */
import { addMember, inFile, insertAfter, insertBefore, remove, replace, ROLES_FILE } from '../../solidity/edits.ts';
import type { Bug } from './bug.ts';
import { addEscrowState, escrow, PASS_ON_REVERT } from './landmarks.ts';

const bugs: Omit<Bug, 'contract'>[] = [
  // Many escrows.
  {
    name: 'live-list-keeps-stale-position',
    description: "A list of a module's live escrows is compacted without updating the moved entry's position.",
    edits: [
      addEscrowState('mapping(address module => uint256[]) live; mapping(uint256 escrowId => uint256) position;'),
      insertAfter(
        escrow.countUp,
        '$.position[escrowId] = $.live[msg.sender].length; $.live[msg.sender].push(escrowId);',
      ),
      insertAfter(escrow.payDepositor, '_unlist(escrow, escrowId);'),
      insertAfter(escrow.payBeneficiary, '_unlist(escrow, escrowId);'),
      addMember(`function _unlist(Escrow storage escrow, uint256 escrowId) private {
        if (escrow.amount > 0) return;
        uint256[] storage live = _storage().live[escrow.moduleAddress];
        live[_storage().position[escrowId]] = live[live.length - 1];
        live.pop();
      }`),
    ],
  },
  {
    name: 'live-escrows-in-a-byte-of-flags',
    description: "A module's live escrows are tallied as bits of one byte, so the count sticks at eight.",
    edits: [
      addEscrowState('mapping(address module => uint8) liveFlags;'),
      replace(
        escrow.countUp,
        `if ($.liveFlags[msg.sender] != type(uint8).max) ${escrow.countUp}
        $.liveFlags[msg.sender] = $.liveFlags[msg.sender] << 1 | 1;`,
      ),
      insertAfter(escrow.countDown, 'if (escrow.amount == 0) $.liveFlags[escrow.moduleAddress] >>= 1;'),
    ],
  },
  {
    name: 'escrow-ids-are-one-byte',
    description: 'The last id is stored in eight bits, so the 256th escrow cannot be created.',
    edits: [
      replace('uint256 lastEscrowId;', 'uint8 lastEscrowId;'),
      replace('_storage().lastEscrowId + 1', 'uint256(_storage().lastEscrowId) + 1'),
    ],
  },

  // Finished escrows, and module and role churn.
  {
    name: 'emptied-escrow-is-not-found',
    description: 'An escrow counts as existing only while it holds something.',
    edits: [replace('escrow.depositor == address(0)', 'escrow.amount == 0')],
  },
  {
    name: 'authority-follows-creators-new-type',
    description: "Once an escrow's creator has registered under another type, that type controls the escrow.",
    edits: [
      replace(
        'if (!isAuthorizedModule(escrow.moduleType, msg.sender))',
        `bytes32 creatorType = _storage().moduleTypes[escrow.moduleAddress];
        if (!isAuthorizedModule(creatorType == bytes32(0) ? escrow.moduleType : creatorType, msg.sender))`,
      ),
    ],
  },
  {
    name: 'busy-caller-is-counted-down',
    description: "Emptying another module's escrow lowers the caller's own active count, if it has one.",
    edits: [
      replace(
        '$.activeEscrows[escrow.moduleAddress] -= 1;',
        '$.activeEscrows[$.activeEscrows[msg.sender] > 0 ? msg.sender : escrow.moduleAddress] -= 1;',
      ),
    ],
  },
  {
    name: 'returning-module-regains-old-type',
    description: 'An address that registers again is also authorized for the type that it had before.',
    edits: [
      addEscrowState('mapping(address module => bytes32) formerTypes;'),
      insertAfter(escrow.deauthorize, '$.formerTypes[moduleAddress] = moduleType;'),
      insertAfter(
        escrow.authorize,
        `bytes32 formerType = $.formerTypes[moduleAddress];
        if (formerType != bytes32(0)) $.authorized[formerType][moduleAddress] = true;`,
      ),
    ],
  },
  {
    name: 'deactivation-hits-newest-sibling',
    description: 'Deactivating a module also takes the authorization of the newest module of its type.',
    edits: [
      addEscrowState('mapping(bytes32 moduleType => address) newest;'),
      insertAfter(escrow.authorize, '$.newest[moduleType] = moduleAddress;'),
      insertAfter(escrow.deauthorize, 'delete $.authorized[moduleType][$.newest[moduleType]];'),
    ],
  },
  {
    name: 'partly-held-roles-are-toggled',
    description: '`revokeRoles` flips the mask, so revoking held and unheld roles together grants the unheld ones.',
    edits: [
      inFile(
        ROLES_FILE,
        replace(
          '_removeRoles(user, roles);',
          '_setRoles(user, hasAnyRole(user, roles) ? rolesOf(user) ^ roles : rolesOf(user));',
        ),
      ),
    ],
  },
  {
    name: 'payout-revalidates-asset',
    description: 'A payout asks the asset manager again, so delisting an asset traps its escrows.',
    edits: [
      insertBefore(
        escrow.moveOut,
        'IAssetManager($.assetManager).validateAsset(escrow.tokenAddress, escrow.tokenId, amount);',
      ),
    ],
  },

  // Widths and keys.
  {
    name: 'reserve-key-drops-high-id-bits',
    description: 'Token ids that agree in their low 128 bits share one reserve.',
    edits: [replace(escrow.assetKey, 'abi.encode(assetType, token, uint128(tokenId))')],
  },
  {
    name: 'multi-token-standards-share-reserve',
    description: 'A token has one reserve for ERC-1155 and ERC-6909 together.',
    edits: [
      replace(
        escrow.assetKey,
        'abi.encode(assetType == AssetType.ERC6909 ? AssetType.ERC1155 : assetType, token, tokenId)',
      ),
    ],
  },
  {
    name: 'reserve-wraps',
    description: 'The reserve is raised without an overflow check.',
    edits: [replace(escrow.reserve, `unchecked { ${escrow.reserve} }`)],
  },
  {
    name: 'deactivation-compares-half-the-type',
    description: '`deactivateModule` compares only the low 128 bits of the module type.',
    edits: [replace('currentType != moduleType', 'uint128(uint256(currentType)) != uint128(uint256(moduleType))')],
  },

  // Hooks and the order of effects.
  {
    name: 'count-falls-after-transfer',
    description: "A payout's token hook still sees the emptied escrow as active.",
    edits: [remove(escrow.countDown), insertAfter(escrow.moveOut, escrow.countDown)],
  },
  {
    name: 'reserve-grows-after-transfer',
    description: "A deposit's token hook sees the deposit as surplus.",
    edits: [remove(escrow.reserve), insertAfter(escrow.collect, escrow.reserve)],
  },
  {
    name: 'sweep-locks-before-role-check',
    description: 'A stranger who re-enters `sweep` gets `Reentrancy` in place of `Unauthorized`.',
    edits: [replace('onlyRoles(ADMIN)\n        nonReentrant', 'nonReentrant onlyRoles(ADMIN)')],
  },

  // Hostile tokens.
  {
    name: 'surplus-covers-short-deposit',
    description: 'A short deposit is accepted when earlier surplus makes up the difference.',
    edits: [
      replace(
        'received < amount',
        'received < amount && heldBefore + received < _storage().reserved[_assetKey(assetType, token, tokenId)]',
      ),
    ],
  },
  {
    name: 'any-nonzero-answer-is-success',
    description: "An ERC-20's `transfer` may answer any non-zero word.",
    edits: [
      replace(
        escrow.sendErc20,
        `{
          (bool ok, bytes memory answer) = token.call(abi.encodeCall(IERC20.transfer, (to, amount)));
          if (!ok) ${PASS_ON_REVERT}
          if (answer.length > 0 && bytes32(answer) == 0) revert SafeERC20.SafeERC20FailedOperation(token);
        }`,
      ),
    ],
  },
  {
    name: 'insolvent-payout-is-cut-short',
    description: 'When a token has lost balance, a payout sends what is left and debits the full amount.',
    edits: [
      insertBefore(
        escrow.moveOut,
        `uint256 held = _held(escrow.assetType, escrow.tokenAddress, escrow.tokenId);
        if (held > 0 && held < amount) amount = held;`,
      ),
    ],
  },

  // Events.
  {
    name: 'creation-logs-amount-received',
    description: '`EscrowCreated` carries what arrived, which differs only for a token that delivers extra.',
    edits: [
      replace('address depositor) private {', 'address depositor) private returns (uint256 received) {'),
      replace('uint256 received = ', 'received = '),
      replace(escrow.collect, `amount = ${escrow.collect}`),
    ],
  },
  {
    name: 'claim-to-depositor-logs-withdrawal',
    description: 'A claim that empties an escrow to its own depositor is logged as `Withdrawn`.',
    edits: [
      insertBefore(
        'emit Claimed(',
        `if (beneficiary == escrow.depositor && escrow.amount == 0) {
          emit Withdrawn(escrowId, beneficiary, amount, escrow.tokenAddress, escrow.tokenId, escrow.assetType);
        } else`,
      ),
    ],
  },
];

export const subtleEscrowBugs: Bug[] = bugs.map((bug) => ({ ...bug, contract: 'escrow' }));
