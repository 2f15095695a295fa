/** Between the model's values and the bytes on the wire. */
import * as AbiParameters from 'ox/AbiParameters';
import type { Address, Answer, Hex, Value } from '../values.ts';
import { type AbiEntry, type AbiFunction, errorsByName, errorsBySelector, known, type Parameter } from './catalog.ts';

export interface RawLog {
  readonly address: Address;
  readonly topics: readonly Hex[];
  readonly data: Hex;
}

/** The outcome of a call in bytes: the form in which model, bytecode and recording are compared. */
export interface Receipt {
  readonly ok: boolean;
  /** The return data or the revert data. */
  readonly data: Hex;
  readonly logs: readonly RawLog[];
  /** Why the bytecode stopped, if it neither returned nor reverted: out of gas, an invalid opcode. */
  readonly halt?: string | undefined;
}

const layouts = new WeakMap<readonly Parameter[], Parameter[]>();

/** Without names and narrow integers, ox decodes every struct as a list and every integer as a bigint. */
function layoutOf(parameters: readonly Parameter[]): Parameter[] {
  let layout = layouts.get(parameters);
  if (layout === undefined) {
    layout = parameters.map(({ type, components }) =>
      components ? { type, components: layoutOf(components) } : { type: type.replace(/^uint\d+/, 'uint256') },
    );
    layouts.set(parameters, layout);
  }
  return layout;
}

export function encode(parameters: readonly Parameter[], values: readonly Value[]): Hex {
  return parameters.length === 0 ? '0x' : AbiParameters.encode(layoutOf(parameters), values as Value[]);
}

/** The values that the data holds, or nothing if it is too short or malformed. */
export function decode(parameters: readonly Parameter[], data: Hex): Value[] | undefined {
  if (parameters.length === 0) return [];
  try {
    return [...AbiParameters.decode(layoutOf(parameters), data, { checksumAddress: false })] as Value[];
  } catch {
    return undefined;
  }
}

export function selectorOf(data: Hex): Hex {
  return data.slice(0, 10) as Hex;
}

/** Calldata for a function, or revert data for an error. */
export function encodeCall(entry: AbiEntry, args: readonly Value[]): Hex {
  return `${entry.selector}${encode(entry.inputs, args).slice(2)}`;
}

/** The arguments in calldata or revert data, provided that encoding them gives exactly the same bytes. */
export function decodeCall(entry: AbiEntry, data: Hex): Value[] | undefined {
  const args = decode(entry.inputs, `0x${data.slice(10)}`);
  return args && encodeCall(entry, args) === data ? args : undefined;
}

const WORD: readonly Parameter[] = [{ type: 'uint256' }];

export function encodeAnswer(fn: AbiFunction, answer: Answer): Hex {
  if (answer === undefined) return '0x';
  // A quirky token may answer a number where its interface promises a bool.
  if (typeof answer === 'bigint') return encode(WORD, [answer]);
  return encode(fn.outputs, fn.outputs.length > 1 ? (answer as Value[]) : [answer]);
}

export function decodeAnswer(fn: AbiFunction, data: Hex): Answer {
  const values = decode(fn.outputs, data);
  return fn.outputs.length > 1 ? values : values?.[0];
}

/** The empty name stands for a revert without data. */
export function encodeRevert(error: string, args: readonly Value[]): Hex {
  return error === '' ? '0x' : encodeCall(known(errorsByName, error), args);
}

/** The name of the error in revert data: empty if there is no data, the selector if the error is unknown. */
export function errorIn(data: Hex): string {
  return data === '0x' ? '' : (errorsBySelector.get(selectorOf(data))?.name ?? selectorOf(data));
}

const eventParts = new WeakMap<AbiEntry, { topics: Parameter[][]; data: Parameter[] }>();

function partsOf(event: AbiEntry): { topics: Parameter[][]; data: Parameter[] } {
  let parts = eventParts.get(event);
  if (parts === undefined) {
    const topics = event.inputs.filter((input) => input.indexed).map((input) => [input]);
    parts = { topics, data: event.inputs.filter((input) => !input.indexed) };
    eventParts.set(event, parts);
  }
  return parts;
}

export function encodeLog(address: Address, event: AbiEntry, args: readonly Value[]): RawLog {
  const parts = partsOf(event);
  const indexed = args.filter((_, i) => event.inputs[i]?.indexed);
  const rest = args.filter((_, i) => !event.inputs[i]?.indexed);
  const topics = parts.topics.map((parameter, i) => encode(parameter, indexed.slice(i, i + 1)));
  return { address, topics: [event.selector, ...topics], data: encode(parts.data, rest) };
}

/** The event's arguments in order, provided that encoding them gives exactly this log. */
export function decodeLog(event: AbiEntry, log: RawLog): Value[] | undefined {
  const parts = partsOf(event);
  const indexed = parts.topics.map((parameter, i) => decode(parameter, log.topics[i + 1] ?? '0x')?.[0]);
  const rest = decode(parts.data, log.data) ?? [];
  const args = event.inputs.map((input) => (input.indexed ? indexed : rest).shift());
  if (!args.every((arg) => arg !== undefined)) return undefined;
  return sameLog(encodeLog(log.address, event, args), log) ? args : undefined;
}

export function sameLog(a: RawLog, b: RawLog): boolean {
  const sameTopics = a.topics.length === b.topics.length && a.topics.every((topic, i) => topic === b.topics[i]);
  return a.address === b.address && a.data === b.data && sameTopics;
}
