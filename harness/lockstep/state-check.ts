/** Compares the bytecode's state with the model's after one step, and lets the invariants look at any moment of it. */
import type { Deadline } from '../../model/core/messages.ts';
import type { Touched } from '../../model/core/observation.ts';
import { known } from '../../model/core/system.ts';
import type { Value } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import { OUT_OF_GAS } from '../chain/chain.ts';
import { netWrites, type Write } from '../chain/recorder.ts';
import { isStorage } from '../chain/slots.ts';
import { contrast, type Fact, type Reading } from '../observe/fact.ts';
import type { Facts } from '../observe/facts.ts';
import { History } from '../observe/history.ts';
import type { Entry, Observer } from '../observe/observer.ts';
import { NotReadYet, type Snapshot, snapshotClassOf, type Timeline } from '../observe/snapshot.ts';
import { Sums, totalsOf } from '../observe/totals.ts';
import type { Acceptor } from './accept.ts';
import type { Finding } from './compare.ts';

/** How a total's records at one moment differ from the present ones. It moves to each moment that is asked about. */
interface Books {
  position: number;
  last: bigint;
  readonly records: Map<Fact, Reading>;
  readonly sums: Sums;
}

/** Which answers are read again: those that the step may have changed, also any that is looked at, or every watched one. */
export type Rereading = 'changed' | 'needed' | 'all';

export class StateCheck implements Timeline {
  readonly mismatches: Fact[] = [];
  readonly compared = new Set<Fact>();
  readonly history: History;
  readonly trustsSlots: boolean;
  /** What the facts that were read again had been before the step. */
  private readonly previous = new Map<Fact, Reading>();
  private readonly moments = new Map<number, Snapshot>();
  private readonly netWrites: Write[];
  private books: Map<string, Books> | undefined;
  /** A getter has run out of gas. That is a finding already, and each further one would take as long. */
  private hasLooped = false;
  private kept: ReadonlyMap<Fact, string> | undefined;

  constructor(
    readonly observer: Observer,
    readonly facts: Facts,
    readonly expected: World,
    writes: readonly Write[],
    private readonly rereading: Rereading,
    private readonly acceptor: Acceptor,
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
      const reading = observer.read(fact);
      if (reading) await reading;
      if (this.differs(fact)) await this.noteMismatch(fact);
    }
  }

  /** Compares the facts, reading those that are not watched yet. */
  async include(facts: Iterable<Fact>): Promise<void> {
    for (const fact of facts) {
      if (this.hasLooped) return;
      const reading = this.present(fact) === undefined && this.observer.read(fact);
      if (reading) await reading;
      if (this.differs(fact)) await this.noteMismatch(fact);
    }
  }

  get isComplete(): boolean {
    return !this.hasLooped;
  }

  present(fact: Fact): Entry | undefined {
    return this.trustsSlots || this.compared.has(fact) ? this.observer.entry(fact) : undefined;
  }

  snapshotAt(position: number): Snapshot {
    let moment = this.moments.get(position);
    if (moment === undefined) {
      moment = new (snapshotClassOf(this.expected.system))(
        this,
        position,
        position === 0 ? this.previous : new Map<Fact, Reading>(),
      );
      this.moments.set(position, moment);
    }
    return moment;
  }

  /** @returns false if the facts are not worth the time that reading them would take. */
  async supply({ facts, snapshot: moment }: NotReadYet): Promise<boolean> {
    await this.include(facts);
    if (this.hasLooped) return false;
    for (const fact of facts) if (moment.known(fact) === undefined) await moment.read(fact);
    return true;
  }

  totalAt(moment: Snapshot, name: string, key: readonly Value[]): bigint {
    const { observer, facts, history } = this;
    const total = known(totalsOf(this.expected.system), name, 'total');
    const end = history.writes.length;
    if (moment.position >= end) return observer.sums.get(name, key);
    const last = moment.view(total.last) as bigint;
    const books = this.books?.get(name) ?? {
      position: end,
      last: this.snapshotAt(end).view(total.last) as bigint,
      records: new Map<Fact, Reading>(),
      sums: new Sums([[name, total]]),
    };
    (this.books ??= new Map()).set(name, books);
    // Nobody watches a record that a revert has since taken away. Each took a write, which bounds a faulty counter.
    const undone: Fact[] = [];
    for (let id = books.last + 1n; id <= last && undone.length < end; id++) undone.push(facts.get(total.record, [id]));
    const changed = this.readersBetween(books.position, moment.position).filter(({ kind }) => kind === total.record);
    const records = [...new Set([...changed, ...undone])];
    const unread = records.filter((fact) => moment.known(fact) === undefined);
    if (unread.length > 0) throw new NotReadYet(unread, moment);

    for (const fact of records) {
      books.sums.replace(fact, books.records.get(fact) ?? observer.entry(fact)?.answer, moment.known(fact));
      books.records.set(fact, moment.known(fact) as Reading);
    }
    books.position = moment.position;
    books.last += BigInt(undone.length);
    return observer.sums.get(name, key) + books.sums.get(name, key);
  }

  /** The facts that were looked at again, or that may have changed between two moments. */
  *touched(between?: { readonly start: number; readonly end: number }): Generator<Touched> {
    for (const fact of between ? this.readersBetween(between.start, between.end) : this.compared)
      yield { kind: fact.kind, args: fact.args, answer: () => this.observer.entry(fact)?.answer.value };
  }

  readersBetween(one: number, other: number): Fact[] {
    const readers: Fact[] = [];
    for (const slot of this.history.slotsBetween(one, other))
      for (const fact of this.observer.readersOf(slot)) readers.push(fact);
    return readers;
  }

  /** A hidden counter comes first, since the getters that are worked out from it differ only in some states. */
  findings(): Finding[] {
    const rank = ({ kind }: Fact): number => Number(!this.expected.system.probes.has(kind));
    return this.mismatches
      .toSorted((a, b) => rank(a) - rank(b))
      .flatMap((fact) => {
        const rows = contrast(fact, [fact.predict(this.expected) ?? '', this.actual(fact)]);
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
    return this.kept?.get(fact) ?? this.observer.entry(fact)?.answer.text ?? '';
  }

  /** Lets `actual` answer after the step has been taken back. */
  keepReadings(): void {
    this.kept = new Map(Array.from(this.compared, (fact) => [fact, this.actual(fact)]));
  }

  /** Changes to a tested contract's storage that no fact reads. A lock's first use, from zero and twice in one step, is not one. */
  unexplainedWrites(): Write[] {
    return this.netWrites.filter(
      ({ slot, previous }) =>
        this.expected.system.at(slot.address)?.isSubject === true &&
        isStorage(slot) &&
        this.observer.readersOf(slot).size === 0 &&
        (previous !== 0n || this.history.timesWritten(slot) === 1),
    );
  }

  /** Compares a fact, once. */
  private differs(fact: Fact): boolean {
    if (this.compared.has(fact)) return false;
    this.compared.add(fact);
    const deadline: Deadline = { time: undefined };
    const expected = fact.predict(this.expected, deadline);
    if (deadline.time !== this.observer.entry(fact)?.expiry) this.observer.remindAt(deadline.time, fact);
    return expected !== undefined && this.actual(fact) !== expected;
  }

  /** Unless it is accepted, or a probe was turned away just as the user's extension says. */
  private async noteMismatch(fact: Fact): Promise<void> {
    if ((await fact.rehearse?.(this.expected)) === this.actual(fact) || this.acceptor.getter(fact)) return;
    this.mismatches.push(fact);
    this.hasLooped ||= this.actual(fact).includes(OUT_OF_GAS);
  }
}
