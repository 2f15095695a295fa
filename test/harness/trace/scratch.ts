/** Made-up folders, and the message with which something is refused. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { InputError } from '../../../harness/errors.ts';

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'lockstep-test-'));
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));

/** A new folder with these files. Content other than text and bytes is written as JSON. */
export function folderWith(files: Record<string, unknown> = {}): string {
  const folder = fs.mkdtempSync(path.join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(
      path.join(folder, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return folder;
}

/** The message of the InputError that the action throws, if it throws. Any other error passes through. */
export function refusalOf(action: () => unknown): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}
