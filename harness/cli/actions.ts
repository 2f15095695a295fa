/** A command from start to end: check where its output goes, do its work, and write the result. */
import type { ExportOptions } from '../commands/export.ts';
import type { InitOptions } from '../commands/init.ts';
import { InputError } from '../errors.ts';
import { printable, shellWord } from '../printable.ts';
import { checkReportPaths, isStream, writeToStream } from './destination.ts';
import { Exit } from './exit.ts';
import type { Interruption } from './interruption.ts';
import { perform, type TestJob } from './job.ts';
import { noteFailedWrite, type OutputOptions, publish } from './output.ts';
import { print } from './streams.ts';

function withCoverage<Job extends TestJob & { options: OutputOptions }>(job: Job): Job {
  const { coverage, html, lcov, cobertura } = job.options;
  const isNeeded = lcov !== undefined || cobertura !== undefined;
  if (isNeeded && coverage === false)
    throw new InputError('--no-coverage cannot be combined with --lcov or --cobertura');
  return { ...job, options: { ...job.options, coverage: coverage ?? (isNeeded || html !== undefined) } };
}

export async function testAction(job: TestJob & { options: OutputOptions }, interruption: Interruption): Promise<void> {
  const { options } = job;
  checkReportPaths(options);
  let failedWrite: unknown;
  const report = await perform(withCoverage(job), interruption, (text) => {
    print(options.json ? process.stderr : process.stdout, text).catch((error: unknown) => (failedWrite ??= error));
  });
  const isCutShort = report.verdict === 'passed' && interruption.signal.aborted;
  // A report that was asked for with Ctrl-C waits for a slow reader. A further Ctrl-C ends that.
  interruption.isWorthWaiting = interruption.signal.aborted;
  await publish(isCutShort ? { ...report, verdict: 'interrupted' } : report, options);
  if (failedWrite !== undefined) noteFailedWrite(failedWrite);
}

export async function exportAction(file: string, options: ExportOptions, interruption: Interruption): Promise<void> {
  const stream = options.out !== undefined && isStream(options.out) ? options.out : undefined;
  const out = stream === undefined ? options.out : undefined;
  const source = await perform({ command: 'export', file, options: { ...options, out } }, interruption);
  if (interruption.signal.aborted) interruption.quit();
  if (stream !== undefined) await writeToStream(stream, source);
  else if (out === undefined) await print(process.stdout, source);
  process.exitCode = Exit.passed;
}

export async function initAction(options: InitOptions, interruption: Interruption): Promise<void> {
  const file = await perform({ command: 'init', options }, interruption);
  const command = options.out === undefined ? 'lockstep run' : `lockstep run --config ${shellWord(file)}`;
  await print(process.stdout, `Wrote ${printable(file)}. Fill in what your build adds, and then: npx ${command}\n`);
  process.exitCode = Exit.passed;
}
