/** Differences that a user accepts without modelling them. Each excuses one thing, and all else is still compared. */
import { argumentsIn, type RawLog, type Receipt, sameLog } from '../../model/core/coding.ts';
import { flatten } from '../../model/core/messages.ts';
import type { Query } from '../../model/core/observation.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Value } from '../../model/core/values.ts';
import { recognizeLog } from '../trace/spelling.ts';
import type { ObservedCall } from './calls.ts';
import { type CallPair, labelOf } from './culprit.ts';
import { count, type Counts } from './tally.ts';

export interface AcceptedCall {
  readonly from: Address;
  // They are those of whichever function the entry names.
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  readonly args: readonly any[];
  readonly value: bigint;
}

type Narrowed = { readonly call: string; when?(call: AcceptedCall): boolean };

export type Difference =
  /** The call logs an event that the model does not. */
  | (Narrowed & { readonly event: string })
  | (Narrowed & { readonly missingEvent: string })
  /** The call logs the event in the same place, but with other fields. */
  | (Narrowed & { readonly changedEvent: string })
  /** The call reverts with this error where the model does something else. The step is then taken back. */
  | (Narrowed & { readonly error: string })
  /** The call succeeds where the model reverts with this error. The step is then taken back. */
  | (Narrowed & { readonly missingError: string })
  /** The getter, or the probe, answers differently. */
  | { readonly getter: string; readonly args?: readonly unknown[] }
  | { readonly invariant: string; readonly call?: string }
  /** A finding about the deployment itself, by its title. */
  | { readonly deployment: string };

export type Acceptance = Difference & { readonly reason: string };

type Keys<Union> = Union extends unknown ? keyof Union : never;
type Entry = Partial<Record<Exclude<Keys<Difference>, 'when' | 'args'>, string>> &
  Partial<Narrowed> & { args?: readonly unknown[] };

const EVENT_KINDS = ['event', 'missingEvent', 'changedEvent'] as const;

/** An event goes by its bare name in a call to its own contract. */
function eventName(system: System, log: RawLog, { to }: ObservedCall): string {
  const name = recognizeLog(system, log)?.entry.name ?? log.topics[0] ?? 'anonymous';
  return log.address === to ? name : `${system.nameOf(log.address) ?? log.address}.${name}`;
}

/** The logs that have no equal among the others, each of which counts once. */
function unmatched(logs: readonly RawLog[], others: readonly RawLog[]): RawLog[] {
  const left = [...others];
  return logs.filter((log) => {
    const position = left.findIndex((other) => sameLog(log, other));
    return position < 0 || left.splice(position, 1).length === 0;
  });
}

export interface Receipts {
  readonly model: Receipt;
  readonly bytecode: Receipt;
}

/** Applies a config's entries, and counts how often each one excused something, by its position. */
export class Acceptor {
  private readonly entries: readonly Entry[];

  constructor(
    entries: readonly Acceptance[],
    private readonly system: System,
    private readonly counts: Counts,
  ) {
    this.entries = entries;
  }

  /** Whether the way in which the call ended is accepted. */
  outcome({ model, bytecode }: CallPair): boolean {
    return this.note(
      (entry) =>
        (bytecode.error === undefined
          ? model.error !== undefined && entry.missingError === model.error
          : entry.error === bytecode.error) && this.isAbout(entry, bytecode),
    );
  }

