/** Between the model's values and the bytes on the wire. */
import * as AbiParameters from 'ox/AbiParameters';
import type { AbiEntry, Parameter } from './abi.ts';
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

/** The types that take one word, in place. A list of them is coded word by word, so each word can be remembered. */
const ONE_WORD = /^(uint256|address|bool|bytes\d+)$/;
const WORD_DIGITS = 64;

interface WordCoder {
  encode(value: Value): string;
  decode(word: string): Value;
}

interface Layout {
  readonly parameters: Parameter[];
  readonly words: WordCoder[] | undefined;
}

const encodeAll = (parameters: Parameter[], values: readonly Value[]): Hex =>
  AbiParameters.encode(parameters, values as Value[]);
const decodeAll = (parameters: Parameter[], data: Hex): Value[] =>
  AbiParameters.decode(parameters, data, { checksumAddress: false }) as Value[];

/** ox works out a type afresh on every call, and the same few values come up all the time. */
const wordCoder = remembering((type: string): WordCoder => ({
  encode: remembering((value) => encodeAll([{ type }], [value]).slice(2)),
  decode: remembering((word) => decodeAll([{ type }], `0x${word}`)[0] as Value),
}));

/** Without names and narrow integers, ox decodes every struct as a list and every integer as a bigint. */
function plain({ type, components }: Parameter): Parameter {
  return components ? { type, components: components.map(plain) } : { type: type.replace(/int\d+/, 'int256') };
}

const layoutOf = remembering((declared: readonly Parameter[]): Layout => {
  const parameters = declared.map(plain);
  return {
    parameters,
    words: parameters.every(({ type }) => ONE_WORD.test(type))
      ? parameters.map(({ type }) => wordCoder(type))
      : undefined,
  };
});

export function encode(declared: readonly Parameter[], values: readonly Value[]): Hex {
  const { parameters, words } = layoutOf(declared);
  if (words?.length !== values.length) return encodeAll(parameters, values);
  return `0x${words.map((word, i) => word.encode(values[i] as Value)).join('')}`;
}

/** The values that the data holds, or nothing if it is too short or malformed. */
export function decode(declared: readonly Parameter[], data: Hex): Value[] | undefined {
  const { parameters, words } = layoutOf(declared);
  try {
    return (
      words?.map((word, i) => word.decode(data.slice(2 + i * WORD_DIGITS, 2 + (i + 1) * WORD_DIGITS))) ??
      decodeAll(parameters, data)
    );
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

/** The arguments in calldata, wherever its offsets point and whatever follows them. */
export function argumentsIn(entry: AbiEntry, data: Hex): Value[] | undefined {
  return decode(entry.inputs, `0x${data.slice(10)}`);
}

/** The arguments in calldata or revert data, provided that encoding them gives exactly the same bytes. */
export function decodeCall(entry: AbiEntry, data: Hex): Value[] | undefined {
  const args = argumentsIn(entry, data);
  return args && encodeCall(entry, args) === data ? args : undefined;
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
  return fields.length > 1 && layoutOf(fields).words ? fields : outputs;
});

const partsOf = remembering(({ inputs }: AbiEntry): { topics: Parameter[][]; data: Parameter[] } => ({
  topics: inputs.filter((input) => input.indexed).map((input) => [input]),
  data: inputs.filter((input) => !input.indexed),
}));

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
