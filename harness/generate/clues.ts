/** Reads a call's comparisons as clues: this input was compared with that value, so the value is worth a try in its place. */
import { fits, memberOf, type Parameter, rangeOf } from '../../model/core/abi.ts';
import type { ValueKind } from '../../model/core/generate/stories.ts';
import { remembering } from '../../model/core/remembering.ts';
import { type Call, functionOf } from '../../model/core/steps.ts';
import { type Hex, LAST_PRECOMPILE, MAX_UINT, toAddress, toBytes32, type Value } from '../../model/core/values.ts';
import { LAST_BLOCK, type World } from '../../model/core/world.ts';
import { type Comparison, SELECTOR_SHIFT, type Surrounding } from './comparisons.ts';
import { type Dictionary, isMask, isOffset } from './constants.ts';

/** A place in a call, or in the world around it, that a value can be put in. */
export interface Input {
  readonly kind: ValueKind | Surrounding | 'sender';
  /** The parameter's name. */
  readonly name: string;
  /** Its value, as the EVM holds it. */
  readonly word: bigint;
  /** The call with another value in this place, if it fits. */
  with?(word: bigint): Call | undefined;
}

export interface Clue {
  readonly value: bigint;
  readonly input: Input;
  readonly isOrder: boolean;
  /** The input is that of an earlier call, which stored it. */
  readonly isStored: boolean;
  /** The value is in the code, and is not just part of the state. */
  readonly isConstant: boolean;
}

const LONGEST = 2000n;
const NONE: readonly Input[] = [];

const wordOf = remembering((hex: Value): bigint => BigInt(hex as Hex));

export const selectorIn = (word: bigint): Hex =>
  `0x${(word >> SELECTOR_SHIFT || BigInt.asUintN(32, word)).toString(16).padStart(8, '0')}`;

export const resized = (data: Hex, bytes: bigint): Hex =>
  data.slice(0, 2 + 2 * Number(bytes)).padEnd(2 + 2 * Number(bytes), 'ab') as Hex;

function inputsIn(parameter: Parameter, value: Value, set: (value: Value) => Call): Input[] {
  const { type, name = '' } = parameter;
  const input = (kind: ValueKind, word: bigint, make: (word: bigint) => Value | undefined): Input => ({
    kind,
    name,
    word,
    with(other) {
      const made = make(other);
      return fits(parameter, made) ? set(made) : undefined;
    },
  });
  if (typeof value === 'object') {
    const repeated = (length: bigint): Value[] | undefined =>
      value.length > 0 && length <= 300n
        ? Array.from({ length: Number(length) }, (_, i) => value[i % value.length] as Value)
        : undefined;
    return [
      input('length', BigInt(value.length), repeated),
      ...value
        .slice(0, 3)
        .flatMap((item, i) => inputsIn(memberOf(parameter, i), item, (other) => set(value.with(i, other)))),
    ];
  }
  if (rangeOf(type)) return [input('number', value as bigint, (word) => word)];
  if (type === 'address') return [input('account', wordOf(value), toAddress)];
  if (type === 'bytes32') return [input('word', wordOf(value), toBytes32)];
  if (type !== 'bytes' && type !== 'bytes4') return [];
  const data = value as Hex;
  const selectors = data.length < 10 ? [] : [0n, SELECTOR_SHIFT].map((shift) => BigInt(data.slice(0, 10)) << shift);
  return [
    input('length', BigInt(data.length / 2 - 1), (length) => (length <= LONGEST ? resized(data, length) : undefined)),
    ...selectors.map((word) => input('selector', word, (other) => selectorIn(other) + data.slice(10))),
    // The arguments that a payload starts with.
    ...[10, 74, 138]
      .filter((at) => at + 64 <= data.length)
      .map((at) =>
        input(
          'number',
          wordOf(`0x${data.slice(at, at + 64)}`),
          (word) => data.slice(0, at) + toBytes32(word).slice(2) + data.slice(at + 64),
        ),
      ),
  ];
}

export function inputsOf({ system }: World, call: Call): Input[] {
  const fn = functionOf(system, call);
  const withSender = (word: bigint): Call | undefined =>
    word < 1n << 160n ? { ...call, from: toAddress(word) } : undefined;
  return [
    { kind: 'sender', name: 'sender', word: wordOf(call.from), with: withSender },
    { kind: 'number', name: 'value', word: call.value, with: (value) => ({ ...call, value }) },
    ...(fn
      ? fn.inputs.flatMap((input, i) =>
          inputsIn(input, call.args[i] as Value, (arg) => ({ ...call, args: call.args.with(i, arg) })),
        )
      : inputsIn({ type: 'bytes' }, call.trailing ?? '0x', (data) => ({ ...call, trailing: data as Hex }))),
  ];
}

