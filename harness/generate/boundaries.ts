/** Values at which contracts tend to go wrong: the edges of every integer width, and look-alikes of a given value. */
import { type Address, type Bytes32, type Hex, toBytes32 } from '../../model/values.ts';
import { toAddress } from '../chain/bytes.ts';
import type { Dice } from './dice.ts';

export const USUAL_WIDTHS = [8n, 16n, 32n, 40n, 48n, 64n, 96n, 112n, 128n, 160n, 192n, 208n, 224n, 248n];

/** A value with a bit in its top byte shows every narrowing at once, so those come up most. */
export function width(dice: Dice): bigint {
  if (dice.chance(0.45)) return dice.pick([249n, 249n, 255n]);
  return dice.chance(0.75) ? dice.pick(USUAL_WIDTHS) : 8n * dice.between(1n, 31n);
}

/** A number at or just past the edge of some integer width. */
export function wide(dice: Dice): bigint {
  const edge = 1n << width(dice);
  if (dice.chance(0.2)) return edge + dice.between(0n, edge - 1n);
  return edge + dice.pick([-1n, -1n, 0n, 0n, 1n, 7n]);
}

/** The same number but for one high bit. Code that narrows it cannot tell the two apart. */
export function twin(dice: Dice, value: bigint): bigint {
  return value ^ (1n << width(dice));
}

/** Narrowing a bytes32 keeps its high end and narrowing a number keeps its low end, so either may differ. */
export function twinWord(dice: Dice, word: Bytes32): Bytes32 {
  return toBytes32(dice.chance(0.4) ? BigInt(word) ^ 1n : twin(dice, BigInt(word)));
}

export const FIRST_ADDRESS = toAddress(1n);

export function twinAddress(dice: Dice, address: Address): Address {
  return toAddress(BigInt(address) ^ (1n << dice.pick([159n, 159n, 128n, 96n, 12n])));
}

export function someBytes(dice: Dice): Hex {
  const length = dice.pick([1, 3, 4, 4, 5, 31, 32, 33, 36, 100, 300, dice.chance(0.3) ? 1100 : 64]);
  return `0x${dice
    .between(0n, (1n << BigInt(8 * length)) - 1n)
    .toString(16)
    .padStart(2 * length, '0')}`;
}
