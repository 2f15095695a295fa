import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import type { AbiFunction } from '../../model/core/abi.ts';
import { derivedFunctions } from '../../model/core/generate/derived.ts';
import { setupKey } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Bundle } from '../config/load.ts';
import { InputError, Unconfirmed } from '../errors.ts';
import { isFolder, listJsonFiles } from '../files.ts';
import { otherDeployments } from '../generate/plan.ts';
import { isKnownAs } from '../lockstep/divergence.ts';
import { addTally, count, SUCCESS, type Tally } from '../lockstep/tally.ts';
import { unlessAborted } from '../lockstep/tester.ts';
import type { Failure, Report } from '../report/report.ts';
import { type Progress, search } from '../search/search.ts';
import { type Counterexample, shrinkTrace } from '../shrink/shrink.ts';
import { readTrace } from '../trace/read.ts';
import type { Trace } from '../trace/trace.ts';
import { inProject, type Project } from './project.ts';
import { replayAll } from './replay.ts';
import { type Scope, scopeOfSuite, scopeOfTrace } from './scope.ts';
import { seedOf, type SequenceOptions, wholeNumber } from './search-options.ts';
import { type CommonOptions, DEFAULT_FAILURES_FOLDER, FAILURE_STEM, TestRun } from './test-run.ts';