  /** The two receipts without the accepted differences in their logs. */
  logs(root: ObservedCall, receipts: Receipts): Receipts {
    let [model, bytecode] = [receipts.model.logs, receipts.bytecode.logs];
    for (const [i, entry] of this.entries.entries()) {
      const kind = EVENT_KINDS.find((key) => entry[key] !== undefined);
      const call = kind && flatten(root).find((one) => one.error === undefined && this.isAbout(entry, one));
      if (!call) continue;
      const named = (logs: readonly RawLog[]): RawLog[] =>
        logs.filter((log) => eventName(this.system, log, call) === entry[kind]);
      const [missing, extra] = [unmatched(named(model), bytecode), unmatched(named(bytecode), model)];
      const [oldModel, oldBytecode] = [model, bytecode];
      if (kind === 'event' && extra.length > 0) bytecode = bytecode.filter((log) => !extra.includes(log));
      if (kind === 'missingEvent' && missing.length > 0) model = model.filter((log) => !missing.includes(log));
      if (kind === 'changedEvent' && extra.length > 0 && extra.length === missing.length)
        bytecode = bytecode.map((log) => missing[extra.indexOf(log)] ?? log);
      if (model !== oldModel || bytecode !== oldBytecode) count(this.counts, `${i}`);
    }
    return { model: { ...receipts.model, logs: model }, bytecode: { ...receipts.bytecode, logs: bytecode } };
  }

  getter({ kind, args }: Query): boolean {
    return this.note(
      (entry) => entry.getter === kind && (entry.args === undefined || String(entry.args) === String(args)),
    );
  }

  invariant(id: string, call: string | undefined): boolean {
    return this.note((entry) => entry.invariant === id && (entry.call === undefined || entry.call === call));
  }

  deployment(title: string): boolean {
    return this.note((entry) => entry.deployment === title);
  }

  private isAbout(entry: Entry, call: ObservedCall): boolean {
    if (entry.call !== labelOf(this.system, call)) return false;
    const { from, fn, frame } = call;
    const args: readonly Value[] = (entry.when && fn && argumentsIn(fn, frame.data)) || [];
    return entry.when === undefined || entry.when({ from, args, value: frame.value }) === true;
  }

  private note(test: (entry: Entry) => boolean): boolean {
    const position = this.entries.findIndex(test);
    if (position >= 0) count(this.counts, `${position}`);
    return position >= 0;
  }
}

/** The entry that would accept the way in which a call ended. */
export function entryForOutcome(system: System, { model, bytecode }: CallPair): Difference[] {
  const call = labelOf(system, bytecode);
  if (call === undefined) return [];
  if (bytecode.error !== undefined) return [{ call, error: bytecode.error }];
  if (model.error !== undefined) return [{ call, missingError: model.error }];
  return bytecode.fn?.view ? [{ getter: call }] : [];
}

/** The entries that would accept the logs of a step. Each is laid at the innermost call to the contract that logs. */
export function entriesForLogs(system: System, root: ObservedCall, { model, bytecode }: Receipts): Difference[] {
  const calls = flatten(root).filter(({ error, fn }) => error === undefined && fn?.view !== true);
  const placed = (logs: readonly RawLog[]): [call: string, event: string][] =>
    logs.map((log) => {
      const call = calls.find(({ to }) => to === log.address && system.at(to)?.isSubject) ?? root;
      return [labelOf(system, call) ?? '', eventName(system, log, call)];
    });
  const [missing, extra] = [placed(unmatched(model.logs, bytecode.logs)), placed(unmatched(bytecode.logs, model.logs))];
  const isIn = (list: readonly [string, string][], name: string): boolean => list.some(([, other]) => other === name);
  return [
    ...extra.map(([call, event]) => (isIn(missing, event) ? { call, changedEvent: event } : { call, event })),
    ...missing.filter(([, event]) => !isIn(extra, event)).map(([call, missingEvent]) => ({ call, missingEvent })),
  ];
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value === 'function') return '…';
  if (typeof value !== 'string') return typeof value === 'bigint' ? `${value}n` : String(value);
  return /^[ -&(-[\]-~]*$/.test(value) ? `'${value}'` : JSON.stringify(value);
}

/** As it is written in a config. */
export function formatEntry(entry: Difference | Acceptance): string {
  return `{ ${Object.entries(entry)
    .map(([key, value]) => `${key}: ${literal(value)}`)
    .join(', ')} }`;
}
