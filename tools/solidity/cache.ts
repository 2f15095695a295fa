/** Results kept under `.cache/`, each named by a hash of everything that it depends on. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { packageRoot } from '../../harness/package-root.ts';
import { solcVersion } from './solc.ts';

export function cachePath(kind: string, inputs: unknown): string {
  const hash = createHash('sha256')
    .update(JSON.stringify([solcVersion, inputs]))
    .digest('hex');
  return path.join(packageRoot, '.cache', kind, hash.slice(0, 24));
}

/** Atomic, so that another process never reads half a file. */
export function writeJson(file: string, value: unknown): void {
  const text = JSON.stringify(value);
  if (existsSync(file) && readFileSync(file, 'utf8') === text) return;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileAtomic.sync(file, text, { fsync: false });
}

export async function cached<Result>(kind: string, inputs: unknown, make: () => Promise<Result>): Promise<Result> {
  const file = `${cachePath(kind, inputs)}.json`;
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')) as Result;
  const result = await make();
  writeJson(file, result);
  return result;
}
