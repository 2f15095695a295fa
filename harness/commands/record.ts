import path from 'node:path';
import { startingWorld } from '../../model/genesis.ts';
import { predict, receiptOf } from '../../model/predict.ts';
import { functionOf, isCall } from '../../model/steps.ts';
import { saveWithoutOverwriting } from '../files.ts';
import { generate, setupFor } from '../generate/sequence.ts';
import { variantOf } from '../lockstep/target.ts';
import type { Failure, Report } from '../report/report.ts';
import { shrinkTrace } from '../shrink/shrink.ts';
import type { Trace } from '../trace/trace.ts';
import { formatTrace } from '../trace/write.ts';
import { demandOfSuite, demandOfTrace } from './demands.ts';
import { readTraces } from './replay.ts';
import { resolveSequences, type SequenceOptions, wholeNumber } from './search-options.ts';
import { type CommonOptions, DEFAULT_FAILURES_FOLDER, Workbench } from './workbench.ts';

export interface RecordOptions extends CommonOptions, SequenceOptions {
  /** Traces whose `expect` is to be filled in. Without any, random sequences are recorded. */
  readonly traces?: readonly string[] | undefined;
  /** How many random sequences to record. 10 by default. */
  readonly sequences?: number | undefined;
  /** Where the traces are written. `lockstep-traces` by default. */
  readonly out?: string | undefined;
}

const DEFAULT_RECORDINGS_FOLDER = 'lockstep-traces';
const DEFAULT_RECORDINGS = 10;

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
  const given = paths.length > 0 ? readTraces(paths) : undefined;
  const demands = given
    ? Array.from(given, ([file, trace]) => demandOfTrace(file, trace))
    : [demandOfSuite(suite, options)];
  const bench = new Workbench(options, demands);
  const upgrades = options.upgradeTo !== undefined;

  function* random(): Generator<[name: string, trace: Trace]> {
    const variant = variantOf(bench.tester.target.build);
    for (let index = 0, made = 0; made < count; index++) {
      const id = { suite, seed, index, upgrades };
      const setup = setupFor(id);
      // How an uninitialized timelock behaves depends on its variant, so such a trace would not hold for all.
      if (!setup.initialize) continue;
      const steps = Array.from(generate(id, startingWorld(setup, variant)), ({ step }) => step);
      yield [`${suite}-${seed}-${++made}`, { title: `Random ${suite} calls, seed ${seed}`, setup, steps }];
    }
  }

  const written: Report['traces'][number][] = [];
  const failures: Failure[] = [];
  for (const [file, trace] of given ?? random()) {
    const divergence = await bench.check(file, trace);
    if (divergence && given) failures.push(await bench.failureIn(file, { trace, divergence }));
    else if (divergence) {
      const shrunk = await shrinkTrace(bench.tester, { trace, divergence }, { signal });
      failures.push(await bench.saveFailure(DEFAULT_FAILURES_FOLDER, shrunk));
    }
    if (divergence || signal?.aborted) break;
    const saved = saveWithoutOverwriting(out, path.basename(file, '.json'), formatTrace(withExpectations(trace)));
    written.push({ file: saved, steps: trace.steps.length, passed: true });
  }
  const search = given ? undefined : { suite, seed, workers: 1, sequences: written.length };
  return bench.report('record', { failures, traces: written, search });
}
