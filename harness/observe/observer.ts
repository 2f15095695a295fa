/**
 * Keeps the bytecode's answer to every watched fact up to date, assuming no storage layout: an answer stands until
 * a slot that it read is written, or until the time at which it expires.
 */
import TinyQueue from 'tinyqueue';
import { type Asset, assetKey } from '../../model/assets.ts';
import type { AnswerOf } from '../../model/contracts/index.ts';
import { keyText } from '../../model/mapping.ts';
import type { Chain, Inspection } from '../chain/chain.ts';
import type { Slot } from '../chain/slots.ts';
import type { Fact, Reading } from './fact.ts';

export type Entry = Inspection<Reading>;

interface Reminder {
  readonly time: bigint;
  readonly fact: Fact;
}

const END_OF_TIME = 2n ** 64n;
const queueOf = (reminders: readonly Reminder[]): TinyQueue<Reminder> =>
  new TinyQueue([...reminders], (a, b) => (a.time < b.time ? -1 : 1));

export const assetText = (asset: Asset): string => keyText(assetKey(asset));

/** What an escrow record holds, if the fact is one and could be read. */
export function holdingIn(fact: Fact, reading: Reading | undefined): { asset: Asset; amount: bigint } | undefined {
  if (fact.kind !== 'escrow.getEscrow' || reading?.value === undefined) return undefined;
  const [, type, token, id, amount] = reading.value as AnswerOf<'escrow.getEscrow'>;
  return amount === 0n ? undefined : { asset: { type, token, id }, amount };
}

const NO_READERS: ReadonlySet<Fact> = new Set();

export class Observer {
  private readonly entries = new Map<Fact, Entry>();
  private readonly readers = new Map<Slot, Set<Fact>>();
  /** The sum of the watched escrow records per asset, kept as they change so that long traces stay cheap. */
  private readonly totals = new Map<string, bigint>();
  /** The entries as they were at the mark, for those that have changed since. */
  private marked = new Map<Fact, Entry | undefined>();
  private reminders = queueOf([]);
  private markedReminders: readonly Reminder[] = [];

  constructor(readonly chain: Chain) {}

  entry(fact: Fact): Entry | undefined {
    return this.entries.get(fact);
  }

  watched(): Iterable<Fact> {
    return this.entries.keys();
  }

  readersOf(slot: Slot): ReadonlySet<Fact> {
    return this.readers.get(slot) ?? NO_READERS;
  }

  escrowed(asset: Asset): bigint {
    return this.totals.get(assetText(asset)) ?? 0n;
  }

  /** Reads the fact from the bytecode, and watches it from now on. */
  async read(fact: Fact): Promise<void> {
    const entry = await fact.read(this.chain);
    this.set(fact, entry);
    this.remindAt(entry.expiry, fact);
  }

  /** Has the fact compared again at the first wait that reaches the time. */
  remindAt(time: bigint | undefined, fact: Fact): void {
    if (time !== undefined && time < END_OF_TIME) this.reminders.push({ time, fact });
  }

  /** Hands over the facts whose time has come. */
  due(): Fact[] {
    const due: Fact[] = [];
    while ((this.reminders.peek()?.time ?? END_OF_TIME) <= this.chain.timestamp)
      due.push((this.reminders.pop() as Reminder).fact);
    return due.filter((fact) => this.entries.has(fact));
  }

  forget(fact: Fact): void {
    this.set(fact, undefined);
  }

  mark(): void {
    this.marked = new Map();
    this.markedReminders = [...this.reminders.data];
  }

  rewind(): void {
    for (const [fact, entry] of this.marked) this.set(fact, entry);
    this.reminders = queueOf(this.markedReminders);
    this.mark();
  }

  private set(fact: Fact, entry: Entry | undefined): void {
    const old = this.entries.get(fact);
    if (!this.marked.has(fact)) this.marked.set(fact, old);
    if (entry === undefined) this.entries.delete(fact);
    else this.entries.set(fact, entry);
    this.index(fact, old?.slots ?? [], entry?.slots ?? []);
    this.count(fact, old, -1n);
    this.count(fact, entry, 1n);
  }

  private index(fact: Fact, old: readonly Slot[], slots: readonly Slot[]): void {
    if (old.length === slots.length && old.every((slot, i) => slot === slots[i])) return;
    for (const slot of old) {
      const readers = this.readers.get(slot);
      if (readers?.delete(fact) && readers.size === 0) this.readers.delete(slot);
    }
    for (const slot of slots) this.readers.set(slot, (this.readers.get(slot) ?? new Set<Fact>()).add(fact));
  }

  private count(fact: Fact, entry: Entry | undefined, sign: bigint): void {
    const holding = holdingIn(fact, entry?.answer);
    if (holding === undefined) return;
    const key = assetText(holding.asset);
    const total = (this.totals.get(key) ?? 0n) + sign * holding.amount;
    if (total === 0n) this.totals.delete(key);
    else this.totals.set(key, total);
  }
}
