import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratchFolder } from '../../support/scratch.ts';

export const BIN = path.resolve('bin/lockstep.js');

async function resultOf(child) {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (output[name] += chunk));
  const [status] = await once(child, 'close');
  return { status, ...output };
}

/** @param preload Code to run first in every thread of the process. */
export function lockstep(args, { preload = '', cwd = scratchFolder() } = {}) {
  const hook = path.join(scratchFolder(), 'preload.mjs');
  fs.writeFileSync(hook, preload);
  return resultOf(spawn(process.execPath, [`--import=${pathToFileURL(hook)}`, BIN, ...args], { cwd }));
}

/** Runs a shell script in which `lockstep` and `npx lockstep` are the command. */
export function shell(script, cwd) {
  const commands = 'lockstep() { "$0" "$BIN" "$@"; }; npx() { "$@"; }';
  return resultOf(
    spawn('sh', ['-c', `${commands}\n${script}`, process.execPath], { cwd, env: { ...process.env, BIN } }),
  );
}
