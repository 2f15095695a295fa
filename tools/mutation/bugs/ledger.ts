/**
 * For each invariant, a bug that breaks it. A run stops at the first difference from the model, so each bug breaks its
 * invariant in the step of its first symptom, and has none during deployment or genesis.
 */
import { addMember, insertAfter, insertBefore, remove, replace } from '../../solidity/edits.ts';
import { type Bug, bugNamed } from './bug.ts';
import { guaranteeBugs } from './guarantees.ts';
import { addEscrowState, addTimelockState, bond, escrow, timelock } from './landmarks.ts';
import { reportedBugs } from './reported.ts';

const reported = (name: string): Bug => bugNamed(reportedBugs, name);

/** The same three slips, in `withdraw` or in `claim` alone. */
function payoutBugs(
  name: 'withdraw' | 'claim',
  payOut: string,
): Record<'keepsAmount' | 'keepsTokens' | 'refusesAll', Bug> {
  return {
    keepsAmount: {
      name: `${name}-keeps-amount`,
      contract: 'escrow',
      description: `\`${name}\` leaves the record's amount as it was.`,
      edits: [replace(escrow.debit, `if (msg.sig != this.${name}.selector) ${escrow.debit}`)],
    },
    keepsTokens: {
      name: `${name}-keeps-tokens`,
      contract: 'escrow',
      description: `\`${name}\` pays the escrow itself.`,
      edits: [replace(payOut, '_payOut(escrow, amount, address(this));')],
    },
    refusesAll: {
      name: `${name}-cannot-empty`,
      contract: 'escrow',
      description: `\`${name}\` refuses to take all that is left.`,
      edits: [insertAfter(payOut, 'if (escrow.amount == 0) revert EscrowManager__InsufficientBalance();')],
    },
  };
}

const withdraw = payoutBugs('withdraw', escrow.payDepositor);
const claim = payoutBugs('claim', escrow.payBeneficiary);

const depositNotCollected: Bug = {
  name: 'deposit-is-not-collected',
  contract: 'escrow',
  description: '`createEscrow` books a deposit without taking the tokens.',
  edits: [remove(escrow.collect)],
};

const exactDepositRefused: Bug = {
  name: 'exact-deposit-is-refused',
  contract: 'escrow',
  description: 'A deposit of anything but an ERC-6909 must deliver more than its amount.',
  edits: [replace('received < amount', 'assetType == AssetType.ERC6909 ? received < amount : received <= amount')],
};

const pushBounces: Bug = {
  name: 'push-bounces-back',
  contract: 'bond',
  description: 'A `transfer` to the escrow reports success, but the tokens go back to the sender.',
  edits: [
    replace(
      bond.push,
      `transferFrom(msg.sender, to, tokenId, amount);
      (bool isEscrow,) = to.staticcall(abi.encodeWithSignature("nextEscrowId()"));
      if (isEscrow && to.code.length > 0) _update(to, msg.sender, tokenId, amount);
      return true;`,
    ),
  ],
};

// An ERC-6909 transfer does not call its receiver, so neither contract alone can make a push change the books.
const pushTopsUp: Bug = {
  name: 'push-tops-up-latest-escrow',
  contract: 'escrow',
  description: 'The bond announces a pushed transfer, and the escrow adds it to its latest record.',
  edits: [
    addMember(`function onPushed(uint256 tokenId, uint256 amount) external {
      EscrowStorage storage $ = _storage();
      Escrow storage latest = $.escrows[$.lastEscrowId];
      if (latest.tokenAddress != msg.sender || latest.tokenId != tokenId) return;
      latest.amount += amount;
      $.reserved[_assetKey(latest.assetType, msg.sender, tokenId)] += amount;
    }`),
  ],
  alongside: {
    bond: [
      replace(
        bond.push,
        `transferFrom(msg.sender, to, tokenId, amount);
        to.call(abi.encodeWithSignature("onPushed(uint256,uint256)", tokenId, amount));
        return true;`,
      ),
    ],
  },
};

// It makes no calls, since a target's own revert would be a symptom that breaks nothing.
const earlyExecution: Bug = {
  name: 'early-execution-marks-done',
  contract: 'timelock',
  description: 'Executing an operation before the minimum delay has passed marks it done instead of reverting.',
  edits: [
    addTimelockState('mapping(bytes32 id => uint256) _earliest;'),
    insertAfter(timelock.setReadyTime, '$._earliest[id] = block.timestamp + minDelay;'),
    replace(/_beforeCall\(id, predecessor\);/g, 'if (_finishEarly(id)) return; $&'),
    addMember(`function _finishEarly(bytes32 id) private returns (bool isEarly) {
      TimelockControllerStorage storage $ = _getTimelockControllerStorage();
      isEarly = isOperationPending(id) && block.timestamp < $._earliest[id];
      if (isEarly) ${timelock.markDone}
    }`),
  ],
};

