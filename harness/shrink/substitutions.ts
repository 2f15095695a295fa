/** Versions of a trace with simpler values. One is replaced wherever it plays the same part, so that steps still fit. */
import type { Parameter } from '../../model/core/abi.ts';
import type { Leaf } from '../../model/core/shrinking.ts';
import { type Call, isCall, type Step } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { type Address, MAX_UINT, toBytes32, ZERO_BYTES32 } from '../../model/core/values.ts';
import { invocationsIn, mapLeaves, rewrite } from './rewrite.ts';

const PLAIN_WORDS: readonly Leaf[] = [ZERO_BYTES32, toBytes32(1n)];
const EDGES = [8n, 16n, 32n, 48n, 64n, 96n, 128n, 160n, 192n, 248n].map((width) => 1n << width);

function partOf({ shrinking }: System, parameter: Parameter): string {
  const { type, name = '' } = parameter;
  const hinted = shrinking.reduce<string | undefined>((part, hints) => part ?? hints.partOf?.(parameter), undefined);
  return hinted ?? (/^(bytes32|u?int\d{2,})$/.test(type) ? name.replace(/^values$/, 'value') : type);
}

function before<T>(list: readonly T[], item: T): T[] {
  return list.slice(0, list.includes(item) ? list.indexOf(item) : list.length);
}

function smallerNumbers(part: string, value: bigint): bigint[] {
  if (value < 0n) return [0n, -1n, value / 2n].filter((simpler) => simpler > value);
  const topBit = 1n << BigInt(value.toString(2).length - 1);
  // A bug of integer width needs no more than the edge itself, or the edge and the low bits.
  const edges = EDGES.map((edge) => (value % 256n < 16n && part.endsWith('Id') ? edge + (value % 256n) : edge));
  return [0n, 1n, 2n, 10n, ...edges, topBit, value / 2n].filter((simpler) => simpler < value);
}

/** A token is a contract that is neither tested nor takes orders. */
function isToken(system: System, address: Leaf): boolean {
  const member = system.at(address as Address);
  return member !== undefined && !member.isSubject && !member.traits.relays;
}

function simplerThan(system: System, part: string, value: Leaf, preferred: readonly Leaf[] = []): Leaf[] {
  const { plainAccounts } = system.definition;
  if (typeof value === 'boolean') return value ? [false] : [];
  if (preferred.includes(value)) return before(preferred, value);
  if (typeof value === 'bigint') {
    const [only] = preferred;
    const usual = preferred.filter((number) => preferred.length === 1 || (number as bigint) < value);
    return part === 'uint8' && only === undefined ? [] : [...usual, ...smallerNumbers(part, value)];
  }
  if (part === 'address')
    return isToken(system, value) ? plainAccounts.slice(0, 1) : before<Leaf>(plainAccounts, value);
  if (part === 'bytes' || part === 'string') return before([part === 'bytes' ? '0x' : ''], value);
  return value.length === ZERO_BYTES32.length ? before([...new Set([...preferred, ...PLAIN_WORDS])], value) : [];
}

/** @param withNeighbours Numbers within one of the old value keep their distance, since boundaries matter. */
function substitute(
  system: System,
  steps: readonly Step[],
  [part, old]: Played,
  simpler: Leaf,
  withNeighbours = false,
): Step[] {
  function swap<T extends Leaf>(itsPart: string, leaf: T): T {
    if (itsPart !== part) return leaf;
    if (leaf === old) return simpler as T;
    if (!withNeighbours || typeof leaf !== 'bigint' || typeof old !== 'bigint') return leaf;
    const moved = leaf - old + (simpler as bigint);
    return (leaf - old) ** 2n === 1n && moved >= 0n && moved <= MAX_UINT ? (moved as T) : leaf;
  }
  return rewrite(system, steps, (call) =>
    mapLeaves(call, (leaf, parameter) => swap(partOf(system, parameter), leaf)),
  ).map((step) => {
    if (!isCall(step)) return 'wait' in step ? { ...step, wait: swap('seconds', step.wait) } : step;
    const from = swap('address', step.from);
    return { ...step, from: system.canSend(from) ? from : step.from, value: swap('value', step.value) };
  });
}

type Played = readonly [part: string, value: Leaf];

function valuesIn(system: System, steps: readonly Step[]): Played[] {
  const values = new Map<string, Played>();
  const note = (part: string, value: Leaf): Leaf => {
    values.set(`${part} ${value}`, [part, value]);
    return value;
  };
  for (const step of steps) {
    if ('wait' in step) note('seconds', step.wait);
    if (!isCall(step)) continue;
    note('address', step.from);
    note('value', step.value);
  }
  for (const call of invocationsIn(system, steps))
    mapLeaves(call, (leaf, parameter) => note(partOf(system, parameter), leaf));
  return [...values.values()];
}

/** For each part, the values that the starting world has ready. */
function preferences(system: System, steps: readonly Step[]): (part: string) => readonly Leaf[] | undefined {
  const invocations = invocationsIn(system, steps);
  return (part) => system.shrinking.map((hints) => hints.preferred?.(part, invocations)).find(Boolean);
}

/** One list of ever less simple candidates for each value. Each candidate is applied to whatever the steps are by then. */
export function substitutions(system: System, steps: readonly Step[]): ((current: readonly Step[]) => Step[])[][] {
  const preferred = preferences(system, steps);
  return valuesIn(system, steps).map(([part, value]) =>
    simplerThan(system, part, value, preferred(part)).flatMap((simpler) =>
      (typeof value === 'bigint' && value > 2n ? [true, false] : [false]).map(
        (withNeighbours) => (current: readonly Step[]) =>
          substitute(system, current, [part, value], simpler, withNeighbours),
      ),
    ),
  );
}

/** Without a step that gives an account its powers or its tokens, and with an account that has them already in its place. */
export function* withStandIns(system: System, steps: readonly Step[]): Generator<Step[]> {
  const preferred = preferences(system, steps);
  for (const [i, step] of steps.slice(0, -1).entries()) {
    const values = valuesIn(system, [step]);
    // Such as a token id, of which the stand-in has one of its own.
    const owned = values.find(([part]) => preferred(part)?.length === 1);
    const rest = steps.toSpliced(i, 1);
    for (const played of values.filter(([part, value]) => part === 'address' && !isToken(system, value))) {
      for (const standIn of system.definition.plainAccounts) {
        const replaced = substitute(system, rest, played, standIn);
        yield replaced;
        yield rest.map((other) => (isCall(other) && other.from === played[1] ? { ...other, from: standIn } : other));
        if (owned === undefined) continue;
        // It may lack the powers of whoever made the calls, so they keep their senders.
        const withOwn = substitute(system, replaced, owned, preferred(owned[0])?.[0] as Leaf);
        yield withOwn.map((other, k) => (isCall(other) ? { ...other, from: (rest[k] as Call).from } : other));
      }
    }
  }
}

/** With one sender replaced, since other accounts hold the powers in another starting world. */
export function* withOtherSenders({ definition }: System, steps: readonly Step[]): Generator<Step[]> {
  for (const sender of new Set(steps.filter(isCall).map(({ from }) => from)))
    for (const from of definition.plainAccounts)
      yield steps.map((step) => (isCall(step) && step.from === sender ? { ...step, from } : step));
}
