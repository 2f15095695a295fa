import type { System } from '../../model/core/system.ts';
import type { Bundle } from '../config/load.ts';
import { InputError, Unconfirmed } from '../errors.ts';
import { identityOf } from '../lockstep/divergence.ts';
import { Narrator } from '../report/account.ts';
import type { Failure, Report, StepAccount } from '../report/report.ts';
import { findTraces, readTrace } from '../trace/read.ts';
import type { Trace } from '../trace/trace.ts';
import { inProject } from './project.ts';
import { scopeOfTrace } from './scope.ts';
import { type CommonOptions, TestRun } from './test-run.ts';

export interface ReplayOptions extends CommonOptions {
  /** Hears of each step as it is taken. */
  readonly onStep?: ((file: string, number: number, account: StepAccount) => void) | undefined;
}

export interface Replayed {
  readonly failures: Failure[];
  readonly traces: Report['traces'][number][];
  readonly notes: string[];
}

export function readTraces(system: System, paths: readonly string[]): Map<string, Trace> {
  return new Map(findTraces(paths).map((file) => [file, readTrace(system, file)]));
}

export async function replayAll(
  testRun: TestRun,
  traces: ReadonlyMap<string, Trace>,
  { onStep, signal }: ReplayOptions,
): Promise<Replayed> {
  const replayed: Replayed = { failures: [], traces: [], notes: [] };
  const obstacles: Error[] = [];
  for (const [file, trace] of traces) {
    let number = 0;
    const narrator = new Narrator(testRun.tester.target.system);
    try {
      const divergence = await testRun.check(
        file,
        trace,
        onStep && ((step, result) => onStep(file, ++number, narrator.accountOf(step, result))),
      );
      if (divergence === undefined && signal?.aborted) break;
      for (const one of divergence?.step ? [divergence] : testRun.findingsAtStart(trace))
        replayed.failures.push(await testRun.failureIn(file, { trace, divergence: one }));
      replayed.traces.push({ file, steps: trace.steps.length, passed: divergence === undefined });
    } catch (error) {
      if (!(error instanceof InputError || error instanceof Unconfirmed)) throw error;
      obstacles.push(error);
    }
  }
  // A step's failure does not hide what was wrong before it.
  for (const [file, trace] of traces) {
    for (const divergence of testRun.tester.findingsAtStart(trace.setup)) {
      if (!replayed.failures.some(({ title }) => title === identityOf(divergence)))
        replayed.failures.push(await testRun.failureIn(file, { trace, divergence }));
    }
  }
  // A trace that cannot be judged must not cost the findings in the others.
  if (obstacles[0] && replayed.failures.length === 0) throw obstacles[0];
  return { ...replayed, notes: obstacles.map(({ message }) => message) };
}

export function replay(
  bundle: Bundle,
  paths: string | readonly string[],
  options: ReplayOptions = {},
): Promise<Report> {
  return inProject(bundle, options, async (project) => {
    const traces = readTraces(project.system, [paths].flat());
    const testRun = new TestRun(
      project,
      Array.from(traces, ([file, trace]) => scopeOfTrace(project.system, file, trace)),
    );
    return testRun.report('replay', await replayAll(testRun, traces, options));
  });
}
