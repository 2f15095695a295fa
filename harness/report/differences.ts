/** A failure's differences, in the order and the groups in which a reader is shown them. */
import type { FieldDifference } from '../lockstep/divergence.ts';
import type { Failure } from './report.ts';

export interface Line extends FieldDifference {
  /** The names of the other getters that differ for the same cause. */
  readonly also: readonly string[];
}

const getterIn = (field: string): string => /\.(\w+)\(/.exec(field)?.[1] ?? field;

export function linesOf({ differences }: Failure): { causes: Line[]; effects: Line[] } {
  const others = new Map<string, Set<string>>();
  for (const { field, sameAs } of differences)
    if (sameAs !== undefined) others.set(sameAs, (others.get(sameAs) ?? new Set<string>()).add(getterIn(field)));
  const lines = differences
    .filter(({ sameAs }) => sameAs === undefined)
    .map((difference) => {
      // A record's fields each have a line. The first names the other getters.
      const getter = difference.field.replace(/(?<=\))\.\w+$/, '');
      const also = [...(others.get(getter) ?? [])];
      others.delete(getter);
      return { ...difference, also };
    });
  return { causes: lines.filter((line) => !line.isConsequence), effects: lines.filter((line) => line.isConsequence) };
}
