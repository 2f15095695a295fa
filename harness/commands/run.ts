import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { accounts } from '../../model/names.ts';
import { call } from '../../model/predict.ts';
import type { Subject } from '../build/build.ts';
import { InputError, Unconfirmed } from '../errors.ts';
import { isFolder, listJsonFiles } from '../files.ts';
import { isKnownAs } from '../lockstep/divergence.ts';
import { addTally } from '../lockstep/tally.ts';
import type { Failure, Report } from '../report/report.ts';
import { type Progress, search } from '../search/search.ts';
import { type Counterexample, shrinkTrace } from '../shrink/shrink.ts';
import { readTrace } from '../trace/read.ts';
import type { Trace } from '../trace/trace.ts';
import { type Demand, demandOfSuite, demandOfTrace } from './demands.ts';
import { replayAll } from './replay.ts';
import { resolveSequences, type SequenceOptions, wholeNumber } from './search-options.ts';
import { type CommonOptions, DEFAULT_FAILURES_FOLDER, FAILURE_STEM, Workbench } from './workbench.ts';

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

const DEFAULT_SECONDS = 10;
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

function readSaved(file: string): Trace {
  try {
    return readTrace(file);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const remedy =
      'Every run replays the saved failures first. Repair this file or delete it, or choose another --out.';
    throw new InputError(`${error.message}\n  ${remedy}`, { cause: error });
  }
}

/** The failures that earlier runs saved, apart from those that this run was not asked to cover. */
function savedFailures(bench: Workbench, out: string, covered: Demand, notes: string[]): Map<string, Trace> {
  if (fs.existsSync(out) && !isFolder(out))
    throw new InputError(`${out}: is not a folder, so failures could not be saved in it`);
  const isOurs = (file: string): boolean =>
    path.resolve(file, '..') === path.resolve(out) && path.basename(file).startsWith(`${FAILURE_STEM}-`);
  const saved = new Map<string, Trace>();
  for (const file of isFolder(out) ? listJsonFiles(out).filter(isOurs) : []) {
    const trace = readSaved(file);
    const lacked = bench.lackedBy(trace).join(', ');
    const demand = demandOfTrace(file, trace);
    const outside = demand.subjects.find((subject) => !covered.subjects.includes(subject));
    if (outside) notes.push(`${file} was not replayed: it tests the ${outside}, which is outside this suite.`);
    else if (demand.upgrades && !covered.upgrades) notes.push(`${file} was not replayed: it needs --upgrade-to.`);
    else if (lacked) notes.push(`${file} was not replayed: it needs your own invariant ${lacked}.`);
    else saved.set(file, trace);
  }
  return saved;
}

/** A build that fails before the first step still needs a trace, and a trace needs a call. */
function withOneStep({ trace, divergence }: Counterexample, subjects: readonly Subject[]): Counterexample {
  const isTimelock =
    !subjects.includes('escrow') ||
    (subjects.includes('timelock') && `${divergence.during} ${divergence.symptoms[0]}`.includes('timelock'));
  const { admin, zero } = accounts;
  const getter = call(admin, isTimelock ? 'timelock.getMinDelay' : 'escrow.nextEscrowId');
  const initializer = isTimelock
    ? call(admin, 'timelock.initialize', 0n, [], [], admin)
    : call(admin, 'escrow.initialize', admin, zero, zero);
  return { trace: { ...trace, steps: [trace.setup.initialize ? getter : initializer] }, divergence };
}

/** Shrinks, confirms and saves what is not known yet. A fault of the tool must not cost the findings beside it. */
async function saveDistinct(
  bench: Workbench,
  found: readonly Counterexample[],
  known: readonly Failure[],
  subjects: readonly Subject[],
  options: RunOptions,
): Promise<{ failures: Failure[]; notes: string[] }> {
  const { out = DEFAULT_FAILURES_FOLDER, signal } = options;
  const failures = [...known];
  const faults: Unconfirmed[] = [];
  const notes: string[] = [];
  const isNew = ({ divergence }: Counterexample): boolean =>
    !failures.some(({ title }) => isKnownAs(title, divergence));
  const isUnclear = ({ divergence }: Counterexample): number => Number(divergence.culprit === undefined);
  for (const one of found.toSorted((a, b) => isUnclear(a) - isUnclear(b))) {
    if (!isNew(one)) continue;
    const shrunk =
      one.divergence.step === 0
        ? withOneStep(one, subjects)
        : await shrinkTrace(bench.tester, one, { signal }).catch((error: unknown) => {
            notes.push(`A trace is left as it was found, since shrinking it failed: ${String(error)}`);
            return one;
          });
    try {
      if (isNew(shrunk)) failures.push(await bench.saveFailure(out, shrunk));
    } catch (error) {
      if (!(error instanceof Unconfirmed)) throw error;
      faults.push(error);
    }
  }
  if (faults[0] && failures.length === 0) throw faults[0];
  notes.push(...faults.map(({ message }) => message));
  if (signal?.aborted && found.length > 0)
    notes.push('The run was interrupted, so a trace may not be fully shrunk. `lockstep shrink` finishes it.');
  return { failures, notes };
}

/**
 * Runs random sequences on the model and the bytecode. A failure is shrunk, confirmed on the plain engine and saved.
 * @throws InputError for a bad option or a malformed build.
 */
export async function run(options: RunOptions = {}): Promise<Report> {
  const { out = DEFAULT_FAILURES_FOLDER, keepGoing = false, signal, onProgress } = options;
  const { suite, seed } = resolveSequences(options);
  const limits = resolveLimits(options);
  const demand = demandOfSuite(suite, options);
  const bench = new Workbench(options, [demand]);
  const summary = { suite, seed, workers: limits.workers };

  const notes: string[] = [];
  const saved = await replayAll(bench, savedFailures(bench, out, demand, notes), { signal });
  notes.push(...saved.notes);
  if (saved.failures.length > 0 && !keepGoing) {
    notes.push('A saved failure still fails, so no new sequences were run. Use --keep-going to search all the same.');
    return bench.report('run', { ...saved, search: { ...summary, sequences: 0 }, notes });
  }

  const plan = { suite, seed, upgrades: demand.upgrades, keepGoing };
  const { tally, seconds, found, crash } = await search(bench.tester, plan, { ...limits, signal, onProgress });
  if (found.length > 0) options.onFinding?.();
  const findings = await saveDistinct(bench, found, saved.failures, demand.subjects, options);
  if (crash && findings.failures.length === 0) throw crash;
  if (crash) notes.push(`The search ended early: ${crash.message}.`);
  if (tally.steps === 0 && findings.failures.length === 0 && !signal?.aborted) {
    throw new InputError('the search compared no call, so nothing has passed; allow more time');
  }
  addTally(bench.tally, tally);
  bench.seconds += seconds;
  return bench.report('run', {
    failures: findings.failures,
    traces: saved.traces,
    search: { ...summary, sequences: tally.sequences },
    notes: [...notes, ...findings.notes],
  });
}
