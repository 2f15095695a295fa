/** How surplus leaves, by `sweep`, and how it arrives, by a bond transfer pushed into the escrow. */
import type { ArgsOf } from '../../core/abi-types.ts';
import { type Action, growth, type Invariant, invariant, type Observed, succeeds } from '../../core/invariant.ts';
import { min } from '../../core/values.ts';
import { type Asset, ERC721, isTrueAsset } from '../../fixtures/assets.ts';
import { contracts } from '../../names.ts';
import {
  balance,
  bondAsset,
  canPay,
  canSpendBond,
  isAdmin,
  isProtected,
  isWellBehaved,
  sweepable,
} from './readings.ts';

const { escrow } = contracts;

type Sweep = Action<ArgsOf<'escrow.sweep'>>;

const swept = ({ args: [type, token, id] }: Sweep): Asset => ({ type, token, id });

export const sweepInvariants = [
  invariant({
    id: 'ESCR-50',
    claim: "The sum of the asset's escrow records is unchanged, and so is its true reserve.",
    when: '`sweep` succeeds on a token named by its true standard',
    on: ['escrow.sweep'],
    applies: (action) => action.ok && isTrueAsset(swept(action)),
    holds: (action) =>
      growth(action, (state) => state.escrowed(swept(action))) === 0n &&
      growth(action, (state) => state.reserved(swept(action))) === 0n,
  }),
  invariant({
    id: 'ESCR-51',
    claim: "The escrow's balance still covers the true reserve.",
    when: '`sweep` succeeds on a well-behaved token',
    on: ['escrow.sweep'],
    applies: (action) => action.ok && isWellBehaved(swept(action)),
    holds: (action) => balance(action.after, swept(action), escrow) >= action.after.reserved(swept(action)),
  }),
  invariant({
    id: 'ESCR-52',
    claim: 'A valid sweep succeeds.',
    when: 'an ADMIN sweeps no more of a well-behaved token than the balance less the escrow records, and it can move',
    on: ['escrow.sweep'],
    applies(action) {
      const {
        before,
        from,
        value,
        args: [, , , amount, beneficiary],
      } = action;
      const asset = swept(action);
      return (
        value === 0n &&
        isAdmin(before, from) &&
        amount > 0n &&
        (asset.type !== ERC721 || amount === 1n) &&
        canPay(action, asset, beneficiary, amount) &&
        amount <= balance(before, asset, escrow) - before.escrowed(asset)
      );
    },
    holds: succeeds,
  }),
];

/** A claim about how much one reading moves, in multiples of the amount pushed. */
function afterPush(
  id: string,
  claim: string,
  multiple: bigint,
  read: (state: Observed, asset: Asset, push: Action<unknown>) => bigint,
): Invariant {
  return invariant({
    id,
    claim,
    when: 'a bond `transfer` to the escrow succeeds',
    on: ['bond.transfer'],
    applies: ({ ok, args: [to] }) => ok && to === escrow,
    holds(action) {
      const [, tokenId, amount] = action.args;
      return growth(action, (state) => read(state, bondAsset(tokenId), action)) === multiple * amount;
    },
  });
}

export const pushInvariants = [
  afterPush('ESCR-53', "The sender's balance falls by the amount.", -1n, (state, asset, { from }) =>
    balance(state, asset, from),
  ),
  afterPush('ESCR-54', "The escrow's balance grows by the amount.", 1n, (state, asset) =>
    balance(state, asset, escrow),
  ),
  afterPush('ESCR-55', 'The sum of the escrow records is unchanged.', 0n, (state, asset) => state.escrowed(asset)),
  afterPush('ESCR-56', 'The true reserve is unchanged.', 0n, (state, asset) => state.reserved(asset)),
  afterPush(
    'ESCR-57',
    'The sweepable amount grows by the amount, less what goes to replace seized bonds.',
    1n,
    (state, asset) => sweepable(state, asset) + min(balance(state, asset, escrow) - state.escrowed(asset), 0n),
  ),
  invariant({
    id: 'ESCR-58',
    claim:
      'A protected escrow refuses the transfer with `ProtectedReceiverTransferNotAllowed`. An unprotected one gets it.',
    when: 'a holder pushes free, unpaused bonds to the escrow, and both are enabled',
    on: ['bond.transfer'],
    applies: ({ before, from, value, args: [to, id, amount] }) =>
      value === 0n && to === escrow && canSpendBond(before, from, id, amount),
    holds: (action) =>
      isProtected(action, escrow) ? action.error === 'Token__ProtectedReceiverTransferNotAllowed' : action.ok,
  }),
];
