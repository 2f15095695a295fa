/** One planted bug on trial: a search from scratch through the real command line, and checks on what it finds. */
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { deuss } from '../../model/index.ts';
import { isCall, type Step } from '../../model/core/steps.ts';
import { Builds } from '../../harness/build/load.ts';
import { Exit } from '../../harness/cli/exit.ts';
import { type Divergence, isSameFailure } from '../../harness/lockstep/divergence.ts';
import { targetOf } from '../../harness/lockstep/target.ts';
import { InapplicableStep, Tester } from '../../harness/lockstep/tester.ts';
import { packageRoot } from '../../harness/package-root.ts';
import type { Report } from '../../harness/report/report.ts';
import { readTrace } from '../../harness/trace/read.ts';
import type { Trace } from '../../harness/trace/trace.ts';

export interface Catch {
  readonly trace: Trace;
  /** Seconds of search, and from launch to the shrunk and confirmed counterexample. */
  readonly searchSeconds: number;
  readonly wallSeconds: number;
}

export function testerFor(artifacts?: string): Tester {
  const build = new Builds(deuss, { artifacts }).first();
  return new Tester(targetOf(deuss, { build, upgrade: {}, engine: 'fast', strictWrites: false }));
}

/** A default run on one worker, with no saved failures. */
export async function hunt(artifacts: string, seed: number, seconds: number): Promise<Catch | undefined> {
  const out = fs.mkdtempSync(path.join(os.tmpdir(), 'lockstep-mutation-'));
  const options = Object.entries({ artifacts, seed, time: seconds, workers: 1, out }).flatMap(([name, value]) => [
    `--${name}`,
    `${value}`,
  ]);
  const startedAt = performance.now();
  try {
    await promisify(execFile)(
      process.execPath,
      [path.join(packageRoot, 'bin', 'lockstep.js'), 'run', '--json', ...options],
      { maxBuffer: Infinity },
    );
    return undefined;
  } catch (error) {
    const { code, stdout } = error as { code: unknown; stdout: string };
    if (code !== Exit.failed) throw error;
    const report = JSON.parse(stdout) as Report;
    const wallSeconds = (performance.now() - startedAt) / 1000;
    return {
      trace: readTrace(testerFor(artifacts).target.system, report.failures[0]?.trace ?? out),
      searchSeconds: report.seconds,
      wallSeconds,
    };
  } finally {
    fs.rmSync(out, { recursive: true });
  }
}

/** What is wrong with a counterexample, if anything. It must fail on the bug, pass without it, and have no spare step. */
export async function faultOf(trace: Trace, faulty: Tester, correct: Tester): Promise<string | undefined> {
  const divergence = await faulty.replay(trace);
  if (divergence === undefined) return 'does not reproduce';
  // A function that the bug adds is not there to be called.
  const isAdded = (step: Step): boolean =>
    isCall(step) && faulty.target.system.functions.get(step.call)?.status === 'unmodelled';
  // The correct build may refuse a deployment that the bug takes.
  if (!trace.steps.some(isAdded) && (await correct.replay(trace).catch(unlessInapplicable)))
    return 'fails on the correct build too';
  for (const i of trace.steps.keys()) {
    const steps = trace.steps.toSpliced(i, 1);
    const shorter = steps.some(isCall) ? await faulty.replay({ ...trace, steps }).catch(unlessInapplicable) : undefined;
    if (shorter && isSameFailure(divergence, shorter)) return `still fails without step ${i + 1}`;
  }
  return undefined;
}

function unlessInapplicable(error: unknown): Divergence | undefined {
  if (error instanceof InapplicableStep) return undefined;
  throw error;
}
