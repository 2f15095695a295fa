import { InputError } from '../errors.ts';
import { emptyTally } from '../lockstep/tally.ts';
import type { Report } from '../report/report.ts';
import { shrinkTrace } from '../shrink/shrink.ts';
import { readTrace } from '../trace/read.ts';
import { hasUpgrade } from './replay.ts';
import { type CommonOptions, DEFAULT_FAILURES_FOLDER, subjectsOf, Workbench } from './workbench.ts';

export interface ShrinkOptions extends CommonOptions {
  /** Where the shrunk trace is saved. `lockstep-failures` by default. The original is left as it is. */
  readonly out?: string | undefined;
}

/**
 * Reduces a failing trace to a short one with the same failure, and saves that.
 * @throws InputError if the model and the bytecode agree on the trace.
 */
export async function shrink(file: string, options: ShrinkOptions = {}): Promise<Report> {
  const bench = new Workbench(options);
  const original = readTrace(file);
  bench.require(subjectsOf(original), file, hasUpgrade(original));
  // What a step expects depends on the steps before it, and those are about to change.
  const trace = { setup: original.setup, steps: original.steps.map(({ expect, note, ...step }) => step) };

  const tally = emptyTally();
  await bench.tester.session(trace.setup);
  const startedAt = performance.now();
  const divergence = await bench.replay(file, trace, { tally });
  const seconds = (performance.now() - startedAt) / 1000;
  if (divergence === undefined) {
    if (options.signal?.aborted) return bench.report('shrink', [], tally, { seconds, failures: [] });
    throw new InputError(
      `${file}: the model and the bytecode agree on every step, so there is nothing to shrink. Is --artifacts the faulty build?`,
    );
  }
  const firstCall = trace.steps.filter((step) => 'call' in step).slice(0, 1);
  const shrunk = await shrinkTrace(
    bench.tester,
    { trace: divergence.step === 0 ? { ...trace, steps: firstCall } : trace, divergence },
    options,
  );
  const failure = await bench.failure(bench.save(options.out ?? DEFAULT_FAILURES_FOLDER, shrunk), shrunk);
  const notes = [`Shrunk from ${original.steps.length} steps to ${failure.steps}.`];
  return bench.report('shrink', [], tally, { seconds, failures: [failure], notes });
}
