/** Versions of a trace with simpler values. One is replaced wherever it plays the same part, so that steps still fit. */
import type { Parameter } from '../../model/abi/catalog.ts';
import { trueTypes } from '../../model/assets.ts';
import { BOND_ID, TEST_MODULE_TYPE, USUAL_DELAY } from '../../model/genesis.ts';
import { accounts, contracts, senders } from '../../model/names.ts';
import { type Call, isCall, type Step } from '../../model/steps.ts';
import { type Address, type Hex, MAX_UINT, toBytes32, ZERO_BYTES32 } from '../../model/values.ts';
import { type Invocation, invocationsIn, type Leaf, mapLeaves, rewrite } from './rewrite.ts';

/** The world gives these their powers and tokens, so using them makes preparatory steps needless. */
const PLAIN_ACCOUNTS: readonly Address[] = [accounts.user1, accounts.admin, accounts.module, accounts.user2];
const PLAIN_WORDS: readonly Hex[] = [ZERO_BYTES32, TEST_MODULE_TYPE, toBytes32(1n)];
const EDGES = [8n, 16n, 32n, 48n, 64n, 96n, 128n, 160n, 192n, 248n].map((width) => 1n << width);

function partOf({ type, name = '' }: Parameter): string {
  if (type !== 'uint256') return type === 'bytes32' ? name : type;
  if (/delay/i.test(name)) return 'seconds';
  if (/^(tokenId|ids?)$/.test(name)) return 'tokenId';
  return /^(amounts?|margin)$/.test(name) ? 'amount' : name.replace(/^values$/, 'value');
}

function before<T>(list: readonly T[], item: T): T[] {
  return list.slice(0, list.includes(item) ? list.indexOf(item) : list.length);
}

function simplerNumbers(part: string, value: bigint, plainId: bigint): bigint[] {
  if (part === 'tokenId' && value === plainId) return [];
  const usual = part === 'seconds' ? [USUAL_DELAY] : [];
  const topBit = 1n << BigInt(value.toString(2).length - 1);
  // A bug of integer width needs no more than the edge itself, or the edge and the low bits.
  const edges = EDGES.flatMap((edge) =>
    value % 256n > 0n && value % 256n < 16n && part.endsWith('Id') ? [edge + (value % 256n)] : [edge],
  );
  const smaller = [0n, 1n, 2n, ...usual, 10n, ...edges, topBit, value / 2n].filter((simpler) => simpler < value);
  return part === 'tokenId' ? [plainId, ...smaller] : smaller;
}

function simplerThan(part: string, value: Leaf, plainId: bigint): Leaf[] {
  if (typeof value === 'boolean') return value ? [false] : [];
  if (typeof value === 'bigint') return part === 'uint8' ? [] : simplerNumbers(part, value, plainId);
  if (part === 'address') return trueTypes.has(value) ? [accounts.user1] : before(PLAIN_ACCOUNTS, value);
  if (part === 'bytes') return value === '0x' ? [] : ['0x'];
  return part === 'bytes4' ? [] : before(PLAIN_WORDS, value);
}

/** @param withNeighbours Numbers within one of the old value keep their distance, since boundaries matter. */
function substitute(steps: readonly Step[], part: string, old: Leaf, simpler: Leaf, withNeighbours: boolean): Step[] {
  function swap<T extends Leaf>(itsPart: string, leaf: T): T {
    if (itsPart !== part) return leaf;
    if (leaf === old) return simpler as T;
    if (!withNeighbours || typeof leaf !== 'bigint' || typeof old !== 'bigint') return leaf;
    const moved = leaf - old + (simpler as bigint);
    return (leaf - old) ** 2n === 1n && moved >= 0n && moved <= MAX_UINT ? (moved as T) : leaf;
  }
  return rewrite(steps, (call) => mapLeaves(call, (leaf, parameter) => swap(partOf(parameter), leaf))).map((step) => {
    if (!isCall(step)) return 'wait' in step ? { wait: swap('seconds', step.wait) } : step;
    const from = swap('address', step.from);
    return { ...step, from: senders.includes(from) ? from : step.from, value: swap('value', step.value) };
  });
}

function valuesIn(steps: readonly Step[]): [part: string, value: Leaf][] {
  const values = new Map<string, [string, Leaf]>();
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
  for (const call of invocationsIn(steps)) mapLeaves(call, (leaf, parameter) => note(partOf(parameter), leaf));
  return [...values.values()];
}

/** The token id that `user1` holds from the start. */
function plainIdIn(steps: readonly Step[]): bigint {
  const isOfBond = ({ fn, args }: Invocation): boolean => fn.contract === 'bond' || args.includes(contracts.bond);
  return invocationsIn(steps).some(isOfBond) ? BOND_ID : 1n;
}

/** One list of ever less simple candidates for each value. Each candidate is applied to whatever the steps are by then. */
export function substitutions(steps: readonly Step[]): ((current: readonly Step[]) => Step[])[][] {
  const plainId = plainIdIn(steps);
  return valuesIn(steps).map(([part, value]) =>
    simplerThan(part, value, plainId).flatMap((simpler) =>
      (typeof value === 'bigint' && value > 2n ? [true, false] : [false]).map(
        (withNeighbours) => (current: readonly Step[]) => substitute(current, part, value, simpler, withNeighbours),
      ),
    ),
  );
}

/** Without a step that gives an account its powers or its tokens, and with an account that has them already in its place. */
export function* withStandIns(steps: readonly Step[]): Generator<Step[]> {
  for (const [i, step] of steps.slice(0, -1).entries()) {
    const named = valuesIn([step]).filter(([part, value]) => part === 'address' && !trueTypes.has(value as Address));
    const [, id] = valuesIn([step]).find(([part]) => part === 'tokenId') ?? [];
    const rest = steps.toSpliced(i, 1);
    for (const [, account] of named) {
      for (const standIn of PLAIN_ACCOUNTS) {
        const replaced = substitute(rest, 'address', account, standIn, false);
        yield replaced;
        yield rest.map((other) => (isCall(other) && other.from === account ? { ...other, from: standIn } : other));
        if (id === undefined) continue;
        // The stand-in has a token of its own, but perhaps not the powers of whoever made the calls.
        const ownToken = substitute(replaced, 'tokenId', id, plainIdIn(steps), false);
        yield ownToken.map((other, k) => (isCall(other) ? { ...other, from: (rest[k] as Call).from } : other));
      }
    }
  }
}
