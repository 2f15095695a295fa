import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { accounts } from '../../model/names.ts';
import { call } from '../../model/predict.ts';
import type { Subject } from '../build/build.ts';
import { InputError } from '../errors.ts';
import { isFolder, listJsonFiles } from '../files.ts';
import { identityOf } from '../lockstep/divergence.ts';
import { addTally, emptyTally } from '../lockstep/tally.ts';
import type { Failure, Report } from '../report/report.ts';
import { type Progress, search } from '../search/search.ts';
import { type Counterexample, shrinkTrace } from '../shrink/shrink.ts';
import { readTrace } from '../trace/read.ts';
import type { Trace } from '../trace/trace.ts';
import { hasUpgrade, replayAll } from './replay.ts';
import { resolveSequences, type SequenceOptions, SUITES, wholeNumber } from './search-options.ts';
import { type CommonOptions, DEFAULT_FAILURES_FOLDER, FAILURE_STEM, subjectsOf, Workbench } from './workbench.ts';

export interface RunOptions extends CommonOptions, SequenceOptions {
  /** Seconds to search for: 10 by default, or no limit if `sequences` is given. Shrinking may go on after it. */
  readonly time?: number | undefined;
  /** Stop after this many sequences, which makes a run the same on every machine. */
  readonly sequences?: number | undefined;
  /** Threads: by default the cores available, or 1 with invariants of your own. */
  readonly workers?: number | undefined;
  /** Where failures are saved, and replayed from first. `lockstep-failures` by default. */
  readonly out?: string | undefined;
  /** Go on after a failure, and report each distinct one once. */
  readonly keepGoing?: boolean | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export const DEFAULT_SECONDS = 10;
const MAX_WORKERS = 256;

function resolveLimits({ time, sequences, workers, invariants = [] }: RunOptions): {
  seconds: number;
  sequences: number;
  workers: number;
} {
  const seconds = time ?? (sequences === undefined ? DEFAULT_SECONDS : Infinity);
  if (!(seconds > 0))
    throw new InputError(`time must be more than 0 seconds, not ${seconds}: a run that compares nothing cannot pass`);
  const threads = wholeNumber(
    'workers',
    workers ?? (invariants.length > 0 ? 1 : Math.min(availableParallelism(), MAX_WORKERS)),
    1,
    MAX_WORKERS,
  );
  if (threads > 1 && invariants.length > 0)
    throw new InputError('invariants of your own cannot be sent to other threads, so workers must be 1');
  return {
    seconds,
    sequences: sequences === undefined ? Infinity : wholeNumber('sequences', sequences, 1),
    workers: threads,
  };
}

/** The failures that earlier runs saved, apart from those that this run was not asked to cover. */
function savedFailures(
  out: string,
  subjects: readonly Subject[],
  upgrades: boolean,
  notes: string[],
): Map<string, Trace> {
  if (fs.existsSync(out) && !isFolder(out))
    throw new InputError(`${out}: is not a folder, so failures could not be saved in it`);
  const isOurs = (file: string): boolean =>
    path.resolve(file, '..') === path.resolve(out) && path.basename(file).startsWith(`${FAILURE_STEM}-`);
  const saved = new Map<string, Trace>();
  for (const file of isFolder(out) ? listJsonFiles(out).filter(isOurs) : []) {
    const trace = readTrace(file);
    const outside = subjectsOf(trace).find((subject) => !subjects.includes(subject));
    if (outside) notes.push(`${file} was not replayed: it tests the ${outside}, which is outside this suite.`);
    else if (hasUpgrade(trace) && !upgrades) notes.push(`${file} was not replayed: it needs --upgrade-to.`);
    else saved.set(file, trace);
  }
  return saved;
}

/** A build that fails before the first step still needs a trace, and a trace needs a call. */
function withOneStep({ trace, divergence }: Counterexample, subjects: readonly Subject[]): Counterexample {
  const isTimelock =
    !subjects.includes('escrow') ||
    (subjects.includes('timelock') && `${divergence.during} ${divergence.symptoms[0]}`.includes('timelock'));
  const getter = !trace.setup.initialize ? 'bond.paused' : isTimelock ? 'timelock.getMinDelay' : 'escrow.nextEscrowId';
  return { trace: { ...trace, steps: [call(accounts.outsider, getter)] }, divergence };
}

/**
 * Runs random sequences on the model and the bytecode. A failure is shrunk, confirmed on the plain path and saved.
 * @throws InputError for a bad option or a malformed build.
 */
export async function run(options: RunOptions = {}): Promise<Report> {
  const { out = DEFAULT_FAILURES_FOLDER, keepGoing = false, signal, onProgress } = options;
  const { suite, seed } = resolveSequences(options);
  const limits = resolveLimits(options);
  const subjects = SUITES[suite];
  const upgrades = options.upgradeTo !== undefined;
  const bench = new Workbench(options);
  bench.require(subjects, `--suite ${suite}`, upgrades);

  const notes: string[] = [];
  const tally = emptyTally();
  const saved = await replayAll(bench, savedFailures(out, subjects, upgrades, notes), tally, { signal });
  const failures: Failure[] = [...saved.failures];
  let { seconds } = saved;
  if (failures.length > 0 && !keepGoing) {
    notes.push('A saved failure still fails, so no new sequences were run. Use --keep-going to search all the same.');
  } else {
    const searched = await search(
      bench.tester,
      { suite, seed, upgrades, keepGoing },
      { ...limits, signal, onProgress },
    );
    addTally(tally, searched.tally);
    seconds += searched.seconds;
    const isNew = ({ divergence }: Counterexample): boolean =>
      !failures.some(({ title }) => title === identityOf(divergence));
    for (const found of searched.found) {
      if (!isNew(found)) continue;
      const shrunk =
        found.divergence.step === 0 ? withOneStep(found, subjects) : await shrinkTrace(bench.tester, found, { signal });
      if (isNew(shrunk)) failures.push(await bench.failure(bench.save(out, shrunk), shrunk));
    }
    if (signal?.aborted && failures.length > 0)
      notes.push('The run was interrupted, so a trace may not be fully shrunk. `lockstep shrink` finishes it.');
  }
  const summary = { suite, seed, workers: limits.workers, sequences: tally.sequences };
  return bench.report('run', subjects, tally, { seconds, failures, search: summary, traces: saved.traces, notes });
}
