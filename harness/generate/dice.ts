/** The generator's only source of chance: a stream of choices from fast-check, resolved against the model's state. */
import { createHash } from 'node:crypto';
import fc from 'fast-check';

const BITS = 30;
const choices = fc.infiniteStream(fc.noBias(fc.nat(2 ** BITS - 1)), { noHistory: true });

export type Weighted<T> = readonly (readonly [weight: number, item: T])[];

export class Dice {
  private readonly stream: Iterator<number>;

  /** The same seed and index give the same choices, whatever ran before. */
  constructor(seed: number, index: number) {
    const mixed = createHash('sha256').update(`${seed}/${index}`).digest().readInt32BE();
    [this.stream] = fc.sample(choices, { seed: mixed, numRuns: 1 }) as [fc.Stream<number>];
  }

  /** A whole number from 0 up to, but not including, the bound. */
  below(bound: number): number {
    return (this.stream.next().value as number) % bound;
  }

  chance(probability: number): boolean {
    return this.below(2 ** BITS) < probability * 2 ** BITS;
  }

  /** Both ends included. */
  between(low: bigint, high: bigint): bigint {
    const size = high - low + 1n;
    let drawn = 0n;
    for (let left = size; left > 0n; left >>= BigInt(BITS - 8))
      drawn = (drawn << BigInt(BITS)) | BigInt(this.below(2 ** BITS));
    return low + (drawn % size);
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
