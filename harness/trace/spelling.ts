/** Puts names to values and bytes. Traces and reports differ only in their notation. */
import {
  type AbiEntry,
  type AbiFunction,
  type ContractEntry,
  errorsBySelector,
  eventsOf,
  functions,
  functionsOf,
  type Parameter,
} from '../../model/abi/catalog.ts';
import { decode, decodeCall, decodeLog, encode, type RawLog, selectorOf } from '../../model/abi/coding.ts';
import { constants, contractAt, nameOf } from '../../model/names.ts';
import type { Address, Hex, Value } from '../../model/values.ts';
import { fitsIn, itemOf } from './format.ts';

/** How the parts of a value are written down, once they have been named. */
export interface Notation<T> {
  word(text: string): T;
  flag(value: boolean): T;
  integer(value: bigint): T;
  bytes(data: Hex): T;
  list(items: T[]): T;
  call(label: string, args: T[]): T;
}

export interface Decoded<Entry> {
  readonly entry: Entry;
  readonly args: readonly Value[];
}

/** Deeper payloads stay hex, which keeps a written trace within the reader's limit on nesting. */
const MAX_PAYLOAD_DEPTH = 16;
/** Longer data stays hex too: offsets that overlap can make decoding it quadratic. */
const MAX_DECODED_LENGTH = 2 * 64 * 1024;

const constantNames = new Map<bigint, string>(Object.entries(constants).map(([name, hex]) => [BigInt(hex), name]));

/** The decoder reads every integer as a uint256, but a trace may hold only what the declared type can. */
function inRange(parameter: Parameter, value: Value): boolean {
  if (typeof value === 'bigint') return fitsIn(parameter.type, value);
  if (typeof value !== 'object') return true;
  return value.every((member, i) => inRange(memberOf(parameter, i), member));
}

function memberOf(parameter: Parameter, index: number): Parameter {
  return itemOf(parameter) ?? parameter.components?.[index] ?? parameter;
}

function exactly(parameters: readonly Parameter[], data: Hex, decoder: () => Value[] | undefined): Value[] | undefined {
  const values = data.length <= MAX_DECODED_LENGTH ? decoder() : undefined;
  return values && inRange({ type: 'tuple', components: parameters }, values) ? values : undefined;
}

function recognize<Entry extends AbiEntry>(entry: Entry | undefined, data: Hex): Decoded<Entry> | undefined {
  const args = entry && exactly(entry.inputs, data, () => decodeCall(entry, data));
  return args && { entry, args };
}

/** Contracts share selectors, so the one that the data is sent to has the first claim. */
export function recognizeCall(to: Address | undefined, data: Hex): Decoded<AbiFunction> | undefined {
  const selector = selectorOf(data);
  const contract = to && contractAt(to);
  return recognize(
    (contract && functionsOf[contract].get(selector)) ?? functions.find((fn) => fn.selector === selector),
    data,
  );
}

export function recognizeRevert(data: Hex): Decoded<AbiEntry> | undefined {
  return recognize(errorsBySelector.get(selectorOf(data)), data);
}

export function recognizeLog(log: RawLog): Decoded<ContractEntry> | undefined {
  const contract = contractAt(log.address);
  const entry = contract && eventsOf[contract].get(log.topics[0] ?? '');
  const args = entry && exactly(entry.inputs, log.data, () => decodeLog(entry, log));
  return args && { entry, args };
}

/** The values in return data, provided that encoding them gives exactly the same bytes. */
export function recognizeValues(parameters: readonly Parameter[], data: Hex): Value[] | undefined {
  const values = exactly(parameters, data, () => decode(parameters, data));
  return values && encode(parameters, values) === data ? values : undefined;
}

export function spellAddress(address: Address): string {
  return nameOf(address) ?? address;
}

/** Small values, such as salts, lose their padding. Hashes keep all their digits, so that they can be searched for. */
function spellBytes32(hex: Hex): string {
  const value = BigInt(hex);
  return constantNames.get(value) ?? (fitsIn('uint128', value) ? `0x${value.toString(16)}` : hex);
}

export function spellPayload<T>(notation: Notation<T>, to: Address | undefined, data: Hex, depth = 0): T {
  const call = depth < MAX_PAYLOAD_DEPTH ? recognizeCall(to, data) : undefined;
  if (!call) return notation.bytes(data);
  return notation.call(call.entry.label, spellValues(notation, call.entry.inputs, call.args, depth + 1));
}

/** `to` is where the value is sent if it is a payload, or where each one is sent if it is a list of them. */
export function spellValue<T>(notation: Notation<T>, parameter: Parameter, value: Value, to?: Value, depth = 0): T {
  if (typeof value === 'boolean') return notation.flag(value);
  if (typeof value === 'bigint') {
    const name = constantNames.get(value);
    return name === undefined ? notation.integer(value) : notation.word(name);
  }
  if (typeof value === 'object') {
    const targets = typeof to === 'object' ? to : [];
    return notation.list(
      value.map((member, i) => spellValue(notation, memberOf(parameter, i), member, targets[i], depth)),
    );
  }
  if (parameter.type === 'address') return notation.word(spellAddress(value));
  if (parameter.type === 'bytes32' && value.length === 66) return notation.word(spellBytes32(value));
  if (parameter.type === 'bytes') return spellPayload(notation, typeof to === 'string' ? to : undefined, value, depth);
  return notation.bytes(value);
}

/** Wherever a function or an event carries payloads, their receivers are in its `target` or `targets`. */
export function spellValues<T>(
  notation: Notation<T>,
  parameters: readonly Parameter[],
  values: readonly Value[],
  depth = 0,
): T[] {
  const to = values[parameters.findIndex(({ name }) => name === 'target' || name === 'targets')];
  return values.map((value, i) => spellValue(notation, parameters[i] ?? { type: 'unknown' }, value, to, depth));
}
