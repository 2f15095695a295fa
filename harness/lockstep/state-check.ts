/** Compares the bytecode's state with the model's after one step, and lets the invariants look at any moment of it. */
import type { Asset } from '../../model/assets.ts';
import { BOND_ID } from '../../model/genesis.ts';
import { bondAsset } from '../../model/invariants/readings.ts';
import type { Deadline } from '../../model/messages.ts';
import { contracts } from '../../model/names.ts';
import type { World } from '../../model/world.ts';
import { OUT_OF_GAS } from '../chain/chain.ts';
import { netWrites, type Write } from '../chain/recorder.ts';
import { isStorage } from '../chain/slots.ts';
import { contrast, type Fact, type Reading } from '../observe/fact.ts';
import type { Facts } from '../observe/facts.ts';
import { History } from '../observe/history.ts';
import { Moment, NotReadYet, type Timeline } from '../observe/moment.ts';
import { assetText, type Entry, holdingIn, type Observer } from '../observe/observer.ts';
import type { Finding } from './compare.ts';

const BOND = bondAsset(BOND_ID);
const BOND_TEXT = assetText(BOND);

/** Which answers are read again: those that the step may have changed, also any that is looked at, or every watched one. */
export type Rereading = 'changed' | 'needed' | 'all';

export class StateCheck implements Timeline {
  readonly mismatches: Fact[] = [];
  readonly compared = new Set<Fact>();
  readonly history: History;
  readonly trustsSlots: boolean;
  /** What the facts that were read again had been before the step. */
  private readonly previous = new Map<Fact, Reading>();
  private readonly moments = new Map<number, Moment>();
  private readonly netWrites: Write[];
  /** How the escrow records at one moment differ from the present ones. It moves to each moment that is asked about. */
  private books:
    { position: number; lastId: bigint; records: Map<Fact, Reading>; totals: Map<string, bigint> } | undefined;
  /** A getter has run out of gas. That is a finding already, and each further one would take as long. */
  private hasLooped = false;

  constructor(
    readonly observer: Observer,
    readonly facts: Facts,
    private readonly expected: World,
    writes: readonly Write[],
    private readonly rereading: Rereading,
  ) {
    this.history = new History(writes);
    this.netWrites = netWrites(writes);
    this.trustsSlots = rereading === 'changed';
  }

  /** Reads again whatever the step's writes may have changed, and the facts that are due, and compares it. */
  async refresh(due: readonly Fact[]): Promise<void> {
    const { observer } = this;
    const stale = new Set<Fact>(this.rereading === 'all' ? observer.watched() : due);
    for (const { slot } of this.netWrites) for (const fact of observer.readersOf(slot)) stale.add(fact);
    for (const fact of stale) {
      if (this.hasLooped) {
        observer.forget(fact);
        continue;
      }
      this.previous.set(fact, (observer.entry(fact) as Entry).answer);
      await observer.read(fact);
      this.compare(fact);
    }
  }

  /** Compares the facts, reading those that are not watched yet. */
  async include(facts: Iterable<Fact>): Promise<void> {
    for (const fact of facts) {
      if (this.hasLooped) return;
      if (this.present(fact) === undefined) await this.observer.read(fact);
      this.compare(fact);
    }
  }

  get isComplete(): boolean {
    return !this.hasLooped;
  }

  present(fact: Fact): Entry | undefined {
    return this.trustsSlots || this.compared.has(fact) ? this.observer.entry(fact) : undefined;
  }

  momentAt(position: number): Moment {
    let moment = this.moments.get(position);
    if (moment === undefined) {
      moment = new Moment(this, position, position === 0 ? this.previous : new Map<Fact, Reading>());
      this.moments.set(position, moment);
    }
    return moment;
  }

  /** @returns false if the facts are not worth the time that reading them would take. */
  async supply({ facts, moment }: NotReadYet): Promise<boolean> {
    await this.include(facts);
    if (this.hasLooped) return false;
    for (const fact of facts) if (moment.known(fact) === undefined) await moment.read(fact);
    return true;
  }

