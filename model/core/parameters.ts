/**
 * Lists of ABI values in bytes. ox works out a type afresh on every call, and the same few values come up all the time,
 * so it codes each single value once, and lists are put together from those.
 */
import * as AbiParameters from 'ox/AbiParameters';
import * as HexText from 'ox/Hex';
import { arrayOf, type Parameter } from './abi.ts';
import { remembering, rememberingShort } from './remembering.ts';
import type { Hex, Value } from './values.ts';

export const WORD_DIGITS = 64;

/** What a caller may do to an encoding that no encoder would. */
export interface Tampering {
  /** Digits to stand before each value that is reached through an offset. */
  readonly filler: string;
  /** The position of a value whose last single value is to be changed. */
  readonly position: number;
  change(parameter: Parameter, digits: string): string;
}

const UNTOUCHED: Tampering = { filler: '', position: -1, change: (_, digits) => digits };

export const isText = ({ type }: Parameter): boolean => type === 'bytes' || type === 'string';
export const isOneWord = ({ type }: Parameter): boolean => /^(uint\d+|address|bool|bytes\d+)$/.test(type);

export function isDynamic(parameter: Parameter): boolean {
  const array = arrayOf(parameter);
  if (array) return array.length === undefined || isDynamic(array.item);
  return parameter.components?.some(isDynamic) ?? isText(parameter);
}

/** Without names and narrow integers, ox decodes every struct as a list and every integer as a bigint. */
function plain({ type, components }: Parameter): Parameter {
  return components ? { type, components: components.map(plain) } : { type: type.replace(/int\d+/, 'int256') };
}

const decodeAll = (parameters: Parameter[], data: Hex): Value[] =>
  AbiParameters.decode(parameters, data, { checksumAddress: false }) as Value[];

const wordEncoderOf = remembering((type: string) =>
  remembering((value: Value) => AbiParameters.encode([{ type }], [value]).slice(2)),
);
const encodeWord = wordEncoderOf('uint256');
const wordFor = (number: number): string => encodeWord(BigInt(number));

/** Their length, and then whole words. */
function encodeBytes(data: Value): string {
  const digits = (data as Hex).slice(2).toLowerCase();
  return wordFor(digits.length / 2) + digits.padEnd(Math.ceil(digits.length / WORD_DIGITS) * WORD_DIGITS, '0');
}

function encoderOf(type: string): (value: Value) => string {
  if (type === 'string') return (text) => encodeBytes(HexText.fromString(text as string));
  return type === 'bytes' ? encodeBytes : wordEncoderOf(type);
}

const wordDecoderOf = remembering((type: string) =>
  remembering((word: string) => decodeAll([{ type }], `0x${word}`)[0] as Value),
);

const shapeOf = remembering((parameter: Parameter) => ({
  isTail: isDynamic(parameter),
  array: arrayOf(parameter),
  encodeSingle: arrayOf(parameter) || parameter.components ? undefined : encoderOf(plain(parameter).type),
}));

function encodeValue(parameter: Parameter, value: Value, tampering: Tampering, isChanged: boolean): string {
  const { array, encodeSingle } = shapeOf(parameter);
  if (encodeSingle) return isChanged ? tampering.change(parameter, encodeSingle(value)) : encodeSingle(value);
  const values = value as readonly Value[];
  const members = array ? new Array<Parameter>(array.length ?? values.length).fill(array.item) : parameter.components;
  const digits = encodeTuple(members ?? [], values, tampering, isChanged ? values.length - 1 : -1);
  return array && array.length === undefined ? wordFor(values.length) + digits : digits;
}

function encodeTuple(
  parameters: readonly Parameter[],
  values: readonly Value[],
  tampering: Tampering,
  changed: number,
): string {
  if (parameters.length !== values.length)
    throw new AbiParameters.LengthMismatchError({ expectedLength: parameters.length, givenLength: values.length });
  const parts = new Array<string>(values.length);
  let headLength = 0;
  for (let i = 0; i < values.length; i++) {
    const parameter = parameters[i] as Parameter;
    const digits = encodeValue(parameter, values[i] as Value, tampering, i === changed);
    parts[i] = digits;
    headLength += shapeOf(parameter).isTail ? WORD_DIGITS : digits.length;
  }
  let head = '';
  let tails = '';
  for (let i = 0; i < parts.length; i++) {
    if (shapeOf(parameters[i] as Parameter).isTail) {
      tails += tampering.filler;
      head += wordFor((headLength + tails.length) / 2);
      tails += parts[i];
    } else head += parts[i];
  }
  return head + tails;
}

export function encode(parameters: readonly Parameter[], values: readonly Value[], tampering = UNTOUCHED): Hex {
  return `0x${encodeTuple(parameters, values, tampering, tampering.position)}`;
}

const decoderOf = remembering((declared: readonly Parameter[]): ((data: Hex) => Value[]) => {
  const parameters = declared.map(plain);
  if (!parameters.every(isOneWord)) return rememberingShort((data: Hex) => decodeAll(parameters, data));
  const words = parameters.map(({ type }) => wordDecoderOf(type));
  return (data) => words.map((decodeWord, i) => decodeWord(data.slice(2 + i * WORD_DIGITS, 2 + (i + 1) * WORD_DIGITS)));
});

/** The values that the data holds, or nothing if it is too short or malformed. The list must not be changed. */
export function decode(parameters: readonly Parameter[], data: Hex): readonly Value[] | undefined {
  try {
    return decoderOf(parameters)(data);
  } catch {
    return undefined;
  }
}
