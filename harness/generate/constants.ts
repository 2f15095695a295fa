/** The values that a contract's deployed code holds: its constants and its immutables. */
import type { Member } from '../../model/core/member.ts';
import { remembering } from '../../model/core/remembering.ts';
import type { System } from '../../model/core/system.ts';
import { type Address, MAX_UINT } from '../../model/core/values.ts';
import { toBigInt } from '../chain/bytes.ts';

const [NOT, ORIGIN, CODECOPY, SLOAD, SSTORE, GAS, JUMPDEST, TSTORE, PUSH0, PUSH2, PUSH32, INVALID] = [
  0x19, 0x32, 0x39, 0x54, 0x55, 0x5a, 0x5b, 0x5d, 0x5f, 0x61, 0x7f, 0xfe,
];
const NEGATIVE = MAX_UINT - 2n ** 200n;
const CALLS = [0xf1, 0xf2, 0xf4, 0xfa];

/** The optimizer spells a long constant as arithmetic on short ones. The first operand is the top of the stack. */
const FOLDS = new Map<number, (a: bigint, b: bigint) => bigint>([
  [0x01, (a, b) => a + b],
  [0x02, (a, b) => a * b],
  [0x03, (a, b) => a - b],
  [0x1b, (a, b) => (a < 256n ? b << a : 0n)],
]);

/** What few contracts use, and what is worth varying much more for those that do. */
export type Facility = 'origin' | 'gas' | 'transient storage';

export interface Constants {
  readonly facilities: ReadonlySet<Facility>;
  readonly all: ReadonlySet<bigint>;
  /** Those that neither the compiler nor the ABI accounts for. */
  readonly unexplained: readonly bigint[];
}

export interface Dictionary {
  /** By the name of the contract. */
  readonly constants: ReadonlyMap<string, Constants>;
  /** Implementations, libraries and the like. The model would take them for accounts, so no call may name one. */
  readonly unknownContracts: readonly Address[];
}

export const EMPTY_DICTIONARY: Dictionary = { constants: new Map(), unknownContracts: [] };

/** @returns each value, and whether it is used only as a place in the code or in storage. */
function* valuesIn(code: Uint8Array): Generator<[value: bigint, isPlace: boolean]> {
  let pushed: bigint[] = [];
  for (let at = 0; at < code.length; at++) {
    const op = code[at] as number;
    const fold = FOLDS.get(op);
    if (op >= PUSH0 && op <= PUSH32) {
      pushed.push(toBigInt(code.subarray(at + 1, at + 1 + op - PUSH0)));
      at += op - PUSH0;
    } else if (op === NOT && pushed.length > 0) pushed.push(MAX_UINT - (pushed.pop() as bigint));
    else if (fold && pushed.length > 1) pushed.push(fold(pushed.pop() as bigint, pushed.pop() as bigint) & MAX_UINT);
    else {
      for (const [i, value] of pushed.entries()) {
        const isSlot = i === pushed.length - 1 && (op === SLOAD || op === SSTORE);
        yield [value, isSlot || (value < code.length && code[Number(value)] === JUMPDEST)];
      }
      pushed = [];
      // A word that is used in several places is kept after the code, and copied from there.
      if (op === CODECOPY && code[at - 4] === PUSH2) {
        const offset = Number(toBigInt(code.subarray(at - 3, at - 1)));
        yield [toBigInt(code.subarray(offset, offset + 32)), false];
      }
    }
  }
}

/** Solidity ends the code with `INVALID`, and what follows is data. */
function* facilitiesIn(code: Uint8Array): Generator<Facility> {
  for (let at = 0; at < code.length && code[at] !== INVALID; at++) {
    const op = code[at] as number;
    if (op >= PUSH0 && op <= PUSH32) at += op - PUSH0;
    else if (op === ORIGIN) yield 'origin';
    else if (op === TSTORE) yield 'transient storage';
    else if (op === GAS && !CALLS.includes(code[at + 1] as number)) yield 'gas';
  }
}

/** One run of ones in zeros, or of zeros in ones. The edges of every width are tried in any case. */
export function isMask(value: bigint): boolean {
  const isRun = (bits: bigint): boolean => ((bits + (bits & -bits)) & bits) === 0n;
  return isRun(value) || isRun(MAX_UINT - value);
}

/** Such as the offset of a word in memory or in calldata. */
export const isOffset = (value: bigint): boolean => value < 0x400n && [0n, 4n, 31n].includes(value % 32n);

/** ERC-7201 starts a struct at a slot that ends in a zero byte. */
export const isNamespaced = (value: bigint): boolean =>
  value >> 200n > 0n && value % 256n < 8n && BigInt.asUintN(64, value) > 255n;

function declaredIn({ members }: System): Set<bigint> {
  const selectors = [...members.values()].flatMap(({ allFunctions, allEvents, allErrors }) =>
    [...allFunctions, ...allEvents, ...allErrors].map(({ selector }) => BigInt(selector)),
  );
  return new Set(selectors.flatMap((selector) => [selector, (selector << 224n) & MAX_UINT]));
}

/** Every deployment of a build has much the same code. */
const constantsIn = remembering((system: System) => {
  const declared = declaredIn(system);
  const isExplained = (value: bigint): boolean =>
    value < 100n || isOffset(value) || isNamespaced(value) || isMask(value) || declared.has(value);
  return remembering((hex: string): Constants => {
    const code = Buffer.from(hex, 'hex');
    // To subtract a constant, the optimizer adds its negative.
    const values = [...valuesIn(code)].map(
      ([value, isPlace]) => [value > NEGATIVE && !isMask(value) ? MAX_UINT + 1n - value : value, isPlace] as const,
    );
    const places = new Set(values.filter(([, isPlace]) => isPlace).map(([value]) => value));
    const all = new Set(values.map(([value]) => value));
    const unexplained = [...all].filter((value) => !places.has(value) && !isExplained(value));
    return { all, unexplained, facilities: new Set(facilitiesIn(code)) };
  }, 64);
}, 8);

const joined = (one: Constants, other: Constants): Constants => ({
  all: new Set([...one.all, ...other.all]),
  unexplained: [...new Set([...one.unexplained, ...other.unexplained])],
  facilities: new Set([...one.facilities, ...other.facilities]),
});

export function dictionaryOf(
  system: System,
  codes: ReadonlyMap<Member, readonly Uint8Array[]>,
  contracts: readonly Address[],
): Dictionary {
  const read = (code: Uint8Array): Constants => constantsIn(system)(Buffer.from(code).toString('hex'));
  const constants = new Map(Array.from(codes, ([{ name }, versions]) => [name, versions.map(read).reduce(joined)]));
  return { constants, unknownContracts: contracts.filter((address) => !system.at(address)) };
}
