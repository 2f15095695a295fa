import { isCall } from '../../model/core/steps.ts';
import type { Bundle } from '../config/load.ts';
import { InputError } from '../errors.ts';
import type { Report } from '../report/report.ts';
import { shrinkTrace } from '../shrink/shrink.ts';
import { readTrace } from '../trace/read.ts';
import { inProject, type Project } from './project.ts';
import { scopeOfTrace } from './scope.ts';
import { type CommonOptions, DEFAULT_FAILURES_FOLDER, TestRun } from './test-run.ts';

export interface ShrinkOptions extends CommonOptions {
  /** Where the shrunk trace is saved. `lockstep-failures` by default. The original is left as it is. */
  readonly out?: string | undefined;
}

async function shrinkIn(project: Project<ShrinkOptions>, file: string): Promise<Report> {
  const { options, system } = project;
  const original = readTrace(system, file);
  const testRun = new TestRun(project, [scopeOfTrace(system, file, original)]);
  // What a step expects depends on the steps before it, and those are about to change.
  const trace = { ...original, steps: original.steps.map(({ expect, note, ...step }) => step) };

  const divergence = await testRun.check(file, trace);
  if (divergence === undefined) {
    if (options.signal?.aborted) return testRun.report('shrink', { failures: [] });
    throw new InputError(
      `${file}: the model and the bytecode agree on every step, so there is nothing to shrink. Is --artifacts the faulty build?`,
    );
  }
  const needed = divergence.step === 0 ? { ...trace, steps: trace.steps.filter(isCall).slice(0, 1) } : trace;
  const shrunk = await shrinkTrace(testRun.tester, { trace: needed, divergence }, options);
  const failure = await testRun.saveFailure(options.out ?? DEFAULT_FAILURES_FOLDER, shrunk);
  return testRun.report('shrink', {
    failures: [failure],
    notes: [`Shrunk from ${original.steps.length} steps to ${failure.steps}.`],
  });
}

export function shrink(bundle: Bundle, file: string, options: ShrinkOptions = {}): Promise<Report> {
  return inProject(bundle, options, (project) => shrinkIn(project, file));
}
