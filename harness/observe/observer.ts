/**
 * Keeps the bytecode's answer to every watched fact up to date, assuming no storage layout: an answer stands until
 * a slot that it read is written, or until the time at which it expires.
 */
import TinyQueue from 'tinyqueue';
import type { System } from '../../model/core/system.ts';
import type { Chain, Inspection } from '../chain/chain.ts';
import type { Slot } from '../chain/slots.ts';
import { andThen, type Eventually } from '../eventually.ts';
import type { Fact, Reading } from './fact.ts';
import { Sums, totalsOf } from './totals.ts';

export type Entry = Inspection<Reading>;

interface Reminder {
  readonly time: bigint;
  readonly fact: Fact;
}

const END_OF_TIME = 2n ** 64n;
const queueOf = (reminders: readonly Reminder[]): TinyQueue<Reminder> =>
  new TinyQueue([...reminders], (a, b) => (a.time < b.time ? -1 : 1));

const NO_READERS: ReadonlySet<Fact> = new Set();

export class Observer {
  private readonly entries = new Map<Fact, Entry>();
  private readonly readers = new Map<Slot, Set<Fact>>();
  /** Over the watched records. */
  readonly sums: Sums;
  /** The entries as they were at the mark, for those that have changed since. */
  private marked = new Map<Fact, Entry | undefined>();
  /** The same for the start of a trial, while one is under way. */
  private beforeTrial: Map<Fact, Entry | undefined> | undefined;
  private reminders = queueOf([]);
  private markedReminders: readonly Reminder[] = [];

  constructor(
    readonly chain: Chain,
    system: System,
  ) {
    this.sums = new Sums(totalsOf(system));
  }

  entry(fact: Fact): Entry | undefined {
    return this.entries.get(fact);
  }

  watched(): Iterable<Fact> {
    return this.entries.keys();
  }

  readersOf(slot: Slot): ReadonlySet<Fact> {
    return this.readers.get(slot) ?? NO_READERS;
  }

  /** Reads the fact from the bytecode, and watches it from now on. */
  read(fact: Fact): Eventually<void> {
    return andThen(fact.read(this.chain), (entry) => {
      this.set(fact, entry);
      this.remindAt(entry.expiry, fact);
    });
  }

  /** Has the fact compared again at the first wait that reaches the time. */
  remindAt(time: bigint | undefined, fact: Fact): void {
    if (time !== undefined && time < END_OF_TIME) this.reminders.push({ time, fact });
  }

  /** Hands over the facts whose time has come. */
  due(): Fact[] {
    const due: Fact[] = [];
    while (this.reminders.length > 0 && (this.reminders.peek() as Reminder).time <= this.chain.timestamp)
      due.push((this.reminders.pop() as Reminder).fact);
    return due.filter((fact) => this.entries.has(fact));
  }

  forget(fact: Fact): void {
    this.set(fact, undefined);
  }

  /** Runs the action, and then takes back what it did to the chain and to the answers. */
  async trial<T>(action: () => Promise<T>): Promise<T> {
    const entries = (this.beforeTrial = new Map<Fact, Entry | undefined>());
    try {
      return await this.chain.attempt(action, () => false);
    } finally {
      this.beforeTrial = undefined;
      for (const [fact, entry] of entries) this.set(fact, entry);
    }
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
    if (this.beforeTrial?.has(fact) === false) this.beforeTrial.set(fact, old);
    if (entry === undefined) this.entries.delete(fact);
    else this.entries.set(fact, entry);
    this.index(fact, old?.slots ?? [], entry?.slots ?? []);
    this.sums.replace(fact, old?.answer, entry?.answer);
  }

  private index(fact: Fact, old: readonly Slot[], slots: readonly Slot[]): void {
    if (old.length === slots.length && old.every((slot, i) => slot === slots[i])) return;
    for (const slot of old) {
      const readers = this.readers.get(slot);
      if (readers?.delete(fact) && readers.size === 0) this.readers.delete(slot);
    }
    for (const slot of slots) this.readers.set(slot, (this.readers.get(slot) ?? new Set<Fact>()).add(fact));
  }
}
