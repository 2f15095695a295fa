import type { Receipt } from '../../model/core/coding.ts';
import type { Setup, Step } from '../../model/core/steps.ts';

/** `expect` is held as the bytes that it stands for, so that values are compared and not their spelling. */
export type TraceStep = Step & { readonly expect?: Receipt; readonly note?: string };

export interface Trace {
  readonly title?: string;
  /** The IDs of the user's own invariants, without which a replay would not check what the trace is for. */
  readonly invariants?: readonly string[] | undefined;
  readonly setup: Setup;
  readonly steps: readonly TraceStep[];
}
