import { AssertionError } from 'node:assert';
import type { Report } from './report.ts';
import { formatReport } from './text.ts';

/**
 * For use in a test: throws, with the whole report as the message, unless the command passed.
 * @param evaluated Invariants that must also have been evaluated at least once.
 */
export function assertPassed(report: Report, evaluated: readonly string[] = []): void {
  if (report.verdict !== 'passed') throw new AssertionError({ message: formatReport(report) });
  const idle = evaluated.filter((id) => !report.invariants[id]);
  if (idle.length > 0) throw new AssertionError({ message: `never evaluated: ${idle.join(', ')}` });
}
