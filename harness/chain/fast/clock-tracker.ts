/**
 * Works out how long a getter's answer lasts. Reading every pending operation's state again at every wait would not
 * scale, and almost every getter only compares the time with some deadline. So the time is followed across the stack,
 * through sums and differences, to the comparisons that it enters: the answer stands until the first of them would
 * turn. If the time is used in any other way, the answer lasts only until the next block.
 */
import { MAX_UINT } from '../../../model/core/values.ts';
import { NEXT_BLOCK, type Recorder } from '../recorder.ts';
import type { RunState } from './frame.ts';

const [ADD, SUB, LT, GT, EQ, ISZERO, AND, POP] = [0x01, 0x03, 0x10, 0x11, 0x14, 0x15, 0x16, 0x50];
const [PUSH0, DUP1, SWAP1, LOG0] = [0x5f, 0x80, 0x90, 0xa0];

/** How many words an opcode takes, for those that are common in getters. Any other is taken to use the whole stack. */
const INPUTS = new Map<number, number>([
  ...[0x34, 0x36, 0x42, 0x5b].map((op) => [op, 0] as const),
  ...[0x19, 0x35, 0x51, 0x54, 0x56].map((op) => [op, 1] as const),
  ...[0x02, 0x04, 0x0a, 0x12, 0x17, 0x18, 0x1b, 0x1c, 0x20, 0x52, 0x57, 0xf3, 0xfd].map((op) => [op, 2] as const),
]);

export class ClockTracker {
  /** By how much each word on the stack would grow with each second. Words that do not depend on the time are left out. */
  private readonly slopes = new Map<number, bigint>();

  constructor(
    private readonly recorder: Recorder,
    private readonly now: bigint,
  ) {
    recorder.expireAt(MAX_UINT);
  }

  /** The word at that height of the stack is the time itself. */
  follow(position: number): void {
    this.slopes.set(position, 1n);
  }

  /** Looks at an opcode before it runs. */
  step(op: number, stack: RunState['stack']): void {
    const top = stack.length - 1;
    if (this.slopes.size === 0 || (op >= PUSH0 && op < DUP1)) return;
    if (op >= DUP1 && op < SWAP1) return this.put(top + 1, this.slopes.get(top - (op - DUP1)) ?? 0n);
    if (op >= SWAP1 && op < LOG0) {
      const other = top - (op - SWAP1 + 1);
      const [upper, lower] = [this.take(top), this.take(other)];
      this.put(other, upper);
      return this.put(top, lower);
    }
    if (op === POP) return void this.take(top);
    if (op === ISZERO && top >= 0) return this.compare(stack.peek()[0] as bigint, this.take(top));
    if ([ADD, SUB, LT, GT, EQ, AND].includes(op) && top >= 1) return this.combine(op, top, stack.peek(2));
    const lowest = top + 1 - (INPUTS.get(op) ?? Infinity);
    if ([...this.slopes.keys()].some((position) => position >= lowest)) this.giveUp();
  }

  private combine(op: number, top: number, [a = 0n, b = 0n]: readonly bigint[]): void {
    const [slopeA, slopeB] = [this.take(top), this.take(top - 1)];
    if (slopeA === 0n && slopeB === 0n) return;
    if (op === ADD) return this.putWithin(top - 1, a + b, slopeA + slopeB, MAX_UINT);
    if (op === SUB) return this.putWithin(top - 1, a - b, slopeA - slopeB, MAX_UINT);
    if (op !== AND) return this.compare(a - b, slopeA - slopeB);
    // Narrowing to a smaller integer type.
    const [mask, word] = slopeA === 0n ? [a, b] : [b, a];
    if ((slopeA !== 0n && slopeB !== 0n) || (mask & (mask + 1n)) !== 0n) return this.giveUp();
    this.putWithin(top - 1, word, slopeA + slopeB, mask);
  }

  /** A result moves steadily only until it wraps around. */
  private putWithin(position: number, result: bigint, slope: bigint, mask: bigint): void {
    this.put(position, slope);
    this.compare(slope > 0n ? (result & mask) - mask - 1n : (result & mask) + 1n, slope);
  }

  /** The answer lasts until the difference between two words reaches zero, or leaves it. */
  private compare(difference: bigint, slope: bigint): void {
    if (slope === 0n || difference * slope > 0n) return;
    const seconds = -difference / slope;
    this.recorder.expireAt(this.now + (seconds > 0n ? seconds : 1n));
  }

  private giveUp(): void {
    this.recorder.expireAt(NEXT_BLOCK);
    this.slopes.clear();
  }

  private take(position: number): bigint {
    const slope = this.slopes.get(position) ?? 0n;
    this.slopes.delete(position);
    return slope;
  }

  private put(position: number, slope: bigint): void {
    if (slope !== 0n) this.slopes.set(position, slope);
  }
}
