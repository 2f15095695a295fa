/** Compares the bytecode's state with the model's after one step, and lets the invariants look at any moment of it. */
import type { Asset } from '../../model/assets.ts';
import { BOND_ID } from '../../model/genesis.ts';
import { bondAsset } from '../../model/invariants/readings.ts';
import { contracts } from '../../model/names.ts';
import type { World } from '../../model/world.ts';
import { netWrites, type Write } from '../chain/recorder.ts';
import { ETHER } from '../chain/slots.ts';
import { contrast, type Fact, type Reading } from '../observe/fact.ts';
import type { Facts } from '../observe/facts.ts';
import { Moment, type NotReadYet } from '../observe/moment.ts';
import { holdingIn, type Observer } from '../observe/observer.ts';
import type { Finding } from './compare.ts';

const BOND = bondAsset(BOND_ID);

export class StateCheck {
  readonly mismatches: Fact[] = [];
  /** What the facts that were read again had been before the step. */
  private readonly previous = new Map<Fact, Reading>();
  readonly compared = new Set<Fact>();
  private readonly moments = new Map<number, Moment>();

  /** @param trustsSlots Whether an answer stands until a slot that it read is written. If not, everything is read again. */
  constructor(
    private readonly observer: Observer,
    private readonly facts: Facts,
    private readonly expected: World,
    private readonly writes: readonly Write[],
    private readonly trustsSlots: boolean,
  ) {}

  /** Reads again whatever the step's writes may have changed, and compares it. */
  async refresh(): Promise<void> {
    const { observer } = this;
    const stale = new Set<Fact>(this.trustsSlots ? [] : observer.watched());
    for (const { slot } of netWrites(this.writes)) for (const fact of observer.readersOf(slot)) stale.add(fact);
    for (const fact of stale) {
      const before = observer.entry(fact)?.answer;
      if (before !== undefined) this.previous.set(fact, before);
      await observer.read(fact);
      this.compare(fact);
    }
  }

  /** Compares the facts, reading those that are not watched yet. */
  async include(facts: Iterable<Fact>): Promise<void> {
    for (const fact of facts) {
      if (this.observer.entry(fact) === undefined) await this.observer.read(fact);
      this.compare(fact);
    }
  }

  momentAt(position: number): Moment {
    let moment = this.moments.get(position);
    if (moment === undefined) {
      const readings = position === 0 ? new Map(this.previous) : new Map<Fact, Reading>();
      moment = new Moment(this.observer, this.facts, this.writes.slice(position), readings, this.trustsSlots);
      this.moments.set(position, moment);
    }
    return moment;
  }

  async supply({ fact, moment }: NotReadYet): Promise<void> {
    await this.include([fact]);
    if (moment.known(fact) === undefined) await moment.read(fact);
  }

  /** The bond, and every asset whose books were looked at again. */
  assets(): Asset[] {
    if (!this.expected.escrow.initialized) return [];
    const assets = [BOND];
    for (const fact of this.compared) {
      const asset = fact.asset ?? holdingIn(fact, this.observer.entry(fact)?.answer)?.asset;
      const isNew =
        asset && !assets.some(({ type, token, id }) => type === asset.type && token === asset.token && id === asset.id);
      if (isNew) assets.push(asset);
    }
    return assets;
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
    return netWrites(this.writes).filter(
      ({ slot, previous }) =>
        (slot.address === contracts.escrow || slot.address === contracts.timelock) &&
        slot.key !== ETHER &&
        this.observer.readersOf(slot).size === 0 &&
        (previous !== 0n || this.writes.filter((write) => write.slot === slot).length === 1),
    );
  }

  private compare(fact: Fact): void {
    if (this.compared.has(fact)) return;
    this.compared.add(fact);
    if (this.actual(fact) !== fact.predict(this.expected)) this.mismatches.push(fact);
  }
}
