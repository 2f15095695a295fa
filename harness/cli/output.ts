/** Where a command's report goes, and the exit status that it stands for. */
import { InputError } from '../errors.ts';
import { writeAtomically } from '../files.ts';
import type { Report } from '../report/report.ts';
import { formatReport } from '../report/text.ts';

export interface OutputOptions {
  readonly json?: boolean;
  readonly junit?: string;
  readonly html?: string;
}

export const Exit = { passed: 0, failed: 1, badInput: 2, fault: 3, interrupted: 130 } as const;

export async function publish(report: Report, { json, junit, html }: OutputOptions): Promise<void> {
  const color = process.stdout.isTTY && !process.env.NO_COLOR && process.stdout.hasColors();
  console.log(json ? JSON.stringify(report, undefined, 2) : formatReport(report, { color }));
  process.exitCode = Exit[report.verdict];
  try {
    if (junit !== undefined) writeAtomically(junit, (await import('../report/junit.ts')).formatJUnit(report));
    if (html !== undefined) writeAtomically(html, (await import('../report/html.ts')).formatHtml(report));
  } catch (error) {
    // A finding matters more than a report that could not be written.
    if (!(error instanceof InputError) || report.verdict !== 'failed') throw error;
    console.error(`lockstep: ${error.message}`);
  }
}
