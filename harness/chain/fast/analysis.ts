/** What is worked out once for each code, so that the loop need not. */
import type { Interpreter } from './frame.ts';

export interface Analysis {
  /** The code, always as the same kind of array. */
  readonly ops: Uint8Array;
  /** 1 at each `JUMPDEST`. */
  readonly jumps: Uint8Array;
  /** The word that starts at each position after a `PUSH`. */
  readonly pushes: readonly bigint[];
  /** Where a jump at each position goes, if the `PUSH` before it says. */
  readonly targets: Int32Array;
}

export const NOWHERE = -1;
const PUSH0 = 0x5f;

export function destinationAt(jumps: Uint8Array, word: bigint): number {
  const place = Number(word);
  return place < jumps.length && jumps[place] === 1 ? place : NOWHERE;
}

const analyses = new WeakMap<Uint8Array, Analysis>();

export function analysisOf(code: Uint8Array, interpreter: Interpreter): Analysis {
  const known = analyses.get(code);
  if (known) return known;
  const { jumps, pushes: sparse } = interpreter._getValidJumpDestinations(code);
  const pushes = new Array<bigint>(code.length + 1).fill(0n);
  const targets = new Int32Array(code.length).fill(NOWHERE);
  for (const key in sparse) {
    const position = Number(key);
    const word = (pushes[position] = sparse[key] as bigint);
    // Only a JUMPDEST can be jumped to, so any other opcode is always reached from the one before it.
    targets[position + (code[position - 1] as number) - PUSH0] = destinationAt(jumps, word);
  }
  const analysis = { ops: new Uint8Array(code), jumps, pushes, targets };
  analyses.set(code, analysis);
  return analysis;
}
