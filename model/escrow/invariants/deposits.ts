/** What `createEscrow` promises. */
import type { ArgsOf } from '../../core/abi-types.ts';
import { type Action, growth, invariant, succeeds } from '../../core/invariant.ts';
import { ZERO_ADDRESS, ZERO_BYTES32 } from '../../core/values.ts';
import { type Asset, ERC721, NONE, trueTypes } from '../../fixtures/assets.ts';
import { contracts } from '../../names.ts';
import { balance, canPull, movesExactly, recordOf } from './readings.ts';

type Deposit = Action<ArgsOf<'escrow.createEscrow'>>;

const on = ['escrow.createEscrow'] as const;

/** The asset as the asset manager listed it before the call. */
function listedAsset({ before, args: [, , token, id] }: Deposit): Asset {
  return { type: before.tryView('assets.validateAsset', token, id, 1n) ?? NONE, token, id };
}

const succeedsExactly = (action: Deposit): boolean => action.ok && movesExactly(action, listedAsset(action));

/** A validator may refuse some amounts, so it is asked about this one. */
function passesValidator({ before, args: [amount, , token, id] }: Deposit): boolean {
  const hasNone = before.tryView('assets.getAssetValidator', token) === ZERO_ADDRESS;
  return hasNone || before.tryView('assets.validateAsset', token, id, amount) !== undefined;
}

export function isValidDeposit(action: Deposit): boolean {
  const {
    before,
    from,
    value,
    args: [amount, depositor, token],
  } = action;
  return (
    value === 0n &&
    amount > 0n &&
    depositor !== ZERO_ADDRESS &&
    trueTypes.has(token) &&
    before.view('escrow.moduleTypeOf', from) !== ZERO_BYTES32 &&
    before.view('escrow.assetManager') === contracts.assets &&
    canPull(before, listedAsset(action), depositor, amount) &&
    passesValidator(action)
  );
}

export const depositInvariants = [
  invariant({
    id: 'ESCR-20',
    claim: 'The new record holds the depositor, token, token id, amount, listed asset type, module type and creator.',
    when: '`createEscrow` succeeds, and the asset manager lists the token beforehand',
    on,
    applies: (action) => action.ok && listedAsset(action).type !== NONE,
    holds(action) {
      const {
        before,
        after,
        from,
        answer,
        args: [amount, depositor, token, id],
      } = action;
      if (typeof answer !== 'bigint') return false;
      const record = recordOf(after, answer);
      return (
        record.depositor === depositor &&
        record.amount === amount &&
        record.asset.token === token &&
        record.asset.id === id &&
        record.asset.type === listedAsset(action).type &&
        record.moduleType === before.view('escrow.moduleTypeOf', from) &&
        record.creator === from
      );
    },
  }),
  invariant({
    id: 'ESCR-21',
    claim: '`nextEscrowId` grows by exactly one.',
    when: '`createEscrow` succeeds',
    on,
    applies: succeeds,
    holds: (action) => growth(action, (state) => state.view('escrow.nextEscrowId')) === 1n,
  }),
  invariant({
    id: 'ESCR-22',
    claim: "The escrow's balance grows by the amount.",
    when: '`createEscrow` succeeds with a token that moves exactly',
    on,
    applies: succeedsExactly,
    holds: (action) =>
      growth(action, (state) => balance(state, listedAsset(action), contracts.escrow)) === action.args[0],
  }),
  invariant({
    id: 'ESCR-23',
    claim: "The depositor's balance falls by the amount.",
    when: '`createEscrow` succeeds with a token that moves exactly',
    on,
    applies: succeedsExactly,
    holds(action) {
      const [amount, depositor] = action.args;
      return growth(action, (state) => balance(state, listedAsset(action), depositor)) === -amount;
    },
  }),
  invariant({
    id: 'ESCR-24',
    claim: 'The true reserve grows by the amount. For an ERC-721, it is no longer zero.',
    when: '`createEscrow` succeeds, and the asset manager lists the token beforehand',
    on,
    applies: (action) => action.ok && listedAsset(action).type !== NONE,
    holds(action) {
      const asset = listedAsset(action);
      if (asset.type === ERC721) return action.after.reserved(asset) > 0n;
      return growth(action, (state) => state.reserved(asset)) === action.args[0];
    },
  }),
  invariant({
    id: 'ESCR-25',
    claim: 'A valid deposit succeeds.',
    when: 'a registered module deposits a listed, well-behaved token that the depositor has, free and approved',
    on,
    applies: isValidDeposit,
    holds: succeeds,
  }),
  invariant({
    id: 'ESCR-26',
    claim: 'The call reverts with `ModuleNotRegistered` or `ModuleNotAuthorized`.',
    when: 'an account that is not a module calls `createEscrow`, without ether',
    on,
    applies: ({ before, from, value }) => value === 0n && before.view('escrow.moduleTypeOf', from) === ZERO_BYTES32,
    holds: ({ error }) =>
      error === 'EscrowManager__ModuleNotRegistered' || error === 'EscrowManager__ModuleNotAuthorized',
  }),
];
