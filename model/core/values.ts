/** Solidity's values, as the model holds them: integers are bigints, and everything byte-like is lower-case hex. */

export type Hex = `0x${string}`;
export type Address = Hex;
export type Bytes32 = Hex;

/** Any ABI value. Arrays and structs are both lists. */
export type Value = bigint | boolean | string | readonly Value[];

/** What a function returns: nothing, its one value, or the list of its several values. */
export type Answer = Value | undefined;

export const MAX_UINT = 2n ** 256n - 1n;
export const ZERO_ADDRESS: Address = '0x0000000000000000000000000000000000000000';
/** Chains keep the addresses up to here for precompiles. */
export const LAST_PRECOMPILE: Address = '0x00000000000000000000000000000000000001ff';
export const ZERO_BYTES32: Bytes32 = '0x0000000000000000000000000000000000000000000000000000000000000000';

export function toBytes32(value: bigint): Bytes32 {
  return `0x${value.toString(16).padStart(64, '0')}`;
}

export function min(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

export function toAddress(value: bigint): Address {
  return `0x${value.toString(16).padStart(40, '0')}`;
}

// Solidity's units of time.
export const MINUTES = 60n;
export const HOURS = 60n * MINUTES;
export const DAYS = 24n * HOURS;
export const WEEKS = 7n * DAYS;
