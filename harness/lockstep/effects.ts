/** What a step had one contract do, in the form in which its guarantees are given it. */
import { parseEntry } from '../../model/core/abi.ts';
import { argumentsIn, selectorOf } from '../../model/core/coding.ts';
import type { Effects, GetterChange, OutgoingCall } from '../../model/core/guarantee.ts';
import type { Action, Observed } from '../../model/core/invariant.ts';
import type { Member } from '../../model/core/member.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Answer } from '../../model/core/values.ts';
import type { Execution } from '../chain/chain.ts';
import { type CallFrame, netWrites, type Write } from '../chain/recorder.ts';
import type { Fact } from '../observe/fact.ts';
import { NotReadYet } from '../observe/snapshot.ts';
import type { Footprint } from './footprint.ts';
import type { StateCheck } from './state-check.ts';

/** Where ERC-1967 has a proxy keep its implementation, and its beacon. */
const CODE_SLOTS = [
  0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbcn,
  0xa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50n,
];
const INITIALIZED = ['uint64', 'uint8'].map((type) => parseEntry(`event Initialized(${type} version)`).selector);
/** The moments of a long transaction are looked at evenly, and not one by one. */
const MAX_MOMENTS = 200;

const isNothing = (value: Answer): boolean => !value || (typeof value === 'string' && /^0x0*$/.test(value));

export const isCodeChange = ({ slot }: Write): boolean => CODE_SLOTS.includes(slot.key);

/** The calls that could change something and were not undone, each before those that it made. */
export function lastingCalls(frames: readonly CallFrame[]): CallFrame[] {
  return frames.filter(({ ok, isStatic }) => ok && !isStatic).flatMap((frame) => [frame, ...lastingCalls(frame.inner)]);
}

function callsOutOf(system: System, { from, to: self, data: asked, inner }: CallFrame): OutgoingCall[] {
  const during = system.at(self)?.functions.get(selectorOf(asked));
  return inner.flatMap(({ ok, isStatic, creates, to, value, data }) => {
    const fn = system.functionIn(data, to);
    // Creating a contract does nothing in the contract's name.
    if (!ok || isStatic || (creates && value === 0n)) return [];
    return { to, value, data, fn, args: (fn && argumentsIn(fn, data)) ?? [], onBehalfOf: from, during };
  });
}

export interface Evidence {
  readonly execution: Execution;
  readonly footprint: Footprint;
  readonly state: StateCheck;
  /** The calls of the earlier steps whose changes still stand. */
  readonly earlier: readonly Pick<CallFrame, 'from' | 'to' | 'data'>[];
}

/** Nothing if the contract was not called, or not to any effect. */
export function effectsOn(
  { address, name }: Member,
  action: Action,
  { execution, footprint, state, earlier }: Evidence,
): Effects | undefined {
  const calls = lastingCalls(execution.calls).filter(({ to }) => to === address);
  if (calls.length === 0) return undefined;
  const end = state.history.writes.length;
  const [before, after] = [state.snapshotAt(0), state.snapshotAt(end)];
  const touched = [...new Set(state.readersBetween(0, end))];

  function altered(getter: string): Fact[] {
    const facts = touched.filter(({ kind }) => kind === getter);
    for (const moment of [after, before]) {
      const unread = facts.filter((fact) => moment.known(fact) === undefined);
      if (unread.length > 0) throw new NotReadYet(unread, moment);
    }
    return facts.filter((fact) => before.known(fact)?.text !== after.known(fact)?.text);
  }

  function ever(test: (observed: Observed) => boolean): boolean {
    if (test(before.observed) || test(after.observed)) return true;
    for (let position = 1; position < end; position += Math.ceil(end / MAX_MOMENTS))
      if (test(state.snapshotAt(position).observed)) return true;
    return false;
  }

  /** A getter comes to answer with the account, or to answer something for it. */
  function favours(account: Address): boolean {
    const getters = new Set(touched.map(({ kind }) => kind).filter((kind) => kind.startsWith(`${name}.`)));
    return [...getters].flatMap(altered).some((fact) => {
      const [old, now] = [before.known(fact)?.value, after.known(fact)?.value];
      return now === account || (fact.args.includes(account) && isNothing(old) && !isNothing(now));
    });
  }

  /** Earlier callers may have passed their powers on, but not to a stranger who helps itself. */
  function callers(): Address[] {
    const present = calls.map(({ from }) => from);
    const standing = earlier.filter(({ to }) => to === address);
    const isStranger = (account: Address): boolean =>
      !standing.some(({ from, data }) => from === account || data.includes(account.slice(2)));
    const isUninvited = standing.length > 0 && present.some((account) => isStranger(account) && favours(account));
    return [...new Set([...present, ...(isUninvited ? [] : standing.map(({ from }) => from))])];
  }

  return {
    ...action,
    before: before.observed,
    after: after.observed,
    get callers() {
      return callers();
    },
    callsOut: calls.flatMap((call) => callsOutOf(state.expected.system, call)),
    initializes: execution.receipt.logs.some(
      (log) => log.address === address && INITIALIZED.includes(log.topics[0] ?? '0x'),
    ),
    borrowsCode: footprint.borrowers.has(address),
    replacesCode: netWrites(execution.writes).some((write) => write.slot.address === address && isCodeChange(write)),
    alters: (getter) => altered(getter).length > 0,
    changes: <Label extends string>(getter: Label) =>
      altered(getter)
        .map((fact) => ({ args: fact.args, before: before.known(fact)?.value, after: after.known(fact)?.value }))
        .filter((change) => change.before !== undefined && change.after !== undefined) as GetterChange<Label>[],
    ever,
  };
}
