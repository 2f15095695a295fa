/** Coverage as an LCOV tracefile, for editors and CI services. */
import { countedFiles, type FileCoverage, totalsOf } from '../coverage/coverage.ts';
import { printable } from '../printable.ts';
import type { Report } from './report.ts';

export const LCOV_START = 'TN:';

function record(file: FileCoverage): string[] {
  const totals = totalsOf([file]);
  // LCOV knows a function by its name, so overloads are numbered.
  const functions = file.functions.map((fn, i, all) => {
    const namesakes = all.slice(0, i).filter(({ name }) => name === fn.name).length;
    return { ...fn, name: namesakes > 0 ? `${fn.name}.${namesakes}` : fn.name };
  });
  return [
    LCOV_START,
    `SF:${printable(file.path)}`,
    ...functions.map(({ line, name }) => `FN:${line},${name}`),
    ...functions.map(({ hits, name }) => `FNDA:${hits},${name}`),
    `FNF:${totals.functions.total}`,
    `FNH:${totals.functions.reached}`,
    ...file.branches.flatMap(({ line, hits }, block) =>
      hits.map((times, branch) => `BRDA:${line},${block},${branch},${hits[0] + hits[1] > 0 ? times : '-'}`),
    ),
    `BRF:${totals.branches.total}`,
    `BRH:${totals.branches.reached}`,
    ...file.lines.map(({ line, hits }) => `DA:${line},${hits}`),
    `LF:${totals.lines.total}`,
    `LH:${totals.lines.reached}`,
    'end_of_record',
  ];
}

/** Empty if the report has no coverage. */
export function formatLcov({ coverage }: Report): string {
  return countedFiles(coverage)
    .flatMap(record)
    .map((line) => `${line}\n`)
    .join('');
}
