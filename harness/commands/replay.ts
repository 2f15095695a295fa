import { emptyTally, type Tally } from '../lockstep/tally.ts';
import { accountOf } from '../report/account.ts';
import type { Failure, Report, StepAccount } from '../report/report.ts';
import { findTraces, readTrace } from '../trace/read.ts';
import type { Trace } from '../trace/trace.ts';
import { type CommonOptions, subjectsOf, Workbench } from './workbench.ts';

export interface ReplayOptions extends CommonOptions {
  /** Hears of each step as it is taken. */
  readonly onStep?: ((file: string, number: number, account: StepAccount) => void) | undefined;
}

export interface Replayed extends Pick<Report, 'seconds'> {
  readonly failures: Failure[];
  readonly traces: Report['traces'][number][];
}

export const hasUpgrade = ({ steps }: Trace): boolean => steps.some((step) => 'upgrade' in step);

export async function replayAll(
  bench: Workbench,
  traces: ReadonlyMap<string, Trace>,
  tally: Tally,
  { onStep, signal }: ReplayOptions,
): Promise<Replayed> {
  const replayed = { seconds: 0, failures: [] as Failure[], traces: [] as Replayed['traces'] };
  for (const [file, trace] of traces) {
    // Deployment is start-up, and is not timed.
    await bench.tester.session(trace.setup);
    const startedAt = performance.now();
    let number = 0;
    const divergence = await bench.replay(file, trace, {
      tally,
      onStep: onStep && ((step, result) => onStep(file, ++number, accountOf(step, result))),
    });
    replayed.seconds += (performance.now() - startedAt) / 1000;
    if (divergence) replayed.failures.push(await bench.failure(file, { trace, divergence }));
    else if (signal?.aborted) break;
    replayed.traces.push({ file, steps: trace.steps.length, passed: divergence === undefined });
  }
  return replayed;
}

/**
 * Replays trace files, and folders of them. The model, the bytecode and each step's `expect` must all agree.
 * @throws InputError if a trace or the build is malformed, or a trace does not apply.
 */
export async function replay(paths: string | readonly string[], options: ReplayOptions = {}): Promise<Report> {
  const bench = new Workbench(options);
  const traces = new Map(findTraces([paths].flat()).map((file) => [file, readTrace(file)]));
  for (const [file, trace] of traces) bench.require(subjectsOf(trace), file, hasUpgrade(trace));
  const tally = emptyTally();
  const replayed = await replayAll(bench, traces, tally, options);
  return bench.report('replay', [...new Set([...traces.values()].flatMap(subjectsOf))], tally, replayed);
}
