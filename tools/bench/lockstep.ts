/** Lockstep as a user runs it: the built package, in a process of its own. */
import path from 'node:path';
import { packageRoot } from '../../harness/package-root.ts';
import type { Report } from '../../harness/report/report.ts';
import { launch, type LaunchOptions, type Usage, verdictJson } from './launch.ts';
import { freshFolder } from './scratch.ts';

export interface LockstepResult extends Usage {
  readonly report: Report;
}

interface Launch extends LaunchOptions {
  /** The folder of another built version. */
  readonly root?: string | undefined;
}

export interface LockstepSearch extends Pick<Launch, 'oneCore' | 'root'> {
  readonly seed: number;
  readonly time: number;
  readonly workers: number;
  readonly suite?: string;
  readonly engine?: 'plain';
  readonly artifacts?: string | undefined;
}

type Flags = Readonly<Record<string, string | number | undefined>>;

async function reportOf(what: string, nodeArgs: readonly string[], options: LaunchOptions): Promise<LockstepResult> {
  const finished = await launch([process.execPath, ...nodeArgs], options);
  return { report: verdictJson(what, finished) as Report, wallSeconds: finished.wallSeconds, memory: finished.memory };
}

export function lockstep(
  words: readonly string[],
  flags: Flags = {},
  { root = packageRoot, ...options }: Launch = {},
): Promise<LockstepResult> {
  const given = Object.entries(flags).flatMap(([flag, value]) =>
    value === undefined ? [] : [`--${flag}`, String(value)],
  );
  const args = [...words, ...given, '--json'];
  return reportOf(`lockstep ${args.join(' ')}`, [path.join(root, 'bin', 'lockstep.js'), ...args], options);
}

export function runLockstep({ oneCore, root, ...flags }: LockstepSearch): Promise<LockstepResult> {
  return lockstep(['run'], { ...flags, out: freshFolder() }, { oneCore, root });
}

/** A script that imports the package and calls `run`. */
export function runLibrary(options: { seed: number; sequences: number; workers: number }): Promise<LockstepResult> {
  const argument = JSON.stringify({ ...options, out: freshFolder() });
  const script = `import { run } from 'lockstep'; console.log(JSON.stringify(await run(${argument})));`;
  return reportOf(`run(${argument})`, ['--input-type=module', '--eval', script], { cwd: packageRoot });
}

/** The speed of a run that stopped at a failure means nothing. */
export function passing<Result extends { readonly report: Report }>(result: Result): Result {
  const { command, verdict, failures } = result.report;
  if (verdict === 'passed') return result;
  throw new Error(
    `lockstep ${command} must pass to be timed, but ${verdict}: ${failures.map(({ title }) => title).join('; ')}`,
  );
}

/** Calls that the model has no rule for count too. An earlier version may not make any. */
export function stepsPerSecond({ report: { steps, unpredictedSteps = 0, seconds } }: LockstepResult): number {
  return (steps + unpredictedSteps) / seconds;
}
