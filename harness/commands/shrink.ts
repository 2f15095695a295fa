import { isCall } from '../../model/steps.ts';
import { InputError } from '../errors.ts';
import type { Report } from '../report/report.ts';
import { shrinkTrace } from '../shrink/shrink.ts';
import { readTrace } from '../trace/read.ts';
import { demandOfTrace } from './demands.ts';
import { type CommonOptions, DEFAULT_FAILURES_FOLDER, Workbench } from './workbench.ts';

export interface ShrinkOptions extends CommonOptions {
  /** Where the shrunk trace is saved. `lockstep-failures` by default. The original is left as it is. */
  readonly out?: string | undefined;
}

/**
 * Reduces a failing trace to a short one with the same failure, and saves that.
 * @throws InputError if the model and the bytecode agree on the trace.
 */
export async function shrink(file: string, options: ShrinkOptions = {}): Promise<Report> {
  const original = readTrace(file);
  const bench = new Workbench(options, [demandOfTrace(file, original)]);
  // What a step expects depends on the steps before it, and those are about to change.
  const trace = { ...original, steps: original.steps.map(({ expect, note, ...step }) => step) };

  const divergence = await bench.check(file, trace);
  if (divergence === undefined) {
    if (options.signal?.aborted) return bench.report('shrink', { failures: [] });
    throw new InputError(
      `${file}: the model and the bytecode agree on every step, so there is nothing to shrink. Is --artifacts the faulty build?`,
    );
  }
  const needed = divergence.step === 0 ? { ...trace, steps: trace.steps.filter(isCall).slice(0, 1) } : trace;
  const shrunk = await shrinkTrace(bench.tester, { trace: needed, divergence }, options);
  const failure = await bench.saveFailure(options.out ?? DEFAULT_FAILURES_FOLDER, shrunk);
  return bench.report('shrink', {
    failures: [failure],
    notes: [`Shrunk from ${original.steps.length} steps to ${failure.steps}.`],
  });
}
