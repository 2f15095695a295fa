/** The library: the runner, the trace reader and the reports, joined to the bundled system. */
import { deuss, type System } from '../model/index.ts';
import { bundle } from './bundle.ts';
import * as exporting from './commands/export.ts';
import * as initializing from './commands/init.ts';
import { Project, type ProjectOptions } from './commands/project.ts';
import * as recording from './commands/record.ts';
import * as replaying from './commands/replay.ts';
import * as running from './commands/run.ts';
import * as shrinking from './commands/shrink.ts';
import type { Report } from './report/report.ts';
import * as reading from './trace/read.ts';
import type { Trace } from './trace/trace.ts';
import * as writing from './trace/write.ts';

export * from '../model/index.ts';
export type { ExportOptions } from './commands/export.ts';
export type { InitOptions } from './commands/init.ts';
export type { RecordOptions } from './commands/record.ts';
export type { ReplayOptions } from './commands/replay.ts';
export type { RunOptions } from './commands/run.ts';
export type { ShrinkOptions } from './commands/shrink.ts';
export { type Config, type ContractConfig, defineConfig } from './config/config.ts';
export type { Coverage, FileCoverage } from './coverage/coverage.ts';
export { InputError } from './errors.ts';
export type { Place, SourceLine } from './locate/place.ts';
export type { Acceptance } from './lockstep/accept.ts';
export { assertPassed } from './report/assert.ts';
export { formatCobertura } from './report/cobertura.ts';
export { formatHtml } from './report/html.ts';
export { formatJUnit } from './report/junit.ts';
export { formatLcov } from './report/lcov.ts';
export type { Failure, Report, StepAccount } from './report/report.ts';
export { formatReport } from './report/text.ts';
export type { Trace, TraceStep } from './trace/trace.ts';

/**
 * Runs random sequences on the model and the bytecode. A failure is shrunk, confirmed on the plain engine and saved.
 * @throws InputError for a bad option, or a malformed config or build.
 */
export function run(options: running.RunOptions = {}): Promise<Report> {
  return running.run(bundle, options);
}

/**
 * Replays trace files, and folders of them. The model, the bytecode and each step's `expect` must all agree.
 * @throws InputError if a trace or the build is malformed, or a trace does not apply.
 */
export function replay(paths: string | readonly string[], options: replaying.ReplayOptions = {}): Promise<Report> {
  return replaying.replay(bundle, paths, options);
}

/**
 * Reduces a failing trace to a short one with the same failure, and saves that.
 * @throws InputError if the model and the bytecode agree on the trace.
 */
export function shrink(file: string, options: shrinking.ShrinkOptions = {}): Promise<Report> {
  return shrinking.shrink(bundle, file, options);
}

/** Writes traces on which the model and the bytecode agree, with every step's `expect` filled in, as regression fixtures. */
export function record(options: recording.RecordOptions = {}): Promise<Report> {
  return recording.record(bundle, options);
}

/**
 * Turns a trace into a Foundry test, which asserts what the model expects.
 * @returns its source.
 * @throws InputError for a malformed trace or build, or a failure that such a test could not show.
 */
export function exportTrace(file: string, options: exporting.ExportOptions = {}): Promise<string> {
  return exporting.exportTrace(bundle, file, options);
}

/**
 * Looks at the build, and writes a config to start from.
 * @returns the file's path.
 * @throws InputError if the file exists, or a contract cannot be chosen or deployed.
 */
export function init(options: initializing.InitOptions = {}): Promise<string> {
  return initializing.init(bundle, options);
}

/** The system that the config and the build describe, for reading and writing traces that name your own functions. */
export async function loadSystem(options: ProjectOptions = {}): Promise<System> {
  return (await Project.open(bundle, options)).system;
}

export function readTrace(file: string, system?: System): Trace {
  return reading.readTrace(orBundled(system), file);
}

/** `file` is only for messages. */
export function parseTrace(text: string, file: string, system?: System): Trace {
  return reading.parseTrace(orBundled(system), text, file);
}

export function formatTrace(trace: Trace, system?: System): string {
  return writing.formatTrace(orBundled(system), trace);
}

/** As in `files.map(readTrace)`, the last argument may be an index. */
function orBundled(system: System | number | undefined): System {
  return typeof system === 'object' ? system : deuss;
}
