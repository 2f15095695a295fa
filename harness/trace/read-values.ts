/** From the ways that a trace spells a value to the value. */
import { functionsByLabel, type Parameter } from '../../model/abi/catalog.ts';
import { addresses, constants } from '../../model/names.ts';
import { type Call, calldataOf } from '../../model/steps.ts';
import type { Address, Hex, Value } from '../../model/values.ts';
import { MEBIBYTE } from '../files.ts';
import { asBoolean, asList, asString, FieldError, isObject, mismatch, quote, unknownName, withKeys } from './fields.ts';
import { fitsIn, itemOf, KEYS, LIMITS, PATTERNS } from './format.ts';

/** Counts the bytes encoded for one trace, since a few characters can stand for many. */
export class Budget {
  #left: number = LIMITS.encodedBytes;

  spend(data: Hex, field: string): Hex {
    this.#left -= byteLength(data);
    if (this.#left >= 0) return data;
    throw new FieldError(field, `the trace encodes to more than the limit of ${LIMITS.encodedBytes / MEBIBYTE} MiB`);
  }
}

const addressesByName = new Map<string, Address>(Object.entries(addresses));
const constantsByName = new Map<string, Hex>(Object.entries(constants));

/** Longer than any uint256, and checked first because parsing a bigint is not linear. */
const MAX_UINT_LENGTH = 200;

function byteLength(data: string): number {
  return data.length / 2 - 1;
}

export function lookUp<T>(table: ReadonlyMap<string, T>, kind: string, json: unknown, field: string): T {
  const name = asString(json, field);
  const entry = table.get(name);
  if (entry === undefined) throw unknownName(kind, name, field, table.keys());
  return entry;
}

function isName(json: unknown): json is string {
  return typeof json === 'string' && /^[a-z_]/i.test(json);
}

function matching(pattern: RegExp, json: unknown, field: string, expected: string): string {
  if (typeof json !== 'string' || !pattern.test(json)) throw mismatch(json, field, expected);
  return json.toLowerCase();
}

export function readAddress(json: unknown, field: string): Address {
  if (isName(json)) return lookUp(addressesByName, 'name', json, field);
  return matching(PATTERNS.address, json, field, 'an address: a name, or 0x and 40 hex digits') as Address;
}

function digitsOf(json: unknown, field: string): string {
  if (typeof json === 'number') return String(json);
  if (isName(json)) return lookUp(constantsByName, 'constant', json, field);
  return matching(PATTERNS.uint, json, field, 'a whole number from 0 up in plain digits, or a constant');
}

export function readUint(json: unknown, field: string, type = 'uint256'): bigint {
  const digits = digitsOf(json, field);
  const value = digits.length <= MAX_UINT_LENGTH ? BigInt(digits) : undefined;
  if (value === undefined || !fitsIn(type, value))
    throw new FieldError(field, `${quote(json)} is out of range for ${type}`);
  return value;
}

function readBytes32(json: unknown, field: string): Hex {
  if (isName(json)) return lookUp(constantsByName, 'constant', json, field);
  const hex = matching(PATTERNS.bytes32, json, field, 'a bytes32: a constant, or 0x and 1 to 64 hex digits');
  return `0x${hex.slice(2).padStart(64, '0')}`;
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

function readBytes(json: unknown, field: string, budget: Budget): Hex {
  if (!isObject(json)) return readHex(json, field, 'bytes: hex that starts with 0x, or {"call", "args"}');
  const { call, args } = withKeys(json, field, KEYS.payload);
  return budget.spend(withinLimit(calldataOf(readInvocation(call, args, `${field}.`, budget)), field), field);
}

export function readValue(parameter: Parameter, json: unknown, field: string, budget: Budget): Value {
  const item = itemOf(parameter);
  if (item) {
    const list = asList(json, field);
    if (list.length > LIMITS.items) throw new FieldError(field, `has more than the limit of ${LIMITS.items} items`);
    return list.map((member, i) => readValue(item, member, `${field}[${i}]`, budget));
  }
  if (parameter.components) return readValues('the struct has', parameter.components, json, field, budget);
  if (parameter.type.startsWith('uint')) return readUint(json, field, parameter.type);
  switch (parameter.type) {
    case 'address':
      return readAddress(json, field);
    case 'bool':
      return asBoolean(json, field);
    case 'bytes32':
      return readBytes32(json, field);
    case 'bytes4':
      return matching(PATTERNS.bytes4, json, field, 'a bytes4: 0x and 8 hex digits') as Hex;
    case 'bytes':
      return readBytes(json, field, budget);
    default:
      throw new Error(`Traces have no spelling for ${parameter.type}`);
  }
}

/** One value for each parameter; a missing list is an empty one. `subject` starts the message for a wrong count. */
export function readValues(
  subject: string,
  parameters: readonly Parameter[],
  json: unknown,
  field: string,
  budget: Budget,
): Value[] {
  const list = json === undefined ? [] : asList(json, field);
  if (list.length !== parameters.length) {
    const declared = parameters.map(({ type, name }) => (name ? `${type} ${name}` : type)).join(', ');
    const wanted =
      parameters.length === 0
        ? 'no values'
        : `${parameters.length} value${parameters.length > 1 ? 's' : ''} (${declared})`;
    throw new FieldError(field, `${subject} ${wanted}, found ${list.length}`);
  }
  return parameters.map((parameter, i) => readValue(parameter, list[i], `${field}[${i}]`, budget));
}

/** Whatever `call` may name, and its parameters. A bare name has none. */
const callables = new Map<string, { readonly label: string; readonly inputs: readonly Parameter[] }>([
  ...functionsByLabel,
  ...Object.keys(addresses).map((label) => [label, { label, inputs: [] }] as const),
]);

/** The `call` and `args` of a step or of a nested payload. */
export function readInvocation(
  call: unknown,
  args: unknown,
  prefix: string,
  budget: Budget,
): Pick<Call, 'call' | 'args'> {
  const { label, inputs } = lookUp(callables, 'function', call, `${prefix}call`);
  return { call: label, args: readValues(`${label} takes`, inputs, args, `${prefix}args`, budget) };
}
