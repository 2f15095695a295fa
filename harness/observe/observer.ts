/**
 * Keeps the bytecode's answer to every watched fact up to date, assuming no storage layout: an answer stands until
 * a slot that it read is written.
 */
import { type Asset, assetKey } from '../../model/assets.ts';
import type { AnswerOf } from '../../model/contracts/index.ts';
import type { Chain, Inspection } from '../chain/chain.ts';
import type { Slot } from '../chain/slots.ts';
import type { Fact, Reading } from './fact.ts';

type Entry = Inspection<Reading>;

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
    return this.totals.get(assetKey(asset)) ?? 0n;
  }

  /** Reads the fact from the bytecode, and watches it from now on. */
  async read(fact: Fact): Promise<void> {
    this.set(fact, await fact.read(this.chain));
  }

  forget(fact: Fact): void {
    this.set(fact, undefined);
  }

  mark(): void {
    this.marked = new Map();
  }

  rewind(): void {
    for (const [fact, entry] of this.marked) this.set(fact, entry);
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
    for (const slot of old) {
      const readers = slots.includes(slot) ? undefined : this.readers.get(slot);
      if (readers?.delete(fact) && readers.size === 0) this.readers.delete(slot);
    }
    for (const slot of slots) {
      if (!old.includes(slot)) this.readers.set(slot, (this.readers.get(slot) ?? new Set<Fact>()).add(fact));
    }
  }

  private count(fact: Fact, entry: Entry | undefined, sign: bigint): void {
    const holding = holdingIn(fact, entry?.answer);
    if (holding === undefined) return;
    const key = assetKey(holding.asset);
    const total = (this.totals.get(key) ?? 0n) + sign * holding.amount;
    if (total === 0n) this.totals.delete(key);
    else this.totals.set(key, total);
  }
}
