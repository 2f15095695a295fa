/** The options that `run` and `record` share, with their defaults and limits. */
import { randomInt } from 'node:crypto';
import { InputError } from '../errors.ts';

export interface SequenceOptions {
  /** `all`, a contract's name such as `timelock`, or several with commas. By default, those that the build has. */
  readonly suite?: string | undefined;
  /** Random by default. The same seed gives the same steps. */
  readonly seed?: number | undefined;
}

export function wholeNumber(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new InputError(`${name} must be a whole number from ${least} to ${most}, not ${value}`);
}

export function seedOf({ seed = randomInt(2 ** 31) }: SequenceOptions): number {
  return wholeNumber('seed', seed, 0);
}