export interface RunOptions extends CommonOptions, SequenceOptions {
  /** Seconds to search for: 10 by default, or no limit if `sequences` is given. Shrinking may go on after it. */
  readonly time?: number | undefined;
  /** Stop after this many sequences, which makes a run the same on every machine. */
  readonly sequences?: number | undefined;
  /** Threads: by default the cores available, or 1 if `invariants` or `config` is given as a value. */
  readonly workers?: number | undefined;
  /** Where failures are saved, and replayed from first. `lockstep-failures` by default. */
  readonly out?: string | undefined;
  /** Go on after a failure, and report each distinct one once. */
  readonly keepGoing?: boolean | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

const DEFAULT_SECONDS = 10;
const MAX_WORKERS = 256;

function resolveLimits({ time, sequences, workers, invariants = [], config }: RunOptions): {
  seconds: number;
  sequences: number;
  workers: number;
} {
  const seconds = time ?? (sequences === undefined ? DEFAULT_SECONDS : Infinity);
  if (!(seconds > 0))
    throw new InputError(`time must be more than 0 seconds, not ${seconds}: a run that compares nothing cannot pass`);
  const holdsCode = invariants.length > 0 || typeof config === 'object';
  const threads = wholeNumber(
    'workers',
    workers ?? (holdsCode ? 1 : Math.min(availableParallelism(), MAX_WORKERS)),
    1,
    MAX_WORKERS,
  );
  if (threads > 1 && holdsCode)
    throw new InputError(
      'invariants or a config given as a value cannot be sent to other threads, so workers must be 1; a config file can',
    );
  return {
    seconds,
    sequences: sequences === undefined ? Infinity : wholeNumber('sequences', sequences, 1),
    workers: threads,
  };
}

function readSaved(system: System, file: string): Trace {
  try {
    return readTrace(system, file);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const remedy =
      'Every run replays the saved failures first. Repair this file or delete it, or choose another --out.';
    throw new InputError(`${error.message}\n  ${remedy}`, { cause: error });
  }
}

/** The failures that earlier runs saved, apart from those that this run was not asked to cover. */
function savedFailures(testRun: TestRun, out: string, covered: Scope, notes: string[]): Map<string, Trace> {
  if (fs.existsSync(out) && !isFolder(out))
    throw new InputError(`${out}: is not a folder, so failures could not be saved in it`);
  const isOurs = (file: string): boolean =>
    path.resolve(file, '..') === path.resolve(out) && path.basename(file).startsWith(`${FAILURE_STEM}-`);
  const saved = new Map<string, Trace>();
  for (const file of isFolder(out) ? listJsonFiles(out).filter(isOurs) : []) {
    const trace = readSaved(testRun.project.system, file);
    const lacked = testRun.lackedBy(trace).join(', ');
    const scope = scopeOfTrace(testRun.project.system, file, trace);
    const outside = scope.subjects.find((subject) => !covered.subjects.includes(subject));
    if (outside) notes.push(`${file} was not replayed: it tests the ${outside}, which is outside this suite.`);
    else if (scope.upgrades && !covered.upgrades) notes.push(`${file} was not replayed: it needs --upgrade-to.`);
    else if (lacked) notes.push(`${file} was not replayed: it needs your own invariant ${lacked}.`);
    else saved.set(file, trace);
  }
  return saved;
}

/** A build that fails before the first step still needs a trace, and a trace needs a call. */
function withOneStep(
  system: System,
  { trace, divergence }: Counterexample,
  subjects: readonly string[],
): Counterexample {
  const about = `${divergence.during} ${divergence.symptoms[0]}`;
  const subject = system.member(subjects.find((name) => about.includes(name)) ?? subjects[0] ?? '');
  const { initialize } = trace.setup;
  const isEasy = ({ view, inputs, name }: AbiFunction): boolean =>
    initialize ? view && inputs.length === 0 : name === 'initialize';
  const fn = subject.allFunctions.find((one) => one.status !== 'unmodelled' && isEasy(one));
  const args = initialize ? [] : (subject.placement.args?.(trace.setup) ?? []);
  const step = { from: system.definition.outsider, call: fn?.label ?? subject.name, args: fn ? args : [], value: 0n };
  return { trace: { ...trace, steps: [step] }, divergence };
}

/** However short the time, a run has not passed until every way of deploying the build is checked. */
async function checkDeployments(
  { tester }: TestRun,
  { subjects }: Scope,
  tally: Tally,
  signal?: AbortSignal,
): Promise<Counterexample[]> {
  const found: Counterexample[] = [];
  for (const setup of otherDeployments(tester.target.system, subjects).filter((one) => !tally.setups[setupKey(one)])) {
    const { findings = [], refusal } = (await unlessAborted(signal, () => tester.start(setup, signal))) ?? {};
    if (refusal?.isPredicted === false) count(tally.refusals, refusal.message);
    found.push(...findings.map((divergence) => ({ trace: { setup, steps: [] }, divergence })));
  }
  return found;
}

/** Shrinks, confirms and saves what is not known yet. A fault of the tool must not cost the findings beside it. */
async function saveDistinct(
  testRun: TestRun,
  found: readonly Counterexample[],
  known: readonly Failure[],
  subjects: readonly string[],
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
        ? withOneStep(testRun.tester.target.system, one, subjects)
        : await shrinkTrace(testRun.tester, one, { signal }).catch((error: unknown) => {
            notes.push(`A trace is left as it was found, since shrinking it failed: ${String(error)}`);
            return one;
          });
    try {
      if (isNew(shrunk)) failures.push(await testRun.saveFailure(out, shrunk));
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

/** A contract on which nothing can be done would pass whatever its code is. */
function requireRules({ tester, project }: TestRun, { subjects }: Scope): void {
  for (const name of subjects) {
    const changing = tester.target.system.member(name).allFunctions.filter(({ view }) => !view);
    if (changing[0] === undefined || changing.some(({ status }) => status === 'modelled')) continue;
    throw new InputError(
      `${project.config.place}: the model of ${name} has no function that changes state, so a run would check nothing. ` +
        `Give it the ABI entry and the rule for one, such as ${changing[0].signature}.`,
    );
  }
}

/** Fewer calls than this may have been left out by chance. */
const MANY_CALLS = 10;

/** A rule that keeps asking for something that is not modelled would otherwise pass without ever being compared. */
function requireRulesCompared({ tester, project }: TestRun, { notModelled, outcomes }: Tally): void {
  const built = [...tester.target.system.members.values()].filter(({ placement }) => placement.role);
  for (const { label } of built.flatMap(derivedFunctions)) {
    const [reason, times = 0] = Object.entries(notModelled[label] ?? {}).sort((a, b) => b[1] - a[1])[0] ?? [];
    if (times >= MANY_CALLS && !outcomes[label]?.[SUCCESS])
      throw new InputError(
        `${project.config.place}: no successful call to ${label} could be compared, since ${reason}`,
      );
  }
}

async function runIn(project: Project<RunOptions>): Promise<Report> {
  const { options, configFile } = project;
  const { out = DEFAULT_FAILURES_FOLDER, keepGoing = false, signal, onProgress } = options;
  const { suite, ...scope } = scopeOfSuite(project, options.suite);
  const seed = seedOf(options);
  const limits = resolveLimits(options);
  const testRun = new TestRun(project, [scope]);
  requireRules(testRun, scope);
  const summary = { suite, seed, workers: limits.workers, ...(keepGoing && { keptGoing: true }) };

  const notes: string[] = [];
  const saved = await replayAll(testRun, savedFailures(testRun, out, scope, notes), { signal });
  notes.push(...saved.notes);
  if (saved.failures.length > 0 && !keepGoing) {
    notes.push('A saved failure still fails, so no new sequences were run. Use --keep-going to search all the same.');
    return testRun.report('run', { ...saved, search: { ...summary, sequences: 0 }, notes });
  }

  const plan = { subjects: scope.subjects, seed, upgrades: scope.upgrades, keepGoing };
  const { tally, seconds, found, crash } = await search(testRun.tester, plan, {
    ...limits,
    configFile,
    meter: testRun.measurement?.meter,
    signal,
    onProgress,
  });
  const isDone = found.length > 0 || options.sequences !== undefined;
  const late = isDone
    ? []
    : (await checkDeployments(testRun, scope, tally, signal)).slice(0, keepGoing ? undefined : 1);
  if (found.length + late.length > 0) options.onFinding?.();
  const findings = await saveDistinct(testRun, [...found, ...late], saved.failures, scope.subjects, options);
  if (crash && findings.failures.length === 0) throw crash;
  if (crash) notes.push(`The search ended early: ${crash.message}.`);
  if (tally.steps === 0 && findings.failures.length === 0 && !signal?.aborted) {
    throw new InputError('the search compared no call, so nothing has passed; allow more time');
  }
  if (findings.failures.length === 0 && !signal?.aborted) requireRulesCompared(testRun, tally);
  addTally(testRun.tally, tally);
  testRun.seconds += seconds;
  return testRun.report('run', {
    failures: findings.failures,
    traces: saved.traces,
    search: { ...summary, sequences: tally.sequences },
    notes: [...notes, ...findings.notes],
  });
}

export function run(bundle: Bundle, options: RunOptions = {}): Promise<Report> {
  return inProject(bundle, options, runIn);
}
