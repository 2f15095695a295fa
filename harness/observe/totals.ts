/** Sums over records, such as the amount escrowed per asset. They are kept as the records change, so long traces stay cheap. */
import type { Total } from '../../model/core/observation.ts';
import { remembering } from '../../model/core/remembering.ts';
import type { System } from '../../model/core/system.ts';
import type { Value } from '../../model/core/values.ts';
import type { Fact, Reading } from './fact.ts';

export const totalsOf = remembering(
  ({ observations }: System): ReadonlyMap<string, Total> =>
    new Map(observations.flatMap(([, { totals = {} }]) => Object.entries(totals))),
);

const textOf = (name: string, key: readonly Value[]): string => `${name}/${key.join('/')}`;

export class Sums {
  private readonly sums = new Map<string, bigint>();
  private readonly totals: readonly (readonly [string, Total])[];

  constructor(totals: Iterable<readonly [string, Total]>) {
    this.totals = [...totals];
  }

  get(name: string, key: readonly Value[]): bigint {
    return this.sums.size === 0 ? 0n : (this.sums.get(textOf(name, key)) ?? 0n);
  }

  /** Puts one reading of a record in the place of another. Either may be nothing. */
  replace(fact: Fact, old: Reading | undefined, reading: Reading | undefined): void {
    for (const [name, total] of this.totals) {
      if (total.record !== fact.kind) continue;
      this.add(name, total, old, -1n);
      this.add(name, total, reading, 1n);
    }
  }

  private add(name: string, total: Total, reading: Reading | undefined, sign: bigint): void {
    const share = reading?.value === undefined ? undefined : total.share(reading.value);
    if (share === undefined) return;
    const key = textOf(name, share.key);
    const sum = (this.sums.get(key) ?? 0n) + sign * share.amount;
    if (sum === 0n) this.sums.delete(key);
    else this.sums.set(key, sum);
  }
}
