/** The options that `run` and `record` share, with their defaults and limits. */
import { randomInt } from 'node:crypto';
import type { BuildOptions } from '../build/options.ts';
import { InputError } from '../errors.ts';
import type { Suite } from '../generate/stage.ts';
import { defaultSuite, SUITES } from './demands.ts';

export interface SequenceOptions extends BuildOptions {
  /** By default, whichever of the two contracts the build has. */
  readonly suite?: Suite | undefined;
  /** Random by default. The same seed gives the same steps. */
  readonly seed?: number | undefined;
}

export function wholeNumber(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new InputError(`${name} must be a whole number from ${least} to ${most}, not ${value}`);
}

export function resolveSequences(options: SequenceOptions): {
  suite: Suite;
  seed: number;
} {
  const { suite = defaultSuite(options), seed = randomInt(2 ** 31) } = options;
  if (!Object.hasOwn(SUITES, suite)) throw new InputError(`suite must be escrow, timelock or all, not ${suite}`);
  return { suite, seed: wholeNumber('seed', seed, 0) };
}
