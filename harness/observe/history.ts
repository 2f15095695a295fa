/** One step's writes, indexed so that any moment of a long transaction can be looked at without going through them all. */
import type { Write } from '../chain/recorder.ts';
import type { Slot } from '../chain/slots.ts';

export class History {
  private positions: Map<Slot, number[]> | undefined;

  constructor(readonly writes: readonly Write[]) {}

  /** The slot's value after that many writes, unless it is the same as at the end. */
  earlierValue(slot: Slot, position: number): bigint | undefined {
    if (position >= this.writes.length) return undefined;
    const own = (this.positions ??= this.index()).get(slot);
    if (own === undefined) return undefined;
    let [low, high] = [0, own.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((own[middle] as number) < position) low = middle + 1;
      else high = middle;
    }
    const value = this.writes[own[low] ?? -1]?.previous;
    return value === this.writes[own.at(-1) ?? -1]?.next ? undefined : value;
  }

  /** The slots written between two moments, in either order. */
  slotsBetween(one: number, other: number): Set<Slot> {
    return new Set(this.writes.slice(Math.min(one, other), Math.max(one, other)).map(({ slot }) => slot));
  }

  timesWritten(slot: Slot): number {
    return (this.positions ??= this.index()).get(slot)?.length ?? 0;
  }

  private index(): Map<Slot, number[]> {
    const positions = new Map<Slot, number[]>();
    this.writes.forEach(({ slot }, position) => positions.get(slot)?.push(position) ?? positions.set(slot, [position]));
    return positions;
  }
}
