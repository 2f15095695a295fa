/** Different things that fall together under a key which is carelessly built from their parts. */
import type { Address, Hex } from '../values.ts';
import type { Random } from './random.ts';

/** Where an address may lie in a word: at the low end as a number, or at the high end as bytes. */
export const ADDRESS_SHIFTS = [0n, 96n] as const;

/** One of those, or just above a byte or another narrow field. */
export const someShift = (random: Random): bigint => random.pick([...ADDRESS_SHIFTS, ...ADDRESS_SHIFTS, 8n, 64n, 88n]);

export type Pair = readonly [address: Address, word: bigint];

/**
 * Pairs each address with a word that holds the other one. Then `address << shift` and the word give the same key for
 * both pairs, whether they are joined by XOR, by sum or by OR.
 * @param low What else the words hold, as far as it fits beneath the address.
 */
export function crossed(first: Address, second: Address, shift: bigint, low = 0n): [Pair, Pair] {
  const holding = (address: Address): bigint => (BigInt(address) << shift) | BigInt.asUintN(Number(shift), low);
  return [
    [first, holding(second)],
    [second, holding(first)],
  ];
}

/** The bytes cut in two at two different places. `abi.encodePacked` gives the same for both. */
export function recut(random: Random, data: Hex): [Hex[], Hex[]] {
  const length = data.length / 2 - 1;
  const first = random.below(length + 1);
  const second = (first + 1 + random.below(length)) % (length + 1);
  const cutAt = (byte: number): Hex[] => [data.slice(0, 2 + 2 * byte) as Hex, `0x${data.slice(2 + 2 * byte)}`];
  return [cutAt(first), cutAt(second)];
}