function surroundingsOf({ timestamp, blockNumber, chainId }: World, call: Call): Input[] {
  const words = { origin: BigInt(call.origin ?? call.from), time: timestamp, block: blockNumber, chainId };
  return Object.entries(words).map(([kind, word]) => ({ kind: kind as Surrounding, name: kind, word }));
}

function isPlausible({ kind, word }: Input, value: bigint, isOrder: boolean): boolean {
  if (kind === 'chainId') return value > 1n && value < 2n ** 63n && !(isOrder && isOffset(value));
  if (kind === 'block') return value > word && value > 5n && value < LAST_BLOCK / 2n && !isOffset(value);
  if (kind === 'time') return value > word && value < 2n ** 40n;
  if (kind === 'sender' || kind === 'account' || kind === 'origin')
    return !isOrder && word > 1n && value > BigInt(LAST_PRECOMPILE) && value >> 160n === 0n && !isMask(value);
  if (kind === 'selector')
    return value !== 0n && (word >> SELECTOR_SHIFT ? BigInt.asUintN(224, value) : value >> 32n) === 0n;
  // A small number is in too many places to be told by its value.
  const mayBeOffset = isOrder ? isOffset(word) || isOffset(value) : value === 32n || word === 32n;
  if (word < 0x400n && (word === 0n || mayBeOffset || value <= 5n)) return false;
  // Every increment is compared with the greatest number, which mutations try in any case.
  return value > 2n && (!isMask(value) || (!isOrder && kind === 'number' && value > 0xffffn && value < MAX_UINT));
}

/** The inputs of the latest of the calls that have the word for a sender or an argument. */
export function inputsWith(word: bigint, world: World, calls: readonly Call[]): Input[] {
  const [address, bytes32] = [word >> 160n === 0n && toAddress(word), toBytes32(word)];
  const isIn = (arg: Value): boolean =>
    typeof arg === 'object' ? arg.some(isIn) : arg === word || arg === address || arg === bytes32;
  const byName = new Map<string, Input>();
  const latest = calls.filter(({ from, args }) => from === address || args.some(isIn)).slice(-4);
  for (const input of latest.flatMap((call) => inputsOf(world, call)))
    if (input.word === word && input.kind !== 'length') byName.set(input.name, input);
  return [...byName.values()].slice(-3);
}

export interface Sources {
  readonly dictionary: Dictionary;
  /** The calls that have changed something. The contract may have stored an input of one, and compare it only now. */
  readonly earlier: readonly Call[];
  /** Whether a value is wanted that is neither in the code nor compared with the surroundings. */
  readonly wantsVariables: boolean;
}

export function cluesIn(
  comparisons: readonly Comparison[],
  world: World,
  call: Call,
  { dictionary, earlier, wantsVariables }: Sources,
): Clue[] {
  let own: Input[] | undefined;
  const around = comparisons.at(-1)?.seen.length ? surroundingsOf(world, call) : NONE;
  const clues: Clue[] = [];

  function read({ member, isOrder, seen, literal }: Comparison, word: bigint, value: bigint): void {
    const isConstant = dictionary.constants.get(member.name)?.all.has(literal ?? value) === true;
    if (!isConstant && literal !== undefined) return;
    const present = around.filter((input) => input.word === word && seen.includes(input.kind as Surrounding));
    const isBound = isOrder && (isMask(value) || (word < 0x400n && isOffset(value)));
    if ((isConstant || wantsVariables) && !isBound)
      present.push(...(own ??= inputsOf(world, call)).filter((input) => input.word === word));
    // Too many calls have stored a small number to tell which one did.
    const isTelling = value >= 100n && (word >= 0x400n || BigInt.asUintN(224, value) !== 0n || isMask(value));
    const stored = isConstant && !isBound && isTelling ? inputsWith(word, world, earlier) : NONE;
    for (const input of [...present, ...stored.filter(({ name }) => !present.some((one) => one.name === name))])
      if (isPlausible(input, value, isOrder))
        clues.push({ value, input, isOrder, isStored: stored.includes(input), isConstant });
  }

  for (const comparison of comparisons) {
    const [a, b] = comparison.operands;
    if (b > 2n && b <= MAX_UINT && a !== 0n) read(comparison, a, b);
    if (a > 2n && b !== 0n && comparison.literal === undefined) read(comparison, b, a);
  }
  return clues;
}
