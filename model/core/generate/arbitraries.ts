/** A fast-check arbitrary for every ABI type. Each favours the values that are in play, and the edges of the type. */
import fc, { type Arbitrary } from 'fast-check';
import * as Hex from 'ox/Hex';
import { arrayOf, fits, type Parameter, rangeOf } from '../abi.ts';
import { remembering } from '../remembering.ts';
import type { Leaf } from '../shrinking.ts';
import { DAYS, HOURS, toAddress, type Value, ZERO_ADDRESS } from '../values.ts';
import { stateOf, type World } from '../world.ts';
import { USUAL_WIDTHS } from './boundaries.ts';
import type { Scenario } from './scenario.ts';
import { leavesIn } from './state-values.ts';

type Option = readonly [weight: number, arbitrary: Arbitrary<Value> | undefined];

const DURATIONS = [60n, HOURS, DAYS, 2n * DAYS, 7n * DAYS, 14n * DAYS, 30n * DAYS, 365n * DAYS];
const RECENT_CALLS = 12;

function weighted(...options: Option[]): Arbitrary<Value> {
  return fc.oneof(...options.flatMap(([weight, arbitrary]) => (arbitrary ? [{ weight, arbitrary }] : [])));
}

/** One of the items, or nothing if there are none. */
export function among<T>(items: readonly T[]): Arbitrary<T> | undefined {
  return items.length === 0 ? undefined : fc.nat(items.length - 1).map((i) => items[i] as T);
}

/** The number as an integer of the type would hold it. */
export function wrapped(type: string, value: bigint): bigint {
  const bits = Number(type.replace(/\D+/, ''));
  return type.startsWith('u') ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value);
}

const bytesOf = (minLength: number, maxLength: number): Arbitrary<Value> =>
  fc.uint8Array({ minLength, maxLength }).map((bytes) => Hex.fromBytes(bytes));

function integers(type: string, [least, greatest]: readonly [bigint, bigint]): Arbitrary<Value> {
  const edges = USUAL_WIDTHS.flatMap((width) => [(1n << width) - 1n, 1n << width]);
  return weighted(
    [4, fc.bigInt(least < 0n ? -3n : 0n, 5n)],
    [3, fc.bigInt(1n, 5000n)],
    [1, among(DURATIONS)],
    [1, among([...edges, least, greatest, greatest - 1n])],
    [1, fc.bigInt(least, greatest)],
  ).map((value) => wrapped(type, value as bigint));
}

/** Values of an elementary type that owe nothing to the state. */
const ofType = remembering((type: string): Arbitrary<Value> => {
  const range = rangeOf(type);
  if (range) return integers(type, range);
  if (type === 'bool') return fc.boolean();
  if (type === 'string') return fc.string({ unit: 'grapheme-ascii', size: 'medium' });
  if (type === 'address')
    return weighted([2, fc.constant(ZERO_ADDRESS)], [1, fc.bigInt(2n ** 32n, 2n ** 160n - 1n).map(toAddress)]);
  if (type === 'bytes') return weighted([1, fc.constant('0x')], [2, bytesOf(1, 100)]);
  const size = Number(type.slice('bytes'.length));
  const small = fc.nat(2).map((value) => Hex.fromNumber(value, { size }));
  return weighted([1, small], [1, bytesOf(size, size)]);
});

/** What the descriptions say is likely for the parameter. */
export function likelyValues(parameter: Parameter, scenario: Scenario): Arbitrary<Value>[] {
  const layers = [...scenario.system.members.values()].flatMap(({ model }) => model.layers);
  return layers.flatMap(({ generators }) => generators?.values?.(parameter, scenario) ?? []);
}

const inPlay = new WeakMap<World, Leaf[]>();

/** The values in the tested contracts' state, and in the latest calls. */
function valuesInPlay({ world, subjects, history }: Scenario): Leaf[] {
  const values = inPlay.get(world) ?? [
    ...new Set([
      ...subjects.flatMap((member) => [...leavesIn(stateOf(world, member)), world.ether.get(member.address)]),
      ...history.slice(-RECENT_CALLS).flatMap(({ args }) => leavesIn(args.flat().slice(0, 12))),
      world.timestamp,
    ]),
  ];
  inPlay.set(world, values);
  return values;
}

export function arbitraryFor(parameter: Parameter, scenario: Scenario): Arbitrary<Value> {
  const { type, components } = parameter;
  const array = arrayOf(parameter);
  const likely = likelyValues(parameter, scenario).map((arbitrary): Option => [12, arbitrary]);
  if (array) {
    const lengths = { minLength: array.length ?? 0, maxLength: array.length ?? 3 };
    return weighted([4, fc.array(arbitraryFor(array.item, scenario), lengths)], ...likely);
  }
  if (components) return weighted([4, argumentsFor(components, scenario)], ...likely);
  const known = among(valuesInPlay(scenario).filter((value) => fits(parameter, value)));
  if (type === 'address')
    return weighted(
      [1, ofType(type)],
      [3, known],
      [3, among(scenario.actors)],
      [3, among(scenario.everyone)],
      ...likely,
    );
  const nearby =
    rangeOf(type) && known
      ? fc
          .tuple(known, fc.constantFrom(-1n, 1n, ...DURATIONS))
          .map(([value, step]) => wrapped(type, (value as bigint) + step))
      : undefined;
  return weighted([5, ofType(type)], [3, known], [2, nearby], ...likely);
}

export function argumentsFor(parameters: readonly Parameter[], scenario: Scenario): Arbitrary<Value[]> {
  return fc.tuple(...parameters.map((parameter) => arbitraryFor(parameter, scenario)));
}
