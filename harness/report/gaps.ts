/** What a verdict does not cover. The text and the page's banner both list these, so that neither says less. */
import type { Report } from './report.ts';
import { oneWayBranches } from './source-wording.ts';
import { number, sum } from './wording.ts';

export interface Gap {
  readonly title: string;
  readonly count: number;
  readonly items: readonly string[];
}

/** A search that ends at its first failure has covered little, and the failure is what matters. */
export function showsCoverage({ failures, search }: Report): boolean {
  return failures.length === 0 || search?.keptGoing === true;
}

export function gapsOf(report: Report): Gap[] {
  if (!showsCoverage(report)) return [];
  const { functions, neverCalled, notEvaluated, unreached, unexplainedWrites, search } = report;
  const listed = (title: string, items: readonly string[]): Gap => ({ title, count: items.length, items });
  const counted = (title: string, counts: readonly (readonly [string, number])[]): Gap => ({
    title,
    count: sum(counts.map(([, count]) => count)),
    items: counts.toSorted((a, b) => b[1] - a[1]).map(([label, count]) => `${number(count)} in ${label}`),
  });
  const outcomes = Object.entries(search ? unreached : {}).map(([label, names]) => [label, names.length] as const);
  return [
    listed('Checked by guarantees only', functions.guaranteesOnly),
    listed('Never succeeded', functions.neverSucceeded),
    listed('Never called', neverCalled),
    listed('Branches that went only one way', oneWayBranches(report.coverage)),
    listed('Invariants never evaluated', notEvaluated),
    counted('Model outcomes never reached', outcomes),
    counted('Storage writes that no getter shows', Object.entries(unexplainedWrites)),
  ].filter(({ count }) => count > 0);
}
