import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isCall } from '../../model/core/steps.ts';
import type { Bundle } from '../config/load.ts';
import { InputError } from '../errors.ts';
import { foundryTestOf } from '../export/foundry-test.ts';
import { requireReproducible } from '../export/limits.ts';
import { asOneFile, asSeveralFiles, type FoundryTest, holds, SOLIDITY_START } from '../export/parts.ts';
import { genesisResults, type Replayed, type Taken } from '../export/replayed.ts';
import { placedSteps } from '../export/transactions.ts';
import { readHead, realPathOf, statOf, writeAtomically } from '../files.ts';
import { type Divergence, identityOf, isSameFailure } from '../lockstep/divergence.ts';
import type { Start } from '../lockstep/start.ts';
import type { Target } from '../lockstep/target.ts';
import { InapplicableStep, Tester } from '../lockstep/tester.ts';
import { readTrace } from '../trace/read.ts';
import type { Trace } from '../trace/trace.ts';
import { inProject, type Project, type ProjectOptions } from './project.ts';
import { scopeOfTrace } from './scope.ts';
import { TestRun } from './test-run.ts';

export interface ExportOptions extends ProjectOptions {
  /** A file to write the test to. What tests share goes into `lockstep/` beside it. No file is ever replaced. */
  readonly out?: string | undefined;
  /** Stops the export, which then writes nothing and rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Hears what the user should know about the test, such as that the build passes it. */
  readonly onNote?: ((note: string) => void) | undefined;
}

/** The project's contracts stand for the second build, so that one is kept only where the trace depends on it. */
async function relevantPartOf(
  target: Target,
  file: string,
  trace: Trace,
  divergence: Divergence | undefined,
): Promise<Target> {
  const upgradeStep = trace.steps.findIndex((step) => 'upgrade' in step) + 1;
  if (Object.keys(target.upgrade).length === 0) {
    if (upgradeStep === 0) return target;
    throw new InputError(
      `${file}: step ${upgradeStep}: an upgrade step needs a second build: give one with --upgrade-to`,
    );
  }
  const first = { ...target, upgrade: {}, upgraded: target.system };
  if (divergence?.step === 0 && (await new Tester(first, []).start(trace.setup)).findings.length === 0) return target;
  if (upgradeStep === 0) return first;
  if (divergence === undefined || divergence.step >= upgradeStep) return target;
  throw new InputError(
    `${file}: the first build fails before the upgrade (${identityOf(divergence)}), so no fix to the second could ` +
      'make an exported test pass. Run `lockstep shrink` on the trace, and export the result.',
  );
}

const occupied = (out: string): InputError =>
  new InputError(`${out}: exists with other content, and is never replaced; choose another name`);

const startsAsSolidity = (file: string): boolean =>
  statOf(file).isFile() && readHead(file, SOLIDITY_START.length).toString() === SOLIDITY_START;

/** The test is written last, so that it never lacks what it imports. */
function write(test: FoundryTest, out: string): string {
  const { shared, text } = asSeveralFiles(test, path.dirname(realPathOf(out)));
  if (fs.existsSync(out) && !holds(out, text)) throw occupied(out);
  for (const one of [...shared, { file: out, text }]) if (!fs.existsSync(one.file)) writeAtomically(one.file, one.text);
  return text;
}

async function replayOf(testRun: TestRun, file: string, trace: Trace, signal?: AbortSignal): Promise<Replayed> {
  const { tester, tally } = testRun;
  const countAccepted = (): number => Object.values(tally.accepted).reduce((sum, count) => sum + count, 0);
  const results: Taken[] = [];
  let accepted = countAccepted();
  const divergence = await testRun.replay(file, trace, (_, result) => {
    results.push({ ...result, usedAcceptance: countAccepted() > accepted });
    accepted = countAccepted();
  });
  signal?.throwIfAborted();
  const started = tester.started(trace.setup) as Start;
  const genesis = await genesisResults(tester.target, trace.setup, started, signal);
  return { file, trace, target: tester.target, started, genesis, results, divergence };
}

/** In forge, later calls of a transaction find storage warm. That could hide a failure which is a matter of gas. */
async function withOwnTransactionIfPossible(
  testRun: TestRun,
  replayed: Replayed,
  signal?: AbortSignal,
): Promise<Replayed> {
  const { file, trace, divergence } = replayed;
  const failing = placedSteps(replayed).find(({ fails }) => fails);
  if (!divergence || !failing || !isCall(failing.written) || !failing.written.sameTransaction) return replayed;
  const apart = { ...failing.written, sameTransaction: undefined, origin: failing.transaction?.origin };
  const steps = trace.steps.slice(0, failing.number).with(-1, apart);
  const again = await replayOf(testRun, file, { ...trace, steps }, signal);
  // The chain must be left where the replay that is used ended.
  return again.divergence && isSameFailure(divergence, again.divergence)
    ? again
    : replayOf(testRun, file, trace, signal);
}

async function exportIn(project: Project<ExportOptions>, file: string): Promise<string> {
  const { options } = project;
  const { out, signal, onNote } = options;
  if (out !== undefined && fs.existsSync(out) && !startsAsSolidity(out)) throw occupied(out);
  const trace = readTrace(project.system, file);
  const scope = scopeOfTrace(project.system, file, trace);
  const testRun = new TestRun(project, [scope]);
  const replayed = await withOwnTransactionIfPossible(testRun, await replayOf(testRun, file, trace, signal), signal);
  const { divergence } = replayed;
  requireReproducible(replayed);
  const target = await relevantPartOf(replayed.target, file, replayed.trace, divergence);
  try {
    const test = await foundryTestOf({ ...replayed, target }, scope.subjects);
    await nextTurn();
    signal?.throwIfAborted();
    const source = out === undefined ? asOneFile(test) : write(test, out);
    if (divergence === undefined) {
      onNote?.(
        `${file} passes on this build, so the test cannot be relied on to reproduce a failure. ` +
          'To export a failure, give the --artifacts and other build options of the run that found it.',
      );
    }
    return source;
  } catch (error) {
    // The replay stops at the first divergence, and has not seen the steps after it.
    throw error instanceof InapplicableStep ? error.in(file) : error;
  }
}

export function exportTrace(bundle: Bundle, file: string, options: ExportOptions = {}): Promise<string> {
  return inProject(bundle, options, (project) => exportIn(project, file));
}
