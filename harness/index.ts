/** The library: the runner, the trace reader and the reports, with the model and its invariants. */
export * from '../model/index.ts';
export { type ExportOptions, exportTrace } from './commands/export.ts';
export { record, type RecordOptions } from './commands/record.ts';
export { replay, type ReplayOptions } from './commands/replay.ts';
export { run, type RunOptions } from './commands/run.ts';
export { shrink, type ShrinkOptions } from './commands/shrink.ts';
export { InputError } from './errors.ts';
export { assertPassed } from './report/assert.ts';
export { formatHtml } from './report/html.ts';
export { formatJUnit } from './report/junit.ts';
export type { Failure, Report, StepAccount } from './report/report.ts';
export { formatReport } from './report/text.ts';
export { parseTrace, readTrace } from './trace/read.ts';
export type { Trace, TraceStep } from './trace/trace.ts';
export { formatTrace } from './trace/write.ts';
