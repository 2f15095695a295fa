/** Calldata that no encoder would write, but that any caller can send. */
import { type AbiEntry, allFit, arrayOf, memberOf, type Parameter, rangeOf } from './abi.ts';
import { argumentsIn, encode, encodeCall } from './coding.ts';
import { NotModelled } from './revert.ts';
import type { Hex, Value } from './values.ts';

export interface Encoding {
  /** Bytes after the arguments. For a call to a bare name, they are the whole calldata. */
  readonly trailing?: Hex | undefined;
  /** So many bytes of junk stand before each value that is reached through an offset. */
  readonly gap?: bigint | undefined;
  /** The position of an argument whose unused bits are set. Of a list, those of its last item are. */
  readonly dirty?: bigint | undefined;
  /** The calldata ends after so many bytes. */
  readonly cut?: bigint | undefined;
}

const WORD: readonly Parameter[] = [{ type: 'uint256' }];
const WORD_DIGITS = 64;
/** It reads as a small number wherever a word of it is taken for a length or an offset. */
const JUNK = '01'.padStart(WORD_DIGITS, '0');

const wordFor = (number: number): string => encode(WORD, [BigInt(number)]).slice(2);
const isText = ({ type }: Parameter): boolean => type === 'bytes' || type === 'string';

export function isDynamic(parameter: Parameter): boolean {
  const array = arrayOf(parameter);
  if (array) return array.length === undefined || isDynamic(array.item);
  return parameter.components?.some(isDynamic) ?? isText(parameter);
}

/** Whether the value's encoding has bits that mean nothing. */
export function canBeDirty(parameter: Parameter, value: Value): boolean {
  if (typeof value === 'object')
    return value.length > 0 && canBeDirty(memberOf(parameter, value.length - 1), value.at(-1) as Value);
  if (parameter.type === 'bytes') return ((value as Hex).length - 2) % WORD_DIGITS !== 0;
  return !['uint256', 'int256', 'bytes32', 'string'].includes(parameter.type);
}

/** Numbers and addresses leave the start of their word unused, and bytes leave the end. */
function soiled({ type }: Parameter, digits: string): string {
  return rangeOf(type) || !type.startsWith('bytes') ? `a5${digits.slice(2)}` : `${digits.slice(0, -2)}a5`;
}

function encodeValue(parameter: Parameter, value: Value, gap: number, isDirty: boolean): string {
  if (typeof value !== 'object') {
    const digits = encode([parameter], [value]).slice(isText(parameter) ? 2 + WORD_DIGITS : 2);
    return isDirty ? soiled(parameter, digits) : digits;
  }
  const members = value.map((_, i) => memberOf(parameter, i));
  const isCounted = arrayOf(parameter) !== null && arrayOf(parameter)?.length === undefined;
  return (isCounted ? wordFor(value.length) : '') + encodeTuple(members, value, gap, isDirty ? value.length - 1 : -1);
}

function encodeTuple(parameters: readonly Parameter[], values: readonly Value[], gap: number, dirty: number): string {
  const parts = parameters.map((parameter, i) => ({
    isTail: isDynamic(parameter),
    digits: encodeValue(parameter, values[i] as Value, gap, i === dirty),
  }));
  const headLength = parts.reduce((sum, { isTail, digits }) => sum + (isTail ? WORD_DIGITS : digits.length), 0);
  let [head, tails] = ['', ''];
  for (const { isTail, digits } of parts) {
    if (isTail) tails += ''.padEnd(2 * gap, JUNK);
    head += isTail ? wordFor((headLength + tails.length) / 2) : digits;
    if (isTail) tails += digits;
  }
  return head + tails;
}

export function encodeWith(fn: AbiEntry | undefined, args: readonly Value[], encoding: Encoding): Hex {
  const { trailing, gap, dirty, cut } = encoding;
  let data: Hex = '0x';
  if (fn && gap === undefined && dirty === undefined) data = encodeCall(fn, args);
  else if (fn) data = `${fn.selector}${encodeTuple(fn.inputs, args, Number(gap ?? 0n), Number(dirty ?? -1n))}`;
  if (trailing) data = `${data}${trailing.slice(2)}`;
  return cut === undefined ? data : (data.slice(0, 2 + 2 * Number(cut)) as Hex);
}

/** Solidity refuses calldata with less than a word for each argument. */
export const leastLengthFor = ({ inputs }: AbiEntry): number => 4 + 32 * inputs.length;

/** The arguments in raw calldata that every decoder is sure to read. ox also reads some that Solidity refuses. */
export function wellFormedArgumentsIn(fn: AbiEntry, data: Hex): Value[] | undefined {
  const args = argumentsIn(fn, data);
  return args && allFit(fn.inputs, args) && data.startsWith(encodeCall(fn, args)) ? args : undefined;
}

/**
 * What Solidity's decoder does with the calldata. It checks a list's items only as it comes to use them, so a dirty one
 * may stop a call at any point, or never.
 * @throws NotModelled if that depends on the compiler.
 */
export function decodingOf(
  fn: AbiEntry,
  args: readonly Value[],
  { dirty, cut }: Encoding,
): 'reads' | 'refuses' | 'either' {
  if (cut !== undefined) {
    if (cut >= 4n && cut < leastLengthFor(fn)) return 'refuses';
    throw new NotModelled(
      'the model covers calldata that is cut only after the selector, and before the last argument ends',
    );
  }
  if (dirty === undefined) return 'reads';
  const [parameter, value] = [fn.inputs[Number(dirty)], args[Number(dirty)] as Value];
  if (!parameter || !canBeDirty(parameter, value))
    throw new NotModelled(`args[${dirty}] of ${fn.name} has no unused bits that could be dirty`);
  return typeof value === 'object' ? 'either' : isText(parameter) ? 'reads' : 'refuses';
}
