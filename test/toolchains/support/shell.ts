/** Other programs, and the folders that they work in. */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../../harness/package-root.ts';

export const toolchainModules: string = path.join(packageRoot, 'test', 'toolchains', 'node_modules');
/** Not looked up by name, which would find the older one that Hardhat brings. */
export const solcPackage: string = path.join(packageRoot, 'node_modules', 'solc');

export interface Finished {
  readonly status: number | null;
  readonly stdout: string;
  /** Both streams, for the message of a failed assertion. */
  readonly output: string;
}

export function execute(
  cwd: string,
  [program, ...args]: readonly [string, ...string[]],
  env: NodeJS.ProcessEnv = {},
): Finished {
  // The programs must not inherit the loader that runs these tests.
  const options = {
    cwd,
    env: { ...process.env, NODE_OPTIONS: '', CI: 'true', ...env },
    maxBuffer: Infinity,
    timeout: 600_000,
  };
  const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, encoding: 'utf8' });
  if (error) throw error;
  return { status, stdout, output: stdout + stderr };
}

/** @returns the standard output. */
export function succeed(...args: Parameters<typeof execute>): string {
  const { status, stdout, output } = execute(...args);
  if (status !== 0) throw new Error(`${args[1].join(' ')} exited with ${status}:\n${output}`);
  return stdout;
}

/** A folder in the cache, emptied of all but the entries to keep. */
export function cachedProject(name: string, kept: readonly string[] = []): string {
  const root = path.join(packageRoot, '.cache', 'toolchains', name);
  fs.mkdirSync(root, { recursive: true });
  const stale = fs.readdirSync(root).filter((entry) => !kept.includes(entry));
  for (const entry of stale) fs.rmSync(path.join(root, entry), { recursive: true });
  return root;
}

export function writeFiles(root: string, files: Readonly<Record<string, string>>): void {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
}