const ledger = {
  'ESCR-01': depositNotCollected,
  'ESCR-20': {
    name: 'caller-recorded-as-depositor',
    contract: 'escrow',
    description: 'The record names the calling module as the depositor.',
    edits: [replace('Escrow(depositor,', 'Escrow(msg.sender,')],
  },
  'ESCR-21': {
    name: 'last-id-is-not-stored',
    contract: 'escrow',
    description: '`createEscrow` works out the next id, but never stores it.',
    edits: [replace(escrow.issueId, 'escrowId = $.lastEscrowId + 1;')],
  },
  'ESCR-22': depositNotCollected,
  'ESCR-23': depositNotCollected,
  'ESCR-24': reported('reserve-is-overwritten'),
  'ESCR-25': exactDepositRefused,
  'ESCR-26': reported('anyone-creates-escrows'),
  'ESCR-30': withdraw.keepsAmount,
  'ESCR-31': withdraw.keepsTokens,
  'ESCR-32': withdraw.keepsTokens,
  'ESCR-33': withdraw.refusesAll,
  'ESCR-40': claim.keepsAmount,
  'ESCR-41': claim.keepsTokens,
  'ESCR-42': claim.keepsTokens,
  'ESCR-43': claim.refusesAll,
  'ESCR-50': {
    name: 'sweep-raises-reserve',
    contract: 'escrow',
    description: '`sweep` adds what it takes to the reserve.',
    edits: [insertBefore('emit Swept(', '_storage().reserved[_assetKey(assetType, token, tokenId)] += amount;')],
  },
  'ESCR-51': reported('sweep-ignores-erc1155-reserve'),
  'ESCR-52': {
    name: 'sweep-cannot-take-all',
    contract: 'escrow',
    description: '`sweep` refuses to take the whole surplus.',
    edits: [replace(escrow.exceedsSurplus, 'amount >= surplus')],
  },
  'ESCR-53': pushBounces,
  'ESCR-54': pushBounces,
  'ESCR-55': pushTopsUp,
  'ESCR-56': pushTopsUp,
  'ESCR-57': pushBounces,
  'ESCR-58': {
    name: 'transfer-ignores-protection',
    contract: 'bond',
    description: 'Only `transferFrom` refuses a protected receiver.',
    edits: [replace('$.isProtected[to]', '$.isProtected[to] && msg.sig == this.transferFrom.selector')],
  },
  'ESCR-60': depositNotCollected,
  'ESCR-61': {
    name: 'registration-wipes-latest-escrow',
    contract: 'escrow',
    description: '`registerModule` zeroes the latest record, if that holds an ERC-6909.',
    edits: [
      insertAfter(
        escrow.authorize,
        `Escrow storage latest = $.escrows[$.lastEscrowId];
        if (latest.assetType == AssetType.ERC6909) latest.amount = 0;`,
      ),
    ],
  },
  'ESCR-62': reported('deactivated-module-stays-authorized'),
  // Active counts are probed by registering and deactivating as the timelock, so a bug in either function that hit
  // every caller would show in the probe first. These two hit only an ADMIN that has no code.
  'ESCR-63': {
    name: 'former-module-cannot-return',
    contract: 'escrow',
    description: 'Only a contract can register an address that was once deactivated.',
    edits: [
      addEscrowState('mapping(address module => bool) retired;'),
      insertAfter(escrow.deauthorize, '$.retired[moduleAddress] = true;'),
      insertBefore(
        escrow.authorize,
        'if ($.retired[moduleAddress] && msg.sender.code.length == 0) revert Unauthorized();',
      ),
    ],
  },
  'ESCR-64': {
    name: 'only-contracts-deactivate',
    contract: 'escrow',
    description: '`deactivateModule` refuses an ADMIN that is not a contract.',
    edits: [insertBefore(escrow.deauthorize, 'if (msg.sender.code.length == 0) revert Unauthorized();')],
  },
  'ESCR-70': exactDepositRefused,
  'ESCR-71': {
    name: 'stray-nft-is-reserved',
    contract: 'escrow',
    description: 'An NFT that somebody else sends in is reserved, so it cannot be swept.',
    edits: [
      addMember(`function onERC721Received(address operator, address, uint256 tokenId, bytes memory)
        public override returns (bytes4)
      {
        if (operator != address(this)) _storage().reserved[_assetKey(AssetType.ERC721, msg.sender, tokenId)] += 1;
        return msg.sig;
      }`),
    ],
  },
  'ESCR-72': {
    name: 'asset-type-none-is-accepted',
    contract: 'escrow',
    description: 'The asset type NONE is treated as an ERC-6909.',
    edits: [remove('if (assetType == AssetType.NONE) revert EscrowManager__InvalidAssetType(assetType);')],
  },
  'TL-G15': {
    name: 'minimum-delay-is-ignored',
    contract: 'timelock',
    description: 'Scheduling accepts any delay.',
    edits: [replace(timelock.isTooSoon, 'false')],
  },
  'TL-G16': earlyExecution,
  'TL-I8': reported('cancel-accepts-any-state'),
  'TL-E1': earlyExecution,
  'TL-UPDATE-DELAY': {
    name: 'new-delay-is-not-stored',
    contract: 'timelock',
    description: '`updateDelay` logs the new delay, but keeps the old one.',
    edits: [remove(timelock.setDelay)],
  },
  'TL-ALLOWED-REVERT': {
    name: 'exact-delay-is-refused',
    contract: 'timelock',
    description: 'A delay equal to the minimum is called insufficient.',
    edits: [replace(timelock.isTooSoon, 'delay <= minDelay')],
  },
  ...guaranteeBugs,
} satisfies Record<string, Bug>;

export type InvariantId = keyof typeof ledger;

export const ledgerBugs: Record<InvariantId, Bug> = ledger;
