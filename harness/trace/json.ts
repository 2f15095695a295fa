/** A trace's text as JSON, with what `JSON.parse` alone would lose: lines, repeated keys and rounded numbers. */
import { type JSONVisitor, type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { InputError } from '../errors.ts';
import { ENCODING_REMEDY } from '../files.ts';
import { clip } from './fields.ts';
import { LIMITS } from './format.ts';

export interface Document {
  readonly json: unknown;
  /** The line on which each step starts. */
  readonly stepLines: readonly number[];
  /** The first repeated key or inexact number. It is worth reporting only once the file is known to be a trace. */
  readonly flaw: InputError | undefined;
}

/** An open list or object, and the member being read. */
interface Level {
  member: string | number | undefined;
  readonly keys?: Set<string>;
}

export function stepLabel(index: number, line: number | undefined): string {
  return `step ${index + 1} (line ${line})`;
}

function fieldOf(levels: readonly Level[]): string {
  const parts = levels.map(({ member }) => {
    if (member === undefined) return '';
    return typeof member === 'number' ? `[${member}]` : `.${JSON.stringify(clip(member)).slice(1, -1)}`;
  });
  return clip(parts.join('').replace(/^\./, ''));
}

function significantDigits(number: string): string {
  return number.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
}

const MAX_NUMBER_LENGTH = 100;

/** `1.0` and `1e3` are exact. `1.0000000000000001` is not, although it parses to an integer. */
function isExact(literal: string, value: number): boolean {
  if (!Number.isSafeInteger(value) || literal.length > MAX_NUMBER_LENGTH) return false;
  return literal === String(value) || significantDigits(literal) === significantDigits(String(value));
}

function syntaxFault(code: ParseErrorCode, token: string): string {
  const name = printParseErrorCode(code);
  if (name === 'InvalidCommentToken') return 'comments are not allowed; give the step a "note"';
  if (token.includes('\0')) return `a zero byte. ${ENCODING_REMEDY}`;
  const words = name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  if (token === '') return `${words}, but the file ends`;
  const hint =
    /^(Value|PropertyName)Expected$/.test(name) && /^[\]}]$/.test(token) ? ' (is there a comma too many?)' : '';
  return `${words} at ${JSON.stringify(clip(token))}${hint}`;
}

export function parseDocument(text: string, file: string): Document {
  const levels: Level[] = [];
  const stepLines: number[] = [];
  let valueCount = 0;
  let flaw: InputError | undefined;

  function stepIndex(): number | undefined {
    const member = levels[0]?.member === 'steps' ? levels[1]?.member : undefined;
    return typeof member === 'number' ? member : undefined;
  }

  function refusal(line: number, cause: string, withField = false): InputError {
    const step = stepIndex();
    const place = step === undefined ? `line ${line + 1}` : stepLabel(step, line + 1);
    const field = withField ? fieldOf(levels.slice(step === undefined ? 0 : 2)) : '';
    return new InputError([file, place, field, cause].filter(Boolean).join(': '));
  }

  function beginValue(line: number): void {
    const level = levels.at(-1);
    if (level && !level.keys) level.member = typeof level.member === 'number' ? level.member + 1 : 0;
    if (++valueCount > LIMITS.values) throw refusal(line, `more than the limit of ${LIMITS.values} JSON values`);
    if (levels.length === 2 && stepIndex() !== undefined && stepLines.push(line + 1) > LIMITS.steps) {
      throw refusal(line, `more than the limit of ${LIMITS.steps} steps`);
    }
  }

  function open(line: number, level: Level): void {
    beginValue(line);
    if (levels.push(level) > LIMITS.nesting)
      throw refusal(line, `nested deeper than the limit of ${LIMITS.nesting} levels`);
  }

  const visitor: JSONVisitor = {
    onObjectBegin: (_offset, _length, line) => open(line, { member: undefined, keys: new Set() }),
    onArrayBegin: (_offset, _length, line) => open(line, { member: undefined }),
    onObjectEnd: () => void levels.pop(),
    onArrayEnd: () => void levels.pop(),
    onObjectProperty(key, _offset, _length, line) {
      const level = levels.at(-1) as Required<Level>;
      level.member = key;
      if (level.keys.has(key)) flaw ??= refusal(line, 'duplicate key', true);
      level.keys.add(key);
    },
    onLiteralValue(value: unknown, offset, length, line) {
      beginValue(line);
      if (typeof value !== 'number' || flaw) return;
      const literal = text.slice(offset, offset + length);
      if (isExact(literal, value)) return;
      const cause =
        Math.abs(value) > Number.MAX_SAFE_INTEGER
          ? 'loses precision as a JSON number; write its digits in quotes'
          : 'is not exactly a whole number';
      flaw = refusal(line, `${clip(literal)} ${cause}`, true);
    },
    onError(code, offset, length, line, column) {
      // Between two steps, the fault belongs to neither.
      if (levels.length <= 2) levels.length = 0;
      throw refusal(
        line,
        `not valid JSON at column ${column + 1}: ${syntaxFault(code, text.slice(offset, offset + length))}`,
      );
    },
  };
  visit(text, visitor, { disallowComments: true });
  return { json: JSON.parse(text), stepLines, flaw };
}
