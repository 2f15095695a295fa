/**
 * Finds the thresholds in rules that nobody wrote a generator for, such as a ceiling or a deadline. The model is asked
 * what a call would do with other numbers, or later on, and where its outcome changes the exact point is bisected.
 */
import { type AbiEntry, arrayOf, memberOf, type Parameter, rangeOf } from '../abi.ts';
import type { Member } from '../member.ts';
import { predict, predictCreation, tryPredict } from '../predict.ts';
import { NotModelled, Revert } from '../revert.ts';
import { type Call, functionOf } from '../steps.ts';
import { min, type Value } from '../values.ts';
import type { World } from '../world.ts';
import type { Random } from './random.ts';
import { type CallBuilder, END_OF_TIME, type Flow, type Scenario, type Script, waitUntil } from './scenario.ts';

/** Most thresholds are far below 2^64, so the rungs are closer together there. */
const LADDER = [
  0n,
  1n,
  ...[4, 8, 11, 14, 17, 19, 21, 23, 25, 28, 32, 40, 64, 96, 128, 192].map((bits) => 1n << BigInt(bits)),
];
const LONGEST_WAIT = 1n << 32n;
const LONGEST_LIST = 130n;

type Outcomes = (at: bigint) => string;

/** What kind of thing the call would do, without the values. */
function outcomeOf(world: World, call: Call): string {
  const outcome = tryPredict(world, call)?.outcome;
  if (!outcome?.ok) return `!${outcome?.error}`;
  const { answer, logs } = outcome;
  return `${typeof answer === 'boolean' ? answer : ''}${[...new Set(logs.map(({ event }) => event.name))].join()}`;
}

/** Two numbers with different outcomes, so that a threshold lies between them. */
type Gap = readonly [low: bigint, high: bigint];

function gapsIn(rungs: readonly bigint[], outcomeAt: Outcomes): Gap[] {
  const sorted = [...new Set(rungs)].sort((a, b) => (a < b ? -1 : 1));
  const outcomes = sorted.map(outcomeAt);
  return sorted.flatMap((high, i): Gap[] =>
    i > 0 && outcomes[i] !== outcomes[i - 1] ? [[sorted[i - 1] as bigint, high]] : [],
  );
}

/** A point at which the outcome is no longer what it was one before. There may be several, so either end is followed. */
function bisect([low, high]: Gap, outcomeAt: Outcomes, followsLow: boolean): bigint {
  const followed = outcomeAt(followsLow ? low : high);
  while (high - low > 1n) {
    const middle = (low + high) / 2n;
    if ((outcomeAt(middle) === followed) === followsLow) low = middle;
    else high = middle;
  }
  return high;
}

function someThreshold(random: Random, rungs: readonly bigint[], outcomeAt: Outcomes): bigint | undefined {
  const gap = random.maybe(gapsIn(rungs, outcomeAt));
  return gap && bisect(gap, outcomeAt, random.chance(0.5));
}

/** The arguments of a constructor or an initializer, with one number on either side of each of its thresholds. */
export function aroundCreation(world: World, member: Member, creation: AbiEntry, args: readonly Value[]): Value[][] {
  return creation.inputs.flatMap(({ type }, place) => {
    const range = rangeOf(type);
    if (!range) return [];
    const outcomeAt: Outcomes = (value) => {
      try {
        const result = predictCreation(world, member, creation, args.with(place, value));
        return result instanceof Revert ? `!${result.error}` : '';
      } catch (error) {
        // It may call a contract that is not deployed in this world.
        if (error instanceof NotModelled) return '?';
        throw error;
      }
    };
    const rungs = [...LADDER, ...range, world.timestamp, args[place] as bigint].filter((rung) => rung <= range[1]);
    return gapsIn(rungs, outcomeAt)
      .map((gap) => bisect(gap, outcomeAt, true))
      .flatMap((threshold) => [args.with(place, threshold - 1n), args.with(place, threshold)]);
  });
}

/** One number in a call that can be varied. */
interface Dial {
  readonly range: readonly [least: bigint, greatest: bigint];
  readonly given: bigint;
  set(value: bigint): Call;
}

/** Every integer in a value, however deeply nested. Of a long list, those in its first items. */
function integersIn(parameter: Parameter, value: Value, set: (value: Value) => Call): Dial[] {
  const range = rangeOf(parameter.type);
  if (typeof value !== 'object') return range ? [{ range, given: value as bigint, set }] : [];
  const items = arrayOf(parameter) ? value.slice(0, 2) : value;
  return items.flatMap((item, i) => integersIn(memberOf(parameter, i), item, (other) => set(value.with(i, other))));
}

/** The integers, the ether, and the length that the lists share. */
function dialsOf(world: World, call: Call): Dial[] {
  const { inputs = [], payable } = functionOf(world.system, call) ?? {};
  const { args } = call;
  const dials = integersIn({ type: 'tuple', components: inputs }, args, (other) => ({
    ...call,
    args: other as Value[],
  }));
  if (payable)
    dials.push({ range: [0n, world.ether.get(call.from)], given: call.value, set: (value) => ({ ...call, value }) });
  const lists = inputs.map(({ type }, i) => (type.endsWith('[]') ? (args[i] as Value[]) : []));
  const resized = (length: number): Value[] =>
    lists.map((list, i) =>
      list.length > 0 ? Array.from({ length }, (_, k) => list[k % list.length] as Value) : (args[i] as Value),
    );
  const given = BigInt(Math.max(0, ...lists.map(({ length }) => length)));
  if (given > 0n)
    dials.push({ range: [0n, LONGEST_LIST], given, set: (length) => ({ ...call, args: resized(Number(length)) }) });
  return dials;
}

function* aroundNumber(scenario: Scenario, call: Call): Script {
  const { random, world } = scenario;
  const dial = random.maybe(dialsOf(world, call));
  if (dial === undefined) return;
  const {
    range: [least, greatest],
    given,
    set: withNumber,
  } = dial;
  // Bisecting up to the type's greatest value takes hundreds of predictions, and mostly finds an overflow.
  const top = random.chance(0.1) ? greatest : min(greatest, 1n << 96n);
  const rungs = [...LADDER, ...LADDER.map((rung) => -rung), top, world.timestamp].filter(
    (rung) => rung >= least && rung <= top,
  );
  const threshold = someThreshold(random, [...rungs, given], (value) => outcomeOf(world, withNumber(value)));
  // A call that reverts leaves the state as it was for the other.
  const sides = threshold === undefined ? [] : [threshold - 1n, threshold].map(withNumber);
  yield* outcomeOf(world, sides[0] ?? call).startsWith('!') ? sides : sides.toReversed();
}

function* aroundTime(scenario: Scenario, call: Call): Script {
  const { random, world } = scenario;
  const rungs = LADDER.filter((wait) => wait <= min(LONGEST_WAIT, END_OF_TIME - world.timestamp));
  const threshold = someThreshold(random, rungs, (wait) => outcomeOf(predict(world, { wait }).world, call));
  if (threshold === undefined) return yield call;
  yield* waitUntil(scenario, world.timestamp + threshold - 1n);
  if (outcomeOf(scenario.world, call).startsWith('!') || random.chance(0.5)) yield call;
  yield* waitUntil(scenario, world.timestamp + threshold);
  yield call;
}

/** Makes one of the builders' calls on both sides of a threshold. */
export function atThresholds(builders: readonly CallBuilder[]): Flow {
  return function* (scenario) {
    const call = yield* scenario.random.pick(builders)(scenario);
    if (call) yield* (scenario.random.chance(0.5) ? aroundNumber : aroundTime)(scenario, call);
  };
}
