/** What `--verbose` adds: the tables of counts. */
import { EMPTY_REVERT, SUCCESS } from '../../lockstep/tally.ts';
import type { Report } from '../report.ts';
import { isTested, number, sum, whenever } from '../wording.ts';
import { type Palette, section, table, wrapped } from './layout.ts';

function inColumns(rows: readonly (readonly string[])[], count: number, width: number): string[] {
  const height = Math.ceil(rows.length / count);
  const blank = Array.from({ length: width }, () => '');
  const merged = Array.from({ length: height }, (_, i) =>
    Array.from({ length: count }, (_, column) => [...(rows[i + column * height] ?? blank), '']).flat(),
  );
  return table(merged, (column) => column % (width + 1) !== 0);
}

function reach(report: Report): string[] {
  const rows = Object.entries(report.outcomes)
    .filter(([label]) => isTested(report, label))
    .sort(([a], [b]) => a.localeCompare(b, 'en'))
    .map(([label, counts]) => {
      const [calls, successes] = [sum(Object.values(counts)), counts[SUCCESS] ?? 0];
      return [label, number(calls), number(successes), number(calls - successes)];
    });
  return inColumns(rows, 2, 4);
}

export function tables(report: Report, { bold, yellow }: Palette): string[] {
  const { invariants, claims, preconditions, unreached, handlers, functions, search } = report;
  const handlerRows = Object.entries(handlers)
    .sort()
    .map(([name, { ran = 0, skipped = 0 }]) => [name, number(ran), number(skipped)]);
  const invariantRows = Object.entries(invariants).flatMap(([id, count]) => [
    [id, number(count), claims[id] ?? ''],
    ['', '', whenever(preconditions[id])],
  ]);
  const unreachedLines = Object.entries(unreached).map(
    ([label, names]) =>
      `${label}: ${names.map((name) => (name === EMPTY_REVERT ? 'an empty revert' : name)).join(', ')}`,
  );
  return [
    ...section('Predicted by the model', wrapped(functions.predicted), bold),
    ...section('Functions: calls, successes, reverts', reach(report), bold),
    ...section('Handlers: runs, skips', inColumns(handlerRows, 2, 3), bold),
    ...section(
      'Invariants: times evaluated',
      table(invariantRows, (column) => column === 1),
      bold,
    ),
    ...(search ? section('Model outcomes never reached', unreachedLines, yellow) : []),
  ];
}
