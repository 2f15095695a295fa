/** Checks on the shape of parsed JSON, and the wording of their refusals. */
import { suggestion } from '../../model/core/suggestion.ts';
import { InputError } from '../errors.ts';

export type JsonObject = Readonly<Record<string, unknown>>;

/** A fault in one field. `within` adds the file and the step. */
export class FieldError extends Error {
  constructor(field: string, cause: string) {
    super(field === '' ? cause : `${field}: ${cause}`);
  }
}

/** Runs a reader, and turns its FieldError into an InputError that says where the field is. */
export function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof FieldError ? new InputError(`${place}: ${error.message}`) : error;
  }
}

const MAX_QUOTED = 90;

export function clip(text: string): string {
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text;
}

/** What the user wrote, short and on one line. */
export function quote(json: unknown): string {
  if (Array.isArray(json)) return 'a list';
  if (isObject(json)) return 'an object';
  if (typeof json === 'function') return 'a function';
  return typeof json === 'string' ? JSON.stringify(clip(json)) : clip(String(json));
}

export function mismatch(json: unknown, field: string, expected: string): FieldError {
  return new FieldError(
    field,
    json === undefined ? `is missing; expected ${expected}` : `expected ${expected}, found ${quote(json)}`,
  );
}

export function unknownName(kind: string, word: string, field: string, choices: Iterable<string>): FieldError {
  return new FieldError(field, `unknown ${kind} ${quote(word)}${suggestion(word, choices)}`);
}

export function isObject(json: unknown): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

export function asObject(json: unknown, field: string): JsonObject {
  if (!isObject(json)) throw mismatch(json, field, 'an object');
  return json;
}

export function asList(json: unknown, field: string): readonly unknown[] {
  if (!Array.isArray(json)) throw mismatch(json, field, 'a list');
  return json;
}

export function asString(json: unknown, field: string): string {
  if (typeof json !== 'string') throw mismatch(json, field, 'a string');
  return json;
}

export function asBoolean(json: unknown, field: string): boolean {
  if (typeof json !== 'boolean') throw mismatch(json, field, 'true or false, without quotes');
  return json;
}

/** An object that has no keys but those of the table. */
export function withKeys(json: unknown, field: string, keys: object): JsonObject {
  const object = asObject(json, field);
  const stranger = Object.keys(object).find((key) => !Object.hasOwn(keys, key));
  if (stranger !== undefined) throw unknownName('key', stranger, field, Object.keys(keys));
  return object;
}

/** Which kind of object this is, where each kind has one key that marks it. */
export function kindOf<Mark extends string>(json: unknown, field: string, kinds: Record<Mark, object>): Mark {
  const object = asObject(json, field);
  const marks = Object.keys(kinds) as Mark[];
  const [mark, rival] = marks.filter((key) => Object.hasOwn(object, key));
  if (rival !== undefined) throw new FieldError(field, `cannot have both "${mark}" and "${rival}"`);
  if (mark === undefined) {
    withKeys(object, field, Object.assign({}, ...Object.values<object>(kinds)) as object);
    throw new FieldError(field, `needs ${marks.map(quote).join(' or ')}`);
  }
  const misplaced = Object.keys(object).find(
    (key) => !Object.hasOwn(kinds[mark], key) && marks.some((other) => Object.hasOwn(kinds[other], key)),
  );
  if (misplaced !== undefined) throw new FieldError(field, `cannot have both "${mark}" and "${misplaced}"`);
  withKeys(object, field, kinds[mark]);
  return mark;
}
