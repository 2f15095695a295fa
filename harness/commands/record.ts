import path from 'node:path';
import { startingWorld } from '../../model/genesis.ts';
import { predict, receiptOf } from '../../model/predict.ts';
import { functionOf, isCall } from '../../model/steps.ts';
import { saveWithoutOverwriting } from '../files.ts';
import { generate, setupFor } from '../generate/sequence.ts';
import { emptyTally } from '../lockstep/tally.ts';
import { variantOf } from '../lockstep/target.ts';
import type { Failure, Report } from '../report/report.ts';
import { shrinkTrace } from '../shrink/shrink.ts';
import { findTraces, readTrace } from '../trace/read.ts';
import type { Trace } from '../trace/trace.ts';
import { formatTrace } from '../trace/write.ts';
import { hasUpgrade } from './replay.ts';
import { resolveSequences, type SequenceOptions, SUITES, wholeNumber } from './search-options.ts';
import { type CommonOptions, DEFAULT_FAILURES_FOLDER, subjectsOf, Workbench } from './workbench.ts';

export interface RecordOptions extends CommonOptions, SequenceOptions {
  /** Traces whose `expect` is to be filled in. Without any, random sequences are recorded. */
  readonly traces?: readonly string[] | undefined;
  /** How many random sequences to record. 10 by default. */
  readonly sequences?: number | undefined;
  /** Where the traces are written. `lockstep-traces` by default. */
  readonly out?: string | undefined;
}

export const DEFAULT_RECORDINGS_FOLDER = 'lockstep-traces';
export const DEFAULT_RECORDINGS = 10;

/** Expectations are written for the usual timelock, since those hold for every correct variant. */
function withExpectations(trace: Trace): Trace {
  let world = startingWorld(trace.setup);
  const steps = trace.steps.map((step) => {
    const prediction = predict(world, step);
    world = prediction.world;
    return isCall(step) ? { ...step, expect: receiptOf(functionOf(step), prediction.outcome) } : step;
  });
  return { ...trace, steps };
}

/**
 * Writes traces with every step's `expect` filled in, as regression fixtures. Only a trace on which the model and the
 * bytecode agree is written with them.
 */
export async function record(options: RecordOptions = {}): Promise<Report> {
  const { out = DEFAULT_RECORDINGS_FOLDER, traces: paths = [], signal } = options;
  const { suite, seed } = resolveSequences(options);
  const count = wholeNumber('sequences', options.sequences ?? DEFAULT_RECORDINGS, 1);
  const bench = new Workbench(options);
  const given = paths.length > 0 ? findTraces(paths).map((file) => ({ file, trace: readTrace(file) })) : undefined;
  const subjects = given ? [...new Set(given.flatMap(({ trace }) => subjectsOf(trace)))] : SUITES[suite];
  const upgrades = options.upgradeTo !== undefined;
  for (const { file, trace } of given ?? []) bench.require(subjectsOf(trace), file, hasUpgrade(trace));
  if (!given) bench.require(subjects, `--suite ${suite}`, upgrades);

  function* random(): Generator<{ file: string; trace: Trace }> {
    const variant = variantOf(bench.tester.target.build);
    for (let index = 0, made = 0; made < count; index++) {
      const id = { suite, seed, index, upgrades };
      const setup = setupFor(id);
      // How an uninitialized timelock behaves depends on its variant, so such a trace would not hold for all.
      if (!setup.initialize) continue;
      const steps = Array.from(generate(id, startingWorld(setup, variant)), ({ step }) => step);
      yield {
        file: `${suite}-${seed}-${++made}`,
        trace: { title: `Random ${suite} calls, seed ${seed}`, setup, steps },
      };
    }
  }

  const tally = emptyTally();
  const written: Report['traces'][number][] = [];
  const failures: Failure[] = [];
  let seconds = 0;
  for (const { file, trace } of given ?? random()) {
    await bench.tester.session(trace.setup);
    const startedAt = performance.now();
    const divergence = await bench.replay(file, trace, { tally });
    seconds += (performance.now() - startedAt) / 1000;
    if (divergence) {
      const found = given ? { trace, divergence } : await shrinkTrace(bench.tester, { trace, divergence }, { signal });
      failures.push(await bench.failure(given ? file : bench.save(DEFAULT_FAILURES_FOLDER, found), found));
    }
    if (divergence || signal?.aborted) break;
    const saved = saveWithoutOverwriting(out, path.basename(file, '.json'), formatTrace(withExpectations(trace)));
    written.push({ file: saved, steps: trace.steps.length, passed: true });
  }
  const search = given ? undefined : { suite, seed, workers: 1, sequences: written.length };
  return bench.report('record', subjects, tally, { seconds, failures, traces: written, search });
}
