/**
 * The bytecode's state at one moment of the latest step, as the invariants see it. Invariants are synchronous and
 * the EVM is not, so a fact that has not been read yet interrupts the invariant, which is then run again.
 */
import { type Asset, assetKey } from '../../model/assets.ts';
import type { AnswerOf, ArgsOf, FunctionLabel } from '../../model/contracts/index.ts';
import type { Observed } from '../../model/invariants/invariant.ts';
import type { Address, Value } from '../../model/values.ts';
import type { Write } from '../chain/recorder.ts';
import type { Slot } from '../chain/slots.ts';
import type { Fact, Reading } from './fact.ts';
import type { Facts } from './facts.ts';
import { holdingIn, type Observer } from './observer.ts';

export class NotReadYet {
  constructor(
    readonly fact: Fact,
    readonly moment: Moment,
  ) {}
}

/** A getter that must answer reverted, or gave garbage. */
export class Unreadable {
  constructor(readonly fact: Fact) {}
}

export class Moment implements Observed {
  /** The slots that have changed since, with the values that they had. */
  private readonly earlier = new Map<Slot, bigint>();

  /**
   * @param since The writes made after this moment.
   * @param readings What is known of it already.
   * @param trustsSlots Whether a fact's present answer counts for this moment if it read no slot written since.
   */
  constructor(
    private readonly observer: Observer,
    private readonly facts: Facts,
    since: readonly Write[],
    private readonly readings: Map<Fact, Reading>,
    private readonly trustsSlots: boolean,
  ) {
    for (const { slot, previous } of since) if (!this.earlier.has(slot)) this.earlier.set(slot, previous);
  }

  get timestamp(): bigint {
    return this.observer.chain.timestamp;
  }

  view<Label extends FunctionLabel>(label: Label, ...args: ArgsOf<Label>): AnswerOf<Label> {
    return this.valueOf(this.facts.getter(label, ...args)) as AnswerOf<Label>;
  }

  tryView<Label extends FunctionLabel>(label: Label, ...args: ArgsOf<Label>): AnswerOf<Label> | undefined {
    return this.readingOf(this.facts.getter(label, ...args)).value as AnswerOf<Label> | undefined;
  }

  ether(account: Address): bigint {
    return this.valueOf(this.facts.ether(account)) as bigint;
  }

  reserved(asset: Asset): bigint {
    return this.valueOf(this.facts.reserve(asset)) as bigint;
  }

  activeEscrows(module: Address): bigint {
    return this.valueOf(this.facts.activeEscrows(module)) as bigint;
  }

  escrowed(asset: Asset): bigint {
    const share = (fact: Fact, reading: Reading | undefined): bigint => {
      const holding = holdingIn(fact, reading);
      return holding !== undefined && assetKey(holding.asset) === assetKey(asset) ? holding.amount : 0n;
    };
    const changedRecords = new Set(this.undoneRecords());
    for (const slot of this.earlier.keys()) {
      for (const fact of this.observer.readersOf(slot)) if (fact.kind === 'escrow.getEscrow') changedRecords.add(fact);
    }
    let total = this.observer.escrowed(asset);
    for (const fact of changedRecords)
      total += share(fact, this.readingOf(fact)) - share(fact, this.observer.entry(fact)?.answer);
    return total;
  }

  /** The reading, if it is known without running the EVM. */
  known(fact: Fact): Reading | undefined {
    const present = this.observer.entry(fact);
    if (this.earlier.size === 0) return present?.answer;
    const isUnchanged = this.trustsSlots && present?.slots.every((slot) => !this.earlier.has(slot));
    return this.readings.get(fact) ?? (isUnchanged ? present?.answer : undefined);
  }

  async read(fact: Fact): Promise<void> {
    this.readings.set(fact, (await fact.read(this.observer.chain, this.earlier)).answer);
  }

  /** The records that existed at this moment, and that a revert has since taken away. Nobody watches those. */
  private undoneRecords(): Fact[] {
    if (this.earlier.size === 0) return [];
    const lastThen = this.view('escrow.nextEscrowId');
    const lastNow = (this.observer.entry(this.facts.getter('escrow.nextEscrowId'))?.answer.value ?? lastThen) as bigint;
    // Each record took a write, which bounds what a faulty counter can claim.
    const length = Math.min(Number(lastThen - lastNow), this.earlier.size);
    return Array.from({ length }, (_, i) => this.facts.getter('escrow.getEscrow', lastNow + BigInt(i + 1)));
  }

  private readingOf(fact: Fact): Reading {
    const reading = this.known(fact);
    if (reading === undefined) throw new NotReadYet(fact, this);
    return reading;
  }

  private valueOf(fact: Fact): Value {
    const { value } = this.readingOf(fact);
    if (value === undefined) throw new Unreadable(fact);
    return value;
  }
}
