/** The options that `run` and `record` share, with their defaults and limits. */
import { randomInt } from 'node:crypto';
import { InputError } from '../errors.ts';
import type { Suite } from '../generate/stage.ts';
import { SUITES } from './demands.ts';

export interface SequenceOptions {
  /** `all` by default. */
  readonly suite?: Suite | undefined;
  /** Random by default. The same seed gives the same steps. */
  readonly seed?: number | undefined;
}

export function wholeNumber(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new InputError(`${name} must be a whole number from ${least} to ${most}, not ${value}`);
}

export function resolveSequences({ suite = 'all', seed = randomInt(2 ** 31) }: SequenceOptions): {
  suite: Suite;
  seed: number;
} {
  if (!Object.hasOwn(SUITES, suite)) throw new InputError(`suite must be escrow, timelock or all, not ${suite}`);
  return { suite, seed: wholeNumber('seed', seed, 0) };
}
