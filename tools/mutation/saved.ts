/** Where the evidence of the mutation runs is kept. */
import path from 'node:path';
import { packageRoot } from '../../harness/package-root.ts';

export const REGRESSION = path.join(packageRoot, 'test', 'regression');
export const COUNTEREXAMPLES = path.join(REGRESSION, 'reported');
export const LEDGER_PAGE = path.join(packageRoot, 'docs', 'ledger.md');

export function ledgerTrace(id: string): string {
  return path.join(REGRESSION, 'ledger', `${id}.json`);
}
