/**
 * The bytecode's state at one moment of the latest step, as the invariants see it. Invariants are synchronous and
 * the EVM is not, so a fact that has not been read yet interrupts the invariant, which is then run again.
 */
import type { Observed } from '../../model/core/invariant.ts';
import { remembering } from '../../model/core/remembering.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Answer, Value } from '../../model/core/values.ts';
import { codeAt, type World } from '../../model/core/world.ts';
import type { Slot } from '../chain/slots.ts';
import type { Fact, Reading } from './fact.ts';
import type { Facts } from './facts.ts';
import type { History } from './history.ts';
import type { Entry, Observer } from './observer.ts';

export class NotReadYet {
  private static first: NotReadYet | undefined;

  /** The first one thrown since the last call. A user's invariant may have caught it, and gone on with a guess. */
  static take(): NotReadYet | undefined {
    const { first } = NotReadYet;
    NotReadYet.first = undefined;
    return first;
  }

  constructor(
    readonly facts: readonly Fact[],
    readonly snapshot: Snapshot,
  ) {
    NotReadYet.first ??= this;
  }
}

/** What the moments of one step share. */
export interface Timeline {
  readonly expected: World;
  readonly observer: Observer;
  readonly facts: Facts;
  readonly history: History;
  /** The fact as it is after the step, if that is known. */
  present(fact: Fact): Entry | undefined;
  /** Whether a fact's present answer counts for an earlier moment if it read no slot written since. */
  readonly trustsSlots: boolean;
  totalAt(snapshot: Snapshot, name: string, key: readonly Value[]): bigint;
}

/** A getter that must answer reverted, or gave garbage. */
export class Unreadable {
  constructor(readonly fact: Fact) {}
}

export class Snapshot {
  private readonly facts: Facts;

  /**
   * @param position How many of the step's writes came before it.
   * @param readings What is known of it already.
   */
  constructor(
    private readonly timeline: Timeline,
    readonly position: number,
    private readonly readings: Map<Fact, Reading>,
  ) {
    this.facts = timeline.facts;
  }

  get timestamp(): bigint {
    return this.timeline.observer.chain.timestamp;
  }

  /** With the readings that the system's descriptions add. */
  get observed(): Observed {
    return this as unknown as Observed;
  }

  view(label: string, ...args: Value[]): Value {
    return this.valueOf(this.facts.get(label, args));
  }

  tryView(label: string, ...args: Value[]): Answer {
    return this.readingOf(this.facts.get(label, args)).value;
  }

  ether(account: Address): bigint {
    return this.probe('ether', account);
  }

  hasCode(account: Address): boolean {
    return codeAt(this.timeline.expected, account) !== undefined;
  }

  probe(name: string, ...args: Value[]): bigint {
    return this.view(name, ...args) as bigint;
  }

  total(name: string, ...key: Value[]): bigint {
    return this.timeline.totalAt(this, name, key);
  }

  /** The reading, if it is known without running the EVM. */
  known(fact: Fact): Reading | undefined {
    const { history, trustsSlots } = this.timeline;
    const present = this.timeline.present(fact);
    if (present === undefined || this.position >= history.writes.length) return present?.answer;
    const isUnchanged = (slot: Slot): boolean => history.earlierValue(slot, this.position) === undefined;
    return this.readings.get(fact) ?? (trustsSlots && present.slots.every(isUnchanged) ? present.answer : undefined);
  }

  /** Only the slots that the fact reads are put back. With other values it may read others, so this goes on until it does not. */
  async read(fact: Fact): Promise<void> {
    const { history, observer } = this.timeline;
    const earlier = new Map<Slot, bigint>();
    const putBack = (slots: readonly Slot[]): boolean => {
      const { size } = earlier;
      for (const slot of slots) {
        const value = history.earlierValue(slot, this.position);
        if (value !== undefined) earlier.set(slot, value);
      }
      return earlier.size > size;
    };
    putBack(observer.entry(fact)?.slots ?? []);
    let entry: Entry;
    do entry = await fact.read(observer.chain, earlier);
    while (putBack(entry.slots));
    this.readings.set(fact, entry.answer);
  }

  private readingOf(fact: Fact): Reading {
    const reading = this.known(fact);
    if (reading === undefined) throw new NotReadYet([fact], this);
    return reading;
  }

  private valueOf(fact: Fact): Value {
    const { value } = this.readingOf(fact);
    if (value === undefined) throw new Unreadable(fact);
    return value;
  }
}

export const snapshotClassOf = remembering(({ observations }: System): typeof Snapshot => {
  const WithReadings = class extends Snapshot {};
  for (const [, { readings }] of observations) Object.assign(WithReadings.prototype, readings);
  return WithReadings;
}, 100);
