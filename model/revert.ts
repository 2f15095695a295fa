/** How a call fails. A revert is thrown, and whoever catches it drops the state that the call had drafted. */
import type { ErrorName } from './abi/catalog.ts';
import { MAX_UINT, type Value } from './values.ts';

/** Not an `Error`: a revert is an ordinary outcome, and needs no stack trace. */
export class Revert {
  constructor(
    /** Empty for a revert without data. */
    readonly error: ErrorName | '',
    readonly args: readonly Value[],
  ) {}
}

/** The model cannot say what the call does. It never guesses. */
export class NotModelled extends Error {
  override readonly name = 'NotModelled';
}

export function revert(error: ErrorName, ...args: Value[]): never {
  throw new Revert(error, args);
}

export function revertWithoutData(): never {
  throw new Revert('', []);
}

/** Gives back the revert instead of passing it up. Nothing is undone: for that, see `Transaction.attempt`. */
export function catching<T>(action: () => T): T | Revert {
  try {
    return action();
  } catch (thrown) {
    if (thrown instanceof Revert) return thrown;
    throw thrown;
  }
}

/** Passes a callee's revert up unchanged, unless it has no data: then it becomes the given error. */
export function namingEmptyRevert<T>(action: () => T, error: ErrorName, ...args: Value[]): T {
  const result = catching(action);
  if (result instanceof Revert) throw result.error === '' ? new Revert(error, args) : result;
  return result;
}

const ARITHMETIC_OVERFLOW = 0x11n;

/** Solidity's checked arithmetic: the result must fit a uint256. */
export function checked(result: bigint): bigint {
  if (result < 0n || result > MAX_UINT) revert('Panic', ARITHMETIC_OVERFLOW);
  return result;
}
