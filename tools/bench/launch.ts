/** Runs one program to its end, and measures it from outside. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { firstAllowedCore, type Memory, residentMemory } from './proc.ts';

export interface LaunchOptions {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Keeps all its threads on one core. Otherwise Node's compiler and collector would have a second one free. */
  readonly oneCore?: boolean | undefined;
}

export interface Usage {
  /** From launch to exit. */
  readonly wallSeconds: number;
  /** Samples at even intervals. There are none outside Linux. */
  readonly memory: readonly Memory[];
}

export interface Finished extends Usage {
  /** The exit status, or the signal that ended it. */
  readonly status: number | NodeJS.Signals;
  readonly stdout: string;
  readonly stderr: string;
}

const SAMPLE_MILLISECONDS = 100;

function pinningPrefix(): string[] {
  const core = firstAllowedCore();
  const places = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.resolve(folder, 'taskset'));
  const taskset = places.find((file) => fs.existsSync(file));
  return taskset === undefined || core === undefined ? [] : [taskset, '--cpu-list', String(core)];
}

const pinning = pinningPrefix();
export const canPin: boolean = pinning.length > 0;

export async function launch(
  command: readonly string[],
  { oneCore, ...options }: LaunchOptions = {},
): Promise<Finished> {
  const [program = '', ...args] = [...(oneCore ? pinning : []), ...command];
  const startedAt = performance.now();
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const memory: Memory[] = [];
  const sampler = setInterval(() => {
    const sample = child.pid === undefined ? undefined : residentMemory(child.pid);
    if (sample) memory.push(sample);
  }, SAMPLE_MILLISECONDS);
  const stop = (): void => void child.kill();
  process.once('exit', stop);
  try {
    const [stdout, stderr, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status: code ?? signal, stdout, stderr, wallSeconds: (performance.now() - startedAt) / 1000, memory };
  } finally {
    clearInterval(sampler);
    process.off('exit', stop);
  }
}

export function peakMegabytes({ memory }: Usage): number | undefined {
  return memory.at(-1)?.peakMegabytes;
}

/** A run that gave no verdict. It must never count as a bug found, or as one missed. */
export class NoVerdict extends Error {
  constructor(what: string, { status, stdout, stderr }: Finished) {
    super(`${what} gave no verdict (exit ${status}):\n${stderr}${stdout}`.trimEnd());
  }
}

/** Both tools exit with 0 for a pass and 1 for a finding. A crash can exit with 1 too, but prints no JSON. */
export function verdictJson(what: string, finished: Finished): unknown {
  if (finished.status !== 0 && finished.status !== 1) throw new NoVerdict(what, finished);
  try {
    return JSON.parse(finished.stdout);
  } catch {
    throw new NoVerdict(what, finished);
  }
}
