/** Reading, listing and writing files. Every failure is an InputError that names the file. */
import { createHash, randomInt } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError } from './errors.ts';
import { withWriteLock } from './write-lock.ts';

export const MEBIBYTE = 2 ** 20;

export const ENCODING_REMEDY =
  'If it is UTF-16, as Windows PowerShell writes with >, or in another encoding, save it as UTF-8';

/** A search gives up beyond this many files and folders: it was pointed at the wrong place. */
export const MAX_FOLDER_ENTRIES = 200_000;

/** As many as Linux follows. */
const MAX_LINKS = 40;

export function fileError(file: string, verb: string, error: unknown): InputError {
  const { errno, message } = error as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
  return new InputError(`${file}: cannot be ${verb}: ${cause}`, { cause: error });
}

function attempt<T>(file: string, verb: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError(file, verb, error);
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
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new InputError(`${file}: cannot be read as UTF-8 text. ${ENCODING_REMEDY}`, { cause });
  }
}

export function readHead(file: string, maxBytes: number): Buffer {
  return attempt(file, 'read', () => {
    const [fd, head] = [fs.openSync(file, 'r'), Buffer.alloc(maxBytes)];
    try {
      return head.subarray(0, fs.readSync(fd, head));
    } finally {
      fs.closeSync(fd);
    }
  });
}

/** Where a path leads once its links are followed, even if nothing is there yet. */
export function realPathOf(file: string, links = 0): string {
  if (fs.existsSync(file)) {
    try {
      return fs.realpathSync.native(file);
    } catch {
      // A pipe without a name, such as `/dev/fd/3`, leads nowhere further.
      return path.resolve(file);
    }
  }
  const parent = path.dirname(file);
  if (parent === file) return file;
  const folder = realPathOf(parent, links);
  const own = path.join(folder, path.basename(file));
  const isLink =
    isFolder(folder) && attempt(file, 'written', () => fs.lstatSync(own, { throwIfNoEntry: false }))?.isSymbolicLink();
  if (!isLink) return own;
  if (links >= MAX_LINKS) throw new InputError(`${file}: cannot be written: its links form a loop`);
  return realPathOf(path.resolve(folder, fs.readlinkSync(own)), links + 1);
}

/** Follows links. A broken one is not a folder. */
export function isFolder(file: string): boolean {
  return fs.existsSync(file) && statOf(file).isDirectory();
}

/** Sorts as people count, `a-2` before `a-10`, and the same in every locale. */
function naturalKey(name: string): string {
  return `${name.replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${name}`;
}

/** The files under a folder whose names match, in natural order. Links are followed, but no folder is entered twice. */
export function listFiles(root: string, pattern: RegExp, skippedFolder?: string): string[] {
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
      } else if (pattern.test(entry.name)) files.push(child);
    }
  }

  enter(root);
  return files;
}

export function listJsonFiles(root: string, skippedFolder?: string): string[] {
  return listFiles(root, /\.json$/i, skippedFolder);
}

/** Node's recursive `mkdir` never returns where a parent exists but takes no folders, as in `/proc`. */
function makeFolder(folder: string): void {
  if (fs.existsSync(folder)) return;
  makeFolder(path.dirname(folder));
  try {
    fs.mkdirSync(folder);
  } catch (error) {
    if (!isFolder(folder)) throw error;
  }
}

/** A reader sees the old content or the new, never a part. Links are followed, and only a regular file is replaced. */
export function writeAtomically(file: string, text: string): void {
  const target = realPathOf(file);
  const temporary = path.join(path.dirname(target), `.lockstep.${process.pid}.${randomInt(2 ** 32)}`);
  attempt(file, 'written', () =>
    withWriteLock(() => {
      makeFolder(path.dirname(target));
      const old = fs.statSync(target, { throwIfNoEntry: false });
      if (old?.isFile() === false) throw new Error('it is not a regular file');
      const fd = fs.openSync(temporary, 'wx');
      try {
        try {
          if (old) fs.fchmodSync(fd, old.mode);
          fs.writeFileSync(fd, Buffer.from(text));
          fs.fsyncSync(fd);
        } finally {
          fs.closeSync(fd);
        }
        fs.renameSync(temporary, target);
      } finally {
        fs.rmSync(temporary, { force: true });
      }
    }),
  );
}

/** Saves the text under a name made from its content, so that saving it again changes nothing. Returns the path. */
export function saveWithoutOverwriting(dir: string, stem: string, text: string): string {
  const name = `${stem}-${createHash('sha256').update(text).digest('hex').slice(0, 10)}`;
  // A file of that name with other content has been edited by hand, and is kept.
  for (let copy = 1; ; copy++) {
    const file = path.join(dir, copy === 1 ? `${name}.json` : `${name}-${copy}.json`);
    if (!fs.existsSync(file)) writeAtomically(file, text);
    else if (!statOf(file).isFile() || attempt(file, 'read', () => fs.readFileSync(file, 'utf8')) !== text) continue;
    return file;
  }
}
