/** A timelock operation: its id, and the states that it passes through. */
import { parseEntry } from '../core/abi.ts';
import { encode } from '../core/coding.ts';
import { keccak256 } from '../core/hash.ts';
import { remembering } from '../core/remembering.ts';
import { type Address, type Bytes32, type Hex, toBytes32, type Value } from '../core/values.ts';

export const UNSET = 0n;
export const WAITING = 1n;
export const READY = 2n;
export const DONE = 3n;

/** The timelock keeps one number per operation: 0 if Unset, this if Done, and otherwise the time it is ready. */
export const DONE_TIMESTAMP = 1n;

export function stateFrom(timestamp: bigint, hasReached: (time: bigint) => boolean): bigint {
  if (timestamp === 0n) return UNSET;
  if (timestamp === DONE_TIMESTAMP) return DONE;
  return hasReached(timestamp) ? READY : WAITING;
}

export function stateAt(now: bigint, timestamp: bigint): bigint {
  return stateFrom(timestamp, (time) => now >= time);
}

export function isPending(state: bigint): boolean {
  return state === WAITING || state === READY;
}

/** An error carries the states that were allowed, one bit each. */
export function states(...allowed: bigint[]): Bytes32 {
  return toBytes32(allowed.reduce((bits, state) => bits | (1n << state), 0n));
}

export type SingleOperation = readonly [target: Address, value: bigint, data: Hex, predecessor: Bytes32, salt: Bytes32];

export type BatchOperation = readonly [
  targets: readonly Address[],
  values: readonly bigint[],
  payloads: readonly Hex[],
  predecessor: Bytes32,
  salt: Bytes32,
];

const SINGLE = parseEntry('function single(address, uint256, bytes, bytes32, bytes32)').inputs;
const BATCH = parseEntry('function batch(address[], uint256[], bytes[], bytes32, bytes32)').inputs;

const hashed = remembering(
  (args: readonly Value[]) => keccak256(encode(Array.isArray(args[0]) ? BATCH : SINGLE, args.slice(0, 5))),
  64,
);

/**
 * The id of the operation that the first five arguments of `schedule`, `execute` or their batch forms describe.
 * A batch of one call is not the same operation as that call alone.
 */
export function operationId(args: readonly Value[]): Bytes32 {
  return hashed(args);
}
