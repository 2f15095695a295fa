/**
 * Four tokens, one of each standard, that misbehave on request: they take a fee, deliver extra, give a bad answer,
 * or hand control to the puppet in mid-transfer. They have no approvals, so anyone may mint, burn or move any
 * balance. Burning stands for a token that loses balance on its own.
 */
import { Hook, Quirk } from '../misbehaviour.ts';
import { contracts } from '../names.ts';
import { checked, revert } from '../revert.ts';
import type { Transaction } from '../transaction.ts';
import type { Mapping } from '../mapping.ts';
import { type Address, type Answer, type Hex, min } from '../values.ts';

export interface QuirkyState {
  quirk: bigint;
  /** The fee, or the extra amount. */
  margin: bigint;
  hook: bigint;
  /** Per holder and id. */
  balances: Mapping<[holder: Address, id: bigint], bigint>;
  /** Per id. The ERC-721 names this account as the owner while it has a balance. */
  lastReceivers: Mapping<[id: bigint], Address>;
}

function stateOf(tx: Transaction): QuirkyState {
  const state = tx.world.quirky[tx.self];
  if (state === undefined) throw new Error(`${tx.self} is not a quirky token`);
  return state;
}

function behave(tx: Transaction, quirk: bigint, margin: bigint, hook: bigint): void {
  Object.assign(stateOf(tx), { quirk, margin, hook });
}

function isHonest(tx: Transaction): boolean {
  return stateOf(tx).quirk === Quirk.HONEST && stateOf(tx).hook === Hook.NEVER;
}

function balanceOf(tx: Transaction, holder: Address, id: bigint): bigint {
  return stateOf(tx).balances.get(holder, id);
}

function ownerOf(tx: Transaction, id: bigint): Address {
  const owner = stateOf(tx).lastReceivers.get(id);
  if (balanceOf(tx, owner, id) === 0n) revert('QuirkyNoOwner', id);
  return owner;
}

function mint(tx: Transaction, to: Address, id: bigint, amount: bigint): void {
  stateOf(tx).balances.set(to, id, checked(balanceOf(tx, to, id) + amount));
  stateOf(tx).lastReceivers.set(id, to);
}

/** Takes as much of the amount as the holder has. */
function burn(tx: Transaction, from: Address, id: bigint, amount: bigint): void {
  const balance = balanceOf(tx, from, id);
  stateOf(tx).balances.set(from, id, balance - min(amount, balance));
}

function move(tx: Transaction, from: Address, to: Address, id: bigint, amount: bigint): Answer {
  const { quirk, margin, hook } = stateOf(tx);
  if (hook === Hook.BEFORE_MOVING) tx.call(contracts.puppet, 'react()');
  if (quirk !== Quirk.ANSWERS_FALSE) {
    if (balanceOf(tx, from, id) < amount) revert('QuirkyInsufficientBalance', from, id);
    burn(tx, from, id, amount);
    mint(tx, to, id, amount);
    if (quirk === Quirk.TAKES_FEE) burn(tx, to, id, margin);
    if (quirk === Quirk.DELIVERS_EXTRA) mint(tx, to, id, margin);
    tx.emit('Moved', tx.sender, from, to, id, amount);
  }
  if (hook === Hook.AFTER_MOVING) tx.call(contracts.puppet, 'react()');

  if (quirk === Quirk.ANSWERS_NOTHING) return undefined;
  if (quirk === Quirk.ANSWERS_TWO) return 2n;
  return quirk !== Quirk.ANSWERS_FALSE && quirk !== Quirk.MOVES_BUT_ANSWERS_FALSE;
}

const controls = { behave, isHonest, mint, burn };

export const quirky20 = {
  ...controls,
  balanceOf: (tx: Transaction, holder: Address): bigint => balanceOf(tx, holder, 0n),
  transfer: (tx: Transaction, to: Address, amount: bigint): Answer => move(tx, tx.sender, to, 0n, amount),
  transferFrom: (tx: Transaction, from: Address, to: Address, amount: bigint): Answer => move(tx, from, to, 0n, amount),
};

export const quirky721 = {
  ...controls,
  ownerOf,
  safeTransferFrom(tx: Transaction, from: Address, to: Address, id: bigint): void {
    move(tx, from, to, id, 1n);
  },
};

export const quirky1155 = {
  ...controls,
  balanceOf,
  safeTransferFrom(tx: Transaction, from: Address, to: Address, id: bigint, amount: bigint, _data: Hex): void {
    move(tx, from, to, id, amount);
  },
};

export const quirky6909 = { ...controls, balanceOf, transferFrom: move };
