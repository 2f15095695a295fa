/** From the ways that a trace spells a value to the value. */
import { arrayOf, declarationOf, fits, type Parameter, rangeOf } from '../../model/core/abi.ts';
import { type Call, calldataOf } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Hex, Value } from '../../model/core/values.ts';
import { MEBIBYTE } from '../files.ts';
import { asBoolean, asList, asString, FieldError, isObject, mismatch, quote, unknownName, withKeys } from './fields.ts';
import { KEYS, LIMITS, PATTERNS } from './format.ts';

/** Knows the system's names, and counts the bytes encoded for one trace, since a few characters can stand for many. */
export class Reader {
  #left: number = LIMITS.encodedBytes;

  constructor(readonly system: System) {}

  spend(data: Hex, field: string): Hex {
    this.#left -= byteLength(data);
    if (this.#left >= 0) return data;
    throw new FieldError(field, `the trace encodes to more than the limit of ${LIMITS.encodedBytes / MEBIBYTE} MiB`);
  }
}

/** Longer than any uint256, and checked first because parsing a bigint is not linear. */
const MAX_UINT_LENGTH = 200;

function byteLength(data: string): number {
  return data.length / 2 - 1;
}

export function lookUp<T>(table: ReadonlyMap<string, T>, kind: string, json: unknown, field: string): T {
  const name = asString(json, field);
  const entry = table.get(name);
  if (entry === undefined)
    throw unknownName(
      kind,
      name,
      field,
      [...table.keys()].filter((key) => !/^0x|\(/.test(key)),
    );
  return entry;
}

function isName(json: unknown): json is string {
  return typeof json === 'string' && /^[a-z_]/i.test(json);
}

function matching(pattern: RegExp, json: unknown, field: string, expected: string): string {
  if (typeof json !== 'string' || !pattern.test(json)) throw mismatch(json, field, expected);
  return json.toLowerCase();
}

export function readAddress(json: unknown, field: string, { system }: Reader): Address {
  if (isName(json)) return lookUp(system.addresses, 'name', json, field);
  return matching(PATTERNS.address, json, field, 'an address: a name, or 0x and 40 hex digits') as Address;
}

function digitsOf(json: unknown, field: string, { system }: Reader, isSigned: boolean): string {
  if (typeof json === 'bigint' || Number.isSafeInteger(json)) return String(json);
  if (isName(json)) return lookUp(system.constants, 'constant', json, field);
  if (isSigned) return matching(PATTERNS.int, json, field, 'a whole number in plain digits');
  return matching(PATTERNS.uint, json, field, 'a whole number from 0 up in plain digits, or a constant');
}

export function readInteger(json: unknown, field: string, reader: Reader, type = 'uint256'): bigint {
  const digits = digitsOf(json, field, reader, type.startsWith('int'));
  const value = digits.length <= MAX_UINT_LENGTH ? BigInt(digits) : undefined;
  if (value === undefined || !fits({ type }, value))
    throw new FieldError(field, `${quote(json)} is out of range for ${type}`);
  return value;
}

function readBytes32(json: unknown, field: string, { system }: Reader): Hex {
  if (isName(json)) return lookUp(system.constants, 'constant', json, field);
  const hex = matching(PATTERNS.bytes32, json, field, 'a bytes32: a constant, or 0x and 1 to 64 hex digits');
  return `0x${hex.slice(2).padStart(64, '0')}`;
}

function readFixedBytes(type: string, json: unknown, field: string): Hex {
  const size = /^bytes(\d+)$/.exec(type)?.[1];
  if (size === undefined) throw new FieldError(field, `a trace cannot hold a value of type ${type}`);
  const digits = 2 * Number(size);
  return matching(
    new RegExp(`^0x[\\da-f]{${digits}}$`, 'i'),
    json,
    field,
    `a ${type}: 0x and ${digits} hex digits`,
  ) as Hex;
}

function withinLimit(data: string, field: string): Hex {
  if (byteLength(data) <= LIMITS.payloadBytes) return data as Hex;
  throw new FieldError(field, `is longer than the limit of ${LIMITS.payloadBytes / MEBIBYTE} MiB`);
}

export function readHex(json: unknown, field: string, expected = 'hex that starts with 0x'): Hex {
  const hex = matching(PATTERNS.bytes, json, field, expected);
  if (hex.length % 2 !== 0) throw new FieldError(field, `${quote(json)} has an odd number of hex digits`);
  return withinLimit(hex, field);
}

function readBytes(json: unknown, field: string, reader: Reader): Hex {
  if (!isObject(json)) return readHex(json, field, 'bytes: hex that starts with 0x, or {"call", "args"}');
  const { call, args } = withKeys(json, field, KEYS.payload);
  return reader.spend(
    withinLimit(calldataOf(reader.system, readInvocation(call, args, `${field}.`, reader)), field),
    field,
  );
}

export function readValue(parameter: Parameter, json: unknown, field: string, reader: Reader): Value {
  const array = arrayOf(parameter);
  if (array) {
    const list = asList(json, field);
    if (list.length !== (array.length ?? list.length))
      throw new FieldError(field, `must have ${array.length} items, found ${list.length}`);
    if (list.length > LIMITS.items) throw new FieldError(field, `has more than the limit of ${LIMITS.items} items`);
    return list.map((member, i) => readValue(array.item, member, `${field}[${i}]`, reader));
  }
  if (parameter.components) return readValues('the struct has', parameter.components, json, field, reader);
  if (rangeOf(parameter.type)) return readInteger(json, field, reader, parameter.type);
  switch (parameter.type) {
    case 'address':
      return readAddress(json, field, reader);
    case 'bool':
      return asBoolean(json, field);
    case 'bytes32':
      return readBytes32(json, field, reader);
    case 'string':
      return asString(json, field);
    case 'bytes':
      return readBytes(json, field, reader);
    default:
      return readFixedBytes(parameter.type, json, field);
  }
}

/** One value for each parameter; a missing list is an empty one. `subject` starts the message for a wrong count. */
export function readValues(
  subject: string,
  parameters: readonly Parameter[],
  json: unknown,
  field: string,
  reader: Reader,
): Value[] {
  const list = json === undefined ? [] : asList(json, field);
  if (list.length !== parameters.length) {
    const declared = declarationOf(parameters);
    const wanted =
      parameters.length === 0
        ? 'no values'
        : `${parameters.length} value${parameters.length > 1 ? 's' : ''} (${declared})`;
    throw new FieldError(field, `${subject} ${wanted}, found ${list.length}`);
  }
  return parameters.map((parameter, i) => readValue(parameter, list[i], `${field}[${i}]`, reader));
}

/** The `call` and `args` of a step or of a nested payload. */
export function readInvocation(
  call: unknown,
  args: unknown,
  prefix: string,
  reader: Reader,
): Pick<Call, 'call' | 'args'> {
  const { functions, addresses } = reader.system;
  const name = asString(call, `${prefix}call`);
  // A bare name stands for empty calldata.
  const callable = functions.get(name) ?? (addresses.has(name) ? { label: name, inputs: [] } : undefined);
  if (callable === undefined)
    throw unknownName('function', name, `${prefix}call`, [
      ...Array.from(functions.values(), ({ label }) => label),
      ...addresses.keys(),
    ]);
  const { label, inputs } = callable;
  return { call: label, args: readValues(`${label} takes`, inputs, args, `${prefix}args`, reader) };
}