  escrowedAt(moment: Moment, asset: Asset): bigint {
    const { observer, facts, history } = this;
    const end = history.writes.length;
    if (moment.position >= end) return observer.escrowed(asset);
    const lastId = moment.view('escrow.nextEscrowId');
    const books = (this.books ??= {
      position: end,
      lastId: this.momentAt(end).view('escrow.nextEscrowId'),
      records: new Map(),
      totals: new Map(),
    });
    // Nobody watches a record that a revert has since taken away. Each took a write, which bounds a faulty counter.
    const undone = Array.from({ length: Math.min(Number(lastId - books.lastId), end) }, (_, i) =>
      facts.getter('escrow.getEscrow', books.lastId + BigInt(i + 1)),
    );
    const changed = this.touched(books.position, moment.position).filter(({ kind }) => kind === 'escrow.getEscrow');
    const records = [...new Set([...changed, ...undone])];
    const unread = records.filter((fact) => moment.known(fact) === undefined);
    if (unread.length > 0) throw new NotReadYet(unread, moment);

    const add = (fact: Fact, reading: Reading | undefined, sign: bigint): void => {
      const holding = holdingIn(fact, reading);
      if (holding === undefined) return;
      const key = assetText(holding.asset);
      books.totals.set(key, (books.totals.get(key) ?? 0n) + sign * holding.amount);
    };
    for (const fact of records) {
      add(fact, books.records.get(fact) ?? observer.entry(fact)?.answer, -1n);
      books.records.set(fact, moment.known(fact) as Reading);
      add(fact, moment.known(fact), 1n);
    }
    books.position = moment.position;
    books.lastId += BigInt(undone.length);
    return observer.escrowed(asset) + (books.totals.get(assetText(asset)) ?? 0n);
  }

  /** The bond, and every asset whose books were looked at again, or may have changed between two moments. */
  assets(between?: { readonly start: number; readonly end: number }): Asset[] {
    if (!this.expected.escrow.initialized) return [];
    const assets = new Map([[BOND_TEXT, BOND]]);
    for (const fact of between ? this.touched(between.start, between.end) : this.compared) {
      const asset = fact.asset ?? holdingIn(fact, this.observer.entry(fact)?.answer)?.asset;
      if (asset) assets.set(assetText(asset), asset);
    }
    return [...assets.values()];
  }

  private touched(one: number, other: number): Fact[] {
    return [...this.history.slotsBetween(one, other)].flatMap((slot) => [...this.observer.readersOf(slot)]);
  }

  findings(): Finding[] {
    return this.mismatches.flatMap((fact) => {
      const rows = contrast(fact, [fact.predict(this.expected), this.actual(fact)]);
      return rows.map(({ field, values: [model = '', bytecode = ''] }) => ({
        field,
        model,
        bytecode,
        symptom: `${fact.kind} differs`,
      }));
    });
  }

  /** The text of the bytecode's reading after the step. */
  actual(fact: Fact): string {
    return this.observer.entry(fact)?.answer.text ?? '';
  }

  /** Changes to the escrow's or the timelock's storage that no fact reads. A lock's first use, from zero and twice in one step, is not one. */
  unexplainedWrites(): Write[] {
    return this.netWrites.filter(
      ({ slot, previous }) =>
        (slot.address === contracts.escrow || slot.address === contracts.timelock) &&
        isStorage(slot) &&
        this.observer.readersOf(slot).size === 0 &&
        (previous !== 0n || this.history.timesWritten(slot) === 1),
    );
  }

  private compare(fact: Fact): void {
    if (this.compared.has(fact)) return;
    this.compared.add(fact);
    const deadline: Deadline = { time: undefined };
    if (this.actual(fact) !== fact.predict(this.expected, deadline)) {
      this.mismatches.push(fact);
      this.hasLooped ||= this.actual(fact).includes(OUT_OF_GAS);
    }
    if (deadline.time !== this.observer.entry(fact)?.expiry) this.observer.remindAt(deadline.time, fact);
  }
}
