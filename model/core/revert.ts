/** How a call fails. A revert is thrown, and whoever catches it drops the state that the call had drafted. */
import { type AbiEntry, BUILT_IN_ERRORS, parseEntry } from './abi.ts';
import { encodeCall } from './coding.ts';
import { tap } from './tap.ts';
import { type Hex, MAX_UINT, type Value } from './values.ts';

const MAX_NAME_LENGTH = 120;

/** A `require` goes by its message. Numbers in that are left out, as the arguments of an error are. */
export function errorName({ name }: AbiEntry, [message]: readonly Value[]): string {
  if (name !== 'Error' || typeof message !== 'string') return name;
  return `Error("${message.replace(/0x[\da-f]+/gi, '…').slice(0, MAX_NAME_LENGTH)}")`;
}

/** Not an `Error`: a revert is an ordinary outcome, and needs no stack trace. */
export class Revert {
  /** Empty for a revert without data. */
  readonly error: string;

  constructor(
    private readonly entry: AbiEntry | undefined,
    readonly args: readonly Value[],
  ) {
    this.error = entry ? errorName(entry, args) : '';
    tap?.raised(this);
  }

  get data(): Hex {
    return this.entry ? encodeCall(this.entry, this.args) : '0x';
  }
}

/** The model cannot say what the call does. It never guesses. */
export class NotModelled extends Error {
  override readonly name = 'NotModelled';
}

/** The call reaches a function that only the build has. It can still be judged by the contract's guarantees. */
export class NoRule extends NotModelled {}

/** A mistake in a contract's description. */
export class ModelError extends Error {
  override readonly name = 'ModelError';
}

export function revertWithoutData(): never {
  throw new Revert(undefined, []);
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

/** Passes a callee's revert up unchanged, unless it has no data: then the caller reverts in its own way. */
export function onEmptyRevert<T>(action: () => T, revert: () => never): T {
  const result = catching(action);
  if (!(result instanceof Revert)) return result;
  if (result.error === '') revert();
  throw result;
}

const PANIC = parseEntry(BUILT_IN_ERRORS[1]);
const ARITHMETIC_OVERFLOW = 0x11n;

/** Solidity's checked arithmetic: the result must fit a uint256. */
export function checked(result: bigint): bigint {
  if (result < 0n || result > MAX_UINT) throw new Revert(PANIC, [ARITHMETIC_OVERFLOW]);
  return result;
}
