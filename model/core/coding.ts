/** Between the model's values and the bytes on the wire. */
import type { AbiEntry, Parameter } from './abi.ts';
import { decode, encode, isOneWord } from './parameters.ts';
import { remembering } from './remembering.ts';
import type { Address, Answer, Hex, Value } from './values.ts';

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

export { decode, encode };

export function selectorOf(data: Hex): Hex {
  return data.slice(0, 10) as Hex;
}

/** Calldata for a function, or revert data for an error. */
export function encodeCall(entry: AbiEntry, args: readonly Value[]): Hex {
  return `${entry.selector}${encode(entry.inputs, args).slice(2)}`;
}

/** The arguments in calldata, wherever its offsets point and whatever follows them. */
export function argumentsIn(entry: AbiEntry, data: Hex): readonly Value[] | undefined {
  return decode(entry.inputs, `0x${data.slice(10)}`);
}

/** The arguments in calldata or revert data, provided that encoding them gives exactly the same bytes. */
export function decodeCall(entry: AbiEntry, data: Hex): Value[] | undefined {
  const args = argumentsIn(entry, data);
  return args && encodeCall(entry, args) === data ? [...args] : undefined;
}

const WORD: readonly Parameter[] = [{ type: 'uint256' }];

export function encodeAnswer(fn: AbiEntry, answer: Answer): Hex {
  if (answer === undefined) return '0x';
  // A token that misbehaves may answer a number where its interface promises a bool.
  if (typeof answer === 'bigint' && answer >= 0n) return encode(WORD, [answer]);
  const fields = fieldsOf(fn);
  return encode(fields, fields.length > 1 ? (answer as Value[]) : [answer]);
}

export function decodeAnswer(fn: AbiEntry, data: Hex): Answer {
  const fields = fieldsOf(fn);
  const values = decode(fields, data);
  return fields.length > 1 ? values : values?.[0];
}

/** A function's outputs. A struct of single words that is returned alone is coded as its fields are. */
export const fieldsOf = remembering(({ outputs }: AbiEntry): readonly Parameter[] => {
  const fields = (outputs.length === 1 && outputs[0]?.type === 'tuple' && outputs[0].components) || [];
  return fields.length > 1 && fields.every(isOneWord) ? fields : outputs;
});

const partsOf = remembering(({ inputs }: AbiEntry): { topics: Parameter[][]; data: Parameter[] } => ({
  topics: inputs.filter((input) => input.indexed).map((input) => [input]),
  data: inputs.filter((input) => !input.indexed),
}));

export function encodeLog(address: Address, event: AbiEntry, args: readonly Value[]): RawLog {
  const parts = partsOf(event);
  const topics = [event.selector];
  const rest: Value[] = [];
  args.forEach((arg, i) => {
    if (event.inputs[i]?.indexed) topics.push(encode(parts.topics[topics.length - 1] as Parameter[], [arg]));
    else rest.push(arg);
  });
  return { address, topics, data: encode(parts.data, rest) };
}

/** The event's arguments in order, provided that encoding them gives exactly this log. */
export function decodeLog(event: AbiEntry, log: RawLog): Value[] | undefined {
  const parts = partsOf(event);
  const indexed = parts.topics.map((parameter, i) => decode(parameter, log.topics[i + 1] ?? '0x')?.[0]);
  const rest = [...(decode(parts.data, log.data) ?? [])];
  const args = event.inputs.map((input) => (input.indexed ? indexed : rest).shift());
  if (!args.every((arg) => arg !== undefined)) return undefined;
  return sameLog(encodeLog(log.address, event, args), log) ? args : undefined;
}

export function sameLog(a: RawLog, b: RawLog): boolean {
  const sameTopics = a.topics.length === b.topics.length && a.topics.every((topic, i) => topic === b.topics[i]);
  return a.address === b.address && a.data === b.data && sameTopics;
}
