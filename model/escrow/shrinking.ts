import type { ArgsOf } from '../core/abi-types.ts';
import type { ShrinkingHints } from '../core/shrinking.ts';
import { call } from '../core/steps.ts';
import { known } from '../core/system.ts';
import { ZERO_BYTES32 } from '../core/values.ts';
import { ERC20 } from '../fixtures/assets.ts';
import { accounts, BOND_ID, contracts, TEST_MODULE_TYPE } from '../names.ts';

const { bond, erc20 } = contracts;

export const shrinking: ShrinkingHints = {
  counter: {
    isId: (name, { fn }) => fn.contract === 'escrow' && /^_?(escrowId|id)s?_?$/.test(name),
    last: ({ escrow }) => escrow.lastId,
  },

  /** Every asset becomes the ERC-20 that `user1` holds and has approved from the start. */
  plainer({ fn, args }, system) {
    if (fn.name === 'mint' && args.length === 3)
      return { fn: known(system.functions, 'erc20.mint'), args: args.toSpliced(1, 1) };
    if (fn.label === 'escrow.createEscrow') return { fn, args: [...args.slice(0, 1), accounts.user1, erc20, 0n] };
    const namesAsset = fn.label === 'escrow.sweep' || fn.label === 'escrow.getSweepableAmount';
    return { fn, args: namesAsset ? [ERC20, erc20, 0n, ...args.slice(3)] : args };
  },

  /** A deposit moves a token as a sweep does, and needs no surplus. */
  substituteFor({ call: label, args }) {
    const [, token, id, amount] = args as ArgsOf<'escrow.sweep'>;
    return label === 'escrow.sweep'
      ? call(accounts.module, 'escrow.createEscrow', amount, accounts.user1, token, id)
      : undefined;
  },

  partOf({ type, name = '' }) {
    if (type !== 'uint256') return undefined;
    if (/^(tokenId|ids?)$/.test(name)) return 'tokenId';
    return /^(amounts?|margin)$/.test(name) ? 'amount' : undefined;
  },

  preferred(part, invocations) {
    if (part === 'moduleType') return [ZERO_BYTES32, TEST_MODULE_TYPE];
    if (part !== 'tokenId') return undefined;
    return [invocations.some(({ fn, args }) => fn.contract === 'bond' || args.includes(bond)) ? BOND_ID : 1n];
  },
};
