/** The words that reports have for some numbers: durations, the members of enums, panic codes and role names. */
import * as Hash from 'ox/Hash';
import * as HexText from 'ox/Hex';
import type { Parameter } from '../../model/core/abi.ts';
import type { Member } from '../../model/core/member.ts';
import { remembering } from '../../model/core/remembering.ts';
import type { System } from '../../model/core/system.ts';
import type { Value } from '../../model/core/values.ts';

const UNITS = [
  ['day', 86_400n],
  ['hour', 3600n],
  ['minute', 60n],
  ['second', 1n],
] as const;
/** Anything longer is a boundary value, and reads better as a number. */
const LONGEST_DURATION = 2n ** 31n - 1025n;

export const PANICS: ReadonlyMap<Value | undefined, string> = new Map([
  [0x01n, 'assertion'],
  [0x11n, 'overflow'],
  [0x12n, 'division by zero'],
  [0x21n, 'invalid enum value'],
  [0x22n, 'corrupt storage bytes'],
  [0x31n, 'pop from empty array'],
  [0x32n, 'index out of bounds'],
  [0x41n, 'out of memory'],
  [0x51n, 'uninitialized function'],
]);

/** Exact, such as `2 days` or `1 hour 1 second`. Nothing for zero, or for more than a lifetime. */
export function describeDuration(seconds: bigint): string | undefined {
  if (seconds <= 0n || seconds > LONGEST_DURATION) return undefined;
  let left = seconds;
  return UNITS.flatMap(([unit, size]) => {
    const count = left / size;
    left %= size;
    return count === 0n ? [] : `${count} ${unit}${count === 1n ? '' : 's'}`;
  }).join(' ');
}

function describeSet(members: readonly string[], bits: bigint): string | undefined {
  if (bits === 0n || bits >> BigInt(members.length) !== 0n) return undefined;
  return members.filter((_, bit) => (bits >> BigInt(bit)) & 1n).join('|');
}

function namesIn({ allFunctions, allEvents, allErrors, builtConstructor, creations }: Member): string[] {
  const within = ({ name = '', components = [] }: Parameter): string[] => [name, ...components.flatMap(within)];
  return [
    ...allFunctions,
    ...allEvents,
    ...allErrors,
    ...creations,
    ...(builtConstructor ? [builtConstructor] : []),
  ].flatMap(({ name, inputs, outputs }) => [name, ...[...inputs, ...outputs].flatMap(within)]);
}

export class Display {
  private readonly durations = new Set<string>();
  private readonly enums = new Map<string, readonly string[]>();
  private readonly sets = new Map<string, readonly string[]>();
  /** By Solidity's custom, `X_ROLE()` answers with the hash of its own name. */
  private readonly hashedNames = new Map<Value, string>();

  constructor(system: System) {
    for (const member of system.members.values()) {
      const { durations, enums = {}, sets = {} } = member.traits.display ?? {};
      for (const name of durations ? namesIn(member) : []) if (durations?.test(name)) this.durations.add(name);
      for (const [name, members] of Object.entries(enums)) this.enums.set(name, members);
      for (const [name, members] of Object.entries(sets)) this.sets.set(name, members);
      for (const { name, view, inputs, outputs } of member.allFunctions)
        if (view && inputs.length === 0 && outputs[0]?.type === 'bytes32')
          this.hashedNames.set(Hash.keccak256(HexText.fromString(name)), name);
    }
  }

  isEnum(name: string): boolean {
    return this.enums.has(name);
  }

  /** Nothing if the value is best written in the usual way. */
  wordFor({ name = '', type }: Parameter, value: Value): string | undefined {
    if (type === 'bytes32' && typeof value === 'string') {
      const members = this.sets.get(name);
      return members ? describeSet(members, BigInt(value)) : this.hashedNames.get(value);
    }
    if (typeof value !== 'bigint') return undefined;
    return this.durations.has(name) ? describeDuration(value) : this.enums.get(name)?.[Number(value)];
  }
}

export const displayOf = remembering((system: System) => new Display(system), 8);
