/** Where a command's report goes, and the exit status that it stands for. */
import { InputError } from '../errors.ts';
import { printableJson } from '../printable.ts';
import { formatCobertura } from '../report/cobertura.ts';
import { formatHtml } from '../report/html.ts';
import { formatJUnit } from '../report/junit.ts';
import { formatLcov } from '../report/lcov.ts';
import type { Report } from '../report/report.ts';
import { formatReport } from '../report/text.ts';
import { type ReportPaths, reportsAskedFor, writeReport } from './destination.ts';
import { Exit } from './exit.ts';
import { print, warn } from './streams.ts';

export interface OutputOptions extends ReportPaths {
  readonly json?: boolean;
  readonly verbose?: boolean;
}

const FORMATS = { junit: formatJUnit, html: formatHtml, lcov: formatLcov, cobertura: formatCobertura };

/** Each form is written whatever becomes of the others, and none waits for another's reader. */
export async function publish(report: Report, { json, verbose, ...paths }: OutputOptions): Promise<void> {
  const color = process.stdout.isTTY && !process.env.NO_COLOR && process.stdout.hasColors();
  const text = json ? printableJson(JSON.stringify(report, undefined, 2)) : formatReport(report, { color, verbose });
  process.exitCode = Exit[report.verdict];
  const printed = print(process.stdout, `${text}\n`).catch((error: unknown) => {
    if (report.failures.length > 0) process.stderr.write(`${text}\n`);
    throw error;
  });
  const written = reportsAskedFor(paths).map(({ form, file }) => writeReport(form, file, FORMATS[form](report)));
  await Promise.all([printed, ...written].map((writing) => writing.catch(noteFailedWrite)));
}

/** A finding matters more than output that could not be written. */
export function noteFailedWrite(error: unknown): void {
  if (!(error instanceof InputError)) throw error;
  warn(error.message);
  if (process.exitCode === Exit.passed) process.exitCode = Exit.badInput;
}
