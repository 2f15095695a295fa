/** The lines of the model's TypeScript and of a config, from a JavaScript stack. */
import fs from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { packageRoot } from '../package-root.ts';
import { shownPath } from '../source/sources.ts';
import { excerptOf, type SourceLine } from './place.ts';

interface Frame {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

const FRAME = /^\s*at (?:(?:async |new )?(.*?) \()?((?:file:\/\/|\/|[A-Z]:\\).+):(\d+):(\d+)\)?$/gm;
const MAX_FRAMES = 200;
const MAX_STATEMENT_LINES = 12;

const isIn = (file: string, folder: string): boolean =>
  ['', 'dist'].some((above) => file.startsWith(path.join(packageRoot, above, folder) + path.sep));
const isMachinery = ({ file }: Frame): boolean =>
  isIn(file, 'harness') || isIn(file, 'model/core') || /[\\/]node_modules[\\/](immer|immutable)[\\/]/.test(file);

export function captureStack(): string {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = MAX_FRAMES;
  const { stack = '' } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return stack;
}

function textOf(file: string): string | undefined {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    // A config may have been evaluated from text, or bundled.
    return undefined;
  }
}

const linesIn = (file: string): string[] => textOf(file)?.split(/\r?\n/) ?? [];

/** The installed model runs from `dist`, and its sources lie beside that. */
function original(frame: Frame): Frame {
  const map = isIn(frame.file, 'model') ? textOf(`${frame.file}.map`) : undefined;
  const entry = map && new SourceMap(JSON.parse(map) as SourceMapPayload).findEntry(frame.line - 1, frame.column - 1);
  if (!entry || !('originalSource' in entry)) return frame;
  return { ...frame, file: path.resolve(path.dirname(frame.file), entry.originalSource), line: entry.originalLine + 1 };
}

/** Those of rules and invariants, the innermost first. Whoever called Lockstep is further out than this folder's last frame. */
function framesIn(stack: string): Frame[] {
  const frames = Array.from(stack.matchAll(FRAME), ([, name = '', where = '', line, column]) => ({
    name: /([\w$]+)(?: \[as .*)?$/.exec(name)?.[1] ?? '',
    file: where.startsWith('file:') ? fileURLToPath(where) : where,
    line: Number(line),
    column: Number(column),
  }));
  const outermost = frames.findLastIndex(({ file }) => isIn(file, 'harness/locate'));
  return frames
    .slice(0, outermost + 1)
    .filter((frame) => !isMachinery(frame))
    .map(original);
}

/** The statement that begins on a line, with the `if` that it stands directly under. */
function statementAt({ file, line, name }: Omit<Frame, 'column'>, isHead = false): SourceLine {
  const lines = linesIn(file);
  const isGuarded = /^\s*(\} else )?if \(.*[){]$/.test(lines[line - 2] ?? '') && !isHead;
  const depthOf = (text: string): number => text.split(/[([]/).length - text.split(/[)\]]/).length;
  let end = line;
  while (end < Math.min(line + MAX_STATEMENT_LINES, lines.length) && depthOf(lines.slice(line - 1, end).join()) > 0) {
    if (lines[end - 1]?.endsWith('=> {')) break;
    end++;
  }
  const text = excerptOf(lines.slice(isGuarded && !lines[line - 2]?.endsWith(';') ? line - 2 : line - 1, end));
  return { file: shownPath(file), line, function: name, text };
}

/** A closure counts as the function that it is written in, and whatever ran it is left out. */
export function linesOfStack(stack: string): SourceLine[] {
  const frames = framesIn(stack);
  const lines: SourceLine[] = [];
  for (let i = 0; i < frames.length; i++) {
    const frame = frames[i] as Frame;
    const isAround = (other: Frame, j: number): boolean =>
      j > i &&
      other.name !== '' &&
      other.file === frame.file &&
      other.line <= frame.line &&
      textOf(frame.file) !== undefined &&
      !linesIn(frame.file)
        .slice(other.line - 1, frame.line - 1)
        .some((text) => text.startsWith('}'));
    if (frame.name === '') i = Math.max(i, frames.findIndex(isAround));
    lines.push(statementAt({ ...frame, name: frames[i]?.name ?? '' }));
  }
  return lines;
}

/** JavaScript cannot say where a function is. So it is called, and stopped at its first use of an argument. */
function frameIn(fn: (...args: never[]) => unknown): Frame | undefined {
  let stack = '';
  const trap = new Proxy(
    {},
    {
      get(): never {
        stack ||= captureStack();
        throw new Error('The function has been found.');
      },
    },
  );
  try {
    fn(...(Array.from({ length: Math.max(fn.length, 1) }, () => trap) as never[]));
  } catch {
    // However it ends, it has touched nothing real.
  }
  return framesIn(stack).at(-1);
}

/** The head of a rule. Nothing for the getter that a state field gets by itself. */
export function lineOfRule(name: string, rule: (...args: never[]) => unknown): SourceLine | undefined {
  const frame = frameIn(rule);
  if (frame === undefined) return undefined;
  const head = new RegExp(String.raw`(?:^\s*|function |const |[{,] )${name.replaceAll('$', '\\$')}\s*[(:=<]`);
  const line =
    linesIn(frame.file)
      .slice(0, frame.line)
      .findLastIndex((text) => head.test(text)) + 1;
  return statementAt({ ...frame, name, line: line || frame.line }, true);
}

/** The line that gives an invariant its ID, with its claim. */
export function lineOfClaim(
  id: string,
  claim: string,
  predicates: readonly ((action: never) => unknown)[],
): SourceLine | undefined {
  const frames = predicates.flatMap((predicate) => frameIn(predicate) ?? []);
  const named = frames.flatMap(({ file }) => {
    const line =
      linesIn(file).findIndex((text) => ["'", '"', '`'].some((quote) => text.includes(quote + id + quote))) + 1;
    return line > 0 ? { file, line } : [];
  });
  const [found] = [...named, ...frames];
  return found && { file: shownPath(found.file), line: found.line, function: id, text: claim };
}
