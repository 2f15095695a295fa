/**
 * The puppet is a contract that does as it is told, so it can be depositor, beneficiary, module, admin, proposer,
 * executor and operation target. Armed with a script, it runs it the next time it gets control: from a token hook,
 * on receiving tokens or ether, or from a timelock operation. That is how calls come back in mid-call.
 */
import { encodeRevert } from '../abi/coding.ts';
import { Refusal } from '../misbehaviour.ts';
import { Revert, revert, revertWithoutData } from '../revert.ts';
import type { Transaction } from '../transaction.ts';
import type { Address, Hex, Value } from '../values.ts';
import * as receiver from './shared/receiver.ts';

export interface PuppetState {
  script: { readonly target: Address; readonly payload: Hex }[];
  /** A failed call of the script reverts the puppet too. Otherwise the failure is only logged. */
  passOn: boolean;
  refusal: bigint;
}

const INDEX_OUT_OF_BOUNDS = 0x32n;

/** Makes a call now, and passes on its answer or its revert. */
export function perform(tx: Transaction, target: Address, value: bigint, data: Hex): Hex {
  return tx.send(target, value, data);
}

/** Replaces the script. */
export function arm(tx: Transaction, targets: readonly Address[], payloads: readonly Hex[], passOn: boolean): void {
  tx.world.puppet.script = targets.map((target, i) => ({
    target,
    payload: payloads[i] ?? revert('Panic', INDEX_OUT_OF_BOUNDS),
  }));
  tx.world.puppet.passOn = passOn;
}

/** Runs the script, once, and logs the result of each call. */
export function react(tx: Transaction): void {
  const { script, passOn } = tx.world.puppet;
  if (script.length > 0) tx.world.puppet.script = [];
  for (const { target, payload } of script) {
    const result = tx.attempt(target, payload);
    if (!(result instanceof Revert)) tx.emit('Result', true, result);
    else if (passOn) throw result;
    else tx.emit('Result', false, encodeRevert(result.error, result.args));
  }
}

/** Reverts, with as much data as it is given. */
export function fail(_tx: Transaction, reason: Hex): void {
  revert('PuppetFailed', reason);
}

/** Sets how it turns down tokens and ether. */
export function setRefusal(tx: Transaction, refusal: bigint): void {
  tx.world.puppet.refusal = refusal;
}

function accept(tx: Transaction, acceptance: Hex, data: Value = '0x'): Hex {
  const { refusal } = tx.world.puppet;
  if (refusal === Refusal.WITH_ERROR) revert('PuppetRefused');
  if (refusal === Refusal.SILENTLY) revertWithoutData();
  if (refusal === Refusal.WRONG_ANSWER) return '0x00000000';
  if (data !== '0x') tx.emit('Received', data);
  react(tx);
  return acceptance;
}

export function receive(tx: Transaction): void {
  accept(tx, '0x');
}

// The last argument of each hook is the transfer's data.
export const onERC721Received = (tx: Transaction, ...args: Value[]): Hex =>
  accept(tx, receiver.onERC721Received(), args.at(-1));
export const onERC1155Received = (tx: Transaction, ...args: Value[]): Hex =>
  accept(tx, receiver.onERC1155Received(), args.at(-1));
export const onERC1155BatchReceived = (tx: Transaction, ...args: Value[]): Hex =>
  accept(tx, receiver.onERC1155BatchReceived(), args.at(-1));
