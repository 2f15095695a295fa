/** A contract whose comments say what its coverage must be, and the trace that they are about. */
import fs from 'node:fs';
import path from 'node:path';
import type { FileCoverage } from '../../../harness/index.ts';
import { traceFile } from '../../support/scratch.ts';
import { step } from '../export/traces.ts';

export const FILE = 'contracts/Branches.sol';
export const SOURCE = fs.readFileSync(path.join(import.meta.dirname, 'Branches.sol'), 'utf8');

export const branchesTrace = (): string =>
  traceFile(['1', '2', '3'].map((delay) => step('timelock', 'timelock.updateDelay', delay)));

/** By line, such as `hits 3, if 1 2`. */
export const EXPECTED = Object.fromEntries(
  SOURCE.split('\n').flatMap((text, i) => {
    const comment = /\/\/ (hits .*)/.exec(text)?.[1];
    return comment ? [[i + 1, comment]] : [];
  }),
);

/** In the form of `EXPECTED`, and for its lines. */
export function annotationsOf({ lines, branches }: FileCoverage): Record<string, string> {
  const annotations = lines.map(({ line, hits }) => {
    const own = branches.filter((branch) => branch.line === line).map((one) => [one.kind, ...one.hits].join(' '));
    return [line, [`hits ${hits}`, ...own].join(', ')] as const;
  });
  return Object.fromEntries(annotations.filter(([line]) => line in EXPECTED));
}
