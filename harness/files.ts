/** Reading, listing and writing files. Every failure is an InputError that names the file. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { getSystemErrorMap } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from './errors.ts';

export const MEBIBYTE = 2 ** 20;

/** A search gives up beyond this many files and folders: it was pointed at the wrong place. */
export const MAX_FOLDER_ENTRIES = 200_000;

function attempt<T>(file: string, verb: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { errno, message } = error as NodeJS.ErrnoException;
    const cause = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
    throw new InputError(`${file}: cannot be ${verb}: ${cause}`, { cause: error });
  }
}

export function statOf(file: string): fs.Stats {
  return attempt(file, 'read', () => fs.statSync(file));
}

export function readText(file: string, maxBytes: number): string {
  const stat = statOf(file);
  if (!stat.isFile()) throw new InputError(`${file}: is ${stat.isDirectory() ? 'a folder, ' : ''}not a regular file`);
  if (stat.size > maxBytes) throw new InputError(`${file}: is larger than the limit of ${maxBytes / MEBIBYTE} MiB`);
  const bytes = attempt(file, 'read', () => fs.readFileSync(file));
  return attempt(file, 'read as UTF-8 text', () => new TextDecoder('utf-8', { fatal: true }).decode(bytes));
}

/** Follows links. A broken one is not a folder. */
export function isFolder(file: string): boolean {
  return fs.existsSync(file) && statOf(file).isDirectory();
}

/** Sorts as people count, `a-2` before `a-10`, and the same in every locale. */
function naturalKey(name: string): string {
  return `${name.replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${name}`;
}

/** The JSON files under a folder, in natural order. Links are followed, but no folder is entered twice. */
export function listJsonFiles(root: string, skippedFolder?: string): string[] {
  const files: string[] = [];
  const entered = new Set<string>();
  let entryCount = 0;

  function enter(folder: string): void {
    const real = attempt(folder, 'read', () => fs.realpathSync.native(folder));
    if (entered.has(real)) return;
    entered.add(real);
    const entries = attempt(folder, 'read', () => fs.readdirSync(folder, { withFileTypes: true }));
    entryCount += entries.length;
    if (entryCount > MAX_FOLDER_ENTRIES) {
      throw new InputError(`${root}: holds more than the limit of ${MAX_FOLDER_ENTRIES} files; name a smaller folder`);
    }
    const keyed = entries.map((entry) => ({ entry, key: naturalKey(entry.name) }));
    for (const { entry } of keyed.sort((a, b) => (a.key < b.key ? -1 : 1))) {
      const child = path.join(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(child))) {
        if (entry.name !== skippedFolder) enter(child);
      } else if (/\.json$/i.test(entry.name)) files.push(child);
    }
  }

  enter(root);
  return files;
}

/** A reader sees the old content or the new, never a part. The temporary file's name ends in a number. */
export function writeAtomically(file: string, text: string): void {
  attempt(file, 'written', () => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    writeFileAtomic.sync(file, text);
  });
}

/** Saves the text under a name made from its content, so that saving it again changes nothing. Returns the path. */
export function saveWithoutOverwriting(dir: string, stem: string, text: string): string {
  const name = `${stem}-${createHash('sha256').update(text).digest('hex').slice(0, 10)}`;
  // A file of that name with other content has been edited by hand, and is kept.
  for (let copy = 1; ; copy++) {
    const file = path.join(dir, copy === 1 ? `${name}.json` : `${name}-${copy}.json`);
    if (!fs.existsSync(file)) writeAtomically(file, text);
    else if (isFolder(file) || attempt(file, 'read', () => fs.readFileSync(file, 'utf8')) !== text) continue;
    return file;
  }
}
