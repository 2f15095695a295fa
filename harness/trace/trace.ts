import type { Receipt } from '../../model/abi/coding.ts';
import type { Setup, Step } from '../../model/steps.ts';

/** `expect` is held as the bytes that it stands for, so that values are compared and not their spelling. */
export type TraceStep = Step & { readonly expect?: Receipt; readonly note?: string };

export interface Trace {
  readonly title?: string;
  readonly setup: Setup;
  readonly steps: readonly TraceStep[];
}
