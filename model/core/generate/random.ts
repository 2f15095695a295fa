/** The generator's only source of chance: fast-check's, seeded for one sequence. */
import fc, { type Arbitrary } from 'fast-check';
import * as Hash from 'ox/Hash';
import * as Hex from 'ox/Hex';
import { xorshift128plus } from 'pure-rand/generator/xorshift128plus';

const BITS = 30;
const SMALL = 1n << BigInt(BITS);

export type Weighted<T> = readonly (readonly [weight: number, item: T])[];

export class Random {
  private readonly source: fc.Random;

  /** The same seed and index give the same choices, whatever ran before. */
  constructor(seed: number, index: number) {
    const mixed = Number(Hash.keccak256(Hex.fromString(`${seed}/${index}`)).slice(0, 10)) | 0;
    this.source = new fc.Random(xorshift128plus(mixed));
  }

  draw<T>(arbitrary: Arbitrary<T>): T {
    return arbitrary.generate(this.source, undefined).value;
  }

  /** A whole number from 0 up to, but not including, the bound. */
  below(bound: number): number {
    return this.source.nextInt(0, Math.max(bound - 1, 0));
  }

  chance(probability: number): boolean {
    return this.below(2 ** BITS) < probability * 2 ** BITS;
  }

  /** Both ends included. */
  between(low: bigint, high: bigint): bigint {
    if (high <= low) return low;
    // Drawing a big integer is much slower.
    return high - low < SMALL ? low + BigInt(this.below(Number(high - low) + 1)) : this.source.nextBigInt(low, high);
  }

  /** One of the items, or nothing if there are none. */
  maybe<T>(items: readonly T[]): T | undefined {
    return items.length === 0 ? undefined : items[this.below(items.length)];
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  weighted<T>(items: Weighted<T>): T {
    let left = (this.below(2 ** BITS) / 2 ** BITS) * items.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, item] of items) if ((left -= weight) < 0) return item;
    throw new Error('there is nothing to choose from');
  }

  shuffled<T>(items: readonly T[]): T[] {
    const ranked = items.map((item) => ({ item, rank: this.below(2 ** BITS) }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }

  times<T>(count: number, make: () => T): T[] {
    return Array.from({ length: count }, make);
  }
}
