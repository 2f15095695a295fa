import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

let root: string | undefined;

/** An empty folder, removed on exit. Both tools replay saved failures first, so no two runs may share one. */
export function freshFolder(): string {
  if (root === undefined) {
    const created = (root = fs.mkdtempSync(path.join(os.tmpdir(), 'lockstep-bench-')));
    process.once('exit', () => fs.rmSync(created, { recursive: true, force: true }));
  }
  return fs.mkdtempSync(path.join(root, 'run-'));
}
