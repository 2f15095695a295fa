import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'lockstep-test-'));
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));

/** A new empty folder, removed when the tests end. */
export function scratchFolder(): string {
  return fs.mkdtempSync(path.join(root, 'case-'));
}

export function traceFile(
  steps: unknown[],
  rest: object = {},
  file = path.join(scratchFolder(), 'trace.json'),
): string {
  fs.writeFileSync(file, JSON.stringify({ format: 'lockstep-trace/1', ...rest, steps }));
  return file;
}

/** The error that the promise rejects with. */
export async function rejection(promise: Promise<unknown>): Promise<Error> {
  return promise.then(
    () => Promise.reject(new Error('it did not reject')),
    (error) => error,
  );
}
