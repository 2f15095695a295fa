/** Calldata that no encoder would write, but that any caller can send. */
import { type AbiEntry, allFit, memberOf, type Parameter, rangeOf } from './abi.ts';
import { argumentsIn, encode, encodeCall } from './coding.ts';
import { isText, WORD_DIGITS } from './parameters.ts';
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

/** It reads as a small number wherever a word of it is taken for a length or an offset. */
const JUNK = '01'.padStart(WORD_DIGITS, '0');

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

export function encodeWith(fn: AbiEntry | undefined, args: readonly Value[], encoding: Encoding): Hex {
  const { trailing, gap, dirty, cut } = encoding;
  let data: Hex = '0x';
  if (fn && gap === undefined && dirty === undefined) data = encodeCall(fn, args);
  else if (fn) {
    const tampering = {
      filler: ''.padEnd(2 * Number(gap ?? 0n), JUNK),
      position: Number(dirty ?? -1n),
      change: soiled,
    };
    data = `${fn.selector}${encode(fn.inputs, args, tampering).slice(2)}`;
  }
  if (trailing) data = `${data}${trailing.slice(2)}`;
  return cut === undefined ? data : (data.slice(0, 2 + 2 * Number(cut)) as Hex);
}

/** Solidity refuses calldata with less than a word for each argument. */
export const leastLengthFor = ({ inputs }: AbiEntry): number => 4 + 32 * inputs.length;

/** The arguments in raw calldata that every decoder is sure to read. ox also reads some that Solidity refuses. */
export function wellFormedArgumentsIn(fn: AbiEntry, data: Hex): readonly Value[] | undefined {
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
