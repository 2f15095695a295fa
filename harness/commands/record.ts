import path from 'node:path';
import { earlyFailureOf, isCall, type Step } from '../../model/core/steps.ts';
import type { Bundle } from '../config/load.ts';
import { saveWithoutOverwriting } from '../files.ts';
import { setupFor } from '../generate/plan.ts';
import { receiptUnder } from '../lockstep/compare.ts';
import type { StepResult } from '../lockstep/session.ts';
import { emptyTally } from '../lockstep/tally.ts';
import { unlessAborted } from '../lockstep/tester.ts';
import type { Failure, Report } from '../report/report.ts';
import { takeSequence } from '../search/fuzz.ts';
import { shrinkTrace } from '../shrink/shrink.ts';
import type { Trace, TraceStep } from '../trace/trace.ts';
import { formatTrace } from '../trace/write.ts';
import { inProject, type Project } from './project.ts';
import { readTraces } from './replay.ts';
import { scopeOfSuite, scopeOfTrace } from './scope.ts';
import { seedOf, type SequenceOptions, wholeNumber } from './search-options.ts';
import { type CommonOptions, DEFAULT_FAILURES_FOLDER, TestRun } from './test-run.ts';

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

/** It is written for the reference system, and so holds for every correct variant. An accepted difference is written as it is. */
function withExpectation(step: TraceStep, { before, execution, accepted }: StepResult): TraceStep {
  // Whether such a call goes through differs between correct builds.
  if (!isCall(step) || earlyFailureOf(before.system, step) === 'may') return step;
  return { ...step, expect: accepted ? execution?.receipt : receiptUnder(before.system.reference, before, step) };
}

async function recordIn(project: Project<RecordOptions>): Promise<Report> {
  const { options } = project;
  const { out = DEFAULT_RECORDINGS_FOLDER, traces: paths = [], signal } = options;
  const { suite, ...scope } = scopeOfSuite(project, options.suite);
  const seed = seedOf(options);
  const count = wholeNumber('sequences', options.sequences ?? DEFAULT_RECORDINGS, 1);
  const given = paths.length > 0 ? readTraces(project.system, paths) : undefined;
  const testRun = new TestRun(
    project,
    given ? Array.from(given, ([file, trace]) => scopeOfTrace(project.system, file, trace)) : [scope],
  );
  const { tester } = testRun;

  async function* random(): AsyncGenerator<[name: string, trace: Trace]> {
    for (let index = 0, made = 0; made < count && !signal?.aborted; index++) {
      const id = { subjects: scope.subjects, seed, index, upgrades: scope.upgrades };
      const setup = setupFor(tester.target.system, id);
      // How an uninitialized contract behaves depends on its variant, so such a trace would not hold for all.
      if (!setup.initialize) continue;
      const steps: Step[] = [];
      const start = await unlessAborted(signal, async () => {
        const started = await tester.start(setup, signal);
        if (started.session) await takeSequence(started.session, id, steps, { tally: emptyTally(), signal });
        return started;
      });
      if (start?.findings.length || steps.some(isCall))
        yield [`${suite}-${seed}-${++made}`, { title: `Random ${suite} calls, seed ${seed}`, setup, steps }];
    }
  }

  const written: Report['traces'][number][] = [];
  const failures: Failure[] = [];
  for await (const [file, trace] of given ?? random()) {
    const steps: TraceStep[] = [];
    const divergence = await testRun.check(
      file,
      trace,
      (step, result) => void steps.push(withExpectation(step, result)),
    );
    if (divergence && given) failures.push(await testRun.failureIn(file, { trace, divergence }));
    else if (divergence) {
      const shrunk = await shrinkTrace(tester, { trace, divergence }, { signal });
      failures.push(await testRun.saveFailure(DEFAULT_FAILURES_FOLDER, shrunk));
    }
    if (divergence || signal?.aborted) break;
    const saved = saveWithoutOverwriting(
      out,
      path.basename(file, '.json'),
      formatTrace(tester.target.system, { ...trace, steps }),
    );
    written.push({ file: saved, steps: trace.steps.length, passed: true });
  }
  const search = given ? undefined : { suite, seed, workers: 1, sequences: written.length };
  return testRun.report('record', { failures, traces: written, search });
}

export function record(bundle: Bundle, options: RecordOptions = {}): Promise<Report> {
  return inProject(bundle, options, recordIn);
}
