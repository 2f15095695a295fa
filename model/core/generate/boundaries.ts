/** Values at which contracts tend to go wrong: the edges of every integer width, and look-alikes of a given value. */
import { type Address, type Bytes32, type Hex, toAddress, toBytes32 } from '../values.ts';
import type { Random } from './random.ts';
import type { Scenario } from './scenario.ts';

export const USUAL_WIDTHS = [8n, 16n, 32n, 40n, 48n, 64n, 96n, 112n, 128n, 160n, 192n, 208n, 224n, 248n];

/** A value with a bit in its top byte shows every narrowing at once, so those come up most. */
export function width(random: Random): bigint {
  if (random.chance(0.45)) return random.pick([249n, 249n, 255n]);
  return random.chance(0.75) ? random.pick(USUAL_WIDTHS) : 8n * random.between(1n, 31n);
}

/** A number at or just past the edge of some integer width. */
export function wide(random: Random): bigint {
  const edge = 1n << width(random);
  if (random.chance(0.2)) return edge + random.between(0n, edge - 1n);
  return edge + random.pick([-1n, -1n, 0n, 0n, 1n, 7n]);
}

/** The same number but for one high bit. Code that narrows it cannot tell the two apart. */
export function twin(random: Random, value: bigint): bigint {
  return value ^ (1n << width(random));
}

/** The same number but for one low bit. A bitmap with a wrong mask or shift takes one of them for it. */
export function neighboursOf(value: bigint): bigint[] {
  return [0n, 1n, 2n, 3n, 4n, 5n, 6n, 7n, 8n, 16n].map((bit) => value ^ (1n << bit));
}

/** Narrowing a bytes32 keeps its high end and narrowing a number keeps its low end, so either may differ. */
export function twinWord(random: Random, word: Bytes32): Bytes32 {
  return toBytes32(random.chance(0.4) ? BigInt(word) ^ 1n : twin(random, BigInt(word)));
}

export const FIRST_ADDRESS = toAddress(1n);

export function twinAddress(random: Random, address: Address): Address {
  return toAddress(BigInt(address) ^ (1n << random.pick([159n, 159n, 128n, 96n, 12n])));
}

export function someBytes(random: Random): Hex {
  const length = random.pick([1, 3, 4, 4, 5, 31, 32, 33, 36, 100, 300, random.chance(0.3) ? 1100 : 64]);
  return `0x${random
    .between(0n, (1n << BigInt(8 * length)) - 1n)
    .toString(16)
    .padStart(2 * length, '0')}`;
}

/** The actors, and perhaps many strangers. */
export function someAddresses({ random, actors }: Scenario): Address[] {
  return [
    ...actors,
    ...random.times(random.pick([0, 6, 24]), () => toAddress(random.between(2n ** 32n, 2n ** 160n - 1n))),
  ];
}
