/** What an output path leads to, and whether a report may go there. */
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../errors.ts';
import { readHead, realPathOf, statOf, writeAtomically } from '../files.ts';
import { print, type StandardStream, writeInto } from './streams.ts';

const HEAD_BYTES = 2 ** 16;
const INPUT_EXTENSION = /\.(json|sol|toml|[cm]?[jt]s)$/i;

const statIfAny = (file: string): fs.Stats | undefined => (fs.existsSync(file) ? statOf(file) : undefined);
const isSameFile = (a?: fs.Stats, b?: fs.Stats): boolean => !!a && !!b && a.dev === b.dev && a.ino === b.ino;

function standardStreamAt(file: string): StandardStream | undefined {
  return [process.stdout, process.stderr].find(({ fd }) => isSameFile(statIfAny(file), fs.fstatSync(fd)));
}

/** Whether the path is something to write into, such as a pipe or `/dev/stdout`, and not a file to replace. */
export function isStream(file: string): boolean {
  const stat = statIfAny(file);
  return stat !== undefined && (stat.isFIFO() || stat.isCharacterDevice() || standardStreamAt(file) !== undefined);
}

/** Going by content covers every name that a file has, and the traces and artifacts that this command does not read. */
function holdsInput(file: string): boolean {
  // A byte-order mark and the zeros of UTF-16 are skipped like spaces.
  const first = /[!-~]/.exec(readHead(file, HEAD_BYTES).toString('latin1'))?.[0];
  if (first === undefined) return statOf(file).size > HEAD_BYTES;
  return first === '{' || (first !== '<' && INPUT_EXTENSION.test(realPathOf(file)));
}

function requireHarmless(flag: string, file: string): void {
  const refusal = (cause: string): InputError =>
    new InputError(
      `${flag} ${file}: ${cause}. Give ${flag} a file of its own, as in ${flag} report.${flag === '--html' ? 'html' : 'xml'}`,
    );
  if (file === '') throw refusal('the name is empty');
  if (file.endsWith(path.sep)) throw refusal('is a folder');
  const stat = statIfAny(file);
  if (stat?.isFile()) {
    if (holdsInput(file)) throw refusal('holds a trace, an artifact or another input, which a report never replaces');
  } else if (stat && !isStream(file)) throw refusal(`is ${stat.isDirectory() ? 'a folder' : 'a special file'}`);
}

export interface ReportPaths {
  readonly junit?: string;
  readonly html?: string;
  readonly out?: string | undefined;
}

/** @throws InputError if writing a report would destroy something, the other report included. */
export function checkReportPaths({ junit, html, out }: ReportPaths): void {
  for (const [flag, file] of Object.entries({ '--junit': junit, '--html': html })) {
    if (file === undefined) continue;
    requireHarmless(flag, file);
    if (out !== undefined && (realPathOf(out) + path.sep).startsWith(realPathOf(file) + path.sep))
      throw new InputError(`${flag} ${file}: --out needs that name for a folder`);
  }
  if (junit === undefined || html === undefined || isStream(junit)) return;
  if (realPathOf(junit) === realPathOf(html) || isSameFile(statIfAny(junit), statIfAny(html)))
    throw new InputError(`--junit ${junit} and --html ${html} are one file, so one report would replace the other`);
}

export function writeToStream(file: string, text: string): Promise<void> {
  const stream = standardStreamAt(file);
  return stream ? print(stream, text) : writeInto(file, text);
}

export async function writeReport(flag: string, file: string, text: string): Promise<void> {
  if (isStream(file)) return writeToStream(file, text);
  // The command may have saved a trace there since the path was checked.
  requireHarmless(flag, file);
  writeAtomically(file, text);
}
