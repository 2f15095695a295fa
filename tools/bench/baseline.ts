/** An earlier commit of Lockstep, built beside this one. It needs git, this repository's history and the npm registry. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../harness/package-root.ts';

/** @returns the folder of the built package. */
export function buildCommit(revision: string): string {
  const git = (...args: string[]): Buffer => execFileSync('git', args, { cwd: packageRoot, maxBuffer: Infinity });
  const commit = git('rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`).toString().trim();
  const folder = path.join(packageRoot, '.cache', 'commits', commit);
  const done = path.join(folder, '.built');
  if (!fs.existsSync(done)) {
    fs.mkdirSync(folder, { recursive: true });
    execFileSync('tar', ['-x', '-C', folder], { input: git('archive', commit) });
    execFileSync('npm', ['ci'], { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
    fs.writeFileSync(done, '');
  }
  return folder;
}
