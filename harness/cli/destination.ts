/** What an output path leads to, and whether a report may go there. */
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../errors.ts';
import { readHead, realPathOf, statOf, writeAtomically } from '../files.ts';
import { LCOV_START } from '../report/lcov.ts';
import { print, type StandardStream, writeInto } from './streams.ts';

const HEAD_BYTES = 2 ** 16;
const INPUT_EXTENSION = /\.(json|sol|toml|[cm]?[jt]s)$/i;

/** Each option that writes a report to a file, with a name to suggest. */
const REPORT_FILES = { junit: 'report.xml', html: 'report.html', lcov: 'lcov.info', cobertura: 'coverage.xml' };

export type ReportForm = keyof typeof REPORT_FILES;
export type ReportPaths = { readonly [Form in ReportForm]?: string } & { readonly out?: string | undefined };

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
  const head = readHead(file, HEAD_BYTES).toString('latin1');
  const first = /[!-~]/.exec(head)?.[0];
  if (first === undefined) return statOf(file).size > HEAD_BYTES;
  return (
    first === '{' || (first !== '<' && !head.startsWith(`${LCOV_START}\n`) && INPUT_EXTENSION.test(realPathOf(file)))
  );
}

function requireHarmless(form: ReportForm, file: string): void {
  const flag = `--${form}`;
  const refusal = (cause: string): InputError =>
    new InputError(`${flag} ${file}: ${cause}. Give ${flag} a file of its own, as in ${flag} ${REPORT_FILES[form]}`);
  if (file === '') throw refusal('the name is empty');
  if (file.endsWith(path.sep)) throw refusal('is a folder');
  const stat = statIfAny(file);
  if (stat?.isFile()) {
    if (holdsInput(file)) throw refusal('holds a trace, an artifact or another input, which a report never replaces');
  } else if (stat && !isStream(file)) throw refusal(`is ${stat.isDirectory() ? 'a folder' : 'a special file'}`);
}

export function reportsAskedFor(paths: ReportPaths): { form: ReportForm; file: string }[] {
  return (Object.keys(REPORT_FILES) as ReportForm[]).flatMap((form) => {
    const file = paths[form];
    return file === undefined ? [] : { form, file };
  });
}

/** @throws InputError if writing a report would destroy something, another report included. */
export function checkReportPaths(paths: ReportPaths): void {
  const { out } = paths;
  const reports = reportsAskedFor(paths);
  for (const [i, { form, file }] of reports.entries()) {
    requireHarmless(form, file);
    if (out !== undefined && (realPathOf(out) + path.sep).startsWith(realPathOf(file) + path.sep))
      throw new InputError(`--${form} ${file}: --out needs that name for a folder`);
    const isSame = (other: string): boolean =>
      realPathOf(other) === realPathOf(file) || isSameFile(statIfAny(other), statIfAny(file));
    const rival = isStream(file) ? undefined : reports.slice(0, i).find((earlier) => isSame(earlier.file));
    if (rival)
      throw new InputError(
        `--${rival.form} ${rival.file} and --${form} ${file} are one file, so one report would replace the other`,
      );
  }
}

export function writeToStream(file: string, text: string): Promise<void> {
  const stream = standardStreamAt(file);
  return stream ? print(stream, text) : writeInto(file, text);
}

export async function writeReport(form: ReportForm, file: string, text: string): Promise<void> {
  if (isStream(file)) return writeToStream(file, text);
  // The command may have saved a trace there since the path was checked.
  requireHarmless(form, file);
  writeAtomically(file, text);
}
