/** How often each instruction of some code ran. */
import type { Tracer } from '../chain/tracer.ts';
import { CodeMatcher, type CodePattern } from '../source/patterns.ts';
import { OP } from '../source/source-map.ts';

/** By counter. Each byte of each pattern has two: for the runs of its instruction, and for the jumps that it took. */
export type Hits = Map<number, number>;

export function addHits(total: Hits, part: Hits): void {
  for (const [counter, times] of part) total.set(counter, (total.get(counter) ?? 0) + times);
}

/** The first counter of each pattern, and then the number of all counters. */
function offsetsOf(patterns: readonly CodePattern[]): number[] {
  const offsets = [0];
  for (const { code } of patterns) offsets.push((offsets.at(-1) as number) + 2 * code.length);
  return offsets;
}

export interface CodeHits {
  runs(pc: number): number;
  jumps(pc: number): number;
}

export function hitsByPattern(patterns: readonly CodePattern[], hits: Hits): CodeHits[] {
  return offsetsOf(patterns)
    .slice(0, -1)
    .map((offset) => ({
      runs: (pc) => hits.get(offset + 2 * pc) ?? 0,
      jumps: (pc) => hits.get(offset + 2 * pc + 1) ?? 0,
    }));
}

/** Holds what a call ran until it is known whether the call counts. */
export class Counter {
  private readonly matcher: CodeMatcher;
  private readonly offsets: readonly number[];
  private readonly pending: Uint32Array;
  private readonly touched: number[] = [];
  private code: Uint8Array | undefined;
  private offset: number | undefined;

  constructor(patterns: readonly CodePattern[]) {
    this.matcher = new CodeMatcher(patterns);
    this.offsets = offsetsOf(patterns);
    this.pending = new Uint32Array(this.offsets.at(-1) as number);
  }

  readonly tracer: Tracer = (instruction) => {
    const { code } = instruction;
    if (code !== this.code) {
      const index = this.matcher.indexOf((this.code = code));
      this.offset = index < 0 ? undefined : this.offsets[index];
    }
    if (this.offset === undefined) return;
    const counter = this.offset + 2 * instruction.pc;
    this.count(counter);
    if (instruction.op === OP.JUMPI && instruction.peek(1) !== 0n) this.count(counter + 1);
  };

  /** Hands over what has run since the last time, or drops it. */
  settle(into?: Hits): void {
    for (const counter of this.touched) {
      into?.set(counter, (into.get(counter) ?? 0) + (this.pending[counter] as number));
      this.pending[counter] = 0;
    }
    this.touched.length = 0;
  }

  private count(counter: number): void {
    if ((this.pending[counter] as number)++ === 0) this.touched.push(counter);
  }
}
